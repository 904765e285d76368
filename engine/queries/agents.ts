import { isDeepStrictEqual } from "node:util";
import { NOBODY } from "../artifacts/kind.ts";
import type { AgentDefinition } from "../compile/agent-nodes.ts";
import type { Compiler, Query } from "../compile/compiler.ts";
import { NEUTRAL } from "../compile/prompts.ts";
import { tokensIn } from "../compile/tokens.ts";
import type { AgentSettings } from "../config/model.ts";
import { mayVary } from "../markdown/variation.ts";
import { childOf } from "../support/paths.ts";
import { misspeltTools } from "../targets/kit/misspelt-tools.ts";
import { withAllRestrictions } from "../targets/kit/tool-policy.ts";

/** An agent compiled for no tool in particular, ready for an SDK. */
export interface CompiledAgent {
  readonly name: string;
  readonly description: string;
  readonly prompt: string;
  readonly settings: AgentSettings;
  /** What its skills allow in their own frontmatter, if they say. */
  readonly allowedTools?: readonly string[];
  /** Only a person may start it. */
  readonly userOnly: boolean;
  /** Only a model may start it. */
  readonly modelOnly: boolean;
  /** It must not start other agents. */
  readonly leaf: boolean;
  /** The files that the prompt refers to as `path`. `source` is relative to the root config. */
  readonly supportFiles: readonly { readonly path: string; readonly source: string }[];
}

/** An agent's prompt in stretches, each with where it came from. */
export interface AgentAnatomy {
  readonly name: string;
  readonly settings: AgentSettings;
  readonly budget?: number;
  readonly sections: readonly {
    /** A skill's name, or one of `(heading)`, `(body)` and `(plan)`. */
    readonly name: string;
    readonly file?: string;
    readonly text: string;
    readonly tokens: number;
    readonly savedBytes: number;
  }[];
}

// A node that runs again yields a new object, so these two stand for everything that an agent is made from.
const known = new WeakMap<AgentDefinition, { composition: object; agent: CompiledAgent }>();

function compiled({ nodes }: Compiler, name: string): CompiledAgent {
  const definition = nodes.agentDefinition(name);
  const composition = nodes.compositionFor(name, undefined);
  const earlier = known.get(definition);
  const isPlain = !definition.markdown && !mayVary(definition.description ?? "");
  if (isPlain && earlier?.composition === composition) return earlier.agent;
  const named: { path: string; source: string }[] = [];
  const artifact = nodes.composer.load(name, {
    ...NOBODY,
    copyFile: (path, { source }) => named.push({ path: `${NEUTRAL.supportPrefix}/${path}`, source }),
  });
  const agent = {
    name,
    description: artifact.description,
    prompt: artifact.prompt(NEUTRAL).text(),
    settings: withAllRestrictions(artifact).settings,
    allowedTools: artifact.terms.allowedTools,
    userOnly: artifact.terms.userOnly,
    modelOnly: artifact.terms.modelOnly ?? false,
    leaf: artifact.leaf,
    supportFiles: nodes
      .skillsOf(name)
      .flatMap(({ skill }) =>
        skill.supportFiles.map((file) => ({
          path: `${NEUTRAL.supportPrefix}/${skill.analysis.name}/${file}`,
          source: childOf(skill.folder, file),
        })),
      )
      .concat(named),
  };
  if (!isPlain && earlier && isDeepStrictEqual(earlier.agent, agent)) return earlier.agent;
  known.set(definition, { composition, agent });
  return agent;
}

/** Those of the named agents that exist, or all. An agent that no edit has touched is the same object as before. */
export function agents(names: readonly string[] | undefined): Query<CompiledAgent[]> {
  return (compiler, findings) => {
    const wanted = names && new Set(names);
    const emitted = compiler.nodes.outline()?.agents;
    const chosen = emitted?.filter((name) => wanted?.has(name) ?? true);
    // No target looks at these agents, and an entry that cannot be read is not among their settings.
    for (const name of chosen ?? []) {
      const faults = misspeltTools({ ...compiler.nodes.agentDefinition(name), terms: { userOnly: false } });
      findings.push(...faults.filter(({ severity }) => severity === "error"));
    }
    return chosen?.map((name) => compiled(compiler, name));
  };
}

export function anatomy(name: string): Query<AgentAnatomy> {
  return ({ nodes }) => {
    if (!nodes.outline()?.agents.includes(name)) return undefined;
    const { settings, budget } = nodes.agentDefinition(name);
    const sections = nodes.sectionsOf(name).map(({ name, file, content, removedBytes }) => ({
      name,
      file,
      text: content.toString(),
      tokens: tokensIn(content),
      savedBytes: removedBytes,
    }));
    return { name, settings, budget, sections };
  };
}
