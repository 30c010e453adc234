import type { ContainerShape } from "../../workload/tasks.ts";
import type { Ask, AskUpdate } from "../cluster/ask.ts";
import type { Container } from "../cluster/container.ts";
import { Resource } from "../cluster/resource.ts";
import type { Work, WorkHost } from "./work.ts";

export type Places = Pick<AskUpdate, "nodes" | "racks" | "relax">;

/** What one piece of work has asked of the scheduler, and what it holds. */
export class Requests {
  /** Once the scheduler has taken a request. */
  ask: Ask | undefined = undefined;
  readonly size: Resource;
  private readonly label: string | undefined;

  constructor(
    private readonly host: WorkHost,
    private readonly work: Work,
    { size, label }: ContainerShape,
  ) {
    this.size = host.scheduler.cluster.sizes.shared(Resource.of(size));
    this.label = label;
  }

  get outstanding(): number {
    return this.ask?.count ?? 0;
  }

  /** Like a real master, it says nothing if nothing has changed. */
  update(count: number, places?: Places): void {
    if (places === undefined && count === this.outstanding) return;
    const { attempt, priority } = this.work;
    this.host.ask(attempt, {
      priority,
      count,
      resource: this.size,
      label: this.label,
      nodes: places?.nodes,
      racks: places?.racks,
      relax: places?.relax,
    });
    this.ask ??= attempt.askAt(priority);
    if (this.ask) this.ask.work = this.work;
  }

  newest(count: number): Container[] {
    return this.work.attempt
      .containers()
      .filter(({ ask }) => ask.work === this.work)
      .sort((a, b) => b.sequence - a.sequence)
      .slice(0, count);
  }
}
