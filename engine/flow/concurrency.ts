import type { Editing } from "../config/model.ts";
import { append, memoized } from "../support/collections.ts";
import { reachable } from "./components.ts";
import type { FlowAgent } from "./input.ts";
import { activeIn, type Flow, type FlowNode } from "./model.ts";
import { nameOf } from "./routes.ts";
import { type Situation, situationsOf } from "./situations.ts";

interface Clash<T> {
  /** The map or parallel step that runs both at once. */
  readonly container: FlowNode;
  readonly first: T;
  /** The same as `first` when a map runs one step for two items. */
  readonly second: T;
}

export function runsItemsAtOnce({ step }: FlowNode): boolean {
  return step.kind === "map" && !step.serial && step.maxItems !== 1;
}

/** Whether an agent can edit the checkout that other agents work in. */
export function editingOf({ editing = "possible", isolation }: FlowAgent): Editing {
  return isolation === "worktree" ? "never" : editing;
}

/** The roles of a discussion take turns if it holds a resource, or if two of them are there to edit the same checkout. */
export function runsRolesAtOnce({ step, agents }: FlowNode): boolean {
  const editors = agents.filter((agent) => editingOf(agent) === "given");
  return step.kind === "discussion" && step.holds.length === 0 && editors.length < 2;
}

/** Whether one run of a parallel step can have both steps, which one condition tested in both branches may rule out. */
export function canMeet(flow: Flow, container: FlowNode, first: FlowNode, second: FlowNode): boolean {
  const { narrowed } = situationsOf(flow);
  return (
    !container.lists.some((list) => narrowed.has(list)) || (laterStepsIn(flow)(container)(first)?.has(second) ?? true)
  );
}

/** The steps of later branches that can run along with a step. Undefined if the routes cannot tell. */
const laterStepsIn = memoized((flow: Flow) =>
  memoized((container: FlowNode) =>
    memoized((first: FlowNode) => {
      const { atStartOf } = situationsOf(flow);
      const inside = ({ links, kind, node }: Situation) =>
        kind === "leave" && node === container ? [] : links.map(({ to }) => to);
      const reached = [...reachable(atStartOf(first), inside)];
      // The later branches run even if this one stops, but no route leads to them then.
      const stops = reached.some(({ edges }) => edges.some(({ to }) => to === "blocked"));
      return stops ? undefined : new Set(reached.map(({ node }) => node));
    }),
  ),
);

/** Pairs of claims on one thing that can be made at the same time. Each claim is `second` once at most. */
export function clashes<T extends { readonly node: FlowNode }>(
  flow: Flow,
  claimsOf: (node: FlowNode) => readonly T[],
  keyOf: (claim: T) => string,
  conflict: (first: T, second: T) => boolean = () => true,
): Clash<T>[] {
  const found = new Map<T, Clash<T>>();
  const claims = memoized(claimsOf);
  for (const container of flow.active) {
    if (runsItemsAtOnce(container)) {
      for (const claim of activeIn(container.lists).flatMap(claims))
        if (conflict(claim, claim)) found.set(claim, { container, first: claim, second: claim });
    }
    if (container.step.kind !== "parallel") continue;
    const holders = new Map<string, T[]>();
    for (const branch of container.lists) {
      const made = activeIn([branch]).flatMap(claims);
      for (const second of made) {
        const first = holders
          .get(keyOf(second))
          ?.find((each) => conflict(each, second) && canMeet(flow, container, each.node, second.node));
        if (first) found.set(second, { container, first, second });
      }
      for (const claim of made) append(holders, keyOf(claim), claim);
    }
  }
  return [...found.values()];
}

/** Names the two sides of a clash, as the subject of a sentence. */
export function describePair(container: FlowNode, first: FlowNode, second: FlowNode): string {
  return first === second
    ? `${nameOf(container)} runs ${nameOf(first)} for several items at once, and all`
    : `${nameOf(first)} and ${nameOf(second)} can run at once, and both`;
}

export function howToSeparate(container: FlowNode): string {
  return container.step.kind === "map" ? "set `serial: true` on the map" : "run the two steps one after the other";
}
