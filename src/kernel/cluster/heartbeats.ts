import { Bitset } from "../../support/bitset.ts";
import type { ClusterNode } from "./node.ts";

/** A position is `time * SLOTS + slot`. Slot 0 is for all that precedes a millisecond's beats. */
const SLOTS = 2 ** 16;
/** With fewer nodes than slots over a whole run, this keeps positions exact in a double. */
export const MAX_TIME_MS = 2 ** 37 - 2 ** 24;
/** Fewer nodes than this are in the cache already. */
const FEWEST_TO_PREFETCH = 2048;
const GOLDEN_RATIO = 0.6180339887498949;

/** Nodes that beat or sleep together. A node in a closed lane, or in none, is asleep. */
export class Lane {
  open = true;
  size = 0;
  ranks = new Bitset(0);
}

/**
 * The order of all periodic heartbeats. A policy sorts nodes into lanes to say which beats can matter, and
 * asks afterwards about those that were skipped. With skipping off every node beats and none is ever missed.
 */
export class Heartbeats {
  /** Now, in the order of beats. Keep it as a mark for `missedSince` and `lastMissed`. */
  position = 0;
  time = 0;

  private readonly lanes: Lane[] = [];
  /** By phase, then index. */
  private order: ClusterNode[] = [];
  private firstRankAtPhase = new Int32Array(0);
  private reorder = true;
  /** The next beat to consider is that of `order[cursor]` in the cycle that starts at `cycleStart`. */
  private cycleStart = 0;
  private cursor = 0;
  /** The ranks last read ahead. What was read is kept, or the compiler would leave the reading out. */
  private readonly fetched = new Int32Array(48);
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

  createLane(): Lane {
    const lane = new Lane();
    lane.ranks = new Bitset(this.order.length);
    this.lanes.push(lane);
    return lane;
  }

  assign(node: ClusterNode, lane: Lane | undefined): void {
    const old = node.lane;
    if (old === lane) return;
    node.lane = lane;
    if (old !== undefined) {
      old.size--;
      if (!this.reorder) old.ranks.delete(node.rank);
    }
    if (lane !== undefined) {
      lane.size++;
      if (!this.reorder) lane.ranks.add(node.rank);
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
    let rank = lane.ranks.previous(beating ? this.cursor - 1 : this.cursor);
    if (rank < 0) rank = lane.ranks.previous(this.order.length);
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

  /** The nodes of the open lanes, in no particular order. */
  awakeNodes(): ClusterNode[] {
    if (this.reorder) this.sortNodes();
    const nodes: ClusterNode[] = [];
    for (const { open, ranks } of this.lanes) {
      for (let rank = open ? ranks.next(0) : -1; rank >= 0; rank = ranks.next(rank + 1))
        nodes.push(this.order[rank]);
    }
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
    let { cycleStart } = this;
    let rank = this.nextRank(this.cursor, evenAsleep);
    if (rank < 0 && cycleStart + this.intervalMs < limit) {
      cycleStart += this.intervalMs;
      rank = this.nextRank(0, evenAsleep);
    }
    if (rank >= 0) {
      const node = this.order[rank];
      if (cycleStart + node.phaseMs < limit) {
        if (rank < this.fetchedFrom || rank > this.fetchedTo) this.prefetch(rank);
        this.cycleStart = cycleStart;
        this.cursor = rank + 1;
        this.time = cycleStart + node.phaseMs;
        this.position = this.time * SLOTS + node.index + 1;
        return node;
      }
    }
    this.moveTo(limit);
    return undefined;
  }

  /** Reads the next nodes of the same lane, for the reason given at `Lookahead`. */
  private prefetch(from: number): void {
    const { order, fetched } = this;
    if (order.length < FEWEST_TO_PREFETCH || order[from].lane === undefined) return;
    let count = 0;
    const { ranks } = order[from].lane as Lane;
    for (let rank = from; rank >= 0 && count < fetched.length; rank = ranks.next(rank + 1))
      fetched[count++] = rank;
    let sum = 0;
    for (let at = 0; at < count; at++)
      sum |= order[fetched[at]].index | order[fetched[at]].phaseMs | order[fetched[at]].running;
    for (let at = 0; at < count; at++) sum |= order[fetched[at]].available.vcores;
    this.checksum = sum;
    this.fetchedFrom = from;
    this.fetchedTo = fetched[count - 1];
  }

  private moveTo(time: number): void {
    if (time - this.cycleStart >= this.intervalMs) this.cycleStart = time - (time % this.intervalMs);
    this.cursor = this.firstRankAtPhase[time - this.cycleStart];
    this.time = time;
    this.position = time * SLOTS;
  }

  private nextRank(from: number, evenAsleep: boolean): number {
    if (evenAsleep) return from < this.order.length ? from : -1;
    let least = -1;
    for (let i = 0; i < this.lanes.length; i++) {
      const lane = this.lanes[i];
      if (!lane.open || lane.size === 0) continue;
      const rank = lane.ranks.next(from);
      if (rank >= 0 && (least < 0 || rank < least)) least = rank;
    }
    return least;
  }

  /** Nodes come and go only between beats, so the cursor follows from the time. */
  private sortNodes(): void {
    this.reorder = false;
    this.order = this.order.filter((node) => !node.removed);
    this.order.sort((a, b) => a.phaseMs - b.phaseMs || a.index - b.index);
    for (const lane of this.lanes) lane.ranks = new Bitset(this.order.length);
    this.firstRankAtPhase = new Int32Array(this.intervalMs);
    let phase = 0;
    for (const [rank, node] of this.order.entries()) {
      node.rank = rank;
      node.lane?.ranks.add(rank);
      while (phase <= node.phaseMs) this.firstRankAtPhase[phase++] = rank;
    }
    this.firstRankAtPhase.fill(this.order.length, phase);
    this.moveTo(this.time);
  }
}
