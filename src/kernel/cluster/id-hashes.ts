/** The hashes of Hadoop's ids, which set the order in which it walks its maps of apps, containers and nodes. */
import { hashBucket, hashTableSize, inHashOrder, stringHash } from "../../support/java.ts";
import type { Attempt } from "./app.ts";
import type { Cluster } from "./cluster.ts";
import type { Container } from "./container.ts";
import type { ClusterNode } from "./node.ts";

const NODE_PORT = 8041;

/** The form of all these hashes: a seed and two fields, in 32 bits. */
function combine(prime: number, seed: number, first: number, second: number): number {
  return (Math.imul(prime, Math.imul(prime, seed) + first) + second) | 0;
}

export function appHash(id: number, epoch: number): number {
  return combine(371237, 6521, epoch ^ (epoch / 2 ** 32), id);
}

export function attemptHash({ app, number }: Attempt, epoch: number): number {
  return combine(347671, 5501, appHash(app.id, epoch), number);
}

export function containerHash({ id, attempt }: Container, epoch: number): number {
  return (Math.imul(31, id) + attemptHash(attempt, epoch)) | 0;
}

export function nodeHash(name: string): number {
  return combine(493217, 8501, stringHash(name), NODE_PORT);
}

/** A node's running containers, or some of them, in the order of its map. */
export function containersInHashOrder<A extends Attempt>(
  cluster: Cluster<A>,
  node: ClusterNode<A>,
  containers: readonly Container<A>[] = cluster.containersOn(node),
): Container<A>[] {
  const { epoch } = cluster.settings;
  const size = hashTableSize(node.peakContainers);
  const bucketOf = (container: Container<A>): number => hashBucket(containerHash(container, epoch), size);
  return containers.toSorted((a, b) => bucketOf(a) - bucketOf(b) || a.grantOrder - b.grantOrder);
}

/** The nodes that pass a test, in the order of Hadoop's map. */
export function nodesWhere<A extends Attempt>(
  cluster: Cluster<A>,
  test: (node: ClusterNode<A>) => boolean,
): ClusterNode<A>[] {
  const nodes: ClusterNode<A>[] = [];
  for (const node of cluster.nodes.values()) if (test(node)) nodes.push(node);
  return inHashOrder(nodes, ({ hash }) => hash, hashTableSize(cluster.peakNodes));
}
