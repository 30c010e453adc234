import { type Stream, uniformAt } from "../../support/random.ts";
import type { DataLocality } from "../../workload/tasks.ts";
import type { ClusterNode } from "../cluster/node.ts";

/** Where a group's data is. */
export interface DataPlacement {
  /** The most nodes that any task has. */
  readonly copies: number;
  /** Writes the task's nodes, each once, to the start of `nodes`, and returns how many there are. */
  locate(task: number, nodes: number[]): number;
}

export function isAmongFirst(values: readonly number[], count: number, value: number): boolean {
  for (let at = 0; at < count; at++) if (values[at] === value) return true;
  return false;
}

/** The cluster's nodes as they are at one time, numbered from 0. */
export class Geography {
  /** By node: the numbers that the cluster has for its name and its rack's. */
  readonly placeOf: Int32Array;
  readonly rackPlaceOf: Int32Array;
  /** All those numbers are below this. */
  readonly placeCount: number;
  readonly rackCount: number;
  private readonly byName: Map<string, number>;

  constructor(nodes: readonly ClusterNode[]) {
    this.placeOf = Int32Array.from(nodes, ({ place }) => place);
    this.rackPlaceOf = Int32Array.from(nodes, ({ rackPlace }) => rackPlace);
    this.placeCount = nodes.reduce(
      (count, { place, rackPlace }) => Math.max(count, place + 1, rackPlace + 1),
      0,
    );
    this.rackCount = new Set(this.rackPlaceOf).size;
    this.byName = new Map(nodes.map(({ name }, node) => [name, node]));
  }

  placeData(locality: DataLocality, stream: Stream): DataPlacement {
    return "hosts" in locality ? this.onHosts(locality.hosts) : this.atRandom(locality.replicas, stream);
  }

  /** Hosts that the cluster does not have are left out. */
  private onHosts(hosts: readonly (readonly string[])[]): DataPlacement {
    const locate = (task: number, nodes: number[]): number => {
      let count = 0;
      for (const name of hosts[task % hosts.length]) {
        const node = this.byName.get(name);
        if (node !== undefined && !isAmongFirst(nodes, count, node)) nodes[count++] = node;
      }
      return count;
    };
    return { copies: hosts.reduce((most, names) => Math.max(most, names.length), 0), locate };
  }

  private atRandom(replicas: number, stream: Stream): DataPlacement {
    const nodeCount = this.placeOf.length;
    const copies = Math.min(replicas, nodeCount);
    const locate = (task: number, nodes: number[]): number => {
      for (let copy = 0; copy < copies; copy++) {
        let node = Math.floor(uniformAt(stream, task * replicas + copy) * nodeCount);
        while (isAmongFirst(nodes, copy, node)) node = (node + 1) % nodeCount;
        nodes[copy] = node;
      }
      return copies;
    };
    return { copies, locate };
  }
}
