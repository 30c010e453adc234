import { expect, test } from "vitest";
import { GB, TimedCluster } from "./timed-cluster.ts";

const SORTER =
  "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy";
const MULTI_NODE = { "multi-node-placement-enabled": true };

function asking(settings, tasks) {
  const conf = { "root.queues": "a", "root.a.capacity": 100, ...settings };
  const cluster = TimedCluster.of(conf, Array(4).fill([8 * GB, 8]));
  cluster.submit(1, "ana", "root.a");
  cluster.run(1000).ask(1, tasks, [GB, 1]);
  return cluster;
}

const containersByNode = ({ cluster }) => [...cluster.nodes.values()].map(({ running }) => running);

test("a heartbeat grants one container with no locality", () => {
  expect(containersByNode(asking({}, 20).run(2000))).toEqual([3, 2, 2, 2]);
});

test("an asynchronous pass gives each node one container, every 5 ms", () => {
  const settings = {
    "schedule-asynchronously.enable": true,
    "per-node-heartbeat.maximum-offswitch-assignments": 9,
  };
  expect(containersByNode(asking(settings, 20).run(15))).toEqual([4, 3, 3, 3]);
});

test("multi-node placement with no sorting policy fills one node after another", () => {
  expect(containersByNode(asking(MULTI_NODE, 10).run(5000))).toEqual([8, 3, 0, 0]);
});

test("a sorting policy sends each second's containers to the node that was least used when it began", () => {
  const sorting = {
    ...MULTI_NODE,
    "multi-node-sorting.policy.names": "usage",
    "multi-node-sorting.policy": "usage",
    "multi-node-sorting.policy.usage.class": SORTER,
  };
  expect(containersByNode(asking(sorting, 10).run(5000))).toEqual([1, 4, 4, 2]);
});
