import type { Id } from "../support/ids.ts";
import type { Node } from "./node.ts";
import type { Pack } from "./pack.ts";

/**
 * What nodes read, and the digest of each at the time. With a node's id, that is its key. The parts are kept apart
 * instead of hashed together, so that a check stops at the first change, and can name it.
 * One trace serves a node that has run, or all the nodes of a pack.
 */
export class Trace {
  static readonly NONE = Trace.of([]);

  /** Holds the values and digests, if the trace came from one. */
  readonly pack: Pack | undefined;
  readonly #nodes: (Node | undefined)[];
  readonly #digests: readonly string[] | undefined;
  readonly #nodeOf: ((id: Id) => Node) | undefined;

  static of(nodes: Node[]): Trace {
    return new Trace(
      nodes,
      nodes.map((node) => node.digest),
    );
  }

  /** `nodeOf` is asked only for the nodes that come to be looked at. */
  static in(pack: Pack, nodeOf: (id: Id) => Node): Trace {
    return new Trace(
      pack.ids.map(() => undefined),
      undefined,
      pack,
      nodeOf,
    );
  }

  private constructor(
    nodes: (Node | undefined)[],
    digests?: readonly string[],
    pack?: Pack,
    nodeOf?: (id: Id) => Node,
  ) {
    this.#nodes = nodes;
    this.#digests = digests;
    this.pack = pack;
    this.#nodeOf = nodeOf;
  }

  /** The node with `index` has the edges from this one up to the first of the next. */
  firstEdgeOf(index: number): number {
    return this.pack ? this.pack.edgeStarts[index]! : index * this.#nodes.length;
  }

  /** The position of the node that an edge leads to. */
  endOf(edge: number): number {
    return this.pack ? this.pack.edges[edge]! : edge;
  }

  nodeAt(position: number): Node {
    return (this.#nodes[position] ??= this.#nodeOf!(this.pack!.ids[position]!));
  }

  digestAt(position: number): string {
    return this.pack ? this.pack.digestAt(position) : this.#digests![position]!;
  }
}
