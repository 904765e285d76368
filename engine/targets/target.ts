import type { AcceptedLosses, AgentSettings } from "../config/model.ts";
import type { Finding, Origin } from "../diagnostic.ts";
import type { Delegation } from "../plan/delegation.ts";

/** A file's content in pieces. Agents that share a skill share its bytes, so pass pieces on where you can. */
export type Chunks = readonly (string | Uint8Array)[];

export interface Prompt {
  /** Markdown that starts with the agent's H1 and ends with a newline. */
  readonly chunks: Chunks;
  text(): string;
}

export interface PromptOptions {
  /** Where the support files of this agent's skills are copied, one folder per skill. Relative to the output root. */
  readonly supportFolder: string;
  /** What the text puts before `/<skill>/<file>`, so that the tool finds the copy. */
  readonly supportPrefix: string;
  /** Needed for an orchestrator, whose prompt includes the plan. */
  readonly delegation?: Delegation;
}

/** What the agent's skills declared in their own frontmatter, combined so that nothing is widened. */
export interface SkillTerms {
  readonly allowedTools?: readonly string[];
  readonly license?: string;
  /** Some skill has `disable-model-invocation: true`, or this orchestrates a team with `invocation: manual`. */
  readonly userOnly: boolean;
  /** Some skill has `user-invocable: false`. */
  readonly modelOnly?: boolean;
  /** Every skill's `disallowed-tools`. `defineTarget` adds them to the agent's `disallowedTools`. */
  readonly disallowedTools?: readonly string[];
  /** The skills that ask for each of those three, by the name that `acceptLoss` has for it. */
  readonly sources?: Readonly<Partial<Record<"invocation" | "user-invocable" | "disallowedTools", readonly string[]>>>;
}

export interface TargetAgent {
  readonly name: string;
  readonly description: string;
  readonly settings: AgentSettings;
  readonly terms: SkillTerms;
  /** Its entry in the config: a setting is at `within(at, "tools")`. */
  readonly at: Origin;
  /** The team has `delegation: flat` and this is a stage agent, so it must not start agents. */
  readonly leaf: boolean;
  /** Some step of the flow invokes it. */
  readonly inFlow?: boolean;
  /** Set for the team's orchestrator. */
  readonly orchestrates?: {
    readonly agents: readonly string[];
    readonly generated: boolean;
  };
  /** Asking for the prompt also plans the copies of its support files. */
  prompt(options: PromptOptions): Prompt;
}

export interface TeamInfo {
  readonly name: string;
  readonly version?: string;
  readonly description?: string;
  readonly author?: string;
  /** The root config's file name. */
  readonly config: string;
  /** The team-wide `acceptLoss`. An agent's own is in its settings. */
  readonly acceptLoss: AcceptedLosses;
}

export interface TargetContext {
  readonly team: TeamInfo;
  /** The target's `folder`, or "." where `outDir` stands in for it. */
  readonly folder: string;
}

export interface TargetFile {
  /** Relative to the output root, with forward slashes. */
  readonly path: string;
  readonly content: string | Chunks;
  /** Set when the file is shared with others, and `content` is only our part of it. */
  readonly part?: {
    readonly format: "block" | "roomodes";
    /** Unique within the file, without whitespace. */
    readonly id: string;
    /** The tool cuts the whole file, other people's text included, at this size. */
    readonly maxFileBytes?: number;
  };
}

export interface Emitted {
  readonly files: readonly TargetFile[];
  readonly findings?: readonly Finding[];
}

/** Turns agents into one tool's files. Its functions must be pure: their results are cached. */
export interface Target {
  readonly name: string;
  /** Its main folder, relative to the output root. The ownership record is kept there. */
  readonly folder: string;
  /** No tool looks for `folder` by name, so an `outDir` replaces it instead of containing it. */
  readonly movable?: boolean;
  emitAgent(agent: TargetAgent, context: TargetContext): Emitted;
  /** Files that belong to the whole team. `agents` loads every agent, so call it only if needed. */
  emitTeam?(context: TargetContext, agents: () => readonly TargetAgent[]): Emitted;
}
