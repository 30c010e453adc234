import { Lane, NO_RANK, type Sieve } from "./lane.ts";
import type { ClusterNode } from "./node.ts";

/** A position is `time * SLOTS + slot`. Slot 0 is for all that precedes a millisecond's beats. */
const SLOTS = 2 ** 16;
/** With fewer nodes than slots over a whole run, this keeps positions exact in a double. */
export const MAX_TIME_MS = 2 ** 37 - 2 ** 24;
/** Fewer nodes than this are in the cache already. */
const FEWEST_TO_PREFETCH = 2048;
const RANKS_TO_PREFETCH = 96;
const GOLDEN_RATIO = 0.6180339887498949;

/**
 * The order of all periodic heartbeats. A policy sorts nodes into lanes to say which beats can matter, and
 * asks afterwards about those that were skipped. With skipping off every node beats and none is ever missed.
 */
export class Heartbeats {
  /** Now, in the order of beats. Keep it as a mark for `missedSince` and `lastMissed`. */
  position = 0;
  time = 0;
  sieve: Sieve = { needMb: 0, until: 0, repeats: 0 };

  private readonly lanes: Lane[] = [];
  /** By phase, then index. */
  private order: ClusterNode[] = [];
  /** By rank, so that a beat is counted without fetching its node. Room is infinite unless the lane is sieved. */
  private phases = new Int32Array(0);
  private roomMb = new Float64Array(0);
  private firstRankAtPhase = new Int32Array(0);
  private reorder = true;
  /** The next beat to consider is that of `order[cursor]` in the cycle that starts at `cycleStart`. */
  private cycleStart = 0;
  private cursor = 0;
  /** The nodes last read ahead, and their range of ranks. What was read is kept, or the compiler would leave the reading out. */
  private readonly fetched: ClusterNode[] = [];
  private fetchedFrom = 0;
  private fetchedTo = -1;
  checksum = 0;

  constructor(
    /** A policy may change it before the first node is added. */
    public intervalMs: number,
    readonly skipping: boolean,
  ) {}

  /** One round of all nodes' beats, as a difference of positions. */
  get period(): number {
    return this.intervalMs * SLOTS;
  }

  /** Whether now is one of the node's periodic beats. */
  isTurnOf(node: ClusterNode): boolean {
    return this.position === this.time * SLOTS + node.index + 1;
  }

  createLane(sieved = false): Lane {
    const lane = new Lane(this.order.length, sieved);
    this.lanes.push(lane);
    return lane;
  }

  /** For a sieved lane, call it whenever the node's room changes. A node in no lane is asleep. */
  assign(node: ClusterNode, lane: Lane | undefined): void {
    const { lane: old, rank } = node;
    const ranked = !this.reorder;
    if (ranked && lane !== undefined) this.noteRoom(node, lane);
    if (old === lane) return;
    node.lane = lane;
    if (old !== undefined) {
      old.size--;
      if (ranked) old.delete(rank);
    }
    if (lane !== undefined) {
      lane.size++;
      if (ranked) lane.add(rank);
    }
  }

  /** As a position. The rest follow a period apart. */
  firstBeatOf(node: ClusterNode): number {
    return node.phaseMs * SLOTS + node.index + 1;
  }

  /** How many of the node's periodic beats fall strictly between the mark and now. */
  missedSince(node: ClusterNode, mark: number): number {
    if (!this.skipping || mark >= this.position) return 0;
    const first = this.firstBeatOf(node);
    const { period } = this;
    return Math.ceil((this.position - first) / period) - Math.floor((mark - first) / period) - 1;
  }

  /** The position of the node's last periodic beat strictly before now. */
  lastBeatOf(node: ClusterNode): number {
    const first = this.firstBeatOf(node);
    const { period } = this;
    return first + (Math.ceil((this.position - first) / period) - 1) * period;
  }

  /** The lane's node with the latest periodic beat strictly between the mark and now. */
  lastMissed(lane: Lane, mark: number): ClusterNode | undefined {
    if (!this.skipping || lane.size === 0) return undefined;
    if (this.reorder) this.sortNodes();
    const beating = this.position !== this.time * SLOTS;
    let rank = lane.previous(beating ? this.cursor - 1 : this.cursor);
    if (rank < 0) rank = lane.previous(this.order.length);
    const node = this.order[rank];
    return this.lastBeatOf(node) > mark ? node : undefined;
  }

  add(node: ClusterNode): void {
    // Spreads any number of nodes evenly, and no node's phase depends on how many there are.
    node.phaseMs = Math.floor(((node.index * GOLDEN_RATIO) % 1) * this.intervalMs);
    this.order.push(node);
    this.reorder = true;
  }

  remove(node: ClusterNode): void {
    this.assign(node, undefined);
    this.reorder = true;
  }

  /** Whether the node's beat must be run. One out of turn must, as nothing could make up for it later. */
  isAwake(node: ClusterNode): boolean {
    return !this.skipping || node.lane?.open === true || !this.isTurnOf(node);
  }

  /** The nodes of the open lanes. */
  awakeNodes(): ClusterNode[] {
    if (this.reorder) this.sortNodes();
    const nodes: ClusterNode[] = [];
    for (let rank = this.nextAwake(0); rank !== NO_RANK; rank = this.nextAwake(rank + 1))
      nodes.push(this.order[rank]);
    return nodes;
  }

  /** Whether any node would beat if skipping were on. */
  get anyAwake(): boolean {
    return this.lanes.some((lane) => lane.open && lane.size > 0);
  }

  /**
   * Moves to the next beat before `limit` and returns its node, or else moves to `limit`.
   * With `evenAsleep` it stops at every node's beat.
   */
  nextBefore(limit: number, evenAsleep: boolean): ClusterNode | undefined {
    if (this.reorder) this.sortNodes();
    const { sieve } = this;
    let { cycleStart, cursor } = this;
    for (;;) {
      let rank = this.nextRank(cursor, evenAsleep);
      if (rank === NO_RANK && cycleStart + this.intervalMs < limit) {
        cycleStart += this.intervalMs;
        rank = this.nextRank(0, evenAsleep);
      }
      const time = rank === NO_RANK ? limit : cycleStart + this.phases[rank];
      if (time >= limit) break;
      cursor = rank + 1;
      if (this.roomMb[rank] < sieve.needMb && time < sieve.until && !evenAsleep) {
        sieve.repeats++;
        continue;
      }
      if (rank < this.fetchedFrom || rank >= this.fetchedTo) this.prefetch(rank);
      const node = this.order[rank];
      this.cycleStart = cycleStart;
      this.cursor = cursor;
      this.time = time;
      this.position = time * SLOTS + node.index + 1;
      return node;
    }
    this.moveTo(limit);
    return undefined;
  }

  private noteRoom({ rank, available }: ClusterNode, { sieved }: Lane): void {
    this.roomMb[rank] = sieved ? available.memory : Infinity;
  }

  /** Reads the next nodes that are awake, for the reason given at `Lookahead`. */
  private prefetch(from: number): void {
    const { order, fetched } = this;
    const to = from + RANKS_TO_PREFETCH;
    this.fetchedFrom = from;
    this.fetchedTo = to;
    if (order.length < FEWEST_TO_PREFETCH) return;
    let count = 0;
    for (const lane of this.lanes) {
      if (!lane.open) continue;
      for (let rank = lane.next(from); rank < to; rank = lane.next(rank + 1)) fetched[count++] = order[rank];
    }
    let sum = 0;
    for (let at = 0; at < count; at++) sum |= fetched[at].index | fetched[at].rank | fetched[at].hash;
    for (let at = 0; at < count; at++)
      sum |= fetched[at].available.vcores | (fetched[at].reservation?.id ?? 0);
    this.checksum = sum;
  }

  private moveTo(time: number): void {
    if (time - this.cycleStart >= this.intervalMs) this.cycleStart = time - (time % this.intervalMs);
    this.cursor = this.firstRankAtPhase[time - this.cycleStart];
    this.time = time;
    this.position = time * SLOTS;
  }

  private nextRank(from: number, evenAsleep: boolean): number {
    if (!evenAsleep) return this.nextAwake(from);
    return from < this.order.length ? from : NO_RANK;
  }

  private nextAwake(from: number): number {
    const { lanes } = this;
    let least = NO_RANK;
    for (let at = 0; at < lanes.length; at++) {
      const lane = lanes[at];
      if (lane.open && lane.size > 0) least = Math.min(least, lane.next(from));
    }
    return least;
  }

  /** Nodes come and go only between beats, so the cursor follows from the time. */
  private sortNodes(): void {
    this.reorder = false;
    this.order = this.order.filter((node) => !node.removed);
    this.order.sort((a, b) => a.phaseMs - b.phaseMs || a.index - b.index);
    for (const lane of this.lanes) lane.clear(this.order.length);
    this.phases = Int32Array.from(this.order, ({ phaseMs }) => phaseMs);
    this.roomMb = new Float64Array(this.order.length);
    this.firstRankAtPhase = new Int32Array(this.intervalMs);
    let phase = 0;
    for (const [rank, node] of this.order.entries()) {
      node.rank = rank;
      node.lane?.add(rank);
      if (node.lane !== undefined) this.noteRoom(node, node.lane);
      while (phase <= node.phaseMs) this.firstRankAtPhase[phase++] = rank;
    }
    this.firstRankAtPhase.fill(this.order.length, phase);
    this.moveTo(this.time);
  }
}
