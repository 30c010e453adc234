import type { Amounts } from "../../support/amounts.ts";
import type { Resource } from "../cluster/resource.ts";

/** The tasks of one kind in a MapReduce job. */
export interface Phase {
  readonly size: Resource;
  readonly running: number;
  /** Asked for, and not yet granted. */
  readonly asked: number;
}

/** Negative if the room is. */
function howManyFit(size: number, room: number): number {
  return size === 0 ? Number.POSITIVE_INFINITY : Math.trunc(room / size);
}

/**
 * What the job's tasks hold, and what it could still get. Here a room has only the types that MapReduce counts:
 * memory, and vcores if the scheduler counts them.
 */
export function jobRoom(headroom: Amounts, maps: Phase, reducers: Phase): Amounts {
  const roomIn = (type: number): number =>
    headroom[type] + maps.size.at(type) * maps.running + reducers.size.at(type) * reducers.running;
  return headroom.length === 1 ? [roomIn(0)] : [roomIn(0), roomIn(1)];
}

/** Reducers are served first, so those asked for come out of the headroom. */
export function hasRoomForMap(headroom: Amounts, maps: Phase, reducers: Phase): boolean {
  return headroom.every(
    (amount, type) => howManyFit(maps.size.at(type), amount - reducers.size.at(type) * reducers.asked) > 0,
  );
}

/** How many more reducers to ask for, or to withdraw if negative. They get `share` of the room, and what maps leave. */
export function reducerChange(room: Amounts, share: number, maps: Phase, reducers: Phase): number {
  const mapCount = maps.asked + maps.running;
  let allMapsFit = true;
  for (let type = 0; type < room.length; type++) {
    allMapsFit &&= howManyFit(maps.size.at(type), room[type] - Math.trunc(room[type] * share)) >= mapCount;
  }
  let change = Number.POSITIVE_INFINITY;
  for (let type = 0; type < room.length; type++) {
    const size = reducers.size.at(type);
    const allowed = allMapsFit ? room[type] - maps.size.at(type) * mapCount : Math.trunc(room[type] * share);
    change = Math.min(change, howManyFit(size, allowed - size * (reducers.asked + reducers.running)));
  }
  return change;
}
