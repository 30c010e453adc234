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
const CHANGED = 4;
const ROW = 5;
/** Odd, so a table with a row for every place has no collisions. */
const SCATTER = 0x9e3779b1;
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
  private readonly changedRows: number[] = [];
  /** By wish; `NO_TASK` once it is met or withdrawn. */
  private tasks: Int32Array;
  private nextLinks: Int32Array;
  private readonly linksPerWish: number;
  private wishes = 0;
  private oldestWish = 0;

  constructor(
    readonly queue: TaskQueue,
    private readonly geography: Geography,
    private readonly data: DataPlacement,
    private readonly strict: boolean,
  ) {
    const copies = queue.size * data.copies;
    const mostPlaces = copies + Math.min(copies, geography.racks.size);
    const rowCount = 2 ** Math.ceil(Math.log2(Math.max(1, Math.min(2 * mostPlaces, geography.names.length))));
    this.rows = new Int32Array(rowCount * ROW);
    this.rowMask = rowCount - 1;
    this.linksPerWish = 2 * data.copies;
    this.tasks = new Int32Array(queue.size);
    this.nextLinks = new Int32Array(queue.size * this.linksPerWish);
  }

  get placesChanged(): boolean {
    return this.changedRows.length > 0;
  }

  ask(count: number): void {
    const wanted = Math.max(0, this.asked + Math.min(count, this.queue.size));
    while (this.asked < wanted) this.open(this.queue.take());
    for (let wish = this.wishes - 1; this.asked > wanted; wish--) {
      if (this.tasks[wish] !== NO_TASK) this.queue.putBack(this.close(wish));
    }
  }

  take({ name, rack }: ClusterNode): number {
    if (this.asked === 0) return NO_TASK;
    const local = this.oldestAt(this.geography.nodes.get(name));
    if (local !== NO_WISH) return this.close(local);
    if (this.strict) return NO_TASK;
    const near = this.oldestAt(this.geography.racks.get(rack));
    if (near !== NO_WISH) return this.close(near);
    while (this.tasks[this.oldestWish] === NO_TASK) this.oldestWish++;
    return this.close(this.oldestWish);
  }

  placeChanges(): Places {
    const { rows, geography } = this;
    const nodes: [string, number][] = [];
    const racks: [string, number][] = [];
    for (const row of this.changedRows) {
      const place = rows[row + KEY] - 1;
      rows[row + CHANGED] = 0;
      (place < geography.nodeCount ? nodes : racks).push([geography.names[place], rows[row + COUNT]]);
    }
    this.changedRows.length = 0;
    return { nodes, racks, relax: !this.strict };
  }

  private open(task: number): void {
    const { rows, linksPerWish } = this;
    const wish = this.wishes++;
    if (wish === this.tasks.length) {
      this.tasks = grown(this.tasks, Math.ceil(wish * 1.25));
      this.nextLinks = grown(this.nextLinks, this.tasks.length * linksPerWish);
    }
    this.tasks[wish] = task;
    this.asked++;
    for (let nth = 0, count = this.findPlaces(task); nth < count; nth++) {
      const row = this.rowOf(places[nth]);
      const link = wish * linksPerWish + nth;
      rows[row + KEY] = places[nth] + 1;
      if (rows[row + COUNT] === 0) rows[row + FIRST_LINK] = link;
      else this.nextLinks[rows[row + LAST_LINK]] = link;
      rows[row + LAST_LINK] = link;
      this.count(row, 1);
    }
  }

  private close(wish: number): number {
    const task = this.tasks[wish];
    this.tasks[wish] = NO_TASK;
    this.asked--;
    for (let nth = 0, count = this.findPlaces(task); nth < count; nth++)
      this.count(this.rowOf(places[nth]), -1);
    return task;
  }

  private oldestAt(place: number | undefined): number {
    if (place === undefined) return NO_WISH;
    const { rows } = this;
    const row = this.rowOf(place);
    if (rows[row + COUNT] === 0) return NO_WISH;
    for (;;) {
      const link = rows[row + FIRST_LINK];
      const wish = Math.floor(link / this.linksPerWish);
      if (this.tasks[wish] !== NO_TASK) return wish;
      rows[row + FIRST_LINK] = this.nextLinks[link];
    }
  }

  /** Fills `places` with the task's nodes and then their racks, and returns how many there are. */
  private findPlaces(task: number): number {
    const nodes = this.data.locate(task, places);
    let count = nodes;
    for (let nth = 0; nth < nodes; nth++) {
      const rack = this.geography.rackOf[places[nth]];
      if (!isAmongFirst(places, count, rack)) places[count++] = rack;
    }
    return count;
  }

  /** Where the place's row starts, or would. */
  private rowOf(place: number): number {
    for (let slot = Math.imul(place, SCATTER); ; slot++) {
      const row = (slot & this.rowMask) * ROW;
      const key = this.rows[row + KEY];
      if (key === 0 || key === place + 1) return row;
    }
  }

  private count(row: number, change: number): void {
    const { rows } = this;
    rows[row + COUNT] += change;
    if (rows[row + CHANGED] === 1) return;
    rows[row + CHANGED] = 1;
    this.changedRows.push(row);
  }
}
