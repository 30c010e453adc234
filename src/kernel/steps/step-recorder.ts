import type { App, Attempt, FinalState } from "../cluster/app.ts";
import type { Container, Locality, ReleaseCause } from "../cluster/container.ts";
import type { ClusterNode } from "../cluster/node.ts";

/** A fact of the oracle's protocol. */
export interface StepFact {
  readonly fact: string;
  readonly [field: string]: unknown;
}

/** Hadoop produces runs of these in hash order, so the protocol sorts them. */
const UNORDERED = ["marked", "killed", "unreserved"];
const UNORDERED_ON_NODE_LOSS = ["killed", "unreserved", "ended", "restarted", "runnable", "activated"];

function appAndSequence({ container, app }: StepFact): number[] {
  return typeof container === "string" ? container.split(".").map(Number) : [Number(app), 0];
}

function sortUnorderedRuns(facts: readonly StepFact[], kinds: readonly string[]): StepFact[] {
  const compare = (a: StepFact, b: StepFact): number => {
    const [[appA, sequenceA], [appB, sequenceB]] = [appAndSequence(a), appAndSequence(b)];
    const byNode = a.node === b.node ? 0 : String(a.node) < String(b.node) ? -1 : 1;
    return kinds.indexOf(a.fact) - kinds.indexOf(b.fact) || appA - appB || sequenceA - sequenceB || byNode;
  };
  const runs: StepFact[][] = [[]];
  for (const fact of facts) {
    if (kinds.includes(fact.fact)) runs[runs.length - 1].push(fact);
    else runs.push([fact], []);
  }
  return runs.flatMap((run) => run.sort(compare));
}

/**
 * Words what a scheduler does as the oracle's facts. Like the oracle, it notices reservations and
 * admissions only between Hadoop's events, so one that is undone within an event leaves no trace.
 */
export class StepRecorder {
  private facts: StepFact[] = [];
  private readonly noticedReservations = new Map<ClusterNode, Container>();
  private readonly changedNodes = new Set<ClusterNode>();
  private readonly changedAttempts = new Set<Attempt>();
  private readonly runnable = new WeakSet<Attempt>();
  private readonly activated = new WeakSet<Attempt>();

  constructor(private readonly types: number) {}

  add(fact: StepFact): void {
    this.facts.push(fact);
  }

  /** The facts since the last call. */
  take(op: string): StepFact[] {
    this.settled();
    const { facts } = this;
    this.facts = [];
    return facts.length < 2
      ? facts
      : sortUnorderedRuns(facts, op === "removeNode" ? UNORDERED_ON_NODE_LOSS : UNORDERED);
  }

  allocated({ name, node, resource, ask }: Container, locality: Locality): void {
    this.noticeReservations();
    const amounts = resource.toAmounts(this.types);
    this.add({
      fact: "allocated",
      container: name,
      node: node.name,
      resource: amounts,
      priority: ask.priority,
      locality,
    });
  }

  released(container: Container, cause: ReleaseCause): void {
    if (cause !== "exited") this.add({ fact: "killed", container: container.name, cause });
  }

  marked(container: Container): void {
    if (container.state === "running") this.add({ fact: "marked", container: container.name });
  }

  reservationChanged(node: ClusterNode): void {
    this.changedNodes.add(node);
  }

  admissionChanged(attempt: Attempt): void {
    this.changedAttempts.add(attempt);
  }

  ended(app: App, state: FinalState): void {
    this.add({ fact: "ended", app: app.id, state });
  }

  settled(): void {
    this.noticeReservations();
    if (this.changedAttempts.size === 0) return;
    for (const attempt of [...this.changedAttempts].sort((a, b) => a.app.id - b.app.id)) {
      if (attempt.stopped) continue;
      this.noticeChange(this.runnable, attempt, attempt.runnable, "runnable", "held");
      this.noticeChange(this.activated, attempt, attempt.activated, "activated", "deactivated");
    }
    this.changedAttempts.clear();
  }

  private noticeChange(
    members: WeakSet<Attempt>,
    attempt: Attempt,
    isMember: boolean,
    joined: string,
    left: string,
  ): void {
    if (members.has(attempt) === isMember) return;
    if (isMember) members.add(attempt);
    else members.delete(attempt);
    this.add({ fact: isMember ? joined : left, app: attempt.app.id });
  }

  private noticeReservations(): void {
    if (this.changedNodes.size === 0) return;
    for (const node of [...this.changedNodes].sort((a, b) => a.index - b.index)) {
      const [before, now] = [this.noticedReservations.get(node), node.reservation];
      if (before === now) continue;
      this.noticedReservations.delete(node);
      if (before) this.add(reservationFact("unreserved", before));
      if (now) {
        now.remembered = true;
        this.noticedReservations.set(node, now);
        this.add({ ...reservationFact("reserved", now), resource: now.resource.toAmounts(this.types) });
      }
    }
    this.changedNodes.clear();
  }
}

function reservationFact(fact: string, { attempt, node, ask }: Container): StepFact {
  return { fact, app: attempt.app.id, node: node.name, priority: ask.priority };
}
