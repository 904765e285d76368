import { layout as arrange, graphlib } from "@dagrejs/dagre";
import type { FlowView, ViewEdge, ViewNode } from "../engine/index.ts";
import { groupBy } from "../engine/support/collections.ts";
import { canFold, edgeLinesOf, isMarker, isStep, type Line, linesOf } from "./captions.ts";
import {
  type Arrow,
  type Box,
  type DiagramLayout,
  GAP,
  LINE_HEIGHT,
  largest,
  PADDING,
  type Point,
  rimOf,
  type Size,
} from "./geometry.ts";
import { loopsAmong, routeLoops, shapesOf } from "./loops.ts";

type Steps = Pick<FlowView, "nodes" | "edges">;

type Measure = (line: Line) => number;

const NARROWEST_STEP = 150;
// The room that a container keeps beside its caption, for the button that folds it.
const FOLD_BUTTON = 24;
// Dagre recurses once per step, and takes seconds for a list much longer than this.
const LONGEST_ARRANGED = 300;

/** No edge crosses a container's border, so each list is laid out alone, and is one box in the list around it. */
export function layOut({ nodes, edges }: FlowView, folded: ReadonlySet<string>, measure: Measure): DiagramLayout {
  const parents = new Map(nodes.map(({ id, parent }) => [id, parent]));
  const members = groupBy(nodes, ({ parent }) => parent);
  const links = groupBy(edges, ({ from }) => parents.get(from));
  const sizeOf = (lines: readonly Line[]): Size => ({
    width: Math.ceil(Math.max(0, ...lines.map(measure))),
    height: lines.length * LINE_HEIGHT,
  });

  const stepsIn = ({ id }: ViewNode): number =>
    (members.get(id) ?? []).reduce((sum, member) => sum + Number(isStep(member)) + stepsIn(member), 0);

  function boxOf(node: ViewNode): Box {
    const isFolded = folded.has(node.id) && members.has(node.id);
    const lines = linesOf(node, isFolded ? stepsIn(node) : undefined);
    const text = sizeOf(lines);
    const box = { node, lines, x: 0, y: 0 };
    if (isMarker(node)) {
      const isDot = node.kind === "start" && node.parent !== undefined;
      return isDot ? { ...box, lines: [], width: 10, height: 10 } : { ...box, width: text.width + 28, height: 26 };
    }
    const height = text.height + 2 * PADDING.y;
    const inner = members.has(node.id) && !isFolded ? listOf(node) : undefined;
    const width =
      Math.max(text.width + (canFold(node) ? FOLD_BUTTON : 0), inner?.width ?? 0, NARROWEST_STEP - 2 * PADDING.x) +
      2 * PADDING.x;
    if (!inner) return { ...box, width, height };
    const placed = { ...inner, x: (width - inner.width) / 2, y: height };
    return { ...box, width, height: height + inner.height + PADDING.x, inner: placed };
  }

  function listOf(container: ViewNode | undefined): DiagramLayout {
    const whole = { nodes: members.get(container?.id) ?? [], edges: links.get(container?.id) ?? [] };
    const isLong = whole.nodes.length > LONGEST_ARRANGED;
    const list = isLong ? whole : withOwnStops(whole);
    const boxes = list.nodes.map(boxOf);
    const loops = loopsAmong(
      list.nodes.map(({ id }) => id),
      list.edges,
    );
    const arrows = list.edges.map((edge): Arrow => {
      const isLoop = loops.has(edge);
      const lines = edgeLinesOf(edge, isLoop);
      const { width, height } = sizeOf(lines);
      return {
        edge,
        isLoop,
        lines,
        points: [],
        label: { x: 0, y: 0, width: width && width + 10, height: height && height + 4 },
      };
    });
    const place = container?.kind === "parallel" ? inRow : isLong ? inColumn : inLayers;
    return { boxes, arrows, ...place(boxes, arrows) };
  }

  return listOf(undefined);
}

/** Gives each way to `blocked` a marker of its own, as arrows to a shared one would cross the whole flow. */
function withOwnStops({ nodes, edges }: Steps): Steps {
  const stop = nodes.find(({ kind }) => kind === "blocked");
  if (!stop) return { nodes, edges };
  const idFor = ({ from, label }: ViewEdge) => `${from} ${label}→blocked`;
  const stops = new Set(edges.filter(({ to }) => to === stop.id).map(idFor));
  return {
    nodes: [...nodes.filter((node) => node !== stop), ...[...stops].map((id) => ({ ...stop, id }))],
    edges: edges.map((edge) => (edge.to === stop.id ? { ...edge, to: idFor(edge) } : edge)),
  };
}

function inLayers(boxes: readonly Box[], arrows: readonly Arrow[]): Size {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: GAP, ranksep: 34, edgesep: 18 });
  for (const { node, width, height } of boxes) graph.setNode(node.id, { width, height });
  arrows.forEach(({ edge, isLoop, label: { width, height } }, index) => {
    // Keeps the main line straight, and lets the ways to `blocked` go round it.
    const weight = edge.to.endsWith("blocked") ? 1 : 4;
    if (!isLoop) graph.setEdge(edge.from, edge.to, { width, height, weight, labelpos: "c" }, `${index}`);
  });
  arrange(graph);

  const byId = new Map(boxes.map((box) => [box.node.id, box]));
  for (const [id, box] of byId) [box.x, box.y] = [graph.node(id).x, graph.node(id).y];
  arrows.forEach((arrow, index) => {
    const [from, to] = [byId.get(arrow.edge.from) as Box, byId.get(arrow.edge.to) as Box];
    if (arrow.isLoop) return;
    const { points, x = 0, y = 0 } = graph.edge(arrow.edge.from, arrow.edge.to, `${index}`);
    const bends: Point[] = points.slice(1, -1);
    const [start, finish] = [portOf(from, bends[0] ?? to), portOf(to, bends.at(-1) ?? from)];
    // Beside a taller box, a slanting arrow would pass behind that, so it slants only outside the row.
    const [below, above] = [rimOf(from, boxes, 1), rimOf(to, boxes, -1)];
    if (below > start.y + 1) bends.unshift({ x: start.x, y: below });
    if (above < finish.y - 1) bends.push({ x: finish.x, y: above });
    arrow.points = [start, ...bends, finish];
    Object.assign(arrow.label, { x, y });
  });
  routeLoops(boxes, arrows);
  return movedIntoView(boxes, arrows);
}

/** Moves everything so that it starts at the origin, as a loop may have gone round the left. */
function movedIntoView(boxes: readonly Box[], arrows: readonly Arrow[]): Size {
  const shapes = [...boxes, ...arrows.flatMap(shapesOf)];
  const left = largest(shapes.map(({ x, width }) => width / 2 - x));
  const top = largest(shapes.map(({ y, height }) => height / 2 - y));
  const size = {
    width: left + largest(shapes.map(({ x, width }) => x + width / 2)),
    height: top + largest(shapes.map(({ y, height }) => y + height / 2)),
  };
  for (const point of [...boxes, ...arrows.flatMap(({ label, points }) => [label, ...points])])
    [point.x, point.y] = [point.x + left, point.y + top];
  return size;
}

/** Where an arrow meets a box: on its top or bottom, as near to where it is heading as the box allows. */
function portOf(box: Box, towards: Point): Point {
  const reach = isMarker(box.node) ? Math.max(0, box.width / 2 - 14) : box.width / 2 - 18;
  const x = Math.max(box.x - reach, Math.min(box.x + reach, towards.x));
  return { x, y: box.y + (Math.sign(towards.y - box.y) * box.height) / 2 };
}

/** Leads an arrow round the right of the boxes, beyond `side`. Gives how far right it reaches. */
function goRound(arrow: Arrow, from: Box, to: Box, side: number): number {
  const x = side + GAP + arrow.label.width / 2;
  const spread = (box: Box) => Math.min(box.height / 2 - 4, Math.max(box.height / 4, arrow.label.height / 2 + 6));
  const [start, finish] = [from.y + spread(from), to.y - spread(to)];
  arrow.points = [
    { x: from.x + from.width / 2, y: start },
    { x, y: start },
    { x, y: finish },
    { x: to.x + to.width / 2, y: finish },
  ];
  Object.assign(arrow.label, { x, y: start + Math.sign(finish - start) * Math.min(Math.abs(finish - start) / 2, 40) });
  return x + arrow.label.width / 2;
}

function inRow(boxes: readonly Box[]): Size {
  let right = -PADDING.x;
  for (const box of boxes) {
    [box.x, box.y] = [right + PADDING.x + box.width / 2, box.height / 2];
    right = box.x + box.width / 2;
  }
  return { width: right, height: largest(boxes.map(({ height }) => height)) };
}

function inColumn(boxes: readonly Box[], arrows: readonly Arrow[]): Size {
  const column = largest(boxes.map(({ width }) => width));
  const places = new Map(boxes.map(({ node }, index) => [node.id, index]));
  let bottom = -GAP;
  for (const box of boxes) {
    [box.x, box.y] = [column / 2, bottom + GAP + box.height / 2];
    bottom = box.y + box.height / 2;
  }
  // How far right the arrows that leave each step reach so far.
  const sides = new Map<Box, number>();
  for (const arrow of arrows) {
    const [start, finish] = [places.get(arrow.edge.from) as number, places.get(arrow.edge.to) as number];
    const [from, to] = [boxes[start] as Box, boxes[finish] as Box];
    if (finish === start + 1 && arrow.lines.length === 0) arrow.points = [portOf(from, to), portOf(to, from)];
    else sides.set(from, goRound(arrow, from, to, sides.get(from) ?? column));
  }
  return { width: largest([column, ...sides.values()]), height: bottom };
}
