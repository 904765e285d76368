import { atKey, error, type Finding } from "../../support/diagnostic.ts";
import { isTrap, lastingSuccessors, uncappedLoopsOf } from "../loops.ts";
import type { Flow } from "../model.ts";
import { along, describeRoute, earliest, nameOf, roundTrip } from "../routes.ts";
import { countOfList, countOfStep, worstCaseOfStep } from "../worst-case.ts";
import { worstCaseOf } from "../worst-run.ts";
import { HOW_TO_CAP } from "./uncapped-loop.ts";

const code = "agent-cap";

export function agentCap(flow: Flow): Finding[] {
  const cap = flow.input.team?.agentCap;
  if (!cap || cap.value < 1) return [];
  // The count that knows no value is never lower, and costs less.
  const most = countOfList(flow.root).most <= cap.value ? 0 : worstCaseOf(flow);
  if (most <= cap.value) return [];
  if (most === Infinity) {
    const causes = unbounded(flow, `so the run can exceed its cap of ${cap.value} agents`);
    if (causes.length > 0 || flow.lists.flatMap(uncappedLoopsOf).some(isTrap)) return causes;
  }
  const heaviest = flow.root.order
    .map((node) => ({ node, count: worstCaseOfStep(node) }))
    .sort((a, b) => b.count - a.count)
    .slice(0, 3);
  const finding = error(cap.at, {
    code,
    message: `A run can invoke ${most} agents, but the cap is ${cap.value}. The most come from ${heaviest.map(({ node, count }) => `${nameOf(node)} with ${count}`).join(", ")}`,
    help: `Lower a \`max\`, \`max_items\` or \`max_rounds\`, hold a stage, or raise the cap to ${most}.`,
  });
  return [
    along(
      finding,
      heaviest.map(({ node }) => node),
    ),
  ];
}

function unbounded(flow: Flow, consequence: string): Finding[] {
  const findings: Finding[] = [];
  for (const loop of flow.lists.flatMap(uncappedLoopsOf)) {
    if (isTrap(loop) || loop.every((node) => countOfStep(node).through <= 0)) continue;
    const route = roundTrip(loop, earliest(loop), lastingSuccessors);
    const message = `The loop ${describeRoute(route)} has no \`max\`, ${consequence}`;
    findings.push(along(error(atKey(earliest(loop).step.at), { code, message, help: HOW_TO_CAP }), route));
  }
  for (const node of flow.active) {
    const { step } = node;
    if (step.kind !== "map" || step.maxItems !== undefined || countOfStep(node).most < Infinity) continue;
    const message = `${nameOf(node)} runs over ${step.over.value} with no \`max_items\`, ${consequence}`;
    findings.push(along(error(atKey(step.at), { code, message, help: "Set `max_items` on the map." }), [node]));
  }
  return findings;
}
