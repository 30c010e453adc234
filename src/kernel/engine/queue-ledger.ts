import type { QueueListing } from "../../config/door.ts";
import { parentPath } from "../../config/queue-path.ts";
import { Resource } from "../cluster/resource.ts";
import type { QueueLimits, Scheduler } from "../cluster/scheduler.ts";
import { EVENT_CODE, type EventLog, type EventSubject } from "../event-log.ts";
import type { QueueView } from "../view.ts";
import type { Account, AccountTable } from "./account.ts";

const QUEUE_STATE = EVENT_CODE["queue.state"];
const NO_LIMITS: QueueLimits = { guarantee: new Resource(), maximum: new Resource() };

export class QueueEntry {
  limits = NO_LIMITS;
  /** Whether its maximum is less than the cluster. */
  capped = false;
  disturbsChildren = false;
  removed = false;
  overMaximumMs = 0;
  peakOverMaximumMb = 0;
  overMaximumSince: number | undefined = undefined;
  /** The figures of the last `queue.state` event. */
  announced = "";

  constructor(
    public listing: QueueListing,
    readonly subject: EventSubject,
    readonly parent: QueueEntry | undefined,
    readonly account: Account,
  ) {}

  get state(): QueueView["state"] {
    return this.removed ? "REMOVED" : this.listing.state;
  }
}

/** Every queue that has existed, with its use and its true demand against its limits. */
export class QueueLedger {
  private readonly byPath = new Map<string, QueueEntry>();
  /** Parents before their children. */
  readonly entries: QueueEntry[] = [];
  private limitsAreStale = true;

  constructor(
    private readonly events: EventLog,
    private readonly scheduler: () => Scheduler,
    private readonly accounts: AccountTable,
  ) {}

  entry(path: string): QueueEntry {
    const entry = this.byPath.get(path);
    if (entry === undefined) throw new Error(`the scheduler never announced the queue ${path}`);
    return entry;
  }

  list(listing: QueueListing): void {
    const { path } = listing;
    let entry = this.byPath.get(path);
    if (entry === undefined) {
      const above = parentPath(path);
      const parent = above === undefined ? undefined : this.entry(above);
      const subject = { id: 0, userName: 0, queueName: this.events.nameOf(path) };
      entry = new QueueEntry(listing, subject, parent, this.accounts.open(parent?.account));
      this.byPath.set(path, entry);
      this.entries.push(entry);
    }
    entry.listing = listing;
    entry.removed = false;
    this.limitsChanged();
  }

  remove(path: string): void {
    this.entry(path).removed = true;
    this.limitsChanged();
  }

  limitsChanged(): void {
    this.limitsAreStale = true;
  }

  review(now: number): void {
    const { limitsAreStale } = this;
    this.limitsAreStale = false;
    for (const entry of this.entries) {
      const { account } = entry;
      if (limitsAreStale) {
        entry.limits = this.limitsOf(entry);
        entry.capped = !this.scheduler().cluster.total.fitsIn(entry.limits.maximum);
      }
      const fromAbove = limitsAreStale || entry.parent?.disturbsChildren === true;
      const changed = account.takeChange();
      account.disturbed = fromAbove || changed;
      entry.disturbsChildren = fromAbove || (changed && entry.capped);
      if (!limitsAreStale && !changed) continue;
      const excessMb = account.demandMb - entry.limits.maximum.memory;
      entry.overMaximumMs += now - (entry.overMaximumSince ?? now);
      entry.overMaximumSince = excessMb > 0 ? now : undefined;
      entry.peakOverMaximumMb = Math.max(entry.peakOverMaximumMb, excessMb);
      if (this.events.wants(QUEUE_STATE)) this.announce(entry);
    }
  }

  views(now: number, types: number): QueueView[] {
    return this.entries.map((entry) => {
      const { guarantee, maximum } = this.limitsOf(entry);
      return {
        ...entry.listing,
        ...entry.account.usage(now),
        state: entry.state,
        guarantee: guarantee.toAmounts(types),
        maximum: maximum.toAmounts(types),
        overMaximumMs: entry.overMaximumMs + now - (entry.overMaximumSince ?? now),
        peakOverMaximumMb: entry.peakOverMaximumMb,
      };
    });
  }

  /** No queue can hold more than the cluster, whatever its maximum says. */
  private limitsOf({ listing }: QueueEntry): QueueLimits {
    const scheduler = this.scheduler();
    const { guarantee, maximum } = scheduler.limitsOf(listing.path) ?? NO_LIMITS;
    return { guarantee, maximum: maximum.clone().capAt(scheduler.cluster.total) };
  }

  private announce(entry: QueueEntry): void {
    const { memoryMb, demandMb } = entry.account;
    const [guaranteeMb, maximumMb] = [entry.limits.guarantee.memory, entry.limits.maximum.memory];
    const state = this.events.nameOf(entry.state);
    const figures = `${state} ${memoryMb} ${demandMb} ${guaranteeMb} ${maximumMb}`;
    if (figures === entry.announced) return;
    entry.announced = figures;
    this.events.add(QUEUE_STATE, entry.subject, state, memoryMb, demandMb, guaranteeMb, maximumMb);
  }
}
