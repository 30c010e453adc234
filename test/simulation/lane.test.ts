import fc from "fast-check";
import { expect, test } from "vitest";
import { Lane, NO_RANK } from "../../src/kernel/cluster/lane.ts";

test("a lane finds its next node, whatever has changed since it last did", () => {
  const step = fc.record({ op: fc.constantFrom("add", "delete", "next"), rank: fc.nat(11) });
  const property = fc.property(fc.array(step, { maxLength: 80, size: "max" }), (steps) => {
    const lane = new Lane(12, false);
    const ranks = new Set<number>();
    for (const { op, rank } of steps) {
      if (op === "next") {
        expect(lane.next(rank)).toBe(Math.min(NO_RANK, ...[...ranks].filter((other) => other >= rank)));
      } else {
        lane[op](rank);
        ranks[op](rank);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
