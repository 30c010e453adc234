import { ensure } from "../../support/maps.ts";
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
  readonly indexes: number[] = [];
  /** Where the last search succeeded. */
  witness = 0;
}

/** Says whether the nodes have room for an ask, without looking at full ones. */
export class FreeRoom {
  private readonly partitions: OpenNodes[] = [];
  private readonly shapesBySize = new Map<Resource, Shape[]>();
  /** Moves when any node has changed. */
  private version = 0;
  private anyChanged = false;
  /** By node index: the node, and its place among the open nodes or -1. */
  private readonly nodes: ClusterNode[] = [];
  private readonly slots: number[] = [];
  private readonly total = new Resource();

  constructor(private readonly rules: () => WaitRules) {}

  nodeAdded(node: ClusterNode): void {
    this.nodes[node.index] = node;
    this.slots[node.index] = -1;
    this.nodeChanged(node);
  }

  /** It looks at once, while the node is in the processor's cache. */
  nodeChanged({ index, partition, removed, reservation, available }: ClusterNode): void {
    const { slots } = this;
    const slot = slots[index];
    const isOpen = !removed && reservation === undefined && this.rules().fits(SMALLEST, available);
    this.anyChanged = true;
    if (isOpen === slot >= 0) return;
    const { indexes } = this.openIn(partition.index);
    if (isOpen) slots[index] = indexes.push(index) - 1;
    else {
      const last = indexes.pop() as number;
      if (last !== index) indexes[slot] = last;
      slots[last] = slot;
      slots[index] = -1;
    }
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
    const { indexes } = open;
    const total = this.total.set(NOTHING);
    for (let tried = 0; tried < indexes.length; tried++, open.witness++) {
      if (open.witness >= indexes.length) open.witness = 0;
      const { available } = this.nodes[indexes[open.witness]];
      if (!rules.fits(size, available)) total.add(available);
      else if (rules.isBookedUp(partition, size)) return CLUSTER_FULL;
      else return local ? LOCALITY : HEARTBEAT_RATE;
    }
    // A partition with no nodes is not full, and no waiting will help.
    return rules.fits(size, total) || partition.nodeCount === 0 ? NO_NODE_FITS : CLUSTER_FULL;
  }

  private openIn(partition: number): OpenNodes {
    this.partitions[partition] ??= new OpenNodes();
    return this.partitions[partition];
  }
}
