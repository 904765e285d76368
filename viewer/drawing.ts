import type { FlowView } from "../engine/index.ts";
import { isMarker, isStep, KIND_NAMES, type Line } from "./captions.ts";
import { type Child, s } from "./dom.ts";
import { type Arrow, type Box, type Layout, LINE_HEIGHT, layOut, PADDING, type Point } from "./layout.ts";

const MARGIN = 24;
const ARROWHEAD = 7;
const CORNER = 14;
const SANS = 'system-ui, -apple-system, "Segoe UI", sans-serif';
const MONO = "ui-monospace, Menlo, Consolas, monospace";
const FONTS: Readonly<Record<Line["role"], readonly [weight: number, size: number, family: string]>> = {
  kind: [600, 10.5, SANS],
  title: [600, 14, SANS],
  note: [400, 12, SANS],
  data: [400, 11, MONO],
  condition: [400, 11, MONO],
};

export function draw(flow: FlowView): SVGSVGElement {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const layout = layOut(flow, ({ role, text }) => {
    const [weight, size, family] = FONTS[role];
    pen.font = `${weight} ${size}px ${family}`;
    return pen.measureText(text).width;
  });
  const [width, height] = [Math.ceil(layout.width + 2 * MARGIN), Math.ceil(layout.height + 2 * MARGIN)];
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `The flow of ${flow.name}` };
  return s("svg", attributes, list(layout, { x: MARGIN, y: MARGIN }));
}

function list({ boxes, arrows }: Layout, { x, y }: Point): SVGGElement {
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
  const classes = ["node", kind, inner ? "container" : "", held === undefined ? "" : "held"];
  return s(
    "g",
    { transform: `translate(${x - width / 2} ${y - height / 2})` },
    s(
      "g",
      { class: classes.join(" "), "data-id": id, ...control },
      s("rect", { width, height, rx: isMarker(node) ? height / 2 : 9 }),
      isMarker(node) ? texts(lines, { x: width / 2, y: 4.5 }, "middle") : texts(lines, PADDING, "start"),
    ),
    inner && list(inner, inner),
  );
}

function arrow({ edge, points }: Arrow): SVGGElement {
  const tip = points.at(-1) as Point;
  const before = points.at(-2) as Point;
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return s(
    "g",
    { class: "edge", "data-from": edge.from, "data-to": edge.to },
    s("path", { class: "line", d: roundedPath([...points.slice(0, -1), towards(tip, before, ARROWHEAD - 1)]) }),
    s("path", {
      class: "head",
      d: `M0 0l-${ARROWHEAD} -4v8z`,
      transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
    }),
  );
}

function arrowLabel({ edge, lines, label: { x, y, width, height } }: Arrow): Child {
  return (
    lines.length > 0 &&
    s(
      "g",
      { class: "edge-label" },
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

function roundedPath(points: readonly Point[]): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return points
    .map((point, index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (!before || !after) return `${before ? "L" : "M"}${at(point)}`;
      return `L${at(towards(point, before, CORNER))}Q${at(point)} ${at(towards(point, after, CORNER))}`;
    })
    .join("");
}

/** The drawing as a file that needs no style sheet, in the colours that the page has now. */
export function standalone(drawing: SVGSVGElement): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const originals = drawing.querySelectorAll("rect, path, text");
  copy.querySelectorAll("rect, path, text").forEach((shape, index) => {
    const style = getComputedStyle(originals[index] as Element);
    for (const name of ["fill", "stroke"]) shape.setAttribute(name, asRgb(style.getPropertyValue(name)));
    for (const name of ["stroke-width", "stroke-dasharray"]) shape.setAttribute(name, style.getPropertyValue(name));
  });
  const { width, height } = drawing.viewBox.baseVal;
  copy.removeAttribute("style");
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  copy.prepend(s("rect", { width, height, fill: getComputedStyle(document.body).backgroundColor }));
  // XML cannot hold these even as references.
  return new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
}

/** Mixed colours come as `color(srgb …)`, which few image editors read. */
function asRgb(colour: string): string {
  const channels = /^color\(srgb (.*)\)$/.exec(colour)?.[1]?.split(" ");
  return channels ? `rgb(${channels.map((channel) => Math.round(Number(channel) * 255)).join(", ")})` : colour;
}
