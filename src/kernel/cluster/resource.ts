import type { Amounts } from "../../support/amounts.ts";

/**
 * The same number, as a small integer if it can be one. Once any instance has stored a number in another
 * form, negative zero included, V8 boxes that field in every instance.
 */
export const compact = (value: number): number => ((value | 0) === value ? value | 0 : value);

/**
 * A mutable quantity of every resource type. Memory and vcores are plain fields because nearly every
 * cluster has nothing else; custom types that were never set count as zero.
 */
export class Resource {
  memory: number;
  vcores: number;
  custom: number[] | undefined = undefined;

  constructor(memory = 0, vcores = 0) {
    this.memory = compact(memory);
    this.vcores = compact(vcores);
  }

  static of(amounts: Amounts): Resource {
    const resource = new Resource(amounts[0], amounts[1]);
    if (amounts.length > 2) resource.custom = amounts.slice(2);
    return resource;
  }

  /** How many leading types may be other than zero. */
  get length(): number {
    return this.custom === undefined ? 2 : 2 + this.custom.length;
  }

  at(type: number): number {
    if (type === 0) return this.memory;
    return type === 1 ? this.vcores : (this.custom?.[type - 2] ?? 0);
  }

  setAt(type: number, amount: number): void {
    if (type === 0) this.memory = compact(amount);
    else if (type === 1) this.vcores = compact(amount);
    else {
      this.custom ??= [];
      while (this.custom.length < type - 2) this.custom.push(0);
      this.custom[type - 2] = amount;
    }
  }

  set(other: Resource): this {
    this.memory = other.memory;
    this.vcores = other.vcores;
    if (this.custom !== undefined || other.custom !== undefined) this.setCustom(other);
    return this;
  }

  /** Kept apart from `addTimes`: one negative zero from a product would move every sum into floating point. */
  add(other: Resource): this {
    this.memory += other.memory;
    this.vcores += other.vcores;
    if (other.custom !== undefined) this.addCustom(other, 1);
    return this;
  }

  addTimes(other: Resource, times: number): this {
    this.memory = compact(this.memory + other.memory * times);
    this.vcores = compact(this.vcores + other.vcores * times);
    if (other.custom !== undefined) this.addCustom(other, times);
    return this;
  }

  /** Adds or, with a sign of -1, subtracts. */
  addSigned(other: Resource, sign: number): this {
    return sign > 0 ? this.add(other) : this.subtract(other);
  }

  subtract(other: Resource): this {
    this.memory -= other.memory;
    this.vcores -= other.vcores;
    if (other.custom !== undefined) this.addCustom(other, -1);
    return this;
  }

  /** Multiplies every type, dropping fractions as Java's cast to `long` does. */
  scale(factor: number): this {
    this.memory = compact(Math.trunc(this.memory * factor));
    this.vcores = compact(Math.trunc(this.vcores * factor));
    for (let type = 2; type < this.length; type++) this.setAt(type, Math.trunc(this.at(type) * factor));
    return this;
  }

  /** Lowers each type to at most that of `other`. */
  capAt(other: Resource): this {
    if (other.memory < this.memory) this.memory = other.memory;
    if (other.vcores < this.vcores) this.vcores = other.vcores;
    if (this.custom !== undefined || other.custom !== undefined) this.pickCustom(other, Math.min);
    return this;
  }

  /** Raises each type to at least that of `other`. */
  floorAt(other: Resource): this {
    if (other.memory > this.memory) this.memory = other.memory;
    if (other.vcores > this.vcores) this.vcores = other.vcores;
    if (this.custom !== undefined || other.custom !== undefined) this.pickCustom(other, Math.max);
    return this;
  }

  get isZero(): boolean {
    if (this.memory !== 0 || this.vcores !== 0) return false;
    return this.custom === undefined || this.custom.every((amount) => amount === 0);
  }

  /** Whether no type exceeds `room`. */
  fitsIn(room: Resource): boolean {
    if (this.memory > room.memory || this.vcores > room.vcores) return false;
    return (this.custom === undefined && room.custom === undefined) || this.customFitsIn(room);
  }

  equals(other: Resource): boolean {
    return this.fitsIn(other) && other.fitsIn(this);
  }

  clone(): Resource {
    return new Resource().set(this);
  }

  toAmounts(types: number = this.length): number[] {
    // Adding zero turns a negative zero into the zero that Java's integers would give.
    return Array.from({ length: types }, (_, type) => this.at(type) + 0);
  }

  private setCustom(other: Resource): void {
    for (let type = Math.max(this.length, other.length) - 1; type >= 2; type--)
      this.setAt(type, other.at(type));
  }

  private pickCustom(other: Resource, pick: (a: number, b: number) => number): void {
    for (let type = Math.max(this.length, other.length) - 1; type >= 2; type--) {
      this.setAt(type, pick(this.at(type), other.at(type)));
    }
  }

  private addCustom(other: Resource, times: number): void {
    for (let type = 2; type < other.length; type++) this.setAt(type, this.at(type) + other.at(type) * times);
  }

  private customFitsIn(room: Resource): boolean {
    for (let type = Math.max(this.length, room.length) - 1; type >= 2; type--) {
      if (this.at(type) > room.at(type)) return false;
    }
    return true;
  }
}
