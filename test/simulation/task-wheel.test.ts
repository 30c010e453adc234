import fc from "fast-check";
import { expect, test } from "vitest";
import { TaskWheel } from "../../src/kernel/tasks/task-wheel.ts";

const TURN_MS = 2 ** 17;

test("every timer that is not cancelled ends once, on time, however long it runs", () => {
  const duration = fc.oneof(
    fc.nat(5),
    fc.integer({ min: TURN_MS - 2, max: TURN_MS + 2 }),
    fc.nat(5 * TURN_MS),
  );
  const plan = fc.record({ afterMs: fc.oneof(fc.constant(0), duration), duration, cancels: fc.nat(5) });
  const property = fc.property(fc.array(plan, { maxLength: 120, size: "max" }), (plans) => {
    const clock = { now: 0 };
    const wheel = new TaskWheel(clock);
    const [expected, ended] = [new Map(), []];
    const work = { timeUp: ({ task }) => ended.push([task, clock.now]) };
    const runBefore = (time) => {
      while (wheel.nextAt < time) {
        expect(wheel.nextAt).toBeGreaterThanOrEqual(clock.now);
        clock.now = wheel.nextAt;
        wheel.advance();
      }
      clock.now = time;
    };
    for (const [task, { afterMs, duration, cancels }] of plans.entries()) {
      runBefore(clock.now + afterMs + Number(wheel.nextAt <= clock.now + afterMs));
      const timer = wheel.startTimer(work, undefined, task, duration);
      if (cancels === 0) wheel.cancel(timer);
      else expected.set(task, clock.now + Math.max(1, duration));
    }
    runBefore(Number.POSITIVE_INFINITY);
    expect(ended.sort(([a], [b]) => a - b)).toEqual([...expected]);
    expect(wheel.running).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
