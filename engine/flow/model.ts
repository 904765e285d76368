// A flow with its names resolved. Each list of steps is a graph of its own, in which a map, a
// parallel step or a sub-flow is one node.
import type { Branch, Step } from "../config/model.ts";
import type { Finding, Origin } from "../support/diagnostic.ts";
import type { AgentFinder } from "./agent-finder.ts";
import type { Cells } from "./cell-set.ts";
import type { Condition, Subject } from "./condition.ts";
import type { Coverage } from "./coverage.ts";
import type { FlowAgent, FlowInput } from "./input.ts";
import type { Places, Scope } from "./places.ts";
import type { Field, State } from "./state.ts";
import type { RecordType } from "./value-type.ts";

export interface Access extends Subject {
  readonly node: FlowNode;
  readonly use: "read" | "condition" | "map" | "write";
  readonly optional: boolean;
  readonly at: Origin;
}

/** "unknown" is a destination that did not resolve. It counts as an exit, so that one typo gives one error. */
export type Destination = FlowNode | "end" | "blocked" | "unknown";

export interface Edge {
  readonly from: FlowNode;
  readonly to: Destination;
  readonly branch?: Branch;
  readonly condition?: Condition;
  /** The condition as the plan states it. */
  readonly wording?: string;
  readonly tests: readonly Access[];
  readonly max?: number;
}

export interface FlowNode {
  readonly step: Step;
  /** As the plan numbers it, such as "2.1". */
  readonly number: string;
  readonly list: StepList;
  /** Why it, or a step around it, is left out. */
  readonly held?: string;
  readonly agents: readonly FlowAgent[];
  /** Its agents other than the orchestrator, which does its own part itself. */
  readonly invoked: readonly FlowAgent[];
  /** A map's body, a sub-flow's steps, or the branches of a parallel step. */
  lists: readonly StepList[];
  reads: readonly Access[];
  /** With a discussion's `converged`. */
  writes: readonly Access[];
  converged?: Access;
  over?: Access;
  /** Every transition as written. */
  transitions: readonly Edge[];
  /** The transitions that a run can take. */
  edges: readonly Edge[];
  /** The edges that lead here from steps that a run can reach, earliest first. */
  readonly incoming: Edge[];
  coverage?: Coverage;
  /** Its position in `list.order`, or -1 if no run reaches it. */
  rank: number;
}

export interface StepList {
  /** What its steps' numbers start with, such as "2."; empty for the team's own flow. */
  readonly prefix: string;
  readonly owner?: FlowNode;
  readonly scope?: Scope;
  readonly nodes: FlowNode[];
  readonly byLabel: Map<string, FlowNode[]>;
  /** The steps that a run can reach, in reverse postorder: only a loop's edge leads backwards. */
  order: readonly FlowNode[];
}

export interface Flow {
  readonly input: FlowInput;
  readonly state: State;
  /** The fields that a run of this flow has. */
  readonly fields: readonly Field[];
  /** The config's own types in order, then StageResult if a field uses it. */
  readonly records: readonly RecordType[];
  readonly agents: AgentFinder;
  readonly places: Places;
  readonly cells: Cells;
  readonly root: StepList;
  /** Every step at every depth, in the plan's order. */
  readonly nodes: readonly FlowNode[];
  /** The steps that a run can reach and that are not held. */
  readonly active: readonly FlowNode[];
  /** The lists that a run can enter, outer before inner. */
  readonly lists: readonly StepList[];
  /** Names and types that did not resolve. */
  readonly findings: readonly Finding[];
}

export function isStep(destination: Destination): destination is FlowNode {
  return typeof destination !== "string";
}

export function destinationsOf(edges: readonly Edge[]): FlowNode[] {
  return edges.map(({ to }) => to).filter(isStep);
}

export function successors(node: FlowNode): FlowNode[] {
  return destinationsOf(node.edges);
}

export function isActive(node: FlowNode): boolean {
  return node.rank >= 0 && node.held === undefined;
}

/** The steps of these lists that can run, at any depth. */
export function activeIn(lists: readonly StepList[], found: FlowNode[] = []): FlowNode[] {
  for (const { nodes } of lists) {
    for (const node of nodes) {
      if (!isActive(node)) continue;
      found.push(node);
      activeIn(node.lists, found);
    }
  }
  return found;
}

/** All that a run reads at this step: its own reads, a map's list and what its conditions test. */
export function readsAt(node: FlowNode): Access[] {
  const reads = node.held === undefined ? [...node.reads] : [];
  if (node.over && node.held === undefined) reads.push(node.over);
  for (const edge of node.edges) for (const test of edge.tests) reads.push(test);
  return reads;
}

/** All that a run can read in these lists, at any depth. The conditions of a held step are still tested. */
export function readsIn(lists: readonly StepList[], found: Access[] = []): Access[] {
  for (const { order } of lists) {
    for (const node of order) {
      for (const read of readsAt(node)) found.push(read);
      if (isActive(node)) readsIn(node.lists, found);
    }
  }
  return found;
}

/** Whether a step that writes can be over without having done so. */
export function mayNotDeliver({ step }: FlowNode): boolean {
  return step.kind === "async" && step.policy !== "block";
}

/** What goes back to its default, or to having no value, if the step is skipped. */
export function clearedAt(node: FlowNode): readonly Access[] {
  return node.step.kind === "async" && node.step.policy === "skip" ? writesAt(node) : [];
}

/** A step and all the steps inside it, held or not. */
export function withInner(node: FlowNode, found: FlowNode[] = []): FlowNode[] {
  found.push(node);
  for (const { nodes } of node.lists) for (const inner of nodes) withInner(inner, found);
  return found;
}

/** The map's body or the parallel branch that a step is in, through any sub-flows. */
export function laneOf({ list }: FlowNode): StepList | undefined {
  return list.owner?.step.kind === "subflow" ? laneOf(list.owner) : list.owner && list;
}

/** What the step itself can write. What a sub-flow declares is only a promise about its steps. */
export function writesAt(node: FlowNode): readonly Access[] {
  return node.held === undefined && node.lists.length === 0 ? node.writes : [];
}
