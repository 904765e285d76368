/**
 * An input is something that the graph is told by the outside world, such as a file. A rule is a pure function of its
 * argument and of the nodes that it gets. A view is a rule that only narrows other nodes' values, so that a change
 * stops early; it is not counted as work. All values are plain JSON.
 */
export interface Kind {
  readonly name: string;
  readonly sort: "input" | "rule" | "view";
  readonly evaluate: (argument: string) => unknown;
}

/** Kind names have no spaces, so an id splits at its first. */
export function idOf(kind: string, argument: string): string {
  return `${kind} ${argument}`;
}

/** Also splits an argument that is itself a name and something more. */
export function partsOf(id: string): [name: string, rest: string] {
  const space = id.indexOf(" ");
  return [id.slice(0, space), id.slice(space + 1)];
}
