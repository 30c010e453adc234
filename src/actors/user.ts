import { assign, setup } from "xstate";
import type { Arrival, Job, UserPlan } from "../workload/job.ts";
import type { Bus } from "./bus.ts";
import type { UserMessage } from "./messages.ts";

interface UserInput {
  readonly bus: Bus;
  readonly address: number;
  readonly plan: UserPlan;
}

interface UserContext extends UserInput {
  readonly arrivals: Iterator<Arrival, unknown, number | undefined>;
  /** The next job, and when it is due. */
  readonly next: Job | undefined;
  readonly dueAt: number;
  /** For `maxConcurrent`: jobs that are running or will be tried again. */
  readonly unfinished: number;
}

function nextArrival(
  { arrivals, plan }: Pick<UserContext, "arrivals" | "plan">,
  from: number,
): Pick<UserContext, "next" | "dueAt"> {
  const result = plan.loop === "closed" ? arrivals.next(from) : arrivals.next();
  return result.done
    ? { next: undefined, dueAt: from }
    : { next: result.value.job, dueAt: from + result.value.afterMs };
}

function submit({ bus, address, plan }: UserContext, job: Job, retries: number): void {
  // A message costs as much as ten containers, and some users do nothing about an app's end.
  const minds = plan.loop === "closed" || plan.maxConcurrent !== undefined || plan.retry !== undefined;
  const app = bus.submit(job, minds ? (ended) => bus.users.post(address, ended) : undefined, retries);
  if (plan.giveUpAfterMs === undefined) return;
  bus.clock.setTimeout(() => bus.apps.post(app, { type: "giveUp" }), plan.giveUpAfterMs);
}

/** Decides when to submit, how many apps to have at once, and when to try again or give up. */
export const userMachine = setup({
  types: {} as { input: UserInput; context: UserContext; events: UserMessage },
  guards: {
    hasNoNextJob: ({ context }) => context.next === undefined,
    hasEnoughApps: ({ context }) =>
      context.unfinished >= (context.plan.maxConcurrent ?? Number.POSITIVE_INFINITY),
    awaitsEachApp: ({ context }) => context.plan.loop === "closed",
    isFinal: ({ context, event: { record, retries } }) =>
      record.state === "FINISHED" || record.state === "KILLED" || retries >= (context.plan.retry?.times ?? 0),
  },
  delays: {
    untilDue: ({ context }) => context.dueAt - context.bus.clock.now,
  },
  actions: {
    submitNext: ({ context }) => submit(context, context.next as Job, 0),
    lookAhead: assign(({ context }) => ({
      unfinished: context.unfinished + 1,
      ...nextArrival(context, context.dueAt),
    })),
    countEnd: assign({ unfinished: ({ context }) => context.unfinished - 1 }),
    // Thinking starts when the app ended, which is up to two rounds before the user hears of it.
    think: assign(({ context, event }) =>
      nextArrival(context, event.record.endedAt ?? context.bus.clock.now),
    ),
    retryLater: ({ context, event }) => {
      const retry = (): void => submit(context, event.job, event.retries + 1);
      context.bus.clock.setTimeout(retry, context.plan.retry?.afterMs ?? 0);
    },
  },
}).createMachine({
  id: "user",
  context: ({ input }) => {
    const arrivals = input.plan.arrivals();
    return { ...input, arrivals, unfinished: 0, ...nextArrival({ arrivals, plan: input.plan }, 0) };
  },
  initial: "waiting",
  on: {
    "app.ended": [{ guard: "isFinal", actions: "countEnd" }, { actions: "retryLater" }],
  },
  states: {
    waiting: {
      always: [
        { guard: "hasNoNextJob", target: "done" },
        { guard: "hasEnoughApps", target: "holdingBack" },
      ],
      after: {
        untilDue: [
          { guard: "awaitsEachApp", target: "watching", actions: "submitNext" },
          { target: "waiting", reenter: true, actions: ["submitNext", "lookAhead"] },
        ],
      },
    },
    watching: { on: { "app.ended": { guard: "isFinal", target: "waiting", actions: "think" } } },
    holdingBack: { on: { "app.ended": { guard: "isFinal", target: "waiting", actions: "countEnd" } } },
    done: {},
  },
});
