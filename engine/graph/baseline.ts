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
  #hasNewDoubts = false;
  #needed = { nodes: 0, rules: 0 };

  constructor(pack: Pack, nodeOf: (id: Id) => Node) {
    this.pack = pack;
    this.trace = Trace.in(pack, nodeOf);
    this.#isNeeded = new Uint8Array(pack.ids.length);
    this.#isSettled = new Uint8Array(pack.ids.length).fill(1);
  }

  /** From now on, this node and all that rest on it are checked. */
  doubt(position: number): void {
    if (this.#isSettled[position]) this.#hasNewDoubts = true;
    this.#isSettled[position] = 0;
  }

  startPass(): void {
    this.#isNeeded.fill(0);
    this.#needed = { nodes: 0, rules: 0 };
  }

  #spreadDoubts(): void {
    this.#hasNewDoubts = false;
    const { edgeStarts, edges } = this.pack;
    const isSettled = this.#isSettled;
    // A pack has each node after all that it read.
    for (let position = 0, edge = 0; position < isSettled.length; position++) {
      for (const end = edgeStarts[position + 1]!; edge < end; edge++) isSettled[position]! &= isSettled[edges[edge]!]!;
    }
  }

  /** Adds a settled node to the pass, with all that it read. False for any other, which has to be checked. */
  need(position: number): boolean {
    if (this.#isNeeded[position]) return true;
    if (this.#hasNewDoubts) this.#spreadDoubts();
    if (!this.#isSettled[position]) return false;
    const { edgeStarts, edges, sorts } = this.pack;
    this.#isNeeded[position] = 1;
    this.#needed.nodes++;
    if (sorts[position] === "r") this.#needed.rules++;
    for (let edge = edgeStarts[position]!; edge < edgeStarts[position + 1]!; edge++) this.need(edges[edge]!);
    return true;
  }

  isNeeded(id: Id): boolean {
    const position = this.pack.positionOf(id);
    return position !== undefined && this.#isNeeded[position] === 1;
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
