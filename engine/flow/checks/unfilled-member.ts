// A member counts as written with the value that holds it. That hides a read which comes before the step that is there
// to produce the member, and a read after that step when it is held.
import { append } from "../../support/collections.ts";
import { error, type Finding, warning } from "../../support/diagnostic.ts";
import { intersection } from "../cell-set.ts";
import { dataflowOf } from "../dataflow.ts";
import { declaredWrites } from "../inputs.ts";
import { filledLater, untilWritten, writtenBelow } from "../members.ts";
import { type Access, type Flow, mayNotDeliver, withInner, writesAt } from "../model.ts";
import { ITEM, lineage, overlap, type Place } from "../places.ts";
import { type Exposure, exposures, routeOf, VERBS } from "../reads.ts";
import { asWritten } from "../resolve.ts";
import { along, describeRoute, distinct, nameOf } from "../routes.ts";
import type { Situation } from "../situations.ts";

const code = "read-before-write";

export function unfilledMember(flow: Flow): Finding[] {
  if (writtenBelow(flow).size === 0) return [];
  const findings = [...readsAfterHeldWriter(flow), ...readsBeforeProducer(asWritten(flow))];
  return distinct(findings, ({ at, route }) => [at, route?.at(-1)]);
}

/** The members that still have the value that came with the whole. */
function asTheyCame(flow: Flow) {
  const below = ({ place }: Access) => [...(writtenBelow(flow).get(place) ?? [])];
  return untilWritten(flow, ({ node }) => flow.cells.of(writesAt(node).flatMap(below)), true);
}

function readsBeforeProducer(flow: Flow): Finding[] {
  // A step that reads a member and writes it again revises a value that was there.
  const produces = ({ node, place, scope }: Access) =>
    scope &&
    place.key !== ITEM &&
    !mayNotDeliver(node) &&
    !node.reads.some((read) => !read.optional && overlap(read.place, place));
  const producers = new Map<Place, Access[]>();
  for (const write of flow.active.flatMap(writesAt)) if (produces(write)) append(producers, write.place, write);
  if (producers.size === 0) return [];

  const producerOf = ({ place }: Access) => lineage(place).flatMap((outer) => producers.get(outer) ?? [])[0];
  // A list from outside may say which items are done already, for a condition to pass them over.
  const isGuard = ({ use, place }: Access) => use === "condition" && !declaredWrites(flow).has(place.field);
  const counts = (read: Access) =>
    !read.optional && read.scope !== undefined && producerOf(read) !== undefined && !isGuard(read);
  const cells = asTheyCame(flow);
  return exposures(flow, cells, counts).flatMap((exposure) => {
    const { read, at } = exposure;
    const producer = producerOf(read)!;
    const isOtherItem = at.node !== read.node;
    if (isOtherItem && producer.scope === read.scope) return [];
    const isStart = ({ kind, node }: Situation) => kind === "enter" && node.lists[0]!.scope === read.scope;
    const route = isOtherItem ? [at.node, read.node] : routeOf(flow, cells, exposure, isStart);
    const where = isOtherItem ? "for an item whose turn has not come" : `on the route ${describeRoute(route)}`;
    const message = `${nameOf(read.node)} ${VERBS[read.use]} ${read.path} before ${nameOf(producer.node)} writes it, ${where}, so whoever makes the list has to invent it`;
    const optional = read.use === "read" ? `, or read it as ${read.path}?` : "";
    const help = `Move this step after that one${optional}. If the list does come with the value and that step revises it, add ${producer.path} to that step's reads.`;
    return along(warning(read.at, { code, message, help }), route);
  });
}

function readsAfterHeldWriter(flow: Flow): Finding[] {
  const held = flow.nodes.flatMap((node) => (node.held === undefined ? [] : node.writes));
  if (held.length === 0) return [];
  const { cellsOf } = dataflowOf(flow);
  const isRequired = ({ optional }: Access) => !optional;
  const leftOut = untilWritten(flow, ({ node }) =>
    flow.cells.of(writesAt(node).flatMap((write) => filledLater(flow, write))),
  );
  const came = asTheyCame(flow);
  const withheld = untilWritten(flow, (at) => {
    const writes = at.node.held === undefined ? [] : withInner(at.node).flatMap((node) => node.writes);
    return intersection(came.arriving(at), cellsOf(writes.filter(({ scope, place }) => scope && place.key !== ITEM)));
  });
  const reportAs = (isAbsent: boolean) => (exposure: Exposure) => {
    const write = held.find(({ place }) => overlap(place, exposure.cell));
    return write ? reportHeld(exposure.read, write, isAbsent) : [];
  };
  return [
    ...exposures(flow, leftOut, isRequired).flatMap(reportAs(true)),
    ...exposures(flow, withheld, isRequired).flatMap(reportAs(false)),
  ];
}

function reportHeld({ node, path, use, at }: Access, write: Access, isAbsent: boolean): Finding {
  const held = nameOf(write.node);
  const effect = isAbsent ? `nothing fills in ${write.path}` : `${write.path} stays as it came with the list`;
  const message = `${nameOf(node)} needs ${path}, but ${held} is held, so ${effect}`;
  const help =
    use === "read"
      ? `Hold this step too, or read it as ${path}? if it can do without that work.`
      : `Let ${held} run, or hold the stage around both.`;
  return along((isAbsent ? error : warning)(at, { code, message, help }), [write.node, node]);
}
