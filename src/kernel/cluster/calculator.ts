import { compact, Resource } from "./resource.ts";

const { ceil, fround, max, min, trunc } = Math;

/**
 * Hadoop's arithmetic on resources, with Java's rounding. Methods that return a `Resource` change their
 * first argument and return it, so that a decision allocates nothing.
 */
export interface Calculator {
  /** Whether anything but memory counts. */
  readonly dominant: boolean;
  /** Negative, zero or positive, going by shares of `whole`. */
  compare(whole: Resource, a: Resource, b: Resource): number;
  /** The largest share of `whole` in any type that counts. It never contradicts `compare`. */
  share(whole: Resource, amount: Resource): number;
  /** The quotient of the two shares, as a float. */
  divide(whole: Resource, a: Resource, b: Resource): number;
  /** The largest quotient of any type that counts, as a float. */
  ratio(a: Resource, b: Resource): number;
  fits(size: Resource, room: Resource): boolean;
  /** Whether `size` fits in what `used` leaves of `room`. */
  fitsBeside(size: Resource, used: Resource, room: Resource): boolean;
  /** Like `fits`, but ignores the types that `size` has none of. */
  holdsOne(room: Resource, size: Resource): boolean;
  anyPositive(amount: Resource): boolean;
  /** Sets the types that count, and only those. */
  difference(result: Resource, a: Resource, b: Resource): Resource;
  /** Adds, then rounds down. */
  roundedSum(result: Resource, a: Resource, b: Resource, step: Resource): Resource;
  roundUp(amount: Resource, step: Resource): Resource;
  roundDown(amount: Resource, step: Resource): Resource;
  /** Multiplies, then rounds to a step. */
  scaleUp(amount: Resource, factor: number, step: Resource): Resource;
  scaleDown(amount: Resource, factor: number, step: Resource): Resource;
  /** Multiplies, rounding down, and then divides by 100, rounding up. */
  takePercent(amount: Resource, percent: number): Resource;
  /** Divides by a float, rounding up. No weight at all gives nothing. */
  splitByWeight(amount: Resource, weight: number): Resource;
  /** What a request is granted as. */
  normalize(amount: Resource, least: Resource, most: Resource, step: Resource): Resource;
}

/** Whether whole-number division will do, which is several times as fast. */
const isPlain = (value: number, step: number): boolean => value >= 0 && value < 2 ** 31 && step > 0;
function stepDown(value: number, step: number): number {
  if (isPlain(value, step)) return (value | 0) - ((value | 0) % step);
  return compact(step === 0 ? value : trunc(value / step) * step);
}
const stepUp = (value: number, step: number): number =>
  step === 0 ? compact(value) : stepDown(value + step - 1, step);
const floatRatio = (a: number, b: number): number => (a === 0 && b === 0 ? 0 : fround(fround(a) / fround(b)));
const perWeight = (value: number, weight: number): number =>
  weight === 0 ? 0 : compact(ceil(fround(fround(value) / weight)));
const percentOf = (value: number, percent: number): number =>
  compact(trunc((trunc(value * percent) + 99) / 100));
const scaledUp = (value: number, factor: number, step: number): number =>
  stepUp(ceil(fround(value * factor)), step);
const scaledDown = (value: number, factor: number, step: number): number =>
  stepDown(trunc(value * factor), step);

/** Every result of the default calculator has one vcore, or none if it has no memory. */
function onlyMemory(amount: Resource, memory: number): Resource {
  amount.memory = memory;
  amount.vcores = memory > 0 ? 1 : 0;
  return amount;
}

class MemoryCalculator implements Calculator {
  readonly dominant = false;

  compare(_whole: Resource, a: Resource, b: Resource): number {
    return a.memory - b.memory;
  }

  share(whole: Resource, amount: Resource): number {
    return whole.memory === 0 ? 0 : amount.memory / whole.memory;
  }

  divide(_whole: Resource, a: Resource, b: Resource): number {
    return floatRatio(a.memory, b.memory);
  }

  ratio(a: Resource, b: Resource): number {
    return floatRatio(a.memory, b.memory);
  }

  fits(size: Resource, room: Resource): boolean {
    return size.memory <= room.memory;
  }

  fitsBeside(size: Resource, used: Resource, room: Resource): boolean {
    return size.memory + used.memory <= room.memory;
  }

  holdsOne(room: Resource, size: Resource): boolean {
    return size.memory <= room.memory;
  }

  anyPositive(amount: Resource): boolean {
    return amount.memory > 0;
  }

  difference(result: Resource, a: Resource, b: Resource): Resource {
    result.memory = a.memory - b.memory;
    return result;
  }

  roundedSum(result: Resource, a: Resource, b: Resource, step: Resource): Resource {
    return onlyMemory(result, stepDown(a.memory + b.memory, step.memory));
  }

  roundUp(amount: Resource, step: Resource): Resource {
    return onlyMemory(amount, stepUp(amount.memory, step.memory));
  }

  roundDown(amount: Resource, step: Resource): Resource {
    return onlyMemory(amount, stepDown(amount.memory, step.memory));
  }

  scaleUp(amount: Resource, factor: number, step: Resource): Resource {
    return onlyMemory(amount, stepUp(trunc(amount.memory * factor + 0.5), step.memory));
  }

  scaleDown(amount: Resource, factor: number, step: Resource): Resource {
    return onlyMemory(amount, scaledDown(amount.memory, factor, step.memory));
  }

  takePercent(amount: Resource, percent: number): Resource {
    return onlyMemory(amount, percentOf(amount.memory, percent));
  }

  splitByWeight(amount: Resource, weight: number): Resource {
    return onlyMemory(amount, perWeight(amount.memory, weight));
  }

  normalize(amount: Resource, least: Resource, most: Resource, step: Resource): Resource {
    const rounded = stepUp(max(amount.memory, least.memory), step.memory || least.memory);
    return onlyMemory(amount, min(rounded, most.memory));
  }
}

/** Memory and vcores are spelled out because they are the whole of nearly every resource. */
class DominantCalculator implements Calculator {
  readonly dominant = true;
  private readonly sum = new Resource();
  private readonly sharesOfA: Float64Array;
  private readonly sharesOfB: Float64Array;

  constructor(private readonly types: number) {
    this.sharesOfA = new Float64Array(types);
    this.sharesOfB = new Float64Array(types);
  }

  compare(whole: Resource, a: Resource, b: Resource): number {
    if (this.types > 2 || whole.memory === 0 || whole.vcores === 0) return this.compareAll(whole, a, b);
    const memoryOfA = a.memory / whole.memory;
    const vcoresOfA = a.vcores / whole.vcores;
    const memoryOfB = b.memory / whole.memory;
    const vcoresOfB = b.vcores / whole.vcores;
    return (
      max(memoryOfA, vcoresOfA) - max(memoryOfB, vcoresOfB) ||
      min(memoryOfA, vcoresOfA) - min(memoryOfB, vcoresOfB)
    );
  }

  share(whole: Resource, amount: Resource): number {
    let most = whole.memory === 0 ? 0 : max(0, amount.memory / whole.memory);
    if (whole.vcores !== 0) most = max(most, amount.vcores / whole.vcores);
    for (let type = 2; type < this.types; type++) {
      if (whole.at(type) !== 0) most = max(most, amount.at(type) / whole.at(type));
    }
    return most;
  }

  divide(whole: Resource, a: Resource, b: Resource): number {
    return fround(this.share(whole, a) / this.share(whole, b));
  }

  ratio(a: Resource, b: Resource): number {
    let most = max(0, floatRatio(a.memory, b.memory), floatRatio(a.vcores, b.vcores));
    for (let type = 2; type < this.types; type++) most = max(most, floatRatio(a.at(type), b.at(type)));
    return most;
  }

  fits(size: Resource, room: Resource): boolean {
    return size.fitsIn(room);
  }

  fitsBeside(size: Resource, used: Resource, room: Resource): boolean {
    return this.sum.set(used).add(size).fitsIn(room);
  }

  holdsOne(room: Resource, size: Resource): boolean {
    if (size.memory > room.memory && size.memory !== 0) return false;
    if (size.vcores > room.vcores && size.vcores !== 0) return false;
    for (let type = 2; type < this.types; type++) {
      if (size.at(type) > room.at(type) && size.at(type) !== 0) return false;
    }
    return true;
  }

  anyPositive(amount: Resource): boolean {
    return !amount.fitsIn(NOTHING);
  }

  difference(result: Resource, a: Resource, b: Resource): Resource {
    return result.set(a).subtract(b);
  }

  roundedSum(result: Resource, a: Resource, b: Resource, step: Resource): Resource {
    return this.roundDown(result.set(a).add(b), step);
  }

  roundUp(amount: Resource, step: Resource): Resource {
    amount.memory = stepUp(amount.memory, step.memory);
    amount.vcores = stepUp(amount.vcores, step.vcores);
    for (let type = 2; type < this.types; type++) amount.setAt(type, stepUp(amount.at(type), step.at(type)));
    return amount;
  }

  roundDown(amount: Resource, step: Resource): Resource {
    return this.scaleDown(amount, 1, step);
  }

  scaleUp(amount: Resource, factor: number, step: Resource): Resource {
    amount.memory = scaledUp(amount.memory, factor, step.memory);
    amount.vcores = scaledUp(amount.vcores, factor, step.vcores);
    for (let type = 2; type < this.types; type++) {
      amount.setAt(type, scaledUp(amount.at(type), factor, step.at(type)));
    }
    return amount;
  }

  scaleDown(amount: Resource, factor: number, step: Resource): Resource {
    amount.memory = scaledDown(amount.memory, factor, step.memory);
    amount.vcores = scaledDown(amount.vcores, factor, step.vcores);
    for (let type = 2; type < this.types; type++) {
      amount.setAt(type, scaledDown(amount.at(type), factor, step.at(type)));
    }
    return amount;
  }

  takePercent(amount: Resource, percent: number): Resource {
    amount.memory = percentOf(amount.memory, percent);
    amount.vcores = percentOf(amount.vcores, percent);
    for (let type = 2; type < this.types; type++) amount.setAt(type, percentOf(amount.at(type), percent));
    return amount;
  }

  splitByWeight(amount: Resource, weight: number): Resource {
    amount.memory = perWeight(amount.memory, weight);
    amount.vcores = perWeight(amount.vcores, weight);
    for (let type = 2; type < this.types; type++) amount.setAt(type, perWeight(amount.at(type), weight));
    return amount;
  }

  normalize(amount: Resource, least: Resource, most: Resource, step: Resource): Resource {
    for (let type = 0; type < this.types; type++) {
      amount.setAt(type, min(stepUp(max(amount.at(type), least.at(type)), step.at(type)), most.at(type)));
    }
    return amount;
  }

  /** Compares the shares from the largest down, leaving out the types that `whole` has none of. */
  private compareAll(whole: Resource, a: Resource, b: Resource): number {
    const { sharesOfA, sharesOfB } = this;
    let counted = 0;
    for (let type = 0; type < this.types; type++) {
      const total = whole.at(type);
      if (total === 0) continue;
      insertDescending(sharesOfA, counted, a.at(type) / total);
      insertDescending(sharesOfB, counted++, b.at(type) / total);
    }
    if (counted === 0) return Number(b.fitsIn(a)) - Number(a.fitsIn(b));
    for (let rank = 0; rank < counted; rank++) {
      if (sharesOfA[rank] !== sharesOfB[rank]) return sharesOfA[rank] - sharesOfB[rank];
    }
    return 0;
  }
}

function insertDescending(values: Float64Array, length: number, value: number): void {
  let at = length;
  for (; at > 0 && values[at - 1] < value; at--) values[at] = values[at - 1];
  values[at] = value;
}

/** Never to be changed. */
export const NOTHING = new Resource();

/** Hadoop's DefaultResourceCalculator, or its DominantResourceCalculator over `types` resource types. */
export function createCalculator(dominant: boolean, types: number): Calculator {
  return dominant ? new DominantCalculator(types) : new MemoryCalculator();
}
