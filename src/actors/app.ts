import { assertEvent, setup } from "xstate";
import type { Bus } from "./bus.ts";
import { MasterSlot } from "./master-slot.ts";
import type { Admission, AppMessage } from "./messages.ts";

interface AppInput extends Admission {
  readonly bus: Bus;
}

interface AppContext extends AppInput {
  readonly master: MasterSlot;
}

/** An app's life as YARN names it. It runs a fresh application master for each attempt. */
export const appMachine = setup({
  types: {} as { input: AppInput; context: AppContext; events: AppMessage },
  guards: {
    neverStarted: ({ context }) => context.master.attempt === 0,
    endedAs: ({ event }, state: string) => event.type === "ended" && event.record.state === state,
  },
  actions: {
    submit: ({ context: { bus, application, verdict } }) => {
      const { user, queue = "default", name, am, priority, label, maxAttempts } = application.job;
      bus.command({
        op: "submit",
        app: application.id,
        user,
        queue,
        name,
        am,
        priority,
        label,
        maxAttempts,
        verdict,
      });
      if (!("cause" in verdict)) bus.residence$.next({ application, queue: verdict.path });
    },
    settleIn: ({ context: { bus, application }, event }) => {
      assertEvent(event, ["accepted", "moved"]);
      bus.residence$.next({ application, queue: event.queue });
    },
    obey: ({ context: { bus, application }, event }) => {
      assertEvent(event, "order");
      bus.command({ ...event.order, app: application.id });
    },
    kill: ({ context: { bus, application } }) => bus.command({ op: "kill", app: application.id }),
    startMaster: ({ context, event }) => {
      assertEvent(event, "started");
      context.master.start(event.attempt);
    },
    stopMaster: ({ context }) => context.master.stop(),
    unregister: ({ context: { bus, application, master }, event }) => {
      assertEvent(event, ["masterDone", "askRefused"]);
      const failure = event.type === "askRefused" ? event.message : event.failure;
      bus.command({ op: "finish", app: application.id, attempt: master.attempt, failure });
    },
    report: ({ context: { bus, application }, event }) => {
      assertEvent(event, ["ended", "rejected"]);
      const ended = {
        type: "app.ended",
        job: application.job,
        record: event.record,
        retries: application.retries,
      } as const;
      bus.apps.unregister(application.id);
      bus.residence$.next({ application, queue: undefined });
      application.reply?.(ended);
    },
  },
}).createMachine({
  id: "app",
  context: ({ input: { bus, application, verdict } }) => ({
    bus,
    application,
    verdict,
    master: new MasterSlot(bus, application),
  }),
  initial: "SUBMITTED",
  on: {
    order: { actions: "obey" },
    moved: { actions: "settleIn" },
    restarted: ".ACCEPTED",
    giveUp: { guard: "neverStarted", actions: "kill" },
    ended: [
      { guard: { type: "endedAs", params: "FINISHED" }, target: ".FINISHED", actions: "report" },
      { guard: { type: "endedAs", params: "KILLED" }, target: ".KILLED", actions: "report" },
      { target: ".FAILED", actions: "report" },
    ],
  },
  states: {
    SUBMITTED: {
      entry: "submit",
      on: {
        accepted: { target: "ACCEPTED", actions: "settleIn" },
        rejected: { target: "FAILED", actions: "report" },
      },
    },
    ACCEPTED: { on: { started: "RUNNING" } },
    RUNNING: {
      entry: "startMaster",
      exit: "stopMaster",
      on: {
        masterDone: { target: "FINISHING", actions: "unregister" },
        // Real masters give up on a request that the scheduler calls invalid.
        askRefused: { target: "FINISHING", actions: "unregister" },
      },
    },
    FINISHING: {},
    FINISHED: { type: "final" },
    KILLED: { type: "final" },
    FAILED: { type: "final" },
  },
});
