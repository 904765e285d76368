export type Selection = { readonly kind: "agent" | "step" | "field"; readonly name: string } | undefined;
export type Select = (selection: Selection) => void;

/** The selection lives in the address, so links, reloads and the back button all keep it. */
export function selectionIn(hash: string): Selection {
  const parameters = new URLSearchParams(hash.slice(1));
  const kind = (["agent", "step", "field"] as const).find((each) => parameters.has(each));
  return kind && { kind, name: parameters.get(kind) ?? "" };
}

export function hashOf(selection: Selection): string {
  return `#${new URLSearchParams(selection ? [[selection.kind, selection.name]] : []).toString()}`;
}
