import { ensure } from "../../support/maps.ts";
import type { Resource } from "./resource.ts";

/** One object for each size of node or container, which then stays in the processor's cache. */
export class Sizes {
  private readonly byMemory = new Map<number, Resource[]>();

  /** Neither the argument nor the result may be changed afterwards. */
  shared(size: Resource): Resource {
    const alike = ensure(this.byMemory, size.memory, (): Resource[] => []);
    for (const known of alike) if (known.equals(size)) return known;
    alike.push(size);
    return size;
  }
}
