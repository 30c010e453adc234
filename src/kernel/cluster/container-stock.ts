import type { Attempt } from "./app.ts";
import type { Ask } from "./ask.ts";
import { Container } from "./container.ts";
import type { ClusterNode } from "./node.ts";
import type { Resource } from "./resource.ts";

/** So many of the last to end are taken to be in the processor's cache still. */
const MOST_WARM = 32;

/** Ended containers and reservations, to be used again. A new one would have to outlive a collection or two. */
export class ContainerStock<A extends Attempt> {
  private readonly spare: Container<A>[] = [];
  /** How many at the top of `spare` are in the cache. */
  private warm = 0;
  /** What was read ahead is kept, or the compiler would leave the reading out. */
  checksum = 0;

  take(id: number, ask: Ask<A>, node: ClusterNode<A>, resource: Resource): Container<A> {
    if (this.spare.length === 0) return new Container(id, ask.attempt, ask, node, resource);
    if (this.warm === 0) this.prefetch();
    this.warm--;
    return (this.spare.pop() as Container<A>).renew(id, ask, node, resource);
  }

  putBack(container: Container<A>): void {
    if (container.remembered) return;
    this.spare.push(container);
    if (this.warm < MOST_WARM) this.warm++;
  }

  /** See `Lookahead`. */
  private prefetch(): void {
    const { spare } = this;
    this.warm = Math.min(spare.length, MOST_WARM);
    let sum = 0;
    for (let at = spare.length - this.warm; at < spare.length; at++) sum |= spare[at].checksum;
    this.checksum = sum;
  }
}
