import { runsItemsAtOnce, runsRolesAtOnce } from "../flow/concurrency.ts";
import { holdsGate } from "../flow/gates.ts";
import type { FlowInput } from "../flow/input.ts";
import { uncappedLoopsOf } from "../flow/loops.ts";
import { type FlowNode, isStep } from "../flow/model.ts";
import { flowOf } from "../flow/resolve.ts";
import { earliest } from "../flow/routes.ts";
import { worstCaseOfStep } from "../flow/worst-case.ts";
import { worstCaseOf } from "../flow/worst-run.ts";
import { byStepNumber, nameOf } from "../run/program.ts";
import { singleLine } from "../run/text.ts";
import { counted } from "../support/text.ts";
import { pathOf } from "./state-text.ts";

interface Stage {
  readonly step: string;
  readonly label: string;
  readonly kind: "agent" | "discussion" | "gate" | "async";
  /** Those that it invokes: none where the orchestrator does the step itself. */
  readonly agents: readonly string[];
  /** Invocations in the worst case, or null if nothing bounds them. */
  readonly count: number | null;
  readonly mode: "serial" | "parallel" | "worktree";
  readonly holds: readonly string[];
  /** What a gate waits for. */
  readonly action?: string;
}

/** A step that holds other steps. Its label holds or drops them all. */
interface Group {
  readonly step: string;
  readonly label: string;
  readonly kind: "map" | "parallel" | "subflow";
  /** A map's list. */
  readonly over?: string;
  readonly maxItems?: number;
}

interface HeldStage {
  readonly step: string;
  readonly label: string;
  readonly reason: string;
  /** It is a gate or has one inside it, so the run does not get past it. */
  readonly stops: boolean;
}

interface LoopCap {
  readonly step: string;
  readonly label: string;
  /** Where the capped branch goes. Absent, like `max`, for a loop with no cap. */
  readonly to?: string;
  readonly max?: number;
  /** What the count covers. It starts afresh with each one. */
  readonly per: keyof typeof CAP_SPANS;
  readonly perItem: boolean;
}

export const CAP_SPANS = {
  run: "",
  item: " for each item",
  branch: " each time the branch starts",
  "sub-flow": " each time the sub-flow starts",
};

export function capSpanOf({ list: { owner } }: FlowNode): LoopCap["per"] {
  if (!owner) return "run";
  return owner.step.kind === "map" ? "item" : owner.step.kind === "parallel" ? "branch" : "sub-flow";
}

const spanOf = (node: FlowNode) => ({ per: capSpanOf(node), perItem: capSpanOf(node) === "item" });

export interface RunPlan {
  readonly name: string;
  readonly stages: readonly Stage[];
  readonly groups: readonly Group[];
  readonly held: readonly HeldStage[];
  /** `total` is the worst single run, so it can be less than the sum of the stages. Null means no bound. */
  readonly agents: { readonly total: number | null; readonly cap: number | null };
  readonly loops: readonly LoopCap[];
}

const bounded = (count: number): number | null => (count === Infinity ? null : count);
const placeOf = ({ number, step }: FlowNode): { step: string; label: string } => ({ step: number, label: step.label });

export function runPlan(input: FlowInput): RunPlan {
  const flow = flowOf(input);
  const capped = flow.active.flatMap((node) =>
    node.edges.flatMap(({ to, max }): LoopCap[] =>
      max === undefined ? [] : [{ ...placeOf(node), to: isStep(to) ? to.step.label : to, max, ...spanOf(node) }],
    ),
  );
  const uncapped = flow.lists
    .flatMap(uncappedLoopsOf)
    .map(earliest)
    .map((node) => ({ ...placeOf(node), ...spanOf(node) }));
  return {
    name: input.name,
    stages: flow.active.flatMap(stageOf),
    groups: flow.active.flatMap(groupOf),
    held: flow.nodes.flatMap((node) =>
      node.step.held === undefined ? [] : [{ ...placeOf(node), reason: node.step.held, stops: holdsGate(node) }],
    ),
    agents: { total: bounded(worstCaseOf(flow)), cap: input.team?.agentCap?.value ?? null },
    loops: [...capped, ...uncapped],
  };
}

function groupOf(node: FlowNode): Group[] {
  const { step, over } = node;
  if (step.kind === "parallel" || step.kind === "subflow") return [{ ...placeOf(node), kind: step.kind }];
  if (step.kind !== "map") return [];
  const limit = step.maxItems !== undefined && { maxItems: step.maxItems };
  return [{ ...placeOf(node), kind: step.kind, over: over && pathOf(over), ...limit }];
}

function stageOf(node: FlowNode): Stage[] {
  const { step, invoked: agents } = node;
  if (step.kind === "map" || step.kind === "parallel" || step.kind === "subflow") return [];
  let parallel = runsRolesAtOnce(node);
  for (let outer = node.list.owner; outer; outer = outer.list.owner)
    parallel ||= runsItemsAtOnce(outer) || outer.lists.length > 1;
  const isolated = agents.length > 0 && agents.every(({ isolation }) => isolation === "worktree");
  return [
    {
      ...placeOf(node),
      kind: step.kind,
      agents: agents.map(({ name }) => name),
      count: bounded(worstCaseOfStep(node)),
      mode: isolated ? "worktree" : parallel ? "parallel" : "serial",
      holds: step.holds.map(({ value }) => value),
      ...(step.kind === "gate" && { action: step.action }),
    },
  ];
}

export function formatRunPlan({ name, stages, groups, held, agents, loops }: RunPlan): string {
  const rows = [
    ...stages.map((stage) => ({ ...stage, text: stageText(stage) })),
    ...groups.map((group) => ({ ...group, text: groupText(group) })),
    ...held.map((stage) => ({
      ...stage,
      text: `held (${stage.reason})${stage.stops ? ", so the run stops here" : ""}`,
    })),
  ].sort((a, b) => byStepNumber(a.step, b.step));
  const grouping = new Set(groups.map(({ step }) => step));
  const indentOf = (step: string): string =>
    [...step.matchAll(/\./g)].map(({ index }) => (grouping.has(step.slice(0, index)) ? "  " : "")).join("");
  const total = agents.total === null ? "unbounded" : `at most ${agents.total}`;
  return [
    singleLine(`Run plan: ${name}`),
    ...rows.map(
      ({ step, label, text }) => indentOf(step) + singleLine(`- ${nameOf({ label, number: step })}: ${text}`),
    ),
    `Agents: ${total}${agents.cap === null ? ", with no cap" : ` of a cap of ${agents.cap}`}`,
    `Loop caps:${loops.length === 0 ? " none" : ""}`,
    ...loops.map(loopText).map(singleLine),
  ].join("\n");
}

function loopText({ step, label, to, max, per }: LoopCap): string {
  const name = nameOf({ label, number: step });
  if (max === undefined) return `- the loop through ${name}: no cap`;
  return `- ${name} to ${to}: at most ${counted(max, "time")}${CAP_SPANS[per]}`;
}

function groupText({ kind, over, maxItems }: Group): string {
  if (kind !== "map") return kind === "subflow" ? "sub-flow" : "parallel branches";
  return `map over ${over}${maxItems === undefined ? "" : `, at most ${counted(maxItems, "item")}`}`;
}

function stageText({ kind, agents, count, mode, holds, action }: Stage): string {
  if (kind === "gate") return `waits for a person (${action})`;
  if (kind === "async") return "done outside the team";
  const holding = holds.length > 0 ? `, holds ${holds.join(", ")}` : "";
  if (agents.length === 0) return `done by the orchestrator${holding}`;
  return `${agents.join(", ")} (${count === null ? "unbounded" : `at most x${count}`}), ${mode}${holding}`;
}
