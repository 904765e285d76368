// Writing a whole value sets its members, but its writer cannot know those that later steps are there to produce.
import { memoized } from "../support/collections.ts";
import { type CellSet, intersection, union, without } from "./cell-set.ts";
import { dataflowOf } from "./dataflow.ts";
import { type Access, type Flow, type FlowNode, mayNotDeliver } from "./model.ts";
import { ITEM, lineage, type Place } from "./places.ts";
import { neededPlaceOf, readsOfOtherItems, readsOnArrival } from "./reads.ts";
import { asWritten, twinIn } from "./resolve.ts";
import { isStageStatus } from "./results.ts";
import { type Situation, situationsOf, spreadOver } from "./situations.ts";

/** For each place, the members below it that some step writes on their own. */
export const writtenBelow = memoized((flow: Flow) => {
  const members = new Map<Place, Set<Place>>();
  for (const { place } of flow.nodes.flatMap(({ writes }) => writes)) {
    // No stage may leave out its status.
    if (place.key === ITEM || isStageStatus(place)) continue;
    for (const outer of lineage(place).slice(1)) members.set(outer, (members.get(outer) ?? new Set()).add(place));
  }
  return members;
});

/** What no longer has the value that it came here with: what a step is sure to write, and the items of an empty list. */
export function replacedAt(flow: Flow, { kind, node }: Situation): CellSet {
  const { ownWrites, ownCellsOf, itemStateOf } = dataflowOf(flow);
  if (kind === "step") return !mayNotDeliver(node) && ownWrites(node);
  return kind === "no-items" ? ownCellsOf(node) : kind === "item" && itemStateOf(node);
}

/** Follows cells from the steps that `adds` names until they are written. */
export function untilWritten(flow: Flow, adds: (at: Situation) => CellSet, initial: CellSet = false) {
  return spreadOver(flow, "forward", {
    initial,
    through: (at, cells) => union(without(cells, replacedAt(flow, at)), at.kind === "step" && adds(at)),
  });
}

/** What becomes of members after each step. Held steps count, so that holding one changes no other step's duty. */
const fatesOf = memoized((flow: Flow) => {
  const { cells } = flow;
  const { cellsOf, ownCellsOf } = dataflowOf(flow);
  const testsAt = ({ edges }: Situation) => cellsOf(edges.flatMap(({ tests }) => tests));

  // A `?` excuses the path that has it and the members around it, but no member inside it.
  const neededByDepth = new Map<number, (at: Situation) => CellSet>();
  const neededAt = (depth: number) => {
    const needs = (reads: readonly Access[]) =>
      cells.of(reads.filter(({ optional, place }) => !optional || lineage(place).length < depth).map(neededPlaceOf));
    const { arriving } = spreadOver(flow, "backward", {
      through(at, later) {
        const forOthers = readsOfOtherItems(at);
        const fromOthers = forOthers.length > 0 && intersection(needs(forOthers), ownCellsOf(at.node));
        const before = without(union(later, testsAt(at)), replacedAt(flow, at));
        return union(union(before, needs(readsOnArrival(at))), fromOthers);
      },
    });
    return (at: Situation) => union(arriving(at), testsAt(at));
  };

  const filled = spreadOver(flow, "backward", {
    through(at, later) {
      const members =
        at.kind === "step" ? at.node.writes.filter(({ place }) => place.parent && place.key !== ITEM) : [];
      return union(without(later, replacedAt(flow, at)), cellsOf(members));
    },
  });

  const { atStartOf } = situationsOf(flow);
  return {
    isFilled: (node: FlowNode, member: Place) =>
      atStartOf(node).some((each) => !cells.firstMissing(filled.arriving(each), member)),
    isNeeded(node: FlowNode, member: Place): boolean {
      const { length } = lineage(member);
      if (!neededByDepth.has(length)) neededByDepth.set(length, neededAt(length));
      return atStartOf(node).some((each) => cells.touches(neededByDepth.get(length)!(each), member));
    },
  };
});

/** The members inside a write that a later step writes on their own, on some route. */
export function rewrittenLater(flow: Flow, { node, place }: Access): Place[] {
  const candidates = node.lists.length === 0 ? writtenBelow(flow).get(place) : undefined;
  const written = asWritten(flow);
  return [...(candidates ?? [])].filter((member) => fatesOf(written).isFilled(twinIn(written, node), member));
}

/** The members that a write may leave out, because a later step writes them before any step can read them. */
export function filledLater(flow: Flow, write: Access): Place[] {
  const written = asWritten(flow);
  const filled = write.scope?.isAlias
    ? []
    : rewrittenLater(flow, write).filter((member) => !fatesOf(written).isNeeded(twinIn(written, write.node), member));
  const all = new Set(filled);
  return filled.filter(({ parent }) => !lineage(parent!).some((outer) => all.has(outer)));
}
