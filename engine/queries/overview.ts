import { indexOf } from "../cast/member.ts";
import type { Definition } from "../compile/config-nodes.ts";
import { planModule } from "../compile/modules.ts";
import type { Query } from "../compile/session.ts";
import { chooseTargets } from "../compile/targets.ts";
import type { FlowView } from "../plan/index.ts";

/** A team's shape, without any skill's text. */
export interface Overview {
  readonly name: string;
  readonly orchestrator?: string;
  /** The agents that are emitted. */
  readonly agents: readonly AgentSummary[];
  /** Without steps if the config has no flow. It can be drawn even when it has faults. */
  readonly flow: FlowView;
  /** TypeScript for the state's types, and for the state itself as `TeamState`. */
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

const known = new WeakMap<Definition, Overview>();

/** The same object for as long as the config stays the same. */
export const overview: Query<Overview> = ({ nodes, options, targets, site }) => {
  const definition = nodes.config();
  const roster = nodes.roster();
  if (!definition || !roster) return undefined;
  let value = known.get(definition);
  if (!value) {
    const input = nodes.flowInput(definition);
    const members = indexOf(definition.cast);
    const chosen = chooseTargets(targets, options.targets, roster.targets, options.configName);
    value = {
      name: roster.name,
      orchestrator: roster.orchestrator,
      agents: roster.agents.map((name) => {
        const member = members.get(name);
        const compose = member?.kind === "composed" ? member.compose : [];
        return { name, description: nodes.recipe(name).description, compose };
      }),
      flow: planModule().flowView(input),
      declarations: planModule().stateDeclarations(input),
      outputFolders: chosen.targets.map(({ folder }) => site.shown(folder)),
    };
    known.set(definition, value);
  }
  return value;
};
