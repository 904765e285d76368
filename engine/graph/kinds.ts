/** Something that the graph is told by the outside world, such as a file. Its value is plain JSON. */
export interface Input<Value> {
  readonly name: string;
  probe(argument: string): Value;
}

/** A pure function of an argument and of the nodes that it gets. Its value is plain JSON. */
export interface Rule<Value> {
  readonly name: string;
  /** Only narrows another node's value, so that a change stops early. It is not counted as work. */
  readonly view?: boolean;
  compute(argument: string): Value;
}

export type Kind<Value> = Input<Value> | Rule<Value>;

/** Kind names have no spaces, so an id splits at its first. */
export function idOf(kind: string, argument: string): string {
  return `${kind} ${argument}`;
}

export function partsOf(id: string): [kind: string, argument: string] {
  const space = id.indexOf(" ");
  return [id.slice(0, space), id.slice(space + 1)];
}
