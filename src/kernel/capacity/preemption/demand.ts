import { NOTHING } from "../../cluster/calculator.ts";
import { Resource } from "../../cluster/resource.ts";
import type { Context } from "../context.ts";
import type { LeafBooks } from "../leaf.ts";
import type { Claim } from "./claim.ts";

/** Measures what each queue wants, and how much of its excess could be taken from it. */
export class Demand {
  private readonly room = new Resource();
  private readonly asked = new Resource();
  private readonly unreserved = new Resource();
  private readonly scratch = new Resource();

  constructor(private readonly context: Context) {}

  measure(claim: Claim): void {
    const { pending, unreservedPending, preemptable, children, share, books } = claim;
    pending.set(NOTHING);
    unreservedPending.set(NOTHING);
    preemptable.set(NOTHING);
    if (share.asks > 0 && books !== undefined) this.addUsers(claim, books);
    for (const child of children) {
      this.measure(child);
      pending.add(child.pending);
      unreservedPending.add(child.unreservedPending);
      preemptable.add(child.preemptable);
    }
    this.splitExcess(claim);
  }

  /** Nothing is preempted for a request that the user limit would refuse anyway. */
  private addUsers(claim: Claim, { asking, userLimit, partition }: LeafBooks): void {
    const { room, asked, unreserved, scratch } = this;
    for (let head = asking.heads.first(); head !== undefined; head = head.next()) {
      const { first } = head.item;
      const { user } = first.item;
      room
        .set(userLimit.forWeight(user.weight))
        .subtract(user.shareIn(partition.index).used)
        .floorAt(NOTHING);
      asked.set(NOTHING);
      unreserved.set(NOTHING);
      let entry: typeof first | undefined = first;
      for (; entry !== undefined && !room.fitsIn(unreserved); entry = entry.next()) {
        scratch.set(NOTHING);
        for (const ask of entry.item.asks) {
          if (ask.count > 0 && ask.partition === partition) scratch.addTimes(ask.resource, ask.count);
        }
        asked.add(scratch);
        unreserved.add(scratch.subtract(entry.item.shareIn(partition.index).reserved).floorAt(NOTHING));
      }
      claim.pending.add(asked.capAt(room));
      claim.unreservedPending.add(unreserved.capAt(room));
    }
  }

  /** `preemptable` comes in as the sum of the children's. */
  private splitExcess(claim: Claim): void {
    const { share, children, used, guarantee, preemptable, untouchable } = claim;
    const { calculator } = this.context;
    const whole = share.partition.total;
    const excess = this.scratch.set(used).subtract(guarantee);
    if (calculator.compare(whole, excess, NOTHING) < 0) excess.set(NOTHING);
    untouchable.set(NOTHING);
    if (children.length === 0) {
      (claim.preemptionDisabled ? untouchable : preemptable).set(excess);
      return;
    }
    const coverage = calculator.compare(whole, preemptable, excess);
    if (coverage < 0) untouchable.set(excess).subtract(preemptable);
    else if (coverage > 0) preemptable.set(excess);
  }
}
