import { flowModule } from "../compile/modules.ts";
import { planOutputs } from "../compile/plan-outputs.ts";
import type { Query } from "../compile/session.ts";
import { listsIn } from "../config/steps.ts";
import type { Step } from "../config/model.ts";
import { mergePlans } from "../output/plan-checks.ts";

export interface Counts {
  readonly name: string;
  readonly skills: number;
  readonly agents: number;
  readonly fields: number;
  readonly steps: number;
}

/** Every check of a build, and the hints that a build leaves out. */
export const validate: Query<Counts> = (session, findings) => {
  const { nodes, options } = session;
  const planned = planOutputs(session, findings);
  const definition = nodes.config();
  if (!planned || !definition) return undefined;
  for (const finding of mergePlans(planned.plan.targets, options.configName).findings) findings.push(finding);
  const flowFindings = definition.flowIntact ? flowModule().checkFlow(nodes.flowInput(definition)) : [];
  for (const finding of flowFindings) if (finding.severity === "hint") findings.push(finding);
  const count = (steps: readonly Step[]): number =>
    steps.flatMap(listsIn).reduce((sum, list) => sum + count(list), steps.length);
  return {
    name: definition.name,
    skills: definition.cast.filter(({ kind }) => kind === "atomic").length,
    agents: planned.roster.agents.length,
    fields: definition.state.filter(({ kind }) => kind === "field").length,
    steps: count(definition.team?.flow ?? []),
  };
};
