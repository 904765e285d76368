import type { FlowView, ViewNode } from "../engine/index.ts";
import { canFold, isMarker, isStep, KIND_NAMES, type Line } from "./captions.ts";
import { type Child, s } from "./dom.ts";
import { type Arrow, type Box, type DiagramLayout, LINE_HEIGHT, PADDING, type Point, type Size } from "./geometry.ts";
import { layOut } from "./layout.ts";

export interface Drawing extends Size {
  readonly element: SVGGElement;
  readonly label: string;
  /** How far left and right each outermost box reaches, from the top down. */
  readonly spans: readonly (readonly [left: number, right: number])[];
}

export const SMALLEST_FONT = 11.5;

const MARGIN = 24;
const ARROWHEAD = 7;
const CORNER = 14;
const LOOP_CORNER = 36;
const SANS = 'system-ui, -apple-system, "Segoe UI", sans-serif';
const MONO = "ui-monospace, Menlo, Consolas, monospace";
const FONTS: Readonly<Record<Line["role"], readonly [weight: number, size: number, family: string]>> = {
  kind: [600, SMALLEST_FONT, SANS],
  title: [600, 14, SANS],
  note: [400, 12, SANS],
  data: [400, SMALLEST_FONT, MONO],
  condition: [400, SMALLEST_FONT, MONO],
};

const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function measure({ role, text }: Line): number {
  const [weight, size, family] = FONTS[role];
  pen.font = `${weight} ${size}px ${family}`;
  return pen.measureText(text).width;
}

export function draw(flow: FlowView, folded: ReadonlySet<string>): Drawing {
  const layout = layOut(flow, folded, measure);
  const [width, height] = [Math.ceil(layout.width + 2 * MARGIN), Math.ceil(layout.height + 2 * MARGIN)];
  const element = list(layout, { x: MARGIN, y: MARGIN });
  const spans = layout.boxes
    .toSorted((a, b) => a.y - a.height / 2 - (b.y - b.height / 2))
    .map((each) => [MARGIN + each.x - each.width / 2, MARGIN + each.x + each.width / 2] as const);
  return { element, width, height, label: `The flow of ${flow.name}`, spans };
}

function list({ boxes, arrows }: DiagramLayout, { x, y }: Point): SVGGElement {
  return s("g", { transform: `translate(${x} ${y})` }, arrows.map(arrow), arrows.map(arrowLabel), boxes.map(box));
}

function texts(lines: readonly Line[], { x, y }: Point, anchor: string): Child {
  return lines.map(({ role, text }, index) => {
    const [weight, size, family] = FONTS[role];
    const font = { "font-weight": weight, "font-size": size, "font-family": family };
    return s("text", { class: role, x, y: y + index * LINE_HEIGHT + 12.5, "text-anchor": anchor, ...font }, text);
  });
}

function box({ node, lines, x, y, width, height, inner }: Box): SVGGElement {
  const { id, kind, label, held } = node;
  const control = isStep(node) && {
    role: "button",
    "data-key": id,
    "aria-label": `Step ${id}, ${label}, ${KIND_NAMES[kind]}${held === undefined ? "" : ", held"}`,
  };
  const classes = ["node", kind, inner || canFold(node) ? "container" : "", held === undefined ? "" : "held"];
  return s(
    "g",
    { transform: `translate(${x - width / 2} ${y - height / 2})` },
    s(
      "g",
      { class: classes.join(" "), "data-id": id, ...control },
      s("rect", { width, height, rx: isMarker(node) ? height / 2 : 9 }),
      isMarker(node) ? texts(lines, { x: width / 2, y: 4.5 }, "middle") : texts(lines, PADDING, "start"),
    ),
    canFold(node) && foldButton(node, width, inner !== undefined),
    inner && list(inner, inner),
  );
}

function foldButton({ id, label }: ViewNode, boxWidth: number, isOpen: boolean): SVGGElement {
  const control = {
    role: "button",
    "aria-label": `${isOpen ? "Fold" : "Unfold"} step ${id}, ${label}`,
    "aria-expanded": String(isOpen),
    "data-folds": id,
    "data-key": `fold ${id}`,
  };
  return s(
    "g",
    { class: "fold", transform: `translate(${boxWidth - 30} 6)`, ...control },
    s("rect", { width: 24, height: 24, rx: 6 }),
    s("path", { d: isOpen ? "M7 12h10" : "M7 12h10M12 7v10" }),
  );
}

/** A word on the top edge of a box that is this wide. */
export function badge(text: string, tone: string, boxWidth: number): SVGGElement {
  const line = { role: "kind", text } as const;
  const width = Math.ceil(measure(line)) + 16;
  return s(
    "g",
    { class: "badge", "data-tone": tone, transform: `translate(${boxWidth - width + 8} -12)` },
    s("rect", { width, height: 18, rx: 9 }),
    texts([line], { x: width / 2, y: 0.5 }, "middle"),
  );
}

function arrow({ edge, isLoop, points }: Arrow): SVGGElement {
  const tip = points.at(-1) as Point;
  const before = points.at(-2) as Point;
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return s(
    "g",
    { class: isLoop ? "edge loop" : "edge", "data-from": edge.from, "data-to": edge.to },
    s("path", {
      class: "line",
      d: roundedPath([...points.slice(0, -1), towards(tip, before, ARROWHEAD - 1)], isLoop ? LOOP_CORNER : CORNER),
    }),
    s("path", {
      class: "head",
      d: `M0 0l-${ARROWHEAD} -4v8z`,
      transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
    }),
  );
}

function arrowLabel({ edge, isLoop, lines, label: { x, y, width, height } }: Arrow): Child {
  return (
    lines.length > 0 &&
    s(
      "g",
      { class: isLoop ? "edge-label loop" : "edge-label" },
      s("title", {}, edge.label),
      s("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5 }),
      texts(lines, { x, y: y - height / 2 + 2 }, "middle"),
    )
  );
}

/** The point `distance` along the way, but never past its middle. */
function towards(from: Point, to: Point, distance: number): Point {
  const share = Math.min(0.5, distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function roundedPath(points: readonly Point[], corner: number): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return points
    .map((point, index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (!before || !after) return `${before ? "L" : "M"}${at(point)}`;
      return `L${at(towards(point, before, corner))}Q${at(point)} ${at(towards(point, after, corner))}`;
    })
    .join("");
}

/** The drawing as a file that needs no style sheet, in the colours that the page has now. */
export function standalone({ element, width, height, label }: Drawing): string {
  const frame = { viewBox: `0 0 ${width} ${height}`, width, height, "aria-label": label };
  const copy = s("svg", frame, element.cloneNode(true));
  const originals = element.querySelectorAll("rect, path, text");
  copy.querySelectorAll("rect, path, text").forEach((shape, index) => {
    const style = getComputedStyle(originals[index] as Element);
    for (const name of ["fill", "stroke"]) shape.setAttribute(name, asRgb(style.getPropertyValue(name)));
    for (const name of ["stroke-width", "stroke-dasharray"]) shape.setAttribute(name, style.getPropertyValue(name));
  });
  for (const button of copy.querySelectorAll(".fold")) button.remove();
  copy.prepend(s("rect", { width, height, fill: getComputedStyle(document.body).backgroundColor }));
  // XML cannot hold these even as references.
  return new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
}

/** Mixed colours come as `color(srgb …)`, which few image editors read. */
function asRgb(colour: string): string {
  const channels = /^color\(srgb (.*)\)$/.exec(colour)?.[1]?.split(" ");
  return channels ? `rgb(${channels.map((channel) => Math.round(Number(channel) * 255)).join(", ")})` : colour;
}
