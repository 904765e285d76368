import type { FlowView } from "../engine/index.ts";
import { address, go, hashWith, selectionIn } from "./address.ts";
import { describe, describeTeam, stepsOf } from "./details.ts";
import { Diagram } from "./diagram.ts";
import { type Child, fill, h, redraw } from "./dom.ts";
import { Problems, summaryOf } from "./problems.ts";
import type { Problem, TeamView } from "./protocol.ts";
import { Index } from "./sidebar.ts";
import { panelSwitch, themeSwitch } from "./switches.ts";
import { type Tab, Tabs } from "./tabs.ts";

/** What the dashboard adds to the page. */
interface Additions {
  /** More views for the middle of the page, beside the flow. */
  readonly views?: readonly Tab[];
  /** More tabs for the side, beside the lists. */
  readonly tabs?: readonly Tab[];
  readonly header?: Child;
  readonly banner?: Child;
  /** Shown below the details of whatever is selected. */
  readonly details?: HTMLElement;
  readonly footer?: Child;
  /** The selection, the flow, the view or the tab has changed. */
  onMove?(): void;
}

interface Status {
  /** Says what is shown, where that is not the saved team. */
  readonly label?: string;
  /** Errors that are not this team's own, in a few words. */
  readonly elsewhere?: string;
}

/** The page that `graph --html` and the dashboard share. */
export class View {
  readonly #indexes = [new Index("Agents", "agent"), new Index("State", "field")] as const;
  readonly #diagram = new Diagram();
  readonly #problems = new Problems(() => this.#followProblem());
  readonly #title = h("h1");
  readonly #status = h("span", { class: "status", role: "status" });
  readonly #details = h("div");
  readonly #sidebar = h("nav", { class: "sidebar", "aria-label": "Team" });
  readonly #aside = h("aside", { "aria-label": "Details", tabindex: 0 });
  /** What the sides hold, unless the view brings its own. */
  readonly #sides: { readonly lists: HTMLElement; readonly details: HTMLElement };
  readonly #views: Tabs;
  readonly #tabs: Tabs;
  #teamView: TeamView | undefined;

  constructor(additions: Additions = {}) {
    this.#views = new Tabs([this.#diagram, ...(additions.views ?? [])], (view) => go({ view }));
    this.#tabs = new Tabs([...this.#indexes, ...(additions.tabs ?? [])], (tab) => go({ tab }));
    const lists = h("div", { class: "lists" }, this.#tabs.bar, this.#tabs.panels);
    this.#sides = { lists, details: h("div", {}, this.#details, additions.details) };
    const [sidebar, aside] = [this.#sidebar, this.#aside];
    const [left, right] = [panelSwitch(sidebar, "lists", "left"), panelSwitch(aside, "details", "right")];
    const brand = h("span", { class: "brand" }, "Skillkiln");
    const switches = h("span", { class: "switches" }, left.element, right.element, themeSwitch());
    const gap = h("span", { class: "gap" });
    document.body.append(
      h("header", {}, brand, this.#title, this.#views.bar, this.#status, gap, additions.header, switches),
      sidebar,
      h("main", {}, additions.banner, this.#views.panels, this.#problems.element),
      aside,
      h("footer", {}, additions.footer),
    );
    this.#drawAddress();

    addEventListener("hashchange", () => {
      this.#drawAddress();
      this.#diagram.reveal(this.#selectedSteps()[0]);
      aside.scrollTo(0, 0);
      additions.onMove?.();
    });
    // A link names only what it selects, so that it keeps the view and the flow that are open when it is followed.
    addEventListener("click", (event) => {
      const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]:not([data-whole-address])');
      if (link) link.href = hashWith({ selection: selectionIn(link.hash) });
    });
    addEventListener("keydown", (event) => {
      if ((event.target as Element).matches("input, textarea, select")) return;
      if (event.key === "Escape") go({ selection: undefined });
      if (event.key !== "/") return;
      event.preventDefault();
      left.show(true);
      go({ tab: undefined, ...(this.#views.current?.sidebar && { view: undefined }) });
      this.#drawAddress();
      this.#indexes[0].filter.focus();
    });
  }

  /** The view and the tab that are open. */
  get openTabs(): Tab[] {
    return [this.#views.current, this.#tabs.current].flatMap((tab) => tab ?? []);
  }

  /** The agent that is selected, or that the selected step invokes. */
  get agent(): string | undefined {
    const { selection } = address();
    if (selection?.kind !== "step") return selection?.kind === "agent" ? selection.name : undefined;
    const step = this.#flow?.nodes.find(({ id }) => id === selection.name);
    return step?.kind === "agent" ? step.agents[0] : undefined;
  }

  show(teamView: TeamView, { label, elsewhere }: Status = {}): void {
    // An address that names a flow beats the problem that opens by itself on arrival.
    const isFirst = this.#teamView === undefined;
    const keepsFlow = isFirst && address().flow !== undefined;
    this.#teamView = teamView;
    const { team, counts } = teamView;
    document.title = team ? `${team.name} · Skillkiln` : "Skillkiln";
    fill(this.#title, team?.name);
    const summary = [summaryOf(teamView), elsewhere].filter(Boolean).join("; ");
    fill(this.#status, label && `${label}: `, summary || "No problems");
    this.#status.dataset.severity = counts.error > 0 || elsewhere ? "error" : counts.warning > 0 ? "warning" : "ok";
    const hasOpenedAnother = this.#problems.show(teamView);
    this.#drawAddress();
    if (hasOpenedAnother && (this.#problem || !keepsFlow)) this.#followProblem();
    if (isFirst) this.#diagram.reveal(this.#selectedSteps()[0]);
  }

  get #flow(): FlowView | undefined {
    const flows = this.#teamView?.team?.flows ?? [];
    return flows.find(({ name }) => name === address().flow) ?? flows[0];
  }

  /** The open problem, if its route runs through the flow that is drawn. */
  get #problem(): Problem | undefined {
    const { open } = this.#problems;
    return open?.flow === undefined || open.flow === this.#flow?.name ? open : undefined;
  }

  #selectedSteps(): string[] {
    return this.#flow ? stepsOf(this.#flow, address().selection) : [];
  }

  #followProblem(): void {
    const { open } = this.#problems;
    if (open?.route && !this.#problem)
      history.replaceState(null, "", hashWith({ flow: open.flow, selection: undefined }));
    this.#drawAddress();
    this.#diagram.reveal(this.#problem?.route?.at(-1));
  }

  #drawAddress(): void {
    const { view, tab, selection } = address();
    this.#views.open(view);
    const { sidebar = this.#sides.lists, details = this.#sides.details } = this.#views.current ?? {};
    if (sidebar.parentNode !== this.#sidebar) fill(this.#sidebar, sidebar);
    if (details.parentNode !== this.#aside) fill(this.#aside, details);
    this.#tabs.open(tab);
    if (!this.#teamView) return;
    const { team } = this.#teamView;
    const flow = this.#flow;
    this.#diagram.show({ all: team?.flows ?? [], current: flow, note: noteOn(flow, this.#teamView) });
    this.#diagram.highlight(new Set(this.#selectedSteps()), this.#problem);
    for (const index of this.#indexes) index.show(team, flow, selection);
    redraw(this.#details, team && flow && ((selection && describe(team, flow, selection)) ?? describeTeam(team, flow)));
  }
}

function noteOn(flow: FlowView | undefined, { team, counts }: TeamView): string | undefined {
  if (flow?.nodes.length)
    return team?.stale?.includes(flow.name) ? "The last flow that could be drawn, from before the errors" : undefined;
  if (counts.error > 0) return "No flow can be drawn until the errors below are fixed.";
  return "This team has no flow. Steps under `team` or `flows` are drawn here.";
}
