import { filter } from "rxjs";
import { expect, test } from "vitest";
import { loadScenario, simulate } from "../../src/index.ts";
import { capacity, runWithEvents } from "../support/scenarios.ts";

const NODES = [{ count: 10, memory: "10g", vcores: 10 }];
const TWO_QUEUES = capacity({
  "root.queues": "etl,adhoc",
  "root.etl.capacity": 80,
  "root.adhoc.capacity": 20,
});
const tasks = (count, duration, memory = "1g") => [{ tasks: count, memory, duration }];
const timesOf = (events, type) => events.filter((event) => event.type === type).map(({ time }) => time);

test("a lone user stalls on an idle cluster until user-limit-factor is raised", async () => {
  const night = {
    nodes: NODES,
    until: "5m",
    workload: [{ user: "ana", queue: "adhoc", stages: tasks(60, "30m") }],
  };
  const before = await runWithEvents({ ...night, set: TWO_QUEUES });
  // YARN refuses only once a user is past the limit, so ana gets one container extra.
  expect(before.summary.users.ana).toMatchObject({ memoryMb: 21 * 1024, demandMb: 61 * 1024 });
  expect(before.summary.users.ana.waitedMs["user-limit"]).toBeGreaterThan(290_000);
  expect(before.events.findLast(({ type }) => type === "app.waiting").reason).toBe("user-limit");
  expect(before.events.findLast(({ type }) => type === "user.limit")).toMatchObject({
    user: "ana",
    limitMb: 20 * 1024,
  });

  const after = await runWithEvents({
    ...night,
    set: { ...TWO_QUEUES, ...capacity({ "root.adhoc.user-limit-factor": 4 }) },
  });
  expect(after.summary.users.ana.memoryMb).toBe(61 * 1024);
});

test.each([
  ["running-apps-limit", { "root.adhoc.max-parallel-apps": 1 }, 2, tasks(1, "1h")],
  ["am-limit", { "root.adhoc.maximum-am-resource-percent": 0.01 }, 2, tasks(1, "1h")],
  ["user-am-limit", { "root.adhoc.maximum-am-resource-percent": 0.1 }, 3, tasks(1, "1h")],
  [
    "queue-maximum",
    { "root.adhoc.maximum-capacity": 30, "root.adhoc.user-limit-factor": 9 },
    1,
    tasks(60, "1h"),
  ],
  ["cluster-full", { "root.adhoc.user-limit-factor": 9 }, 1, tasks(200, "1h")],
  ["no-node-fits", { "root.adhoc.user-limit-factor": 9 }, 1, tasks(11, "1h", "6g")],
])("an app waits because of %s", async (reason, settings, apps, stages) => {
  const set = { ...TWO_QUEUES, ...capacity(settings) };
  const { summary } = await runWithEvents({
    nodes: NODES,
    until: "10m",
    set,
    workload: [{ user: "ana", queue: "adhoc", apps, stages }],
  });
  expect(summary.users.ana.waitedMs[reason]).toBeGreaterThan(9.5 * 60_000);
});

test("a cluster is full once use and reservations add up to it, even if a node has room", async () => {
  const { summary } = await runWithEvents({
    nodes: NODES,
    until: "10m",
    set: { ...TWO_QUEUES, ...capacity({ "root.etl.user-limit-factor": 9 }) },
    workload: [
      // Ten 7 GB tasks and two masters hold 72 GB, and four reservations of 7 GB book the rest.
      { user: "big", queue: "etl", stages: tasks(30, "1h", "7g") },
      { user: "small", queue: "adhoc", stages: [...tasks(1, "30s"), ...tasks(10, "1h")] },
    ],
  });
  expect(summary.users.small.waitedMs["cluster-full"]).toBeGreaterThan(9 * 60_000);
  expect(summary.parentQueues.root.memoryMb).toBeLessThan(80 * 1024);
});

test("a closed-loop user thinks from the moment their app ended", async () => {
  const { events } = await runWithEvents({
    nodes: NODES,
    workload: [{ user: "ana", think: "30s", apps: 3, stages: tasks(1, "10s") }],
  });
  const [first, second] = timesOf(events, "app.ended");
  expect(timesOf(events, "app.submitted")).toEqual([30_000, first + 30_000, second + 30_000]);
});

test("an open-loop user submits regardless, unless told to hold back", async () => {
  const user = { user: "ana", every: "10s", apps: 3, stages: tasks(1, "5m") };
  const open = timesOf((await runWithEvents({ nodes: NODES, workload: [user] })).events, "app.submitted");
  expect(open.map((time) => time - open[0])).toEqual([0, 10_000, 20_000]);
  const { events } = await runWithEvents({ nodes: NODES, workload: [{ ...user, maxConcurrent: 2 }] });
  expect(timesOf(events, "app.submitted")[2]).toBeGreaterThan(timesOf(events, "app.ended")[0]);
});

test("a stopped queue drains and turns apps away, and a user who retries gets in once it starts", async () => {
  const { summary, events } = await runWithEvents({
    nodes: NODES,
    set: TWO_QUEUES,
    timeline: [
      { at: "10s", stop: "root.etl" },
      { at: "2m", start: "root.etl" },
    ],
    workload: [
      { user: "early", queue: "etl", stages: tasks(1, "1m") },
      { user: "late", queue: "etl", at: "20s", retry: { times: 5, after: "1m" }, stages: tasks(1, "1s") },
    ],
  });
  expect(summary.apps).toMatchObject({ submitted: 4, finished: 2, rejected: 2 });
  expect(summary.rejections).toEqual({ "queue-stopped": 2 });
  const states = events
    .filter(({ type, queue }) => type === "queue.state" && queue === "root.etl")
    .map(({ state }) => state);
  expect(states.filter((state, index) => state !== states[index - 1])).toEqual([
    "RUNNING",
    "DRAINING",
    "STOPPED",
    "RUNNING",
  ]);
});

test("a user gives up on an app that has not started", async () => {
  const { summary } = await runWithEvents({
    nodes: NODES,
    set: { ...TWO_QUEUES, ...capacity({ "root.etl.max-parallel-apps": 1 }) },
    workload: [{ user: "ana", queue: "etl", apps: 2, giveUpAfter: "1m", stages: tasks(1, "5m") }],
  });
  expect(summary.apps).toMatchObject({ finished: 1, killed: 1 });
  expect(summary.users.ana.waitMs.max).toBe(60_000);
});

test("tasks on a lost node are done again", async () => {
  const { summary, events } = await runWithEvents({
    nodes: NODES,
    timeline: [{ at: "30s", removeNodes: { count: 1 } }],
    workload: [{ user: "ana", stages: tasks(40, "1m") }],
  });
  const lost = events.filter(({ cause }) => cause === "nodeLost").length;
  expect(lost).toBeGreaterThan(0);
  expect(summary).toMatchObject({ apps: { finished: 1 }, containers: { allocated: 41 + lost } });
});

test("a run that can never finish stops and names the app", async () => {
  const { summary } = await runWithEvents({
    nodes: NODES,
    set: {
      ...TWO_QUEUES,
      ...capacity({ "root.adhoc.capacity": 5, "root.etl.capacity": 95, "root.adhoc.maximum-capacity": 5 }),
    },
    workload: [{ user: "ana", queue: "adhoc", stages: tasks(1, "1m", "8g") }],
  });
  expect(summary).toMatchObject({
    ending: "stuck",
    stuck: [{ app: 1, user: "ana", waiting: { reason: "queue-maximum", size: [8192, 1] } }],
  });
});

test("empty years cost no heartbeats", async () => {
  const run = simulate(
    await loadScenario({
      scenario: {
        nodes: NODES,
        workload: [{ user: "ana", every: "300d", apps: 3, stages: tasks(2, "20d") }],
      },
    }),
    { transport: "inline" },
  );
  let batches = 0;
  run.progress$.subscribe(() => batches++);
  expect((await run.start()).apps.finished).toBe(3);
  expect(batches).toBeLessThan(60);
});

test("one more user leaves the others' draws alone", async () => {
  const ana = { user: "ana", every: { exponential: "1m" }, apps: 5, stages: tasks(1, "1s") };
  const submissions = async (workload) =>
    timesOf(
      (await runWithEvents({ nodes: NODES, workload })).events.filter(({ user }) => user === "ana"),
      "app.submitted",
    );
  expect(await submissions([{ ...ana, user: "bob" }, ana])).toEqual(await submissions([ana]));
});

const ENDLESS = {
  nodes: NODES,
  until: "1000d",
  workload: [{ user: "ana", think: "1s", stages: tasks(50, "5s") }],
};

test.each(["worker", "inline"])("an aborted %s run gives its results so far", async (transport) => {
  const controller = new AbortController();
  const run = simulate(await loadScenario({ scenario: ENDLESS }), { transport, signal: controller.signal });
  run.eventsOf("app.ended").subscribe(() => controller.abort());
  const summary = await run.start();
  expect(summary.ending).toBe("stopped");
  expect(summary.apps.finished).toBeGreaterThan(0);
  expect(summary.simulatedMs).toBeLessThan(60_000);
});

test.each([
  ["directly", (events$) => events$],
  ["behind an operator", (events$) => events$.pipe(filter(({ type }) => type === "app.ended"))],
])("a subscriber that throws, %s, ends the run with its error", async (_, shape) => {
  const run = simulate(await loadScenario({ scenario: ENDLESS }));
  shape(run.events$).subscribe(() => {
    throw new Error("no room for that");
  });
  await expect(run.start()).rejects.toThrow("no room for that");
});

test("a running app that a move leaves behind the AM limit waits for that, and its neighbour does not", async () => {
  const { events } = await runWithEvents({
    nodes: NODES,
    until: "5m",
    set: { ...TWO_QUEUES, ...capacity({ "root.adhoc.maximum-am-resource-percent": 0.01 }) },
    workload: ["adhoc", "etl"].map((queue) => ({ user: "ana", queue, stages: tasks(200, "1h") })),
    timeline: [{ at: "3s", move: { app: 2, to: "root.adhoc" } }],
  });
  const reasonOf = (app) =>
    events.findLast((event) => event.type === "app.waiting" && event.app === app).reason;
  expect([reasonOf(1), reasonOf(2)]).toEqual(["user-limit", "am-limit"]);
});

test("light work is spread over all nodes, though every app is submitted on a whole second", async () => {
  const { events } = await runWithEvents({
    nodes: [{ count: 200, memory: "32g", vcores: 32 }],
    until: "10m",
    workload: [{ user: "ana", every: "2s", stages: tasks(10, "1m", "3g") }],
  });
  const grants = events.filter(({ type }) => type === "container.allocated");
  expect(new Set(grants.map(({ node }) => node)).size).toBe(200);
  expect(timesOf(events, "container.reserved").length).toBeLessThan(grants.length / 100);
});

test("looking at a run, which stops it within a round, changes nothing", async () => {
  const scenario = {
    nodes: NODES,
    until: "3m",
    workload: [{ user: "u", users: 5, think: "3s", stages: [...tasks(30, "4s"), ...tasks(3, "2s", "3g")] }],
  };
  const run = simulate(await loadScenario({ scenario }), { transport: "inline" });
  const views = Promise.all(Array.from({ length: 100 }, (_, at) => run.inspect(1500 * at + 1)));
  expect(await run.start()).toEqual((await runWithEvents(scenario)).summary);
  expect((await views).slice(0, 4).map(({ time }) => time)).toEqual([1000, 2000, 4000, 5000]);
});

test.each(["inline", "worker"])(
  "a round of 700 submissions arrives whole and in order (%s)",
  async (transport) => {
    const { summary, events } = await runWithEvents(
      {
        nodes: [{ count: 300, memory: "10g", vcores: 10 }],
        workload: [{ user: "ana", apps: 700, at: "5s", every: "1ms", stages: tasks(1, "1s") }],
      },
      { transport },
    );
    expect(timesOf(events, "app.submitted")).toEqual(Array.from({ length: 700 }, (_, app) => 5000 + app));
    expect(summary.apps.finished).toBe(700);
  },
);
