import type { Attempt } from "../cluster/app.ts";
import type { Ask } from "../cluster/ask.ts";
import { REASONS, type WaitRules } from "../cluster/reasons.ts";
import { EVENT_CODE, type EventLog } from "../event-log.ts";
import type { Wait } from "../view.ts";
import { Cohort, Line, STAGE, type Tenancy, type Waiter } from "./cohort.ts";
import { FreeRoom, type Shape } from "./free-room.ts";
import { Gains } from "./gains.ts";
import { ReasonClock, rankOf } from "./reason-clock.ts";

const APP_WAITING = EVENT_CODE["app.waiting"];
const USER_LIMIT = EVENT_CODE["user.limit"];
const HELD = rankOf("running-apps-limit");
const NO_REASON = rankOf(undefined);

/** More than the names in an event log can come to. */
const QUEUE_NAMES = 2 ** 25;

/** For an app that is in a cohort. */
function askOf({ ask }: Waiter): Ask {
  return ask as Ask;
}

function stageOf(attempt: Attempt): number {
  if (!attempt.runnable) return STAGE.held;
  if (attempt.master !== undefined) return STAGE.tasks;
  return attempt.activated ? STAGE.master : STAGE.pending;
}

function anyOf<T>(members: ReadonlySet<T>): T {
  return members.values().next().value as T;
}

/**
 * Charges each app's waiting to reasons. A reason is judged when an app starts to wait for something new,
 * and again at the end of each round, once for a line and once for each user whose position moved.
 */
export class WaitingRoom {
  readonly room: FreeRoom;
  readonly gains = new Gains();
  private readonly lines = new Map<number, Line>();

  constructor(
    private readonly rules: () => WaitRules,
    private readonly events: EventLog,
  ) {
    this.room = new FreeRoom(rules);
  }

  /** Takes an app out of its cohort if it no longer belongs there. Do this for all apps before `seat`. */
  unseat(waiter: Waiter, now: number): void {
    const line = waiter.cohort?.line;
    const ask = waiter.app.attempt?.firstAsk;
    waiter.ask = ask;
    if (ask === undefined) waiter.announcedReason = -1;
    else if (line?.stage === stageOf(ask.attempt) && line.shape.matches(ask)) return;
    this.leave(waiter, now);
  }

  seat(waiter: Waiter, now: number): void {
    const { ask } = waiter;
    if (ask === undefined || waiter.cohort !== undefined) return;
    const line = this.lineFor(waiter, ask, now);
    const { tenancy } = waiter;
    let cohort = tenancy.cohorts.find((other) => other.line === line);
    if (cohort === undefined) {
      cohort = new Cohort(line, tenancy, this.userRank(ask), waiter, now);
      line.cohorts.add(cohort);
      tenancy.cohorts.push(cohort);
      this.gains.disturb(tenancy);
    }
    cohort.members.add(waiter);
    waiter.cohort = cohort;
    const cohortMs = cohort.read(now);
    for (let rank = 0; rank < cohortMs.length; rank++) waiter.cohortMsAtJoin[rank] = cohortMs[rank];
    this.announce(waiter, cohort);
  }

  leave(waiter: Waiter, now: number): void {
    const { cohort } = waiter;
    if (cohort === undefined) return;
    this.addTimeInCohort(waiter, waiter.waitedMs, now);
    waiter.cohort = undefined;
    const { line, members, tenancy } = cohort;
    members.delete(waiter);
    if (members.size === 0) {
      line.cohorts.delete(cohort);
      tenancy.cohorts.splice(tenancy.cohorts.indexOf(cohort), 1);
    } else if (cohort.sample === waiter) cohort.sample = anyOf(members);
    if (line.cohorts.size === 0) this.lines.delete(line.key);
    else if (line.sample === waiter) line.sample = anyOf(line.cohorts).sample;
  }

  review(now: number): void {
    const announcing = this.events.wants(APP_WAITING);
    const { limitsSpanQueues } = this.rules();
    const switched: Iterable<Cohort>[] = [];
    for (const line of this.lines.values()) {
      if (line.stage === STAGE.held) continue;
      // The limits on masters follow the whole cluster.
      if (line.stage !== STAGE.tasks || line.queue.disturbed || limitsSpanQueues) this.askPolicy(line);
      const rank = this.lineRank(line.queueRank, line.shape);
      if (rank === line.clock.rank) continue;
      line.clock.switchTo(rank, now);
      if (announcing) switched.push(line.cohorts);
    }
    for (const tenancy of this.gains.takeChanged()) {
      for (const cohort of tenancy.cohorts) {
        const userRank = this.userRank(askOf(cohort.sample));
        if (userRank === cohort.userRank) continue;
        cohort.switchTo(userRank, now);
        if (announcing) switched.push([cohort]);
      }
      if (this.events.wants(USER_LIMIT) && tenancy.cohorts.length > 0) this.announceLimit(tenancy);
    }
    for (const cohorts of switched) {
      for (const cohort of cohorts) for (const waiter of cohort.members) this.announce(waiter, cohort);
    }
  }

  waitedMs(waiter: Waiter, now: number): number[] {
    const waitedMs = [...waiter.waitedMs];
    this.addTimeInCohort(waiter, waitedMs, now);
    return waitedMs;
  }

  describe(waiter: Waiter, types: number): Wait | undefined {
    if (waiter.cohort === undefined) return undefined;
    const ask = askOf(waiter);
    const reason = REASONS[waiter.cohort.rank];
    const terms = this.rules().terms(ask.attempt, ask, reason);
    return {
      reason,
      size: ask.resource.toAmounts(types),
      count: ask.count,
      label: ask.partition.label,
      terms,
    };
  }

  private addTimeInCohort({ cohort, cohortMsAtJoin }: Waiter, waitedMs: number[], now: number): void {
    if (cohort === undefined) return;
    const cohortMs = cohort.read(now);
    for (let rank = 0; rank < cohortMs.length; rank++)
      waitedMs[rank] += cohortMs[rank] - cohortMsAtJoin[rank];
  }

  private lineFor(waiter: Waiter, ask: Ask, now: number): Line {
    const stage = stageOf(ask.attempt);
    const shape = this.room.shapeOf(ask);
    const key = (shape.id * 4 + stage) * QUEUE_NAMES + waiter.queueName;
    let line = this.lines.get(key);
    if (line === undefined) {
      const queueRank = stage === STAGE.held ? HELD : rankOf(this.rules().queueReason(ask.attempt, ask));
      const clock = new ReasonClock(this.lineRank(queueRank, shape), now);
      line = new Line(key, waiter.queue, stage, shape, queueRank, clock, waiter);
      this.lines.set(key, line);
    }
    return line;
  }

  private askPolicy(line: Line): void {
    const rules = this.rules();
    const ask = askOf(line.sample);
    line.queueRank = rankOf(rules.queueReason(ask.attempt, ask));
    const userStamp = rules.userStamp(ask.attempt, ask);
    if (userStamp === line.userStamp) return;
    line.userStamp = userStamp;
    for (const { tenancy } of line.cohorts) this.gains.disturb(tenancy);
  }

  private lineRank(queueRank: number, shape: Shape): number {
    return queueRank === NO_REASON ? this.room.rankFor(shape) : queueRank;
  }

  private userRank(ask: Ask): number {
    return ask.attempt.runnable ? rankOf(this.rules().userReason(ask.attempt, ask)) : NO_REASON;
  }

  private announce(waiter: Waiter, { rank }: Cohort): void {
    if (waiter.announcedReason === rank) return;
    waiter.announcedReason = rank;
    this.events.add(APP_WAITING, waiter, rank);
  }

  private announceLimit(tenancy: Tenancy): void {
    const sample = tenancy.cohorts.find((cohort) => cohort.rank !== HELD)?.sample;
    if (sample === undefined) return;
    const ask = askOf(sample);
    const limit = this.rules().userLimit(ask.attempt, ask);
    if (limit === undefined || limit.memory === tenancy.announcedLimitMb) return;
    tenancy.announcedLimitMb = limit.memory;
    this.events.add(USER_LIMIT, sample, limit.memory, limit.vcores, this.events.nameOf(ask.partition.label));
  }
}
