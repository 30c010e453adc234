import type { Ask } from "../cluster/ask.ts";
import type { CapacityAttempt } from "./attempt.ts";

/** More than any node has. */
const BEYOND_ANY_MB = 2 ** 30;

/**
 * A visit to a leaf that came to nothing, because its asks were too large both for the node and for the room
 * left above the leaf. While reservations keep a full cluster looking, every pass makes such a visit to nearly
 * every leaf. Until the leaf changes, those that would go the same way are only counted.
 */
export class Dismissal {
  /** It holds from this much room above the leaf, while both that and the node have less than `needMb`. */
  leastRoomMb = BEYOND_ANY_MB;
  needMb = 0;
  /** The visits counted since `settle`, and the last of them. */
  repeats = 0;
  lastPass = 0;
  lastRoomMb = 0;
  /** Whether the visit came to an app, and so set the leaf's current limit, and whether to any ask. */
  reachesApps = false;
  reachesAsks = false;
  private readonly asks: Ask<CapacityAttempt>[] = [];

  /** Counts the visit if it would go the same way. */
  covers(roomMb: number, nodeMb: number, pass: number): boolean {
    if (roomMb < this.leastRoomMb || roomMb >= this.needMb || nodeMb >= this.needMb) return false;
    this.repeats++;
    this.lastPass = pass;
    this.lastRoomMb = roomMb;
    return true;
  }

  /** `offered` has the asks that the visit came to. It is emptied. */
  record(offered: Ask<CapacityAttempt>[], reachesApps: boolean, leastRoomMb: number): void {
    const { asks } = this;
    while (asks.length > 0) asks.pop();
    this.leastRoomMb = leastRoomMb;
    this.needMb = BEYOND_ANY_MB;
    this.reachesApps = reachesApps;
    this.reachesAsks = offered.length > 0;
    while (offered.length > 0) {
      const ask = offered.pop() as Ask<CapacityAttempt>;
      const { attempt, resource, places, relax } = ask;
      const minds =
        places !== undefined ||
        !relax ||
        (attempt.master === undefined && attempt.app.failedMasterNodes !== undefined);
      this.needMb = minds ? 0 : Math.min(this.needMb, resource.memory);
      this.leastRoomMb = Math.max(this.leastRoomMb, resource.memory - attempt.shareIn(0).reserved.memory);
      asks.push(ask);
    }
  }

  /** Gives the asks the chances that they missed in the counted visits. */
  settle(): void {
    const { asks, repeats } = this;
    for (let at = 0; at < asks.length; at++) {
      asks[at].opportunities += repeats;
      asks[at].missedDefaultPartition += repeats;
    }
    this.repeats = 0;
  }

  forget(): void {
    this.needMb = 0;
  }
}
