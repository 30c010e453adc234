import fc from "fast-check";
import { expect, test } from "vitest";
import { Ask } from "../../src/kernel/cluster/ask.ts";
import { Heartbeats } from "../../src/kernel/cluster/heartbeats.ts";
import { Sleepers } from "../../src/kernel/cluster/sleepers.ts";
import { hashTableSize, inHashOrder } from "../../src/support/java.ts";

const long = (item) => fc.array(item, { maxLength: 300, size: "max" });

test("an ask's reservations stay in the reverse of the order of Hadoop's map as it grows and empties", () => {
  const step = fc.record({ hash: fc.integer(), removes: fc.nat(2), pick: fc.nat() });
  const property = fc.property(long(step), (steps) => {
    const ask = new Ask();
    const made = [];
    let peak = 0;
    for (const { hash, removes, pick } of steps) {
      if (removes === 0 && made.length > 0) ask.removeReservation(made.splice(pick % made.length, 1)[0]);
      else {
        made.push({ node: { hash }, pick });
        ask.addReservation(made.at(-1));
      }
      peak = made.length === 0 ? 0 : Math.max(peak, made.length);
    }
    expect(ask.reservations.toReversed()).toEqual(
      inHashOrder(made, ({ node }) => node.hash, hashTableSize(peak)),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("sleepers miss together what each misses since its own mark", () => {
  const step = fc.record({ afterMs: fc.nat(2500), index: fc.nat(29), restarts: fc.nat(9) });
  const property = fc.property(long(step), (steps) => {
    const beats = new Heartbeats(1000, true);
    const nodes = Array.from({ length: 30 }, (_, index) => ({ index }));
    for (const node of nodes) beats.add(node);
    const sleepers = new Sleepers(beats);
    const marks = new Map();
    for (const { afterMs, index, restarts } of steps) {
      const node = nodes[index];
      beats.nextBefore(beats.time + afterMs, false);
      if (marks.has(node)) sleepers.remove(node, marks.get(node));
      else sleepers.add(node, beats.position);
      if (!marks.delete(node)) marks.set(node, beats.position);
      if (restarts === 0) {
        sleepers.restart();
        for (const each of marks.keys()) marks.set(each, beats.position);
      }
      expect(sleepers.missed).toBe(
        [...marks].reduce((sum, [each, mark]) => sum + beats.missedSince(each, mark), 0),
      );
    }
  });
  fc.assert(property, { seed: 1 });
});
