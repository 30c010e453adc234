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
  readonly nodes: ClusterNode[] = [];
  /** Where the last search succeeded. */
  witness = 0;
}

/** Says whether the nodes have room for an ask, without looking at full ones. */
export class FreeRoom {
  private readonly partitions: OpenNodes[] = [];
  private readonly shapesBySize = new Map<Resource, Shape[]>();
  /** Moves when any node has changed. */
  private version = 0;
  /** By node index: its place among the open nodes or -1, and whether it is in `changed`. */
  private readonly slots: number[] = [];
  private isChanged = new Uint8Array(0);
  private readonly changed: ClusterNode[] = [];
  private readonly total = new Resource();

  constructor(private readonly rules: () => WaitRules) {}

  nodeAdded(node: ClusterNode): void {
    this.slots[node.index] = -1;
    if (node.index >= this.isChanged.length) {
      this.catchUp();
      this.isChanged = new Uint8Array(2 * node.index + 1);
    }
    this.nodeChanged(node);
  }

  nodeChanged(node: ClusterNode): void {
    if (this.isChanged[node.index] === 1) return;
    this.isChanged[node.index] = 1;
    this.changed.push(node);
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
    if (this.changed.length > 0) this.catchUp();
    if (shape.judgedAt !== this.version) {
      shape.judgedAt = this.version;
      shape.rank = this.judge(shape);
    }
    return shape.rank;
  }

  private judge({ size, partition, local }: Shape): number {
    const rules = this.rules();
    const open = this.openIn(partition.index);
    const { nodes } = open;
    const total = this.total.set(NOTHING);
    for (let tried = 0; tried < nodes.length; tried++, open.witness++) {
      if (open.witness >= nodes.length) open.witness = 0;
      const { available } = nodes[open.witness];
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

  private catchUp(): void {
    const rules = this.rules();
    this.version++;
    for (let node = this.changed.pop(); node !== undefined; node = this.changed.pop()) {
      this.isChanged[node.index] = 0;
      const slot = this.slots[node.index];
      const isOpen = !node.removed && node.reservation === undefined && rules.fits(SMALLEST, node.available);
      if (isOpen === slot >= 0) continue;
      const { nodes } = this.openIn(node.partition.index);
      if (isOpen) this.slots[node.index] = nodes.push(node) - 1;
      else {
        const last = nodes[nodes.length - 1];
        nodes[slot] = last;
        this.slots[last.index] = slot;
        this.slots[node.index] = -1;
        nodes.pop();
      }
    }
  }
}
