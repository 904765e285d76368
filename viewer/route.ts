import type { FlowView } from "../engine/index.ts";

export function edgeKey(from: string, to: string): string {
  return `${from} ${to}`;
}

/** The edges that a diagnostic's route follows. It names only steps, and passes over the insides of containers. */
export function edgesAlong({ nodes }: FlowView, route: readonly string[]): Set<string> {
  const parents = new Map(nodes.map(({ id, parent }) => [id, parent]));
  const latest = new Map<string | undefined, string>();
  const keys = new Set<string>();
  for (const step of route) {
    const list = parents.get(step);
    const start = list === undefined ? "start" : `${list}.start`;
    const before = latest.get(list) ?? (route[0] === "1" ? start : undefined);
    if (before !== undefined) keys.add(edgeKey(before, step));
    latest.set(list, step);
  }
  return keys;
}
