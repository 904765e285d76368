import type { Id } from "../support/ids.ts";
import type { Node } from "./node.ts";
import type { Pack } from "./pack.ts";
import { Trace } from "./trace.ts";

/**
 * A pack that a new process starts from. After a small edit nearly all its nodes are settled: nothing that they rest
 * on is in doubt. Making and checking an object for each would take longer than the edit's own work, so they stay in
 * the pack, and this notes which of them a pass needs.
 */
export class Baseline {
  readonly pack: Pack;
  readonly trace: Trace;
  readonly #isSettled: Uint8Array;
  readonly #isNeeded: Uint8Array;
  #needed = { nodes: 0, rules: 0 };

  constructor(pack: Pack, inDoubt: readonly number[], nodeOf: (id: Id) => Node) {
    const { edgeStarts, edges, ids } = pack;
    this.pack = pack;
    this.trace = Trace.in(pack, nodeOf);
    this.#isNeeded = new Uint8Array(ids.length);
    const isSettled = (this.#isSettled = new Uint8Array(ids.length).fill(1));
    for (const position of inDoubt) isSettled[position] = 0;
    // A pack has each node after all that it read.
    for (let position = 0, edge = 0; position < ids.length; position++) {
      for (const end = edgeStarts[position + 1]!; edge < end; edge++) isSettled[position]! &= isSettled[edges[edge]!]!;
    }
  }

  startPass(): void {
    this.#isNeeded.fill(0);
    this.#needed = { nodes: 0, rules: 0 };
  }

  isSettled(position: number | undefined): boolean {
    return position !== undefined && this.#isSettled[position] === 1;
  }

  /** Adds a settled node to the pass, with all that it read. False for any other, which has to be checked. */
  need(position: number): boolean {
    if (this.#isNeeded[position]) return true;
    if (!this.#isSettled[position]) return false;
    const { edgeStarts, edges, sorts } = this.pack;
    this.#isNeeded[position] = 1;
    this.#needed.nodes++;
    if (sorts[position] === "r") this.#needed.rules++;
    for (let edge = edgeStarts[position]!; edge < edgeStarts[position + 1]!; edge++) this.need(edges[edge]!);
    return true;
  }

  /** How many settled nodes this pass has needed. */
  get needed(): { readonly nodes: number; readonly rules: number } {
    return this.#needed;
  }

  notes(): string[] {
    return [...this.pack.notes].filter(([position]) => this.#isNeeded[position]).map(([, notes]) => notes);
  }

  /** Makes an object of every node, and returns the settled ones that this pass has needed. */
  unpack(): Node[] {
    return this.pack.ids
      .map((_, position) => this.trace.nodeAt(position))
      .filter((_, position) => this.#isNeeded[position]);
  }
}
