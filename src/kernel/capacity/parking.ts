import type { Ask } from "../cluster/ask.ts";
import { Resource } from "../cluster/resource.ts";
import type { CapacityAttempt } from "./attempt.ts";
import type { Context } from "./context.ts";
import { Dismissal } from "./dismissal.ts";
import type { LeafQueue } from "./leaf.ts";
import { Passes } from "./passes.ts";
import type { QueueShare } from "./queue.ts";

/** The load of a parked leaf among its siblings, which have none. */
const PARKED = 1;

/**
 * Lets passes go by a leaf that can take nothing until it changes. It also keeps the one thing that such a pass
 * would have done: setting the leaf's current limit, of which the AM limit is a share.
 */
export class Parking {
  private parked = false;
  private dismissed = false;
  /** The parked shares in which a pass would have reached an app. */
  private readonly reachable: QueueShare[] = [];
  private readonly limit = new Resource();
  /** The number of the pass that set `limit`. */
  private setBy = 0;

  constructor(
    private readonly leaf: LeafQueue,
    private readonly context: Context,
  ) {}

  /** What the leaf could have used when a pass last reached its apps. */
  currentLimit(): Resource {
    const { calculator, minimum } = this.context;
    this.settleDismissals();
    for (let at = 0; at < this.reachable.length; at++) {
      const { parent, entry, used, limit } = this.reachable[at];
      const pass = parent?.passes?.lastBy(entry);
      if (pass === undefined || pass.number <= this.setBy) continue;
      this.setLimit(calculator.roundDown(limit.set(pass.room).add(used), minimum), pass.number);
    }
    return this.limit;
  }

  setLimit(limit: Resource, pass: number = this.setBy): void {
    const { calculator, cluster } = this.context;
    const { usableMax } = this.leaf.booksIn(0).share;
    this.limit.set(calculator.compare(cluster.total, usableMax, limit) <= 0 ? usableMax : limit);
    this.setBy = pass;
  }

  park(share: QueueShare, reachesApps: boolean): void {
    const { entry, parent } = share;
    if (entry.load === PARKED || parent === undefined) return;
    this.parked = true;
    entry.setLoad(PARKED);
    parent.parkedChildren++;
    parent.passes ??= new Passes();
    if (reachesApps) this.reachable.push(share);
  }

  /** After a pass has found nothing to do in the default partition, with this much room left above the leaf. */
  dismiss(share: QueueShare, offered: Ask<CapacityAttempt>[], roomMb: number, pass: number): void {
    const stepMb = this.context.minimum.memory;
    const usedMb = share.used.memory;
    if (usedMb % stepMb !== 0 || (roomMb > 0 && usedMb >= share.max.memory)) return;
    share.whenFull ??= new Dismissal();
    share.whenTight ??= new Dismissal();
    if (roomMb === 0) share.whenFull.record(offered, this.setBy === pass, 0);
    else share.whenTight.record(offered, this.setBy === pass, stepMb);
    this.parked = this.dismissed = true;
  }

  /** Does what the visits that were only counted would have done. Call it before a real one. */
  settleDismissals(): void {
    if (!this.dismissed) return;
    const { share } = this.leaf.booksIn(0);
    this.settle(share.whenFull as Dismissal, share);
    this.settle(share.whenTight as Dismissal, share);
  }

  /** Call before anything in the leaf changes. */
  unpark(): void {
    if (this.parked) this.rejoin();
  }

  private settle(dismissal: Dismissal, { used }: QueueShare): void {
    if (dismissal.repeats === 0) return;
    dismissal.settle();
    if (!dismissal.reachesApps || dismissal.lastPass <= this.setBy) return;
    const { calculator, minimum } = this.context;
    this.limit.memory = used.memory + dismissal.lastRoomMb;
    this.setLimit(calculator.roundDown(this.limit, minimum), dismissal.lastPass);
  }

  private rejoin(): void {
    this.currentLimit();
    this.parked = false;
    if (this.dismissed) {
      const { whenFull, whenTight } = this.leaf.booksIn(0).share;
      whenFull?.forget();
      whenTight?.forget();
      this.dismissed = false;
    }
    while (this.reachable.length > 0) this.reachable.pop();
    for (const { entry, parent } of this.leaf.shares) {
      if (entry.load !== PARKED || parent === undefined) continue;
      entry.setLoad(0);
      parent.parkedChildren--;
    }
  }
}
