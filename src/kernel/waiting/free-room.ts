import { Bitset } from "../../support/bitset.ts";
import { ensure } from "../../support/maps.ts";
import { LIMITS } from "../../workload/limits.ts";
import type { Ask } from "../cluster/ask.ts";
import { NOTHING } from "../cluster/calculator.ts";
import type { ClusterNode, Partition } from "../cluster/node.ts";
import type { WaitRules } from "../cluster/reasons.ts";
import { Resource } from "../cluster/resource.ts";
import { rankOf } from "./reason-clock.ts";

const SMALLEST = new Resource(1, 1);
const CLUSTER_FULL = rankOf("cluster-full");
const NO_NODE_FITS = rankOf("no-node-fits");
const LOCALITY = rankOf("locality");
const HEARTBEAT_RATE = rankOf("heartbeat-rate");

/** All that the nodes care about in an ask. Like asks share one, and so share its answer. */
export class Shape {
  rank = HEARTBEAT_RATE;
  judgedAt = -1;

  constructor(
    readonly size: Resource,
    readonly partition: Partition,
    readonly local: boolean,
  ) {}

  matches({ resource, partition, places }: Ask): boolean {
    return this.partition === partition && this.local === (places !== undefined) && this.size === resource;
  }
}

/** The unreserved nodes of one partition that have anything free. */
class OpenNodes {
  readonly indexes = new Bitset(LIMITS.nodes);
  /** Where the last search succeeded. */
  witness = 0;
  /** No node had more than this at the given version. */
  mostFreeMb = 0;
  mostFreeAt = -1;
}

/** Says whether the nodes have room for an ask, without looking at full ones. */
export class FreeRoom {
  private readonly partitions: OpenNodes[] = [];
  private readonly shapesBySize = new Map<Resource, Shape[]>();
  /** Moves when any node has changed. */
  private version = 0;
  private anyChanged = false;
  /** By node index. With the second, most nodes can be ruled out without being fetched. */
  private readonly nodes: ClusterNode[] = [];
  private readonly freeMb = new Float64Array(LIMITS.nodes);
  private readonly total = new Resource();

  constructor(private readonly rules: () => WaitRules) {}

  nodeAdded(node: ClusterNode): void {
    this.nodes[node.index] = node;
    this.nodeChanged(node);
  }

  /** It looks at once, while the node is in the processor's cache. */
  nodeChanged({ index, partition, removed, reservation, available }: ClusterNode): void {
    const { indexes } = this.openIn(partition.index);
    this.anyChanged = true;
    this.freeMb[index] = available.memory;
    if (!removed && reservation === undefined && this.rules().fits(SMALLEST, available)) indexes.add(index);
    else indexes.delete(index);
  }

  shapeOf(ask: Ask): Shape {
    const alike = ensure(this.shapesBySize, ask.resource, (): Shape[] => []);
    let shape = alike.find((other) => other.matches(ask));
    if (shape === undefined) {
      shape = new Shape(ask.resource, ask.partition, ask.places !== undefined);
      alike.push(shape);
    }
    return shape;
  }

  /** Why an ask that no limit holds back is still waiting. */
  rankFor(shape: Shape): number {
    if (this.anyChanged) this.version++;
    this.anyChanged = false;
    if (shape.judgedAt !== this.version) {
      shape.judgedAt = this.version;
      shape.rank = this.judge(shape);
    }
    return shape.rank;
  }

  private judge({ size, partition, local }: Shape): number {
    const rules = this.rules();
    const open = this.openIn(partition.index);
    if (this.anyHolds(open, size)) {
      if (rules.isBookedUp(partition, size)) return CLUSTER_FULL;
      return local ? LOCALITY : HEARTBEAT_RATE;
    }
    const total = this.total.set(NOTHING);
    for (let index = open.indexes.next(0); index >= 0; index = open.indexes.next(index + 1)) {
      if (rules.fits(size, total.add(this.nodes[index].available))) return NO_NODE_FITS;
    }
    // A partition with no nodes is not full, and no waiting will help.
    return partition.nodeCount === 0 ? NO_NODE_FITS : CLUSTER_FULL;
  }

  private anyHolds(open: OpenNodes, size: Resource): boolean {
    const { freeMb, nodes, version } = this;
    const { indexes, witness } = open;
    if (open.mostFreeAt === version && open.mostFreeMb < size.memory) return false;
    let mostFreeMb = 0;
    for (const [from, to] of [
      [witness, LIMITS.nodes],
      [0, witness],
    ]) {
      for (let index = indexes.next(from); index >= 0 && index < to; index = indexes.next(index + 1)) {
        mostFreeMb = Math.max(mostFreeMb, freeMb[index]);
        if (freeMb[index] < size.memory || !this.rules().fits(size, nodes[index].available)) continue;
        open.witness = index;
        return true;
      }
    }
    open.mostFreeMb = mostFreeMb;
    open.mostFreeAt = version;
    return false;
  }

  private openIn(partition: number): OpenNodes {
    this.partitions[partition] ??= new OpenNodes();
    return this.partitions[partition];
  }
}
