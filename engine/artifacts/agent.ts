import type { AgentSettings } from "../config/model.ts";
import type { SkillTerms } from "../markdown/skill-terms.ts";
import type { Delegation } from "../plan/delegation.ts";
import type { Program } from "../run/program.ts";
import type { Origin } from "../support/diagnostic.ts";
import type { Chunks } from "../support/text.ts";
import type { Artifact, ArtifactKind, ArtifactLoader } from "./kind.ts";

/** They are large, so only a build that emits a flow loads them. */
export type RunScripts = typeof import("../drivers/scripts.ts");

export interface Prompt {
  /** Markdown that ends with a newline. A composed agent's starts with its H1. */
  readonly chunks: Chunks;
  /** It is an author's own text, to which not even a header may be added. */
  readonly isVerbatim?: boolean;
  text(): string;
}

export interface PromptOptions {
  /** Where the support files of this agent's skills are copied, one folder per skill. Relative to the output root. */
  readonly supportFolder: string;
  /** What the text puts before `/<skill>/<file>`, so that the tool finds the copy. */
  readonly supportPrefix: string;
  /** The prompt becomes a skill, in which a tool expands arguments and shell snippets. */
  readonly isSkill?: boolean;
  /** Needed for an orchestrator, whose prompt includes the plan. */
  readonly delegation?: Delegation;
  /** Markdown that comes before an orchestrator's own instructions. */
  readonly protocol?: string;
}

export interface Agent extends Artifact {
  readonly description: string;
  readonly settings: AgentSettings;
  readonly terms: SkillTerms;
  /** Its entry in the config: a setting is at `within(at, "tools")`. */
  readonly at: Origin;
  /** The team has `delegation: flat` and this is a stage agent, so it must not start agents. */
  readonly leaf: boolean;
  /** Some step of the flow invokes it. */
  readonly inFlow?: boolean;
  /** Set for the orchestrator of a flow. */
  readonly orchestrates?: {
    readonly agents: readonly string[];
    readonly generated: boolean;
    /** A step that invokes the tool's own general agent, which is not among `agents`. */
    readonly general?: Origin;
    readonly flat?: boolean;
    readonly enforce: boolean;
    /** Its plan has more to do before the start than to get the inputs. */
    readonly hasOpening: boolean;
  };
  /** Set for a Markdown agent. */
  readonly markdown?: {
    /** Where its file is, from the root config and with links resolved. */
    readonly places: readonly string[];
    /** Why no tool can take the file as it is, if none can, as in "uses `compose`". */
    readonly needsBuild?: string;
    /** Its `name` key. */
    readonly writtenName?: string;
    /** The keys of its frontmatter, as they are spelt. */
    readonly writtenKeys: readonly string[];
  };
  /** Asking for the prompt also plans the copies of its support files. */
  prompt(options: PromptOptions): Prompt;
  /** The program of the flow that it orchestrates, if that is sound, and the scripts that run it. */
  run(delegation?: Delegation): { readonly program: Program; readonly scripts: RunScripts } | undefined;
}

/** Composes agents from skills. Orchestrators are composed in the same way. */
export interface AgentComposer extends Required<ArtifactLoader<Agent>> {
  readonly orchestrators: () => readonly string[];
}

export const agent: ArtifactKind<Agent> = {
  summaryOf: ({ name, description }) => `${name}: ${description}`,
  define: ({ composer }) => ({
    ...composer,
    names() {
      const orchestrators = composer.orchestrators();
      return composer.names().filter((name) => !orchestrators.includes(name));
    },
  }),
};
