import { planModule } from "../compile/modules.ts";
import type { Query, Session } from "../compile/session.ts";
import { parseYaml } from "../config/parse-yaml.ts";
import { error, type Finding, startOf } from "../diagnostic.ts";
import { readText } from "../files/read-text.ts";
import type { FlowInput } from "../flow/input.ts";
import { limits } from "../limits.ts";
import type { RunPlan, Simulation } from "../plan/index.ts";
import { suggest } from "../spelling.ts";

/** The team's flow, with its faults reported. Undefined if there is none, or if it must be sound and is not. */
function flowOfTeam({ nodes, options }: Session, findings: Finding[], mustBeSound: boolean): FlowInput | undefined {
  const definition = nodes.config();
  const { sound } = nodes.flow();
  if (definition?.flowIntact && !definition.team) {
    const help = "List the team's steps under `team.flow`.";
    findings.push(error(startOf(options.configName), { code: "no-flow", message: "This config has no flow", help }));
  }
  return definition?.team && (sound || !mustBeSound) ? nodes.flowInput(definition) : undefined;
}

export const mermaid: Query<string> = (session, findings) => {
  const input = flowOfTeam(session, findings, false);
  return input && planModule().mermaid(input);
};

export const runPlan: Query<{ plan: RunPlan; text: string }> = (session, findings) => {
  const input = flowOfTeam(session, findings, true);
  const plan = input && planModule().runPlan(input);
  return plan && { plan, text: planModule().formatRunPlan(plan) };
};

export function simulate(script: string): Query<Pick<Simulation, "scenarios"> & { text: string }> {
  return (session, findings) => {
    const input = flowOfTeam(session, findings, true);
    const read = readText(session.nodes.files, script, limits.configBytes);
    if ("problem" in read) return void findings.push(error(startOf(script), read.problem));
    const parsed = parseYaml(read.text, script);
    findings.push(...parsed.findings);
    if (!input || parsed.value === undefined) return undefined;
    const simulation = planModule().simulate(input, parsed.value, script);
    findings.push(...simulation.findings);
    return { scenarios: simulation.scenarios, text: planModule().formatSimulation(simulation) };
  };
}

export function triage(
  signals: readonly string[],
  category: string | undefined,
): Query<{ name: string; matched: string[] }[]> {
  return ({ nodes, options }, findings) => {
    const definition = nodes.config();
    if (!definition) return undefined;
    const categories = new Set(
      definition.cast.flatMap((member) => (member.kind === "role" ? member.role.category : [])),
    );
    if (categories.size === 0 || (category !== undefined && !categories.has(category))) {
      const message = `This config has no roles${category === undefined ? "" : ` in "${category}"`}`;
      const help = suggest(category ?? "", categories) ?? "Name a folder of role files under `skills.roles`.";
      return void findings.push(error(startOf(options.configName), { code: "missing-roles", message, help }));
    }
    return planModule().triage(nodes.flowInput(definition), signals, category);
  };
}
