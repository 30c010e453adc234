import { grown } from "../support/arrays.ts";

export const EVENT_TYPES = [
  "app.submitted",
  "app.accepted",
  "app.rejected",
  "app.started",
  "app.waiting",
  "app.ended",
  "container.allocated",
  "container.ended",
  "container.preempted",
  "container.reserved",
  "container.unreserved",
  "user.limit",
  "queue.state",
  "node.added",
  "node.removed",
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

export const EVENT_CODE = Object.fromEntries(EVENT_TYPES.map((type, code) => [type, code])) as Readonly<
  Record<EventType, number>
>;

/** A row is the code, time, app, user and queue, then five numbers whose meaning depends on the code. */
export const ROW_WIDTH = 10;

/** Events as rows of numbers, which cross threads without being copied. Text is an index into all names so far. */
export interface EventChunk {
  readonly rows: Float64Array<ArrayBuffer>;
  readonly newNames: readonly string[];
}

export interface EventSubject {
  readonly id: number;
  readonly userName: number;
  readonly queueName: number;
}

const FIRST_CAPACITY = 256 * ROW_WIDTH;

export class EventLog {
  /** One bit for each code that someone has subscribed to. */
  wanted = 0;
  private rows = new Float64Array(FIRST_CAPACITY);
  private filled = 0;
  private readonly names = new Map<string, number>();
  private newNames: string[] = [];

  constructor(private readonly clock: { readonly now: number }) {}

  get size(): number {
    return this.filled / ROW_WIDTH;
  }

  wants(code: number): boolean {
    return (this.wanted & (1 << code)) !== 0;
  }

  nameOf(text: string): number {
    let index = this.names.get(text);
    if (index === undefined) {
      index = this.names.size;
      this.names.set(text, index);
      this.newNames.push(text);
    }
    return index;
  }

  /** Does nothing unless the code is wanted. */
  add(code: number, subject: EventSubject, a = 0, b = 0, c = 0, d = 0, e = 0): void {
    if (!this.wants(code)) return;
    if (this.filled === this.rows.length) this.rows = grown(this.rows, 2 * this.filled);
    const { rows, filled: at } = this;
    rows[at] = code;
    rows[at + 1] = this.clock.now;
    rows[at + 2] = subject.id;
    rows[at + 3] = subject.userName;
    rows[at + 4] = subject.queueName;
    rows[at + 5] = a;
    rows[at + 6] = b;
    rows[at + 7] = c;
    rows[at + 8] = d;
    rows[at + 9] = e;
    this.filled += ROW_WIDTH;
  }

  take(): EventChunk | undefined {
    if (this.filled === 0) return undefined;
    const chunk = { rows: this.rows.slice(0, this.filled), newNames: this.newNames };
    this.filled = 0;
    this.newNames = [];
    return chunk;
  }
}
