import { grown } from "../../support/arrays.ts";
import type { Resource } from "../cluster/resource.ts";
import type { Tenancy } from "../waiting/cohort.ts";
import type { Gains } from "../waiting/gains.ts";
import type { Account, AccountTable } from "./account.ts";

/** What happened to a container. The sign says whether its user gained or lost by it. */
export const GRANTED = 1;
export const RELEASED = -1;
export const RESERVED = 2;
export const UNRESERVED = -2;
/** Released, and another like it granted to the same app at once. */
const REPLACED = 0;

/** An entry is the app's tag, one of the above, the memory, the vcores and the time. */
const ENTRY = 5;
const MOST_ENTRIES = 256;
const NONE = -1;

/** The columns of an app's row. */
const MEMORY_MB = 0;
const VCORES = 1;
const MEMORY_MB_MS = 2;
const VCORE_MS = 3;
const SINCE = 4;
const ASKED_MB = 5;
const ROW = 6;
/** An app's links are the numbers of its user's account, its queue's account and its tenancy. */
const LINKS = 3;

export interface AppUsage {
  readonly memoryMb: number;
  readonly vcores: number;
  readonly askedMb: number;
  readonly memoryMbSeconds: number;
  readonly vcoreSeconds: number;
}

/**
 * What each live app holds, and the way into the accounts. Containers are noted as they come and go, and posted
 * many at a time, so that the processor waits for the rows of many apps at once.
 */
export class Journal {
  private readonly entries = new Float64Array(MOST_ENTRIES * ENTRY);
  private filled = 0;
  /** Where the last entry starts, if it is the release of a plain container. */
  private lastRelease = NONE;
  private rows = new Float64Array(0);
  private links = new Int32Array(0);
  private tags = 0;
  private readonly spareTags: number[] = [];

  constructor(
    private readonly accounts: AccountTable,
    private readonly gains: Gains,
    private readonly clock: { readonly now: number },
  ) {}

  /** Returns the new app's tag. */
  open(user: Account, queue: Account, tenancy: Tenancy): number {
    const tag = this.spareTags.pop() ?? this.tags++;
    if (tag * ROW === this.rows.length) {
      this.rows = grown(this.rows, 2 * this.tags * ROW);
      this.links = grown(this.links, 2 * this.tags * LINKS);
    }
    this.rows.fill(0, tag * ROW, (tag + 1) * ROW);
    this.links[tag * LINKS] = user.id;
    this.link(tag, queue, tenancy);
    return tag;
  }

  close(tag: number): void {
    this.post();
    this.spareTags.push(tag);
  }

  /** A container is `plain` if its memory and vcores are all that tell it from another. */
  note(tag: number, what: number, { memory, vcores }: Resource, plain: boolean): void {
    const { entries, filled: at, lastRelease: last } = this;
    const { now } = this.clock;
    this.lastRelease = plain && what === RELEASED ? at : NONE;
    if (last !== NONE && plain && what === GRANTED && entries[last] === tag && entries[last + 4] === now) {
      if (entries[last + 2] === memory && entries[last + 3] === vcores) {
        entries[last + 1] = REPLACED;
        return;
      }
    }
    entries[at] = tag;
    entries[at + 1] = what;
    entries[at + 2] = memory;
    entries[at + 3] = vcores;
    entries[at + 4] = now;
    this.filled = at + ENTRY;
    if (this.filled === entries.length) this.post();
  }

  setAsked(tag: number, askedMb: number): void {
    this.post();
    const { accounts, rows, links } = this;
    const moreMb = askedMb - rows[tag * ROW + ASKED_MB];
    rows[tag * ROW + ASKED_MB] = askedMb;
    accounts.post(links[tag * LINKS], 0, 0, 0, moreMb, this.clock.now);
    accounts.post(links[tag * LINKS + 1], 0, 0, 0, moreMb, this.clock.now);
  }

  move(tag: number, queue: Account, tenancy: Tenancy): void {
    const { now } = this.clock;
    const { memoryMb, vcores, askedMb } = this.usage(tag, now);
    this.accounts.post(this.links[tag * LINKS + 1], -memoryMb, -vcores, 0, -memoryMb - askedMb, now);
    this.accounts.post(queue.id, memoryMb, vcores, 0, memoryMb + askedMb, now);
    this.link(tag, queue, tenancy);
  }

  usage(tag: number, now: number): AppUsage {
    this.post();
    const { rows } = this;
    const at = tag * ROW;
    const [memoryMb, vcores, sinceMs] = [rows[at + MEMORY_MB], rows[at + VCORES], now - rows[at + SINCE]];
    return {
      memoryMb,
      vcores,
      askedMb: rows[at + ASKED_MB],
      memoryMbSeconds: Math.round((rows[at + MEMORY_MB_MS] + memoryMb * sinceMs) / 1000),
      vcoreSeconds: Math.round((rows[at + VCORE_MS] + vcores * sinceMs) / 1000),
    };
  }

  /** Call before an account or the gains are read. */
  post(): void {
    const { entries, filled, rows, links, accounts, gains } = this;
    this.filled = 0;
    this.lastRelease = NONE;
    for (let entry = 0; entry < filled; entry += ENTRY) {
      const tag = entries[entry] | 0;
      const what = entries[entry + 1] | 0;
      const sizeMb = entries[entry + 2];
      const sign = Math.sign(what);
      const memoryMb = sign * sizeMb;
      const vcores = sign * entries[entry + 3];
      const now = entries[entry + 4];
      const queue = links[tag * LINKS + 1];
      gains.add(links[tag * LINKS + 2], memoryMb, vcores);
      // Limits count a reservation as use, though the accounts do not. So the queue is only marked as changed.
      if (what !== sign) {
        accounts.markMoved(queue);
        continue;
      }
      const at = tag * ROW;
      if (what !== REPLACED) {
        const sinceMs = now - rows[at + SINCE];
        rows[at + MEMORY_MB_MS] += rows[at + MEMORY_MB] * sinceMs;
        rows[at + VCORE_MS] += rows[at + VCORES] * sinceMs;
        rows[at + SINCE] = now;
        rows[at + MEMORY_MB] += memoryMb;
        rows[at + VCORES] += vcores;
      }
      const granted = what === RELEASED ? 0 : 1;
      const demandMb = what === GRANTED ? 0 : -sizeMb;
      rows[at + ASKED_MB] -= granted * sizeMb;
      accounts.post(links[tag * LINKS], memoryMb, vcores, granted, demandMb, now);
      accounts.post(queue, memoryMb, vcores, granted, demandMb, now);
    }
  }

  private link(tag: number, queue: Account, tenancy: Tenancy): void {
    this.links[tag * LINKS + 1] = queue.id;
    this.links[tag * LINKS + 2] = tenancy.id;
  }
}
