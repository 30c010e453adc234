import type { TimedCommand } from "./commands.ts";
import type { EventChunk } from "./event-log.ts";
import type { Fact } from "./facts.ts";
import type { AnsweredStep } from "./steps/transcript.ts";

export interface Batch {
  /** In time order, and all within the round that the kernel has reached. */
  readonly commands: readonly TimedCommand[];
  /** Run everything before this time, which may be Infinity. The kernel may stop sooner, at a round's end. */
  readonly until: number;
  /** Stop just after the last command instead. */
  readonly pause: boolean;
  /** One bit for each event code to report. */
  readonly events: number;
}

export interface Reply {
  readonly reached: number;
  /** Without another command, nothing will ever happen. */
  readonly idle: boolean;
  /** The last review at which anything could have changed. */
  readonly settledAt: number;
  readonly containers: number;
  readonly facts: readonly Fact[];
  readonly events: EventChunk | undefined;
  readonly steps: readonly AnsweredStep[] | undefined;
}

/** Reasons for waiting, and queues' demand, are judged at each multiple of this. */
export const REVIEW_MS = 1000;

/** The first multiple of the interval that is later than `time`. */
export function nextMultiple(time: number, intervalMs: number): number {
  return (Math.floor(time / intervalMs) + 1) * intervalMs;
}

/** When the actors hear of a fact: they read round k while the kernel runs round k + 1. */
export function answerTime(factTime: number, roundMs: number): number {
  return nextMultiple(factTime, roundMs) + roundMs;
}
