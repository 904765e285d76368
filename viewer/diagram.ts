import type { FlowView } from "../engine/index.ts";
import { fill, h, redraw, roving } from "./dom.ts";
import { draw, standalone } from "./drawing.ts";
import type { Problem } from "./protocol.ts";
import { edgeKey, edgesAlong } from "./route.ts";
import type { Select } from "./selection.ts";

const ZOOM_STEP = 1.25;
// Below this the text cannot be read, so a tall flow scrolls instead of shrinking further.
const SMALLEST_READABLE = 0.7;

/** The flow, with zoom, export and highlights. */
export class Diagram {
  readonly element: HTMLElement;
  readonly #canvas = h("div", { class: "canvas" });
  readonly #settleFocus = roving(this.#canvas, ".node[role]");
  readonly #tools: HTMLElement;
  #flow: FlowView | undefined;
  #drawn = "";
  #drawing: SVGSVGElement | undefined;
  /** Undefined fits the drawing to the window. */
  #zoom: number | undefined;

  constructor(select: Select) {
    const tool = (label: string, text: string, onclick: () => void) =>
      h("button", { "aria-label": label, title: label, onclick }, text);
    this.#tools = h(
      "div",
      { class: "tools" },
      tool("Zoom out", "−", () => this.#zoomBy(1 / ZOOM_STEP)),
      tool("Zoom in", "+", () => this.#zoomBy(ZOOM_STEP)),
      tool("Fit to the window", "Fit", () => this.#setZoom(undefined)),
      tool("Export SVG", "Export SVG", () => this.#export()),
    );
    this.element = h("section", { class: "diagram", "aria-label": "Flow" }, this.#tools, this.#canvas);

    const choose = ({ target }: Event) => {
      const name = (target as Element).closest(".node[role]")?.getAttribute("data-id");
      select(name ? { kind: "step", name } : undefined);
    };
    this.#canvas.addEventListener("click", choose);
    this.#canvas.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(event);
    });
    this.#canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoomBy(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 20) * 0.01));
    });
    new ResizeObserver(() => this.#setZoom(this.#zoom)).observe(this.element);
  }

  show(flow: FlowView | undefined): void {
    this.#flow = flow;
    const key = JSON.stringify([flow?.name, flow?.nodes, flow?.edges]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    this.#drawing = flow?.nodes.length ? draw(flow) : undefined;
    this.#tools.hidden = !this.#drawing;
    const { scrollTop, scrollLeft } = this.#canvas;
    const reason = flow ? "This team has no flow. Steps under team.flow are drawn here." : "The config cannot be read.";
    if (this.#drawing) redraw(this.#canvas, this.#drawing);
    else fill(this.#canvas, h("p", { class: "empty" }, reason));
    this.#setZoom(this.#zoom);
    this.#canvas.scrollTo(scrollLeft, scrollTop);
    this.#settleFocus();
  }

  highlight(steps: ReadonlySet<string>, problem: Problem | undefined): void {
    const route = problem?.route ?? [];
    const onRoute = new Set(route);
    const edges = this.#flow ? edgesAlong(this.#flow, route) : new Set();
    this.#canvas.dataset.severity = problem?.severity ?? "";
    for (const node of this.#canvas.querySelectorAll<SVGElement>(".node")) {
      const id = node.dataset.id ?? "";
      node.setAttribute("aria-current", String(steps.has(id)));
      node.classList.toggle("on-route", onRoute.has(id));
      node.classList.toggle("fault", id === route.at(-1));
    }
    for (const edge of this.#canvas.querySelectorAll<SVGElement>(".edge"))
      edge.classList.toggle("on-route", edges.has(edgeKey(edge.dataset.from ?? "", edge.dataset.to ?? "")));
  }

  reveal(step: string | undefined): void {
    const node = step && this.#canvas.querySelector(`.node[data-id="${CSS.escape(step)}"]`);
    if (node) node.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #scale(): number {
    const { width = 1, height = 1 } = this.#drawing?.viewBox.baseVal ?? {};
    const { offsetWidth, offsetHeight } = this.#canvas;
    const whole = (offsetHeight - 4) / height;
    const fitted = Math.min(1.1, (offsetWidth - 20) / width, whole < SMALLEST_READABLE ? 0.9 : whole);
    return this.#zoom ?? Math.max(0.5, fitted);
  }

  #zoomBy(factor: number): void {
    const canvas = this.#canvas;
    const middle = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
    this.#setZoom(Math.max(0.1, Math.min(3, this.#scale() * factor)));
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = canvas;
    canvas.scrollTo((scrollWidth - clientWidth) / 2, middle * scrollHeight - clientHeight / 2);
  }

  #setZoom(zoom: number | undefined): void {
    this.#zoom = zoom;
    if (this.#drawing) this.#drawing.style.width = `${this.#drawing.viewBox.baseVal.width * this.#scale()}px`;
  }

  #export(): void {
    if (!this.#drawing) return;
    const href = URL.createObjectURL(new Blob([standalone(this.#drawing)], { type: "image/svg+xml" }));
    h("a", { href, download: `${this.#flow?.name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href));
  }
}
