import { fill, h, roving } from "./dom.ts";

export interface Tab {
  readonly name: string;
  readonly panel: HTMLElement;
  /** What a view shows at the two sides, in place of the team's lists and details. */
  readonly sidebar?: HTMLElement;
  readonly details?: HTMLElement;
  /** Called several times a second while it is in view. */
  poll?(): Promise<void>;
  /** Called when it comes into view, and while it is there, after each build. */
  refresh?(): Promise<void>;
}

/** A bar of tabs. `choose` gets the name of the one that was clicked, or undefined for the first. */
export class Tabs {
  readonly bar = h("div", { role: "tablist" });
  readonly panels: readonly HTMLElement[];
  readonly #tabs: readonly Tab[];
  readonly #settleFocus = roving(this.bar, "button");
  #current: Tab | undefined;

  constructor(tabs: readonly Tab[], choose: (name: string | undefined) => void) {
    this.#tabs = tabs;
    this.panels = tabs.map(({ panel }) => panel);
    const buttons = tabs.map(({ name, panel }, index) => {
      panel.setAttribute("role", "tabpanel");
      panel.setAttribute("aria-label", name);
      return h("button", { role: "tab", onclick: () => choose(index === 0 ? undefined : name) }, name);
    });
    fill(this.bar, buttons).hidden = tabs.length === 1;
  }

  get current(): Tab | undefined {
    return this.#current;
  }

  /** Opens the first for a name that it does not know. */
  open(name: string | undefined): void {
    this.#current = this.#tabs.find((tab) => tab.name === name) ?? this.#tabs[0];
    this.#tabs.forEach((tab, index) => {
      tab.panel.hidden = tab !== this.#current;
      this.bar.children[index]?.setAttribute("aria-selected", String(tab === this.#current));
    });
    this.#settleFocus();
  }
}
