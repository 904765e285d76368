import type { FlowInput } from "../../flow/input.ts";
import type { FlowNode } from "../../flow/model.ts";
import { nameOf } from "../../flow/routes.ts";
import { satisfies, show } from "../../flow/values.ts";
import { singleLine } from "../../run/text.ts";
import { atKey, error, type Finding, hasErrors, warning, within } from "../../support/diagnostic.ts";
import { counted } from "../../support/text.ts";
import { pathFor } from "../program/paths.ts";
import { Player } from "./player.ts";
import { type Ending, readScript, type Scenario } from "./script.ts";
import { asValue } from "./scripted-values.ts";

interface ScenarioOutcome {
  readonly name: string;
  readonly flow: string;
  readonly passed: boolean;
  /** `absent` has the paths that a step reads, and that lack a value then. */
  readonly route: readonly { readonly step: string; readonly label: string; readonly absent?: readonly string[] }[];
  /** "stalled" if the script could not carry the run to an ending. */
  readonly ending: Ending | "stalled";
  /** Why the run is blocked. */
  readonly reason?: string;
  readonly agents: number;
}

export interface Simulation {
  readonly scenarios: readonly ScenarioOutcome[];
  readonly findings: Finding[];
}

/** A stalled run's route is cut to this length, since an endless one would fill the screen. */
const MOST_STALLED_STEPS = 100;

/** Runs each scenario of a script, which is parsed YAML, on the flow that it names. `only` picks one flow's. */
export function simulate(flows: readonly FlowInput[], script: unknown, scriptFile: string, only?: string): Simulation {
  const { scenarios, findings } = readScript(flows, script, scriptFile, only);
  const played = scenarios.map(play);
  return {
    scenarios: played.map(({ outcome }) => outcome),
    findings: findings.concat(played.flatMap((each) => each.findings)),
  };
}

function play(scenario: Scenario): { outcome: ScenarioOutcome; findings: readonly Finding[] } {
  const { name, flow } = scenario;
  if (scenario.findings.length > 0) {
    return {
      outcome: { name, flow: flow.input.name, passed: false, route: [], ending: "stalled", agents: 0 },
      findings: scenario.findings,
    };
  }
  const player = new Player(scenario);
  const ending = player.play();
  const { reason, lanes } = player.run.walk;
  const findings =
    ending === "stalled"
      ? player.findings
      : [...differences(scenario, player, ending), ...leftovers(scenario, player), ...unusedEdits(scenario, player)];
  const route = player
    .route()
    .slice(0, ending === "stalled" ? MOST_STALLED_STEPS : undefined)
    .map(({ node, absent }) => ({ step: node.number, label: node.step.label, ...(absent.length > 0 && { absent }) }));
  return {
    outcome: {
      name,
      flow: flow.input.name,
      passed: !hasErrors(findings),
      route,
      ending,
      reason,
      agents: lanes.agents,
    },
    findings,
  };
}

function differences(scenario: Scenario, player: Player, ending: string): Finding[] {
  const { reason, lanes, scope } = player.run.walk;
  const steps = player.route();
  const findings: Finding[] = [];
  const help = "Correct the flow, the scripted results or the expectation.";
  const differs = (code: string, message: string, ...path: (string | number)[]): void => {
    findings.push(
      error(within(scenario.at, "expect", ...path), { code, message: `${scenario.name}: ${message}`, help }),
    );
  };
  const { route, agents } = scenario;
  if (route) {
    const matches = (node: FlowNode | undefined, key: string): boolean =>
      node?.step.label === key || node?.number === key;
    const index = route.findIndex((key, position) => !matches(steps[position]?.node, key));
    const taken = steps[index < 0 ? route.length : index]?.node;
    const actual = taken ? `goes to ${nameOf(taken)}` : "is over";
    if (index >= 0)
      differs(
        "unexpected-route",
        `expected ${route[index]} at position ${index + 1}, but the run ${actual}`,
        "route",
        index,
      );
    else if (taken) differs("unexpected-route", `the expected route is over, but the run ${actual}`, "route");
  }
  if (ending !== scenario.ending && !(ending === "halted" && scenario.ending === "blocked")) {
    differs(
      "unexpected-ending",
      reason ? `the run is ${ending}: ${reason}` : `the run reaches the end, and is not ${scenario.ending}`,
      "ending",
    );
  }
  if (agents !== undefined && agents !== lanes.agents) {
    differs("unexpected-value", `expected ${counted(agents, "agent")}, but the run invokes ${lanes.agents}`, "agents");
  }
  for (const expected of scenario.state) {
    const actual = asValue(scope.read(pathFor(scenario.flow, expected)));
    if (satisfies(actual, expected.value)) continue;
    differs(
      "unexpected-value",
      `expected ${expected.path} to be ${show(expected.value)}, but it is ${show(actual)}`,
      "state",
      expected.path,
    );
  }
  return findings;
}

function unusedEdits({ name, at }: Scenario, player: Player): Finding[] {
  return [...player.unusedEdits].map((ticket) => {
    const message = `${name}: the run never uses this edit, as ${ticket} never comes due`;
    const help = "Remove it, or check the route.";
    return warning(atKey(within(at, "edited", ticket)), { code: "unused-result", message, help });
  });
}

function leftovers({ name, results }: Scenario, player: Player): Finding[] {
  return results.flatMap((scripted) => {
    const used = player.used.get(scripted) ?? 0;
    if (used >= scripted.length) return [];
    const at = used === 0 ? atKey(scripted.at) : within(scripted.at, used);
    const message = `${name}: the run never uses this result, as its step runs ${counted(used, "time")}`;
    return [warning(at, { code: "unused-result", message, help: "Remove it, or check the route." })];
  });
}

export function formatSimulation({ scenarios }: Simulation): string {
  const reports = scenarios.flatMap(({ name, passed, route, ending, reason, agents }) => [
    `${passed ? "pass" : "FAIL"}  ${singleLine(name)} (${counted(agents, "agent")})`,
    `      ${singleLine([...route.map(({ label }) => label), reason ? `${ending}: ${reason}` : ending].join(" → "))}`,
  ]);
  const passes = scenarios.filter(({ passed }) => passed).length;
  return [...reports, `${passes} of ${counted(scenarios.length, "scenario")} passed`].join("\n");
}
