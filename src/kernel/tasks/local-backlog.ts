import { grown } from "../../support/arrays.ts";
import type { ClusterNode } from "../cluster/node.ts";
import { type Backlog, NO_TASK, type TaskQueue } from "./backlog.ts";
import { type DataPlacement, type Geography, isAmongFirst } from "./geography.ts";
import type { Places } from "./requests.ts";

/** The fields of a place's row. KEY is its number plus one, so that an unused row is all zeros. */
const KEY = 0;
const COUNT = 1;
const FIRST_LINK = 2;
const LAST_LINK = 3;
/** Where its count was last put among the changes. Those may since have been handed over. */
const CHANGE = 4;
const ROW = 5;
const NO_WISH = -1;

/** Scratch: the places of one task. */
const places: number[] = [];

/**
 * Tasks that would rather run by their data. Like a real master, it withdraws a task's other places once it runs.
 *
 * Millions may wait at once, so they are kept in flat arrays. A wish is one asking for one task, and has a
 * link in the list of each of its places. The links of met wishes stay until a search passes them.
 */
export class LocalBacklog implements Backlog {
  asked = 0;
  /** A hash table of the places that have been asked for. */
  private readonly rows: Int32Array;
  private readonly rowMask: number;
  private changedNodes: number[] = [];
  private changedRacks: number[] = [];
  /** A wish is where its row starts. That has its task, or `NO_TASK` once it is met or withdrawn, and then its links. */
  private wishes: Int32Array;
  private readonly wishLength: number;
  private nextWish = 0;
  private oldestWish = 0;
  /** How many of `places` are nodes. */
  private nodesFound = 0;

  constructor(
    readonly queue: TaskQueue,
    private readonly geography: Geography,
    private readonly data: DataPlacement,
    private readonly strict: boolean,
  ) {
    const copies = queue.size * data.copies;
    const mostPlaces = copies + Math.min(copies, geography.rackCount);
    const rowCount = 2 ** Math.ceil(Math.log2(Math.max(1, Math.min(2 * mostPlaces, geography.placeCount))));
    this.rows = new Int32Array(rowCount * ROW);
    this.rowMask = rowCount - 1;
    this.wishLength = 1 + 2 * data.copies;
    this.wishes = new Int32Array(queue.size * this.wishLength);
  }

  get placesChanged(): boolean {
    return this.changedNodes.length > 0;
  }

  ask(count: number): void {
    const { wishLength } = this;
    const wanted = Math.max(0, this.asked + Math.min(count, this.queue.size));
    while (this.asked < wanted) this.open(this.queue.take());
    for (let wish = this.nextWish - wishLength; this.asked > wanted; wish -= wishLength) {
      if (this.wishes[wish] !== NO_TASK) this.queue.putBack(this.close(wish));
    }
  }

  take({ place, rackPlace }: ClusterNode): number {
    if (this.asked === 0) return NO_TASK;
    const local = this.oldestAt(place);
    if (local !== NO_WISH) return this.close(local);
    if (this.strict) return NO_TASK;
    const near = this.oldestAt(rackPlace);
    if (near !== NO_WISH) return this.close(near);
    while (this.wishes[this.oldestWish] === NO_TASK) this.oldestWish += this.wishLength;
    return this.close(this.oldestWish);
  }

  prefetch({ place }: ClusterNode): number {
    if (this.asked === 0) return 0;
    return this.wishes[this.rows[(place & this.rowMask) * ROW + FIRST_LINK]];
  }

  placeChanges(): Places {
    const { changedNodes: nodes, changedRacks: racks } = this;
    this.changedNodes = [];
    this.changedRacks = [];
    return { nodes, racks, relax: !this.strict };
  }

  private open(task: number): void {
    const { rows, wishLength } = this;
    const wish = this.nextWish;
    this.nextWish += wishLength;
    if (wish === this.wishes.length) {
      this.wishes = grown(this.wishes, Math.ceil((1.25 * this.nextWish) / wishLength) * wishLength);
    }
    this.wishes[wish] = task;
    this.asked++;
    for (let nth = 0, count = this.findPlaces(task); nth < count; nth++) {
      const row = this.rowOf(places[nth]);
      const link = wish + 1 + nth;
      rows[row + KEY] = places[nth] + 1;
      if (rows[row + COUNT] === 0) rows[row + FIRST_LINK] = link;
      else this.wishes[rows[row + LAST_LINK]] = link;
      rows[row + LAST_LINK] = link;
      this.count(row, nth, 1);
    }
  }

  private close(wish: number): number {
    const task = this.wishes[wish];
    this.wishes[wish] = NO_TASK;
    this.asked--;
    for (let nth = 0, count = this.findPlaces(task); nth < count; nth++)
      this.count(this.rowOf(places[nth]), nth, -1);
    return task;
  }

  private oldestAt(place: number): number {
    if (place >= this.geography.placeCount) return NO_WISH;
    const { rows, wishes } = this;
    const row = this.rowOf(place);
    if (rows[row + COUNT] === 0) return NO_WISH;
    for (;;) {
      const link = rows[row + FIRST_LINK];
      const wish = link - (link % this.wishLength);
      if (wishes[wish] !== NO_TASK) return wish;
      rows[row + FIRST_LINK] = wishes[link];
    }
  }

  /** Fills `places` with the task's nodes and then their racks, and returns how many there are. */
  private findPlaces(task: number): number {
    const { placeOf, rackPlaceOf } = this.geography;
    const nodes = this.data.locate(task, places);
    for (let nth = 0; nth < nodes; nth++) {
      places[nodes + nth] = rackPlaceOf[places[nth]];
      places[nth] = placeOf[places[nth]];
    }
    let count = nodes;
    for (let nth = nodes; nth < 2 * nodes; nth++) {
      if (!isAmongFirst(places, count, places[nth])) places[count++] = places[nth];
    }
    this.nodesFound = nodes;
    return count;
  }

  /** Where the place's row starts, or would. A table with a row for every place has no collisions. */
  private rowOf(place: number): number {
    for (let slot = place; ; slot++) {
      const row = (slot & this.rowMask) * ROW;
      const key = this.rows[row + KEY];
      if (key === 0 || key === place + 1) return row;
    }
  }

  /** For the `nth` of `places`. */
  private count(row: number, nth: number, change: number): void {
    const { rows } = this;
    const changes = nth < this.nodesFound ? this.changedNodes : this.changedRacks;
    let at = rows[row + CHANGE];
    if (at >= changes.length || changes[at] !== places[nth]) {
      at = changes.push(places[nth], 0) - 2;
      rows[row + CHANGE] = at;
    }
    rows[row + COUNT] += change;
    changes[at + 1] = rows[row + COUNT];
  }
}
