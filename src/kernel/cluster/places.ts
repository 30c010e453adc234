import type { Resource } from "./resource.ts";

/** Numbers the names of nodes and racks, including those that only an ask has mentioned. */
export class PlaceNames {
  readonly names: string[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(name: string): number {
    let place = this.numbers.get(name);
    if (place === undefined) {
      place = this.names.push(name) - 1;
      this.numbers.set(name, place);
    }
    return place;
  }

  numbered(counts: Readonly<Record<string, number>>): PlaceCounts {
    return Object.entries(counts).flatMap(([name, count]) => [this.numberOf(name), count]);
  }

  named(counts: PlaceCounts): Record<string, number> {
    const entries: [string, number][] = [];
    for (let at = 0; at < counts.length; at += 2) entries.push([this.names[counts[at]], counts[at + 1]]);
    return Object.fromEntries(entries);
  }
}

/** A place's number and then its count, for each of some places. */
export type PlaceCounts = readonly number[];

export interface PlaceAsk {
  readonly count: number;
  /** For a rack: whether a node on it that was not named will do. */
  readonly relax: boolean;
  readonly resource: Resource;
}

/** The fields of a row. KEY is the place plus one; FLAGS is zero while the place has no request. */
const KEY = 0;
const COUNT = 1;
const FLAGS = 2;
const ROW = 3;
/** The lowest bit of FLAGS. The rest says in which order the requests were made. */
const RELAX = 1;

/** An ask's requests by node and by rack. A large job names every node, so they are kept in one flat hash table. */
export class PlaceAsks {
  /** Hadoop counts the requests, even those that an app set to zero. */
  size = 0;
  private rows = new Int32Array(8 * ROW);
  private mask = 7;
  private rowsUsed = 0;
  private made = 0;
  /** Requests that were made before the ask changed size keep the old one. */
  private olderSizes: Map<number, Resource> | undefined = undefined;

  constructor(private resource: Resource) {}

  countAt(place: number): number {
    return this.rows[this.rowOf(place) + COUNT];
  }

  /** Whether there is a request for the place that forbids going elsewhere. */
  insistsOn(place: number): boolean {
    const flags = this.rows[this.rowOf(place) + FLAGS];
    return flags !== 0 && (flags & RELAX) === 0;
  }

  sizeAt(place: number): Resource {
    return this.olderSizes?.get(place) ?? this.resource;
  }

  /** The size of the requests that are set from now on. */
  resize(resource: Resource): void {
    if (resource !== this.resource) {
      this.olderSizes = new Map(this.requests().map(([place, request]) => [place, request.resource]));
    }
    this.resource = resource;
  }

  set(place: number, count: number, relax: boolean): void {
    if (2 * this.rowsUsed > this.mask) this.grow();
    const { rows } = this;
    const row = this.rowOf(place);
    if (rows[row + KEY] === 0) this.rowsUsed++;
    if (rows[row + FLAGS] === 0) {
      this.size++;
      rows[row + FLAGS] = ++this.made << 1;
    }
    rows[row + KEY] = place + 1;
    rows[row + COUNT] = count;
    rows[row + FLAGS] = (rows[row + FLAGS] & ~RELAX) | (relax ? RELAX : 0);
    if (this.olderSizes !== undefined) this.olderSizes.delete(place);
  }

  /** Counts off one container. A request that is used up is dropped. */
  take(place: number): void {
    const { rows } = this;
    const row = this.rowOf(place);
    if (rows[row + FLAGS] === 0 || --rows[row + COUNT] !== 0) return;
    rows[row + FLAGS] = 0;
    this.size--;
  }

  /** By place, in the order they were made. */
  requests(): [number, PlaceAsk][] {
    const { rows } = this;
    const live: number[] = [];
    for (let row = 0; row < rows.length; row += ROW) if (rows[row + FLAGS] !== 0) live.push(row);
    return live
      .sort((a, b) => rows[a + FLAGS] - rows[b + FLAGS])
      .map((row) => {
        const place = rows[row + KEY] - 1;
        const relax = (rows[row + FLAGS] & RELAX) !== 0;
        return [place, { count: rows[row + COUNT], relax, resource: this.sizeAt(place) }];
      });
  }

  /** Where the place's row starts, or would. */
  private rowOf(place: number): number {
    for (let slot = place; ; slot++) {
      const row = (slot & this.mask) * ROW;
      const key = this.rows[row + KEY];
      if (key === 0 || key === place + 1) return row;
    }
  }

  private grow(): void {
    const old = this.rows;
    this.mask = 2 * this.mask + 1;
    this.rows = new Int32Array((this.mask + 1) * ROW);
    for (let from = 0; from < old.length; from += ROW) {
      if (old[from + KEY] === 0) continue;
      const to = this.rowOf(old[from + KEY] - 1);
      for (let field = 0; field < ROW; field++) this.rows[to + field] = old[from + field];
    }
  }
}
