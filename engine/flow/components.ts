/**
 * The strongly connected components among `nodes`, each after all that it leads to.
 * This is Tarjan's algorithm on an explicit stack, because flows can be long.
 */
export function components<T>(nodes: readonly T[], successors: (node: T) => readonly T[]): T[][] {
  const visits = new Map(nodes.map((node) => [node, { node, index: -1, low: 0, cursor: 0, next: successors(node) }]));
  const found: T[][] = [];
  const open: T[] = [];
  for (const root of visits.values()) {
    const path = root.index < 0 ? [root] : [];
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      if (visit.index < 0) visit.index = visit.low = open.push(visit.node) - 1;
      if (visit.cursor < visit.next.length) {
        const next = visits.get(visit.next[visit.cursor] as T);
        if (next && next.index < 0) {
          path.push(next);
          continue;
        }
        if (next) visit.low = Math.min(visit.low, next.low);
        visit.cursor++;
        continue;
      }
      path.pop();
      if (visit.low < visit.index) continue;
      const component = open.splice(visit.index);
      for (const node of component) visits.get(node)!.low = Infinity;
      found.push(component);
    }
  }
  return found;
}

/** The components that hold a cycle. */
export function cycles<T>(nodes: readonly T[], successors: (node: T) => readonly T[]): T[][] {
  return components(nodes, successors).filter(
    (component) => component.length > 1 || component.some((node) => successors(node).includes(node)),
  );
}

/** All that `roots` lead to, themselves included, nearest first. */
export function reachable<T>(roots: Iterable<T>, successors: (node: T) => Iterable<T>): Set<T> {
  const seen = new Set(roots);
  for (const node of seen) for (const next of successors(node)) seen.add(next);
  return seen;
}
