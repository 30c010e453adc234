import type { App } from "../cluster/app.ts";
import type { Ask } from "../cluster/ask.ts";
import type { EventSubject } from "../event-log.ts";
import type { Shape } from "./free-room.ts";
import { noTime, type ReasonClock } from "./reason-clock.ts";

/** An app, as far as the reasons for its waiting go. */
export interface Waiter extends EventSubject {
  readonly app: App;
  readonly tenancy: Tenancy;
  readonly queue: Leaf;
  cohort: Cohort | undefined;
  /** Its most urgent ask, while it is in a cohort. */
  ask: Ask | undefined;
  /** Not counting its time in the cohort that it is in now. */
  readonly waitedMs: number[];
  readonly cohortMsAtJoin: number[];
  announcedReason: number;
}

export interface Leaf {
  /** A small number that no other has. */
  readonly id: number;
}

/** How far an app has come. One that has its master is not activated under Fair, nor always after a move. */
export const STAGE = { held: 0, pending: 1, master: 2, tasks: 3, unactivatedTasks: 4 } as const;

/** One user in one leaf queue. */
export class Tenancy {
  readonly cohorts: Cohort[] = [];
  announcedLimitMb = -1;

  constructor(readonly id: number) {}
}

/** Apps in one leaf that wait for the same thing, and so for the same reason unless a user's limit comes first. */
export class Line {
  readonly cohorts = new Set<Cohort>();
  userStamp = -1;

  constructor(
    readonly queue: Leaf,
    readonly stage: number,
    readonly shape: Shape,
    /** What the queue's own limits said when last asked. */
    public queueRank: number,
    readonly clock: ReasonClock,
    /** Any member, to put to the policy's rules. */
    public sample: Waiter,
  ) {}
}

/** One user's part of a line. Its time is worked out from the line's clock only when its own reason changes. */
export class Cohort {
  readonly members = new Set<Waiter>();
  private readonly totalMs = noTime();
  private readonly lineMsAtRead: number[];

  constructor(
    readonly line: Line,
    readonly tenancy: Tenancy,
    public userRank: number,
    public sample: Waiter,
    now: number,
  ) {
    this.lineMsAtRead = [...line.clock.read(now)];
  }

  get rank(): number {
    return Math.min(this.userRank, this.line.clock.rank);
  }

  switchTo(userRank: number, now: number): void {
    this.read(now);
    this.userRank = userRank;
  }

  read(now: number): readonly number[] {
    const lineMs = this.line.clock.read(now);
    for (let rank = 0; rank < lineMs.length; rank++) {
      this.totalMs[Math.min(rank, this.userRank)] += lineMs[rank] - this.lineMsAtRead[rank];
      this.lineMsAtRead[rank] = lineMs[rank];
    }
    return this.totalMs;
  }
}
