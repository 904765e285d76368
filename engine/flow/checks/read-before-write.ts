import { error, type Finding, warning } from "../../support/diagnostic.ts";
import { type CellSet, type Span, union, without } from "../cell-set.ts";
import { dataflowOf } from "../dataflow.ts";
import { assumedInputs, declaredWrites, startsWithValue, supplierOf } from "../inputs.ts";
import { replacedAt, untilWritten } from "../members.ts";
import { type Access, clearedAt, type Flow, type FlowNode, mayNotDeliver } from "../model.ts";
import { initialAt, overlap } from "../places.ts";
import { type Exposure, exposures, routeOf, VERBS } from "../reads.ts";
import { along, describeRoute, distinct, nameOf } from "../routes.ts";
import { type Situation, spreadOver } from "../situations.ts";
import type { Spread } from "../spread.ts";
import { livesOutside } from "../state.ts";

const code = "read-before-write";

export function readBeforeWrite(flow: Flow): Finding[] {
  const assumed = [...assumedInputs(flow).values()].map(({ node, path, at }) => {
    const message = `Nothing writes ${path}, which the first step reads, so it is taken as an input`;
    return along(warning(at, { code, message, help: "Mark the field `input: true`." }), [node]);
  });
  const unwritten = unwrittenCells(flow);
  // An item exists only once its list does, and that is checked at the map.
  const early = exposures(flow, unwritten, ({ optional, scope }) => !optional && !scope).map((exposure) =>
    reportUnwritten(flow, exposure, unwritten),
  );
  const all = [...early, ...readsOfCleared(flow)];
  // A read may lack its value for both reasons, and then gets one finding: an error if either is.
  const errors = new Set(all.flatMap(({ severity, at }) => (severity === "error" ? at : [])));
  const worst = all.filter(({ severity, at }) => severity === "error" || !errors.has(at));
  return [...assumed, ...distinct(worst, ({ at, route }) => [at, route?.at(-1)])];
}

function unwrittenCells(flow: Flow): Spread<Situation> {
  const { itemStateOf } = dataflowOf(flow);
  const empty = flow.cells.of(flow.places.roots().filter(({ field }) => !startsWithValue(flow, field)));
  const given = without(true, empty);
  return spreadOver(flow, "forward", {
    initial: empty,
    through: (at, cells) =>
      at.kind === "item"
        ? union(cells, without(itemStateOf(at.node), given))
        : at.kind === "step"
          ? without(cells, replacedAt(flow, at))
          : cells,
  });
}

function reportUnwritten(flow: Flow, exposure: Exposure, unwritten: Spread<Situation>): Finding {
  const { read, cell } = exposure;
  const { node, path, place, at } = read;
  const { field } = place;
  const unsupplied = read.use === "read" ? unsuppliedByLoop(flow, read, exposure.cells) : cell;
  const isStart = ({ rank, kind, node: map }: Situation) =>
    field.owner ? kind === "item" && map.lists[0]!.scope === field.owner : rank === 0;
  const route = routeOf(flow, unwritten, exposure, isStart);
  const message = `${nameOf(node)} ${VERBS[read.use]} ${path} before it is written, on the route ${describeRoute(route)}`;
  const optional = read.use === "read" ? `, or read it as ${path}? if the step can do without it` : "";

  if (livesOutside(field)) {
    const help = `The value will come from its location. If that is meant, mark the field \`input: true\`${optional}.`;
    return along(warning(at, { code, message, help }), route);
  }
  if (!unsupplied) {
    const help = `Only a later step of the loop writes it, so it is absent in the first round. Read it as ${path}? to say so.`;
    return along(warning(at, { code, message, help }), route);
  }
  const supply = field.owner
    ? "give the field a `default`"
    : field.declared.inputOf
      ? "declare it in this config with `input: true`"
      : "give the field a `default` or `input: true`";
  const help = `${whyUnwritten(flow, unsupplied, read)} Write it earlier on this route, or ${supply}${optional}.`;
  return along(error(at, { code, message, help }), route);
}

/** A cell that can be absent for some other reason than that only the rest of the loop writes it. */
function unsuppliedByLoop(flow: Flow, { node, place }: Access, absent: CellSet): Span | undefined {
  const { writtenEarlier, writtenLaterInLoop } = dataflowOf(flow);
  const written = without(true, absent);
  return (
    flow.cells.firstMissing(union(written, writtenLaterInLoop(node)), place) ??
    flow.cells.firstMissing(written, place, writtenEarlier(node))
  );
}

function whyUnwritten(flow: Flow, missing: Span, { place: { field }, node }: Access): string {
  const writes = declaredWrites(flow).get(field);
  const writer = writes?.find((write) => overlap(write.place, missing))?.node;
  if (!writer) return writes ? "Steps write only part of the field." : "No step writes it.";
  const { step } = writer;
  const name = nameOf(writer);
  if (writer.held !== undefined) return `${name} would write it, but is held (${writer.held}).`;
  if (step.kind === "async" && mayNotDeliver(writer))
    return `${name} has policy ${step.policy}, so its value may never come.`;
  const supplier = field.declared.input ? supplierOf(flow, field) : undefined;
  if (supplier) return `It is the input of a sub-flow and not of the run, since ${nameOf(supplier)} writes it.`;
  if (writer.lists.length > 0) return `${name} declares the write, but this route does not make it.`;
  if (writer.list.scope && writer.list.scope !== node.list.scope && !field.owner)
    return `${name} writes it inside a map, whose list may be empty.`;
  return `${name} writes it, but does not come first on this route.`;
}

/** A skipped step takes away the earlier value of what it writes, unless there is a default to fall back on. */
function readsOfCleared(flow: Flow): Finding[] {
  const clears = (node: FlowNode) => clearedAt(node).filter(({ place }) => initialAt(place) === undefined);
  if (!flow.active.some((node) => clears(node).length > 0)) return [];
  const { cellsOf } = dataflowOf(flow);
  const cleared = untilWritten(flow, ({ node }) => cellsOf(clears(node)));
  return exposures(flow, cleared, ({ optional }) => !optional).map((exposure) => {
    const { read, at, cell } = exposure;
    const isCause = (node: FlowNode) => clears(node).some(({ place }) => overlap(place, cell));
    const isStart = (each: Situation) =>
      each.kind === "step" && isCause(each.node) && (each !== at || read.use === "condition");
    const route = routeOf(flow, cleared, exposure, isStart);
    const cause = route.find(isCause) ?? flow.active.find(isCause)!;
    const message = `${nameOf(read.node)} ${VERBS[read.use]} ${read.path}, which has no value once ${nameOf(cause)} is skipped`;
    const help =
      "To go on with the earlier value, use `policy: use-latest`. To go on with a fixed one, give the field a `default`.";
    return along((livesOutside(read.place.field) ? warning : error)(read.at, { code, message, help }), route);
  });
}
