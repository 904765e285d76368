// All that the compiler knows of flows: their checks, their orchestrators, and the agents that they invoke.
import type { Agent } from "../artifacts/agent.ts";
import { leavesOf, settingsOf } from "../config/declarations.ts";
import type { Editing } from "../config/model.ts";
import type { TeamDefinition } from "../config/team-definition.ts";
import { concurrentAgents, flowInputsFrom } from "../flow/from-config.ts";
import type { FlowInput } from "../flow/input.ts";
import type { Delegation, ExpandTask } from "../plan/delegation.ts";
import { memoized } from "../support/collections.ts";
import { type Finding, hasErrors, type Origin } from "../support/diagnostic.ts";
import { oneLine } from "../support/text.ts";
import { editingOf } from "../targets/kit/editing.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import { flowModule, planModule } from "./modules.ts";
import type { NodeContext } from "./node-context.ts";
import { type SkillNodes, skillArgumentOf } from "./skill-nodes.ts";

/** Who takes part in the team's flows. */
export interface FlowOutcome {
  readonly sound: boolean;
  /** One for each flow whose orchestrator exists. Nobody is invoked while any flow has errors. */
  readonly flows: readonly Cast[];
}

interface Cast {
  readonly orchestrator: string;
  /** Set if the config declares no such agent, so that it is made from the flow alone. */
  readonly generated?: { readonly description: string; readonly at: Origin };
  readonly invoked: readonly string[];
  /** A step that invokes the tool's own general agent. */
  readonly general?: Origin;
  readonly flat: boolean;
  readonly manual: boolean;
  readonly enforce: boolean;
  readonly hasOpening: boolean;
}

export interface FlowAgents {
  /** The agents that must be emitted for the flows' sake. */
  readonly needed: ReadonlySet<string>;
  readonly orchestrators: readonly string[];
  /** The orchestrators that have no declaration. */
  readonly generated: readonly string[];
}

/** What the flows ask of one agent. */
export interface FlowPart extends Pick<Agent, "leaf" | "orchestrates"> {
  readonly inFlow: boolean;
  readonly manual: boolean;
  readonly generated?: Cast["generated"];
}

export type FlowNodes = ReturnType<typeof defineFlowNodes>;

export function defineFlowNodes({ graph, report }: NodeContext, { config }: ConfigNodes, skills: SkillNodes) {
  /** A view, so that an edit to a skill checks the flows again only if it changes what an agent may do. */
  const editing = graph.view("editing", () => {
    const { declarations, flows } = config() as TeamDefinition;
    return concurrentAgents(flows, declarations).map((declared): [string, Editing] => {
      const settings = settingsOf(declared);
      if (editingOf(settings) === "never") return [declared.name, "never"];
      const parts = leavesOf(declarations, declared).flatMap((leaf) => skillArgumentOf(leaf) ?? []);
      const denied = parts.flatMap((part) => skills.skill(part)?.analysis.terms.disallowedTools ?? []);
      return [declared.name, editingOf(settings, denied)];
    });
  });
  const inputsOf = memoized((definition: TeamDefinition) =>
    memoized((editors: readonly [string, Editing][]) =>
      flowInputsFrom(definition, definition.declarations, new Map(editors)),
    ),
  );

  /** One for each flow. A config without any has one all the same, for its state. Empty if the config is unreadable. */
  const flowInputs = (): readonly FlowInput[] => {
    const definition = config();
    return definition ? inputsOf(definition)(editing()) : [];
  };

  /** Hints are many, and most builds never show them. So they are in this node's value, which is seldom decoded. */
  const flowChecks = graph.rule("flow", (): { sound: boolean; hints: Finding[] } => {
    const definition = config();
    if (!definition?.flowIntact) return { sound: false, hints: [] };
    if (definition.flows.length === 0 && definition.state.length === 0) return { sound: true, hints: [] };
    const findings = flowModule().checkFlows(flowInputs());
    for (const finding of findings) if (finding.severity !== "hint") report(finding);
    return { sound: !hasErrors(findings), hints: findings.filter(({ severity }) => severity === "hint") };
  });

  const flowOutcome = graph.view("flow-outcome", (): FlowOutcome => {
    const { sound } = flowChecks();
    const inputs = config()?.flows.length ? flowInputs() : [];
    const flows = inputs.flatMap((input): Cast | [] => {
      const { team, orchestrator } = input;
      if (!team || orchestrator === undefined) return [];
      const isDeclared = input.agents.some(({ name }) => name === orchestrator);
      return {
        orchestrator,
        generated: isDeclared ? undefined : { description: describeOrchestrator(input), at: team.at },
        invoked: sound ? planModule().invokedAgents(input) : [],
        general: sound ? planModule().generalStepOf(input)?.step.at : undefined,
        flat: team.delegation === "flat",
        manual: team.invocation === "manual",
        enforce: team.enforce,
        hasOpening: team.invocation === "manual" || team.settingsFile !== undefined,
      };
    });
    return { sound, flows };
  });

  function flowAgents(): FlowAgents {
    const { flows } = flowOutcome();
    const orchestrators = flows.map(({ orchestrator }) => orchestrator);
    return {
      needed: new Set([...indexOf(flowOutcome()).invoked, ...orchestrators]),
      orchestrators,
      generated: flows.flatMap(({ orchestrator, generated }) => (generated ? orchestrator : [])),
    };
  }

  function flowPartOf(name: string): FlowPart {
    const { invoked, leaves, led } = indexOf(flowOutcome());
    const cast = led.get(name);
    return {
      inFlow: invoked.has(name),
      leaf: leaves.has(name),
      manual: cast?.manual ?? false,
      orchestrates: cast && {
        agents: cast.invoked,
        generated: cast.generated !== undefined,
        general: cast.general,
        flat: cast.flat,
        enforce: cast.enforce,
        hasOpening: cast.hasOpening,
      },
      generated: cast?.generated,
    };
  }

  /** The flow that this agent orchestrates. Undefined while any flow has errors. */
  const flowLedBy = (orchestrator: string): FlowInput | undefined =>
    flowOutcome().sound ? flowInputs().find((each) => each.orchestrator === orchestrator) : undefined;

  function planOf(orchestrator: string, delegation: Delegation, expandTask: ExpandTask): string | undefined {
    const input = flowLedBy(orchestrator);
    return input && planModule().renderPlan(input, delegation, expandTask);
  }

  /** A node of its own, since each choice is checked as a whole flow, and every target needs the same answer. */
  const drops = graph.view("drops", (orchestrator) => {
    const input = flowLedBy(orchestrator);
    return input ? flowModule().dropsOf(input) : [];
  });

  function programOf(orchestrator: string, delegation: Delegation | undefined, expandTask: ExpandTask) {
    const input = flowLedBy(orchestrator);
    return input && planModule().programOf(input, { delegation, expandTask, drops: drops(orchestrator) });
  }

  return { flowInputs, flowOutcome, flowAgents, flowPartOf, planOf, programOf, flowHints: () => flowChecks().hints };
}

const indexOf = memoized(({ flows }: FlowOutcome) => ({
  invoked: new Set(flows.flatMap(({ invoked }) => invoked)),
  leaves: new Set(flows.flatMap(({ invoked, flat }) => (flat ? invoked : []))),
  led: new Map(flows.map((cast) => [cast.orchestrator, cast])),
}));

function describeOrchestrator({ name, team }: FlowInput): string {
  if (team?.description !== undefined) return team.description;
  if (team?.name !== undefined)
    return `Runs the ${name} flow: invokes its agents in order, and carries state between them.`;
  return `Runs the ${oneLine(name).slice(0, 200)} team: invokes its agents in the order of its flow, and carries state between them.`;
}
