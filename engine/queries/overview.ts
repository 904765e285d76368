import { chooseTargets } from "../compile/choose-targets.ts";
import type { Query } from "../compile/compiler.ts";
import { byReference } from "../config/declarations.ts";
import type { TeamDefinition } from "../config/team-definition.ts";
import type { FlowView } from "../plan/index.ts";
import { flowView, stateDeclarations } from "../plan/index.ts";
import { ignoredSourcesOf } from "./ignored-sources.ts";
import { textIdsOf } from "./texts.ts";

/** A team's shape, without any skill's text. */
export interface Overview {
  readonly name: string;
  /** The first flow's. */
  readonly orchestrator?: string;
  /** The agents that are emitted. */
  readonly agents: readonly AgentSummary[];
  /** The ids of the shipped skills, the commands and the rules, such as `rules/style`. */
  readonly texts: readonly string[];
  /** The ids of the agents and texts whose sources git ignores, such as `agents/mine`. */
  readonly ignored: readonly string[];
  /** The first flow. Without steps if the config has no flow. It can be drawn even when it has faults. */
  readonly flow: FlowView;
  /** Every flow, each with its name and its orchestrator. The one under `team` comes first. */
  readonly flows: readonly FlowView[];
  /** TypeScript for the state's types, for the first flow's state as `TeamState`, and for each one's in `FlowStates`. */
  readonly declarations: string;
  /** The main folder of each target that is built, relative to the root config. */
  readonly outputFolders: readonly string[];
}

export interface AgentSummary {
  readonly name: string;
  /** Undefined for an atomic skill used as a step, which brings its own. */
  readonly description?: string;
  /** Its direct parts, as the config names them. */
  readonly compose: readonly string[];
}

const known = new WeakMap<TeamDefinition, { sources: string; value: Overview }>();

/** The same object for as long as it stays the same. */
export const overview: Query<Overview> = (compiler) => {
  const { nodes, options, targets, outputRoot } = compiler;
  const definition = nodes.config();
  const outline = nodes.outline();
  if (!definition || !outline) return undefined;
  const texts = textIdsOf(compiler);
  const markdown =
    definition.setup.sources.length === 0 ? [] : outline.agents.filter((name) => nodes.agentDefinition(name).markdown);
  const descriptions = new Map(markdown.map((name) => [name, nodes.descriptionOf(name)]));
  const ignored = [...ignoredSourcesOf(compiler).keys()];
  // These can change while the config does not.
  const sources = JSON.stringify([texts, ignored, [...descriptions]]);
  let value = known.get(definition)?.sources === sources ? known.get(definition)?.value : undefined;
  if (!value) {
    const inputs = nodes.flowInputs();
    const views = inputs.map(flowView);
    const members = byReference(definition.declarations);
    const chosen = chooseTargets(targets, options.targets, outline.targets, options.configName);
    value = {
      name: outline.name,
      orchestrator: outline.orchestrators[0],
      agents: outline.agents.map((name) => {
        const declared = members.get(name);
        const compose = declared?.kind === "composed" ? declared.compose : [];
        return { name, description: descriptions.get(name) ?? nodes.agentDefinition(name).description, compose };
      }),
      texts,
      ignored,
      flow: views[0]!,
      flows: definition.flows.length > 0 ? views : [],
      declarations: stateDeclarations(inputs),
      outputFolders: chosen.targets.map(({ folder }) => outputRoot.shown(folder)),
    };
    known.set(definition, { sources, value });
  }
  return value;
};
