/** Fills the gap with the last item. The array must have the item. */
export function removeUnordered<T>(items: T[], item: T): void {
  const last = items.pop() as T;
  if (last !== item) items[items.indexOf(item)] = last;
}

type Numbers = Float64Array | Int32Array | Uint8Array;

/** A copy with room for `length` numbers. */
export function grown<T extends Numbers>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}
