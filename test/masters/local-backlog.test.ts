import fc from "fast-check";
import { expect, test } from "vitest";
import type { ClusterNode } from "../../src/kernel/cluster/node.ts";
import { PlaceNames } from "../../src/kernel/cluster/places.ts";
import { NO_TASK, TaskQueue } from "../../src/kernel/tasks/backlog.ts";
import { Geography } from "../../src/kernel/tasks/geography.ts";
import { LocalBacklog } from "../../src/kernel/tasks/local-backlog.ts";

const names = new PlaceNames();
const nodes = Array.from({ length: 70 }, (_, n) => {
  const [name, rack] = [`n${n}`, `/r${n % 9}`];
  return { name, rack, place: names.numberOf(name), rackPlace: names.numberOf(rack) } as ClusterNode;
});
const node = fc.constantFrom(...nodes);
const move = fc.oneof(node, fc.integer({ min: -4, max: 9 }), fc.constant("lose" as const));

test("it picks tasks and counts places as a plain list would", () => {
  const data = fc.array(fc.array(node, { maxLength: 4 }), { minLength: 1, maxLength: 30 });
  const property = fc.property(data, fc.array(move, { minLength: 60, maxLength: 120 }), (hosts, moves) => {
    const geography = new Geography(nodes);
    const placement = geography.placeData({ hosts: hosts.map((some) => some.map(({ name }) => name)) }, 0);
    const backlog = new LocalBacklog(new TaskQueue(hosts.length), geography, placement, false);
    const [unasked, asked, running] = [[...hosts.keys()], [] as number[], [] as number[]];
    const told = new Map<string, number>();
    const has = (place: string) => (task: number) =>
      hosts[task].some(({ name, rack }) => name === place || rack === place);
    for (const next of moves) {
      if (next === "lose") {
        for (const task of running.splice(0, 1)) {
          backlog.queue.putBack(task);
          unasked.push(task);
        }
      } else if (typeof next === "number") {
        backlog.ask(next);
        if (next < 0) unasked.push(...asked.splice(next));
        else asked.push(...unasked.sort((a, b) => a - b).splice(0, next));
      } else {
        const best = asked.find(has(next.name)) ?? asked.find(has(next.rack)) ?? asked[0] ?? NO_TASK;
        expect(backlog.take(next)).toBe(best);
        if (best !== NO_TASK) running.push(...asked.splice(asked.indexOf(best), 1));
      }
      const changes = backlog.placeChanges();
      for (const [place, count] of Object.entries(names.named([...changes.nodes, ...changes.racks])))
        told.set(place, count);
    }
    const counts = (countAt: (place: string) => number) => names.names.map(countAt);
    expect(counts((place) => told.get(place) ?? 0)).toEqual(
      counts((place) => asked.filter(has(place)).length),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
