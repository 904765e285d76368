// What the page shows lives in its address, so links, reloads and the back button all keep it.
export type Selection = { readonly kind: "agent" | "step" | "field"; readonly name: string } | undefined;

interface Address {
  /** The name of the view in the middle, the tab at the side, and the flow. Each is undefined for the first. */
  readonly view?: string;
  readonly tab?: string;
  readonly flow?: string;
  /** The id of the run that is shown. Undefined for the newest. */
  readonly run?: string;
  readonly selection?: Selection;
}

export function address(): Address {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const [view, tab, flow, run] = ["view", "tab", "flow", "run"].map((name) => parameters.get(name) ?? undefined);
  return { view, tab, flow, run, selection: selectionIn(location.hash) };
}

export function selectionIn(hash: string): Selection {
  const parameters = new URLSearchParams(hash.slice(1));
  const kind = (["agent", "step", "field"] as const).find((each) => parameters.has(each));
  return kind && { kind, name: parameters.get(kind) ?? "" };
}

/** The present address with some of its parts changed. */
export function hashWith(change: Address): string {
  const { selection, ...places } = { ...address(), ...change };
  const parts = Object.entries({ ...places, ...(selection && { [selection.kind]: selection.name }) });
  return `#${new URLSearchParams(parts.filter((part): part is [string, string] => part[1] !== undefined)).toString()}`;
}

export function go(change: Address): void {
  location.hash = hashWith(change);
}
