import { queryObjects } from "node:v8";
import { expect, test } from "vitest";
import { Actor } from "xstate";
import { loadScenario, simulate } from "../../src/index.ts";
import { App } from "../../src/kernel/cluster/app.ts";
import { capacity } from "../support/scenarios.ts";

const TASKS = { tasks: { uniform: [1, 30] }, duration: { exponential: "30s" } };
const SIZED = { ...TASKS, memory: ["1g", "2g", "5g"] };
const MASTERS = [
  { stages: [SIZED, SIZED] },
  { mapreduce: { maps: SIZED, reduces: { ...SIZED, tasks: 2 } } },
  { spark: { executorMemory: "2g", executorCores: 2, dynamic: true, stages: [TASKS, TASKS] } },
  { tez: { stages: [TASKS, TASKS] } },
  { service: { lifetime: "1m", components: [{ instances: 3 }] } },
  { launcher: { child: { stages: [SIZED] } } },
];
const SCHEDULERS = {
  capacity: {
    "yarn.resourcemanager.scheduler.monitor.enable": true,
    ...capacity({
      "root.queues": "q{1..2}",
      "root.q{1..2}.capacity": 50,
      "root.q{1..2}.user-limit-factor": 2,
      "maximum-am-resource-percent": 1,
    }),
  },
  fair: {
    "yarn.scheduler.fair.preemption": true,
    "fair.defaultFairSharePreemptionTimeout": 5,
    "fair.root.q{1..2}.weight": 1,
  },
};

const alive = () => [App, Actor].map((kind) => queryObjects(kind, { format: "count" }));

const CASES = Object.keys(SCHEDULERS).flatMap((scheduler) => [
  [scheduler, "every master", MASTERS, 8],
  // Many of these tasks end in the same millisecond as another app's.
  [scheduler, "large apps", new Array(6).fill({ stages: [{ ...SIZED, tasks: { uniform: [1, 600] } }] }), 100],
]);

test.each(CASES)(
  "a long run under %s with %s lets go of the apps that ended",
  async (scheduler, _, masters, count) => {
    const workload = masters.map((master, nth) => ({
      user: `kind${nth}-`,
      users: 2,
      queue: `q${1 + (nth % 2)}`,
      think: { exponential: "1m" },
      ...master,
    }));
    const nodes = [{ count, memory: "12g", vcores: 12 }];
    const scenario = { nodes, until: "9h", set: SCHEDULERS[scheduler], workload };
    const run = simulate(await loadScenario({ scenario }), { transport: "inline" });
    const late = run.inspect(8 * 3_600_000).then(alive);
    const { apps, containers } = await run.start();
    const [appsAlive, actorsAlive] = await late;
    expect(apps.finished).toBeGreaterThan(1000);
    expect(containers.preempted).toBeGreaterThan(0);
    // At most 14 run at once. The containers and timers that wait to be used again keep a few more.
    expect(appsAlive).toBeLessThan(40);
    expect(actorsAlive).toBeLessThan(60);
  },
);
