import type { CapacityConfig } from "../../config/capacity/capacity-config.ts";
import type { Calculator } from "../cluster/calculator.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Resource } from "../cluster/resource.ts";
import type { CapacityAttempt } from "./attempt.ts";
import type { ParkedParents } from "./parked-parents.ts";
import type { LimitTerms } from "./user-limit.ts";

/** What every rule of the Capacity Scheduler reads. */
export interface Context {
  readonly cluster: Cluster<CapacityAttempt>;
  readonly calculator: Calculator;
  /** The minimum allocation, which is also the step that sizes and limits are rounded to. */
  readonly minimum: Resource;
  /** Scratch, for the user limits of all leaves. */
  readonly limitTerms: LimitTerms;
  readonly parkedParents: ParkedParents;
  /** Whether a maximum has ever cut an ask to a size that is no multiple of the minimum. */
  oddSizes: boolean;
  /** A refresh replaces it. */
  config: CapacityConfig;
}
