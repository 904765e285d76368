import { groupBy } from "../../support/collections.ts";
import { type Finding, warning } from "../../support/diagnostic.ts";
import { type CellSet, union, without } from "../cell-set.ts";
import { dataflowOf } from "../dataflow.ts";
import { startsWithValue } from "../inputs.ts";
import { type Access, activeIn, clearedAt, type Flow, type FlowNode, mayNotDeliver, writesAt } from "../model.ts";
import { belongsTo, overlap } from "../places.ts";
import { exposures, possiblyWritten, routeOf, VERBS } from "../reads.ts";
import { along, describeRoute, distinct, nameOf } from "../routes.ts";
import { hasNextItem } from "../sites.ts";
import { type Situation, situationsIn, spreadOver } from "../situations.ts";

/**
 * A read that gets this item's value on one route, and the previous item's on another. One that can only ever get the
 * previous item's is meant to, and so is a step's read of what it builds on.
 */
export function staleValue(flow: Flow): Finding[] {
  const maps = flow.active.filter((node) => hasNextItem(node) && dataflowOf(flow).sharedWritesOf(node) !== false);
  return distinct(
    maps.toReversed().flatMap((map) => staleIn(flow, map)),
    ({ at }) => at,
  );
}

function staleIn(flow: Flow, map: FlowNode): Finding[] {
  const { cellsOf, ownWrites, sharedWritesOf } = dataflowOf(flow);
  const { scope } = map.lists[0]!;
  const among = situationsIn(flow, map);
  const isStart = ({ kind, node }: Situation) => kind === "item" && node === map;
  const inItem = (atStart: CellSet, afterStep: (node: FlowNode, cells: CellSet) => CellSet) =>
    spreadOver(
      flow,
      "forward",
      { through: (at, cells) => (isStart(at) ? atStart : at.kind === "step" ? afterStep(at.node, cells) : cells) },
      among,
    );
  const previous = inItem(sharedWritesOf(map), (node, cells) =>
    without(cells, mayNotDeliver(node) ? cellsOf(clearedAt(node)) : ownWrites(node)),
  );
  const own = inItem(false, (node, cells) => union(cells, ownWrites(node)));

  const writers = groupBy(activeIn(map.lists).flatMap(writesAt), ({ place }) => place.field);
  const writersOf = ({ place }: Access) => writers.get(place.field)!.filter((write) => overlap(write.place, place));
  const revises = ({ node, place }: Access) => node.reads.some((read) => overlap(read.place, place));
  const hadValue = ({ place }: Access) =>
    startsWithValue(flow, place.field) ||
    among.some(
      (at) => at.kind === "enter" && at.node === map && flow.cells.touches(possiblyWritten(flow).arriving(at), place),
    );
  const counts = (read: Access): boolean => {
    if (read.node === map || belongsTo(scope!, read)) return false;
    const buildsOnIt = read.use === "read" && writersOf(read).some(({ node }) => node === read.node);
    // Without an earlier value, a required read is a `read-before-write`.
    return !buildsOnIt && (hadValue(read) ? !writersOf(read).every(revises) : read.optional);
  };
  const alsoOwn = new Set(exposures(flow, own, () => true, among).map(({ read }) => read));
  return exposures(flow, previous, counts, among).flatMap((exposure) => {
    const { read } = exposure;
    if (!alsoOwn.has(read)) return [];
    const route = routeOf(flow, previous, exposure, isStart);
    const message = `${nameOf(read.node)} ${VERBS[read.use]} the ${read.path} that the previous item left, when an item starts with ${describeRoute(route)}`;
    const help = `Give each item its own: declare ${read.place.field.declared.name} under the \`state\` of ${nameOf(map)}.`;
    return along(warning(read.at, { code: "stale-value", message, help }), route);
  });
}
