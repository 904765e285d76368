import { runsItemsAtOnce } from "../flow/concurrency.ts";
import type { FlowInput } from "../flow/input.ts";
import { uncappedLoopsOf } from "../flow/loops.ts";
import { type FlowNode, isStep } from "../flow/model.ts";
import { flowOf } from "../flow/resolve.ts";
import { earliest } from "../flow/routes.ts";
import { countOfList, worstCaseOfStep } from "../flow/worst-case.ts";
import { counted, oneLine } from "./markdown.ts";

export interface Stage {
  readonly step: string;
  readonly label: string;
  readonly kind: "agent" | "discussion" | "gate" | "async";
  readonly agents: readonly string[];
  /** Invocations in the worst case, or null if nothing bounds them. */
  readonly count: number | null;
  readonly mode: "serial" | "parallel" | "worktree";
  readonly holds: readonly string[];
  /** What a gate waits for. */
  readonly action?: string;
}

export interface LoopCap {
  readonly step: string;
  readonly label: string;
  /** Where the capped branch goes. Absent, like `max`, for a loop with no cap. */
  readonly to?: string;
  readonly max?: number;
  readonly perItem: boolean;
}

export interface RunPlan {
  readonly name: string;
  readonly stages: readonly Stage[];
  readonly held: readonly { readonly step: string; readonly label: string; readonly reason: string }[];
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
      max === undefined
        ? []
        : [{ ...placeOf(node), to: isStep(to) ? to.step.label : to, max, perItem: node.list.scope !== undefined }],
    ),
  );
  const uncapped = flow.lists
    .flatMap(uncappedLoopsOf)
    .map(earliest)
    .map((node) => ({ ...placeOf(node), perItem: node.list.scope !== undefined }));
  return {
    name: input.name,
    stages: flow.active.flatMap(stageOf),
    held: flow.nodes.flatMap((node) =>
      node.step.held === undefined ? [] : [{ ...placeOf(node), reason: node.step.held }],
    ),
    agents: { total: bounded(countOfList(flow.root).most), cap: input.team?.agentCap?.value ?? null },
    loops: [...capped, ...uncapped],
  };
}

function stageOf(node: FlowNode): Stage[] {
  const { step, agents } = node;
  if (step.kind === "map" || step.kind === "parallel" || step.kind === "subflow") return [];
  let parallel = step.kind === "discussion";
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

export function formatRunPlan({ name, stages, held, agents, loops }: RunPlan): string {
  const rows = [
    ...stages.map((stage) => ({ ...stage, text: stageText(stage) })),
    ...held.map((stage) => ({ ...stage, text: `held (${stage.reason})` })),
  ].sort((a, b) => byStepNumber(a.step, b.step));
  const total = agents.total === null ? "unbounded" : `at most ${agents.total}`;
  return [
    `Run plan: ${name}`,
    ...rows.map(({ step, label, text }) => `- ${label} (step ${step}): ${text}`),
    `Agents: ${total}${agents.cap === null ? ", with no cap" : ` of a cap of ${agents.cap}`}`,
    `Loop caps:${loops.length === 0 ? " none" : ""}`,
    ...loops.map(({ step, label, to, max, perItem }) =>
      max === undefined
        ? `- the loop through ${label} (step ${step}): no cap`
        : `- ${label} (step ${step}) to ${to}: at most ${counted(max, "time")}${perItem ? " for each item" : ""}`,
    ),
  ]
    .map(oneLine)
    .join("\n");
}

function stageText({ kind, agents, count, mode, holds, action }: Stage): string {
  if (kind === "gate") return `waits for a person (${action})`;
  if (kind === "async") return "done outside the team";
  const holding = holds.length > 0 ? `, holds ${holds.join(", ")}` : "";
  return `${agents.join(", ")} ${count === null ? "(unbounded)" : `x${count}`}, ${mode}${holding}`;
}

function byStepNumber(a: string, b: string): number {
  const others = b.split(".");
  return a.split(".").reduce((order, part, index) => order || Number(part) - Number(others[index] ?? 0), 0);
}
