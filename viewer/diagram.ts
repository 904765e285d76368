import type { FlowView, ViewEdge, ViewNode } from "../engine/index.ts";
import { go } from "./address.ts";
import { canFold } from "./captions.ts";
import { type Child, fill, h, keepingFocus, roving } from "./dom.ts";
import { badge, type Drawing, draw, standalone } from "./drawing.ts";
import type { Problem } from "./protocol.ts";
import { edgeKey, edgesAlong } from "./route.ts";
import type { Mark } from "./run-progress.ts";
import type { Tab } from "./tabs.ts";
import { Viewport } from "./viewport.ts";

const ZOOM_STEP = 1.25;

/** The layout gives each way to `blocked` a marker of its own, which stands for that of its list. */
function keyOf({ dataset: { from = "", to = "" } }: SVGElement): string {
  return edgeKey(from, to.endsWith("→blocked") ? from.replace(/\d+$/, "blocked") : to);
}

interface Flows {
  readonly all: readonly FlowView[];
  readonly current: FlowView | undefined;
  /** Says that the flow is not as the config now has it, or why there is none. */
  readonly note?: string;
}

/** How far a run has come. */
interface Trace {
  readonly taken: readonly Pick<ViewEdge, "from" | "to">[];
  /** For a step, together with those inside it. */
  markOf(step: string): Mark | undefined;
}

/** One flow, with the picker of the others, zoom, folding, export and highlights. */
export class Diagram implements Tab {
  readonly name = "Flow";
  readonly panel: HTMLElement;
  readonly #empty = h("p", { class: "empty" });
  readonly #canvas = h("div", { class: "canvas" }, this.#empty);
  readonly #viewport = new Viewport(this.#canvas);
  readonly #settleFocus = roving(this.#canvas, ".node[role], .fold");
  readonly #picker = h("select", { "aria-label": "Flow" });
  readonly #note = h("span", { class: "stale" });
  readonly #foldAll = h("button", { onclick: () => this.#toggleAll() });
  readonly #tools: HTMLElement;
  /** The ids of the folded containers, by their flow's name. */
  readonly #folds = new Map<string, Set<string>>();
  #flow: FlowView | undefined;
  #drawn = "";
  #drawing: Drawing | undefined;
  #marks: { readonly steps: ReadonlySet<string>; readonly problem?: Problem } = { steps: new Set() };
  #trace: Trace | undefined;

  /** `controls` go in its bar. */
  constructor(controls?: Child) {
    const tool = (label: string, text: string, onclick: () => void) =>
      h("button", { "aria-label": label, title: label, onclick }, text);
    this.#tools = h(
      "div",
      { class: "tools" },
      this.#foldAll,
      tool("Zoom out", "−", () => this.#viewport.zoomBy(1 / ZOOM_STEP)),
      tool("Zoom in", "+", () => this.#viewport.zoomBy(ZOOM_STEP)),
      tool("Fit to the window", "Fit", () => this.#viewport.fit()),
      tool("Export SVG", "Export SVG", () => this.#export()),
    );
    const bar = h("div", { class: "bar" }, this.#picker, controls, this.#note, this.#tools);
    this.panel = h("section", { class: "diagram" }, bar, this.#canvas);

    this.#picker.addEventListener("change", () => go({ flow: this.#picker.value, selection: undefined }));
    this.#canvas.addEventListener("click", (event) => this.#choose(event));
    this.#canvas.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#choose(event);
    });
    this.#canvas.addEventListener("keyup", ({ target }) => this.#viewport.reveal(target as Element));
  }

  show({ all, current, note }: Flows): void {
    const names = all.map(({ name }) => name);
    if (JSON.stringify(names) !== JSON.stringify([...this.#picker.options].map(({ value }) => value)))
      fill(
        this.#picker,
        names.map((name) => h("option", { value: name }, name)),
      );
    this.#picker.value = current?.name ?? "";
    this.#picker.hidden = names.length < 2;
    const isNew = current?.name !== this.#flow?.name;
    this.#flow = current?.nodes.length ? current : undefined;
    this.#tools.hidden = !this.#flow;
    this.#viewport.element.toggleAttribute("hidden", !this.#flow);
    fill(this.#note, this.#flow && note);
    fill(this.#empty, !this.#flow && note).hidden = this.#flow !== undefined;
    this.#draw(isNew);
  }

  highlight(steps: ReadonlySet<string>, problem: Problem | undefined): void {
    this.#marks = { steps, problem };
    const route = problem?.route ?? [];
    // What is marked inside a folded container shows on the container.
    const shown = (ids: Iterable<string>) => new Set([...ids].map((id) => this.#foldsAround(id)[0] ?? id));
    const [selected, onRoute, fault] = [shown(steps), shown(route), shown(route.slice(-1))];
    const edges = this.#flow ? edgesAlong(this.#flow, route) : new Set();
    this.#canvas.dataset.severity = problem?.severity ?? "";
    for (const node of this.#canvas.querySelectorAll<SVGElement>(".node")) {
      const id = node.dataset.id ?? "";
      node.setAttribute("aria-current", String(selected.has(id)));
      node.classList.toggle("on-route", onRoute.has(id));
      node.classList.toggle("fault", fault.has(id));
    }
    for (const edge of this.#canvas.querySelectorAll<SVGElement>(".edge"))
      edge.classList.toggle("on-route", edges.has(keyOf(edge)));
  }

  trace(trace: Trace): void {
    this.#trace = trace;
    for (const old of this.#canvas.querySelectorAll(".badge")) old.remove();
    for (const node of this.#canvas.querySelectorAll<SVGElement>(".node[role]")) {
      const id = node.dataset.id ?? "";
      const mark = node.matches(".container") && !this.#folded.has(id) ? undefined : trace.markOf(id);
      if (!mark) {
        delete node.dataset.tone;
        continue;
      }
      node.dataset.tone = mark.tone;
      node.after(badge(mark.text, mark.tone, Number(node.firstElementChild?.getAttribute("width"))));
    }
    const taken = new Set(trace.taken.map(({ from, to }) => edgeKey(from, to)));
    for (const edge of this.#canvas.querySelectorAll<SVGElement>(".edge"))
      edge.classList.toggle("taken", taken.has(keyOf(edge)));
  }

  /** Unfolds and pans until a step is in view. */
  reveal(step: string | undefined): void {
    if (step === undefined) return;
    for (const id of this.#foldsAround(step)) this.#folded.delete(id);
    this.#draw(false);
    const caption = this.#canvas.querySelector(`.node[data-id="${CSS.escape(step)}"]`);
    if (caption) this.#viewport.reveal(caption);
  }

  /** Brings a step to the middle, or the folded container that hides it. */
  centre(step: string): void {
    const shown = this.#canvas.querySelector(`.node[data-id="${CSS.escape(this.#foldsAround(step)[0] ?? step)}"]`);
    if (shown) this.#viewport.centre(shown);
  }

  get #folded(): Set<string> {
    const name = this.#flow?.name ?? "";
    return this.#folds.get(name) ?? (this.#folds.set(name, new Set()).get(name) as Set<string>);
  }

  get #containers(): ViewNode[] {
    return this.#flow?.nodes.filter(canFold) ?? [];
  }

  /** The folded containers that hide a step, outermost first. A step's number begins with its container's. */
  #foldsAround(step: string): string[] {
    return [...this.#folded].filter((id) => step.startsWith(`${id}.`)).sort((a, b) => a.length - b.length);
  }

  #draw(isNew: boolean): void {
    const flow = this.#flow;
    const key = JSON.stringify([flow?.name, flow?.nodes, flow?.edges, [...this.#folded]]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    const drawing = flow && draw(flow, this.#folded);
    this.#drawing = drawing;
    if (drawing) keepingFocus(this.#canvas, () => this.#viewport.show(drawing, isNew));
    fill(this.#foldAll, this.#folded.size > 0 ? "Unfold all" : "Fold all").hidden = this.#containers.length === 0;
    this.#settleFocus();
    this.highlight(this.#marks.steps, this.#marks.problem);
    if (this.#trace) this.trace(this.#trace);
  }

  #choose({ target }: Event): void {
    const control = (target as Element).closest<SVGElement>(".node[role], .fold");
    const name = control?.dataset.id ?? control?.dataset.folds;
    if (name === undefined || control?.matches(".node"))
      return go({ selection: name ? { kind: "step", name } : undefined });
    if (!this.#folded.delete(name)) this.#folded.add(name);
    const find = () => this.#canvas.querySelector(`.fold[data-folds="${CSS.escape(name)}"]`);
    this.#viewport.keepingInPlace(find, () => this.#draw(false));
  }

  #toggleAll(): void {
    if (this.#folded.size > 0) this.#folded.clear();
    else for (const { id } of this.#containers) this.#folded.add(id);
    this.#draw(true);
  }

  #export(): void {
    if (!this.#drawing) return;
    const href = URL.createObjectURL(new Blob([standalone(this.#drawing)], { type: "image/svg+xml" }));
    h("a", { href, download: `${this.#flow?.name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href));
  }
}
