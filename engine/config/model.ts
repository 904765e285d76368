// The typed config. Everything here is plain JSON, because the graph stores it.
// Users' names are never object keys: "constructor" and "404" are valid names.
import type { Origin } from "../support/diagnostic.ts";
import type { NamedSource } from "./named-sources.ts";
import type { Setup } from "./setup-model.ts";

export interface Located<T = string> {
  readonly value: T;
  readonly at: Origin;
}

export interface McpServer {
  readonly type?: string;
  readonly command?: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly url?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly [other: string]: unknown;
}

/** The marketplace that a team's plugin is one of. */
export interface Marketplace {
  readonly name: string;
  readonly owner?: string;
  readonly description?: string;
}

/** Setting names whose loss is accepted, by target name. */
export type AcceptedLosses = Readonly<Record<string, readonly string[]>>;

/** Written once, in Claude Code's vocabulary; each target translates them. */
export interface AgentSettings {
  readonly tools?: readonly string[];
  readonly disallowedTools?: readonly string[];
  readonly access?: "read-only" | "write";
  readonly permissionMode?: "default" | "acceptEdits" | "auto" | "dontAsk" | "bypassPermissions" | "plan" | "manual";
  readonly model?: string;
  readonly effort?: "low" | "medium" | "high" | "xhigh" | "max";
  readonly maxTurns?: number;
  readonly isolation?: "worktree" | "none";
  readonly memory?: boolean | "user" | "project" | "local";
  readonly background?: boolean;
  readonly color?: string;
  readonly skills?: readonly string[];
  readonly hooks?: Readonly<Record<string, unknown>>;
  readonly mcpServers?: Readonly<Record<string, McpServer>>;
  /** Free-form keys for Claude Code's frontmatter. Named settings win over them. */
  readonly frontmatter?: Readonly<Record<string, unknown>>;
  /** Keys of a tool's own format, by target name. They win over translated settings. */
  readonly overrides?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  readonly acceptLoss?: AcceptedLosses;
}

/** Whether an agent can edit files: it is given the means by name, or nothing takes them from it, or it cannot. */
export type Editing = "given" | "possible" | "never";

export interface AtomicSkill {
  readonly kind: "atomic";
  readonly name: string;
  /** As written. It resolves against `at.file`. */
  readonly source: string;
  readonly at: Origin;
}

export interface ComposedSkill {
  readonly kind: "composed";
  readonly name: string;
  /** Undefined for a Markdown agent, so that an edit to its description does not reach the config. */
  readonly description?: string;
  /** Set for a Markdown agent, whose prompt starts with this file's body. */
  readonly markdown?: NamedSource;
  readonly vars?: Readonly<Record<string, string | number | boolean>>;
  readonly compose: readonly string[];
  readonly settings: AgentSettings;
  readonly budget?: number;
  readonly dedupe: boolean;
  /** False for a helper composition, which only other agents use. */
  readonly emit: boolean;
  /** The places in `settings` of values that only the local override has, and that may be secrets. */
  readonly privateValues?: readonly (readonly string[])[];
  readonly at: Origin;
}

/** An entry of `skills.roles`: `name` is the category. */
export interface RoleFolder {
  readonly kind: "roles";
  readonly name: string;
  /** A remote config names the folder, so its roles need `trust` wherever it lies. */
  readonly isRemote?: boolean;
  readonly source: string;
  readonly at: Origin;
}

export interface Role {
  readonly category: string;
  readonly name: string;
  readonly displayName: string;
  readonly emoji?: string;
  readonly description: string;
  readonly triggers: readonly string[];
  readonly rules: string;
  readonly convergenceCriteria: readonly string[];
  readonly settings: AgentSettings;
  readonly file: string;
}

export type Integration = "github-issues" | "github-discussions" | "github-pull-requests";

export type Location =
  | { readonly form: "file"; readonly file: string; readonly kind?: string }
  | { readonly form: "skill"; readonly skill: string; readonly path: string; readonly kind?: string }
  | {
      readonly form: Integration;
      readonly repo: string;
      /** label, assignee, category or state. */
      readonly filters: Readonly<Record<string, string>>;
      readonly kind?: string;
    };

export interface StateType {
  readonly kind: "type";
  readonly name: string;
  /** Types are as written; the flow checker parses them. A member's origin is `within(at, name)`. */
  readonly members: readonly { readonly name: string; readonly type: string }[];
  readonly at: Origin;
}

export interface StateField {
  readonly kind: "field";
  readonly name: string;
  readonly type: Located;
  readonly input: boolean;
  readonly description?: string;
  readonly location?: Located<Location>;
  /** As written. The flow checker tests it against the type. */
  readonly default?: Located<unknown>;
  /** Set if only sub-flows declare the field: the files of those that take it as an input. */
  readonly inputOf?: readonly string[];
  readonly at: Origin;
}

export type StateEntry = StateType | StateField;

export interface Resource {
  readonly group: string;
  readonly namespace: string;
  readonly base: string;
}

/** `{ when, to, max }`, or `{ else }`, which has no `when`. */
export interface Branch {
  readonly when?: Located;
  readonly to: Located;
  readonly max?: number;
  readonly at: Origin;
}

interface StepBase {
  /** The key that introduces the step; for a map, parallel or discussion, its `id` if it has one. */
  readonly label: string;
  /** The step's body. `atKey(at)` is its label. */
  readonly at: Origin;
  /** `then`: absent to fall through, a label, `end` or `blocked`, or branches. */
  readonly next?: Located | readonly Branch[];
  /** Why the step is left out, from its own `held` or from `team.held`. */
  readonly held?: string;
  /** What the step is to do, in the user's words. */
  readonly task?: string;
  /** Paths as written, such as `state.review?` or `task.title`. */
  readonly reads: readonly Located[];
  readonly writes: readonly Located[];
  readonly holds: readonly Located[];
  /** Labels of the steps whose work this one checks. */
  readonly checks: readonly Located[];
}

export interface AgentStep extends StepBase {
  readonly kind: "agent";
  /** `agent:`, else the label. */
  readonly agent: Located;
}

export interface AsyncStep extends StepBase {
  readonly kind: "async";
  readonly policy: "block" | "skip" | "use-latest";
}

export interface GateStep extends StepBase {
  readonly kind: "gate";
  readonly action: string;
}

export interface SubflowStep extends StepBase {
  readonly kind: "subflow";
  readonly source: Located;
  /** The other config, if it loaded. */
  readonly file?: string;
  /** The other config's flow. Empty if it failed to load, which is reported. */
  readonly steps: readonly Step[];
}

export interface MapStep extends StepBase {
  readonly kind: "map";
  readonly over: Located;
  readonly as: Located;
  readonly serial: boolean;
  readonly maxItems?: number;
  /** Fields that each item has for itself. */
  readonly state: readonly StateField[];
  readonly steps: readonly Step[];
}

interface ParallelStep extends StepBase {
  readonly kind: "parallel";
  readonly branches: readonly (readonly Step[])[];
}

export interface DiscussionStep extends StepBase {
  readonly kind: "discussion";
  /** A category, or a list of roles. */
  readonly roles: Located | readonly Located[];
  readonly maxRounds: number;
  readonly maxTotalCommands: number;
  readonly convergenceThreshold: number;
  /** A bool that the step sets to whether the roles agreed. */
  readonly converged?: Located;
}

export type Step = AgentStep | AsyncStep | GateStep | SubflowStep | MapStep | ParallelStep | DiscussionStep;

/** `team`, or an entry of `flows`. */
export interface TeamSection {
  /** Its key under `flows`. */
  readonly name?: string;
  readonly description?: string;
  /** What it adds to the config's state, or replaces there: its own entries, then those of its sub-flows. */
  readonly state: readonly StateEntry[];
  readonly flow: readonly Step[];
  readonly orchestrator?: Located;
  /** `caps.agents`. */
  readonly agentCap?: Located<number>;
  readonly delegation: "nested" | "flat";
  readonly invocation: "auto" | "manual";
  /** The orchestrator gets the files that hold a run to the flow, and not only the plan. */
  readonly enforce: boolean;
  /** Where the orchestrator appends one line per transition. */
  readonly statusFile?: string;
  /** Project settings that the orchestrator reads at each run. */
  readonly settingsFile?: string;
  readonly at: Origin;
}

export type SkillEntry = AtomicSkill | ComposedSkill | RoleFolder;

/** The root config with its imports, sub-flows and override merged in. */
export interface Config {
  readonly file: string;
  readonly name: string;
  readonly version?: string;
  readonly description?: string;
  readonly author?: string;
  readonly marketplace?: Marketplace;
  readonly targets?: readonly Located[];
  readonly acceptLoss: AcceptedLosses;
  readonly skills: readonly SkillEntry[];
  readonly setup: Setup;
  readonly state: readonly StateEntry[];
  readonly resources: readonly Resource[];
  /** The one under `team` comes first. */
  readonly flows: readonly TeamSection[];
  /** False when errors in the state or in a flow's section would make the flows' own findings misleading. */
  readonly flowIntact: boolean;
  /** The local override, if one was applied. */
  readonly override?: string;
  /** The override, and the imports that git ignores. */
  readonly privateFiles: readonly string[];
  /** Some file has a password in a URL, or some agent has private values. */
  readonly holdsSecrets: boolean;
}
