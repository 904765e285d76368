// A flow as plain JSON, with every name resolved. A run keeps a copy, so a change here needs a new `version`.
import type { Formula, Operator, Scalar } from "./conditions.ts";
import type { Schema } from "./schema.ts";

/** In a simulated run, `null` is a value that the script leaves unspecified. No other run has one. */
export type Json = Scalar | null | readonly Json[] | Values;
export type Values = { readonly [name: string]: Json };

/** A step's number, `end` or `blocked`. */
export type Destination = string;

export interface Program<State = Values> {
  readonly version: 1;
  readonly name: string;
  readonly start: Destination;
  /** Every step at every depth, by number. */
  readonly steps: { readonly [number: string]: Step };
  readonly fields: readonly Field[];
  readonly inputs: Schema;
  readonly state: Schema;
  /** Each set of stages that the flow was proved sound without, with the steps that then differ. */
  readonly drops: readonly Drop[];
  readonly mostAtOnce: number;
  readonly agentCap?: number;
  readonly statusFile?: string;
  /** Its agents must start no others. */
  readonly isFlat?: boolean;
  /** Never set. It carries the state's type. */
  readonly "~state"?: State;
}

export interface Drop {
  readonly labels: readonly string[];
  readonly steps: { readonly [number: string]: Pick<Step, "held" | "routes"> };
}

export interface Field {
  readonly name: string;
  readonly default?: Json;
  readonly file?: string;
}

export interface Path {
  /** As the config writes it, without `state.`. It is the path's key in a result. */
  readonly name: string;
  /** The number of the map whose item, or whose own field, the path starts from. */
  readonly map?: string;
  /** Absent if the path starts from the item. */
  readonly field?: string;
  readonly members: readonly string[];
  /** It means how many items that list has. */
  readonly isLength?: boolean;
  /** What a reader or a writer is told of its field. */
  readonly note?: string;
  /** Where its value lives, if that is outside the run. */
  readonly outside?: string;
}

export interface Read extends Path {
  readonly schema: Schema;
  /** The step checks the work of this value's author, and so must not see that author's reasons. */
  readonly hidesReasons?: boolean;
}

export interface Test {
  readonly subject: Path;
  readonly operator: Operator;
  readonly against: Scalar | Path;
}

export interface Route {
  readonly to: Destination;
  readonly when?: Formula<Test>;
  readonly max?: number;
  /** The values that must be fetched before `when` can be decided. */
  readonly fetches?: readonly Fetch[];
}

export interface Fetch {
  readonly path: Path;
  readonly schema: Schema;
}

/** Who does a piece of work. Without an `agent`, that is the orchestrator. */
export interface Worker {
  readonly agent?: string;
  readonly worktree?: boolean;
}

export interface Role extends Worker {
  readonly name: string;
  readonly description: string;
  /** In lower case. Absent for a role that always takes part. */
  readonly triggers?: readonly string[];
  readonly checklist: readonly string[];
}

interface Common {
  readonly number: string;
  readonly label: string;
  /** Why it is left out. */
  readonly held?: string;
  /** It is a gate, or has one inside it. */
  readonly hasGate?: boolean;
  readonly routes: readonly Route[];
}

interface Work extends Common {
  readonly task?: string;
  readonly reads: readonly Read[];
  readonly writes: readonly Path[];
  /** Of its result. */
  readonly schema: Schema;
  readonly holds?: readonly string[];
  readonly checks?: readonly string[];
}

interface AgentStep extends Work, Worker {
  readonly kind: "agent";
}

interface GateStep extends Work {
  readonly kind: "gate";
  readonly action: string;
}

interface AsyncStep extends Work {
  readonly kind: "async";
  readonly policy: "block" | "skip" | "use-latest";
}

export interface DiscussionStep extends Work {
  readonly kind: "discussion";
  readonly roles: readonly Role[];
  readonly takesTurns: boolean;
  readonly mostRounds: number;
  readonly leastRounds: number;
  readonly mostCommands: number;
  /** Not among `writes`, since the run sets it. */
  readonly converged?: Path;
}

export interface MapStep extends Common {
  readonly kind: "map";
  readonly over: Path;
  readonly fetches?: readonly Fetch[];
  readonly isSerial: boolean;
  readonly mostItems?: number;
  /** Those that each item has for itself. */
  readonly fields: readonly Field[];
  readonly start: Destination;
}

interface GroupStep extends Common {
  readonly kind: "parallel" | "subflow";
  /** Where each branch starts. A sub-flow has one. */
  readonly starts: readonly Destination[];
}

export type WorkStep = AgentStep | GateStep | AsyncStep | DiscussionStep;
export type Step = WorkStep | MapStep | GroupStep;

/** Whoever does a step's work, or a role's. */
export const workersOf = ({ steps }: Program<unknown>): Worker[] =>
  Object.values(steps).flatMap((step): Worker | readonly Worker[] =>
    step.kind === "discussion" ? step.roles : step.kind === "agent" ? step : [],
  );

export const nameOf = ({ label, number }: Pick<Step, "label" | "number">): string => `${label} (step ${number})`;

/** Puts 2 before 2.1, and that before 10. */
export function byStepNumber(a: string, b: string): number {
  const others = b.split(".");
  const order = a.split(".").reduce((sofar, part, index) => sofar || Number(part) - Number(others[index] ?? 0), 0);
  return order || a.length - b.length;
}
