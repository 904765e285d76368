import { counted, h, redraw, roving } from "./dom.ts";
import type { Picture, Problem } from "./protocol.ts";

export function summaryOf({ counts }: Picture): string {
  const found = Object.entries(counts).flatMap(([severity, count]) => (count > 0 ? counted(count, severity) : []));
  return found.join(", ");
}

const keyOf = ({ file, line, column, message }: Problem) => `${file}:${line}:${column} ${message}`;

/** The diagnostics. The open one has its route on the diagram. */
export class Problems {
  readonly element = h("details", { class: "problems", open: true });
  readonly #settleFocus = roving(this.element, "button");
  readonly #onOpen: () => void;
  #picture: Picture | undefined;
  /** Null once the reader has closed it, and undefined before any choice. */
  #chosen: string | null | undefined;

  constructor(onOpen: () => void) {
    this.#onOpen = onOpen;
  }

  /** The first error opens by itself. */
  get open(): Problem | undefined {
    const problems = this.#picture?.problems ?? [];
    const chosen = problems.find((problem) => keyOf(problem) === this.#chosen);
    return this.#chosen === null ? undefined : (chosen ?? problems.find(({ severity }) => severity === "error"));
  }

  show(picture: Picture): void {
    if (picture.counts.error > (this.#picture?.counts.error ?? 0))
      [this.#chosen, this.element.open] = [undefined, true];
    this.#picture = picture;
    const { problems, counts } = picture;
    const { open } = this;
    const unlisted = counts.error + counts.warning + counts.hint - problems.length;
    this.element.hidden = problems.length === 0;
    redraw(
      this.element,
      h(
        "summary",
        { "data-key": "problems" },
        h("b", {}, "Problems"),
        h("span", { class: "quiet" }, summaryOf(picture)),
      ),
      problems.map((problem) => this.#row(problem, problem === open, picture)),
      unlisted > 0 && h("p", { class: "quiet" }, `And ${unlisted} more. skillkiln validate --json lists them all.`),
    );
    this.#settleFocus();
  }

  #row(problem: Problem, isOpen: boolean, picture: Picture): HTMLElement {
    const { severity, code, message, file, line, column, help, frame } = problem;
    const onclick = () => {
      this.#chosen = isOpen ? null : keyOf(problem);
      this.show(picture);
      this.#onOpen();
    };
    return h(
      "div",
      { class: `problem ${severity}` },
      h(
        "button",
        { "aria-expanded": String(isOpen), "data-key": keyOf(problem), onclick },
        h("b", { title: severity }, code),
        h("span", {}, message),
        h("code", {}, `${file}:${line}:${column}`),
      ),
      isOpen && [frame && h("pre", {}, frame), help && h("p", {}, help)],
    );
  }
}
