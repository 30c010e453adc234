import { Piscina } from "piscina";

const fromSource = import.meta.url.endsWith(".ts");

/** A pool of threads that run `workers/NAME.ts`. The build puts each worker beside the chunk that holds this code. */
export function createPool(name: string, threads: number): Piscina {
  const file = fromSource ? `../../workers/${name}.ts` : `./${name}-worker.js`;
  return new Piscina({
    filename: new URL(file, import.meta.url).href,
    execArgv: fromSource ? ["--import", new URL("../../workers/typescript.mjs", import.meta.url).href] : [],
    minThreads: threads,
    maxThreads: threads,
    // Most of what an ask or a short app makes is then garbage before a collection has to move it.
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
  });
}
