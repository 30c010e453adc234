import { Heap } from "../../../support/heap.ts";
import { hashTableSize, inHashOrder } from "../../../support/java.ts";
import { ensure } from "../../../support/maps.ts";
import { attemptHash, containerHash } from "../../cluster/id-hashes.ts";
import type { CapacityAttempt } from "../attempt.ts";
import type { Victim } from "./round.ts";

function leastUrgent(a: Victim, b: Victim): boolean {
  return a.ask.priority === b.ask.priority ? a.id > b.id : a.ask.priority > b.ask.priority;
}

/** An attempt's containers as of its latest grant: those sorted so far, and the rest. */
interface Sorting {
  readonly granted: number;
  readonly sorted: Victim[];
  readonly rest: Heap<Victim>;
}

/** An app in debt is seldom granted anything, and is looked at round after round. */
const sortings = new WeakMap<CapacityAttempt, Sorting>();

function sortingOf(attempt: CapacityAttempt): Sorting {
  const known = sortings.get(attempt);
  if (known?.granted === attempt.granted) return known;
  const containers = attempt.containers() as Victim[];
  const sorting = { granted: attempt.granted, sorted: [], rest: new Heap(leastUrgent) };
  // Later containers tend to go first, and a heap fills fastest from its top.
  for (let at = containers.length - 1; at >= 0; at--) {
    containers[at].remembered = true;
    sorting.rest.push(containers[at]);
  }
  sortings.set(attempt, sorting);
  return sorting;
}

/** The least urgent first, then the highest id. Few are ever taken, so the rest are left unsorted. */
export function* runningContainersOf(attempt: CapacityAttempt): Generator<Victim> {
  const { sorted, rest } = sortingOf(attempt);
  for (let at = 0; at < sorted.length || rest.size > 0; at++) {
    if (at === sorted.length) sorted.push(rest.pop() as Victim);
    if (sorted[at].state === "running") yield sorted[at];
  }
}

/** In the order of Hadoop's maps: by the hash of the priority, then of the node. */
export function reservationsOf(attempt: CapacityAttempt): Victim[] {
  const asks = attempt.asks.filter(({ reservations }) => reservations.length > 0);
  if (asks.length === 0) return [];
  const hashOf = (priority: number): number => Math.imul(31 * 31, Math.imul(517861, 9511) + priority);
  return inHashOrder(asks, ({ priority }) => hashOf(priority)).flatMap((ask) =>
    inHashOrder(
      ask.listReservations() as Victim[],
      ({ node }) => node.hash,
      hashTableSize(ask.peakReservations),
    ),
  );
}

/** Descending by Hadoop's container id, which starts with the app's. */
export function byDescendingId(a: Victim, b: Victim): number {
  return b.attempt.app.id - a.attempt.app.id || b.id - a.id;
}

export function byAttempt(victims: Iterable<Victim>): Map<CapacityAttempt, Victim[]> {
  const groups = new Map<CapacityAttempt, Victim[]>();
  for (const victim of victims) ensure(groups, victim.attempt, () => []).push(victim);
  return groups;
}

/** As Hadoop walks victims that it has grouped by attempt. */
export function inMapOrder(victims: Iterable<Victim>, epoch: number): Victim[] {
  return inHashOrder([...byAttempt(victims)], ([attempt]) => attemptHash(attempt, epoch)).flatMap(
    ([, group]) => inHashOrder(group, (victim) => containerHash(victim, epoch)),
  );
}
