// Which reads can meet a value that a check has found wanting.
import { evaluate } from "../run/conditions.ts";
import { memoized } from "../support/collections.ts";
import { type CellSet, intersection, type Span, union, without } from "./cell-set.ts";
import { type Condition, type Test } from "./condition.ts";
import { coverageGiven } from "./coverage.ts";
import { dataflowOf } from "./dataflow.ts";
import { subjectsOf } from "./facts.ts";
import { type Access, type Edge, type Flow, type FlowNode, readsIn } from "./model.ts";
import { belongsTo, lengthOf, overlap, type Place } from "./places.ts";
import { routeTo } from "./routes.ts";
import { type Situation, situationsOf, spreadOver } from "./situations.ts";
import type { Spread } from "./spread.ts";

export const VERBS = { read: "reads", condition: "branches on", map: "maps over", write: "writes" };

/** A map needs to know which items its list has, and not what is in them. */
export function neededPlaceOf({ place, use }: Access): Place {
  return use === "map" ? lengthOf(place) : place;
}

/** What a step reads before it does its work. */
export function readsOnArrival({ kind, node }: Situation): readonly Access[] {
  if ((kind !== "step" && kind !== "enter") || node.held !== undefined) return [];
  return node.over ? [...node.reads, node.over] : node.reads;
}

const readsBeyondItem = memoized(({ lists }: FlowNode): readonly Access[] => {
  const { scope } = lists[0]!;
  const reads = scope?.item ? readsIn(lists) : [];
  return reads.filter((read) => !belongsTo(scope!, read) && overlap(neededPlaceOf(read), scope!.item!));
});

/** While a map is at another item, a step that reads the whole list sees this one as it is before or after its turn. */
export function readsOfOtherItems({ kind, node }: Situation): readonly Access[] {
  return (kind === "item" || kind === "lane-end") && node.step.kind === "map" ? readsBeyondItem(node) : [];
}

export interface Exposure {
  readonly read: Access;
  /** A situation in which it meets the cells, and the first of them. */
  readonly at: Situation;
  readonly cell: Span;
  /** All that can arrive where it meets them. */
  readonly cells: CellSet;
}

/** The reads that meet any of the cells that were spread forward. Of a step's like reads, only the first is given. */
export function exposures(
  flow: Flow,
  { arriving, leaving }: Spread<Situation>,
  counts: (read: Access) => boolean,
  among = situationsOf(flow).all,
): Exposure[] {
  const found = new Map<string, Exposure>();
  const note = (read: Access, at: Situation, cells: CellSet, isNeeded = () => true): void => {
    const place = neededPlaceOf(read);
    const cell = flow.cells.firstMissing(false, place, cells);
    if (!cell || !counts(read) || !isNeeded()) return;
    const key = `${read.node.number} ${read.use} ${place.from} ${place.to}`;
    const first = found.get(key);
    found.set(key, first ? { ...first, cells: union(first.cells, cells) } : { read, at, cell, cells });
  };
  for (const at of among) {
    for (const read of readsOnArrival(at)) note(read, at, arriving(at));
    for (const edge of at.edges)
      for (const test of edge.tests) note(test, at, leaving(at), () => decides(test, edge, at));
    for (const read of readsOfOtherItems(at))
      note(read, at, intersection(arriving(at), dataflowOf(flow).ownCellsOf(at.node)));
  }
  return [...found.values()];
}

/** A route by which the cell gets to the read. */
export function routeOf(
  flow: Flow,
  { leaving }: Spread<Situation>,
  { at, cell }: Exposure,
  isStart: (at: Situation) => boolean,
): FlowNode[] {
  return routeTo(at, ({ from }) => flow.cells.touches(leaving(from), cell), isStart);
}

/** `ready && score > 7` needs no score on a route that has shown `ready` to be false. */
function decides({ place }: Access, edge: Edge, { factsAfter, edges }: Situation): boolean {
  const { condition } = edge;
  const failed = edges
    .slice(0, edges.indexOf(edge))
    .flatMap((each) => (each.max === undefined && each.condition) || []);
  const given = factsAfter.flatMap((fact) => fact.condition ?? []);
  if (failed.length > 0) given.push({ kind: "not", parts: [{ kind: "or", parts: failed }] });
  if (!condition || condition.kind === "test" || given.length === 0) return true;
  const known = (test: Test): boolean | undefined => {
    const [mayHold, mayFail] = coverageGiven([{ condition: { kind: "test", test } }, {}], given).taken;
    return mayHold === mayFail ? undefined : mayHold;
  };
  const needs = (part: Condition): boolean =>
    typeof evaluate(part, known) !== "boolean" &&
    (part.kind === "test" ? subjectsOf(part).some((each) => each.place === place) : part.parts.some(needs));
  return needs(condition);
}

/** The cells that some route has written. */
export const possiblyWritten = memoized((flow: Flow): Spread<Situation> => {
  const { ownWrites, itemStateOf } = dataflowOf(flow);
  return spreadOver(flow, "forward", {
    through: ({ kind, node }, cells) =>
      kind === "step" ? union(cells, ownWrites(node)) : kind === "item" ? without(cells, itemStateOf(node)) : cells,
  });
});
