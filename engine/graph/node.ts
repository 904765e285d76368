import { digestOf } from "../../cache/digest.ts";
import type { Id } from "../support/ids.ts";
import type { Kind } from "./kinds.ts";
import type { Pack } from "./pack.ts";

/**
 * What nodes read, and the digest of each at the time. With a node's id, that is its key. The parts are kept apart
 * instead of hashed together, so that a check stops at the first change, and can name it.
 * One trace serves a node that has run, or all the nodes of a pack.
 */
export interface Trace {
  /** The node with `index` read `edges` from `edgeStarts[index]` up to `edgeStarts[index + 1]`. */
  readonly edgeStarts: ArrayLike<number>;
  /** Positions in `nodes`. Undefined when those are already in order. */
  readonly edges: ArrayLike<number> | undefined;
  readonly nodes: readonly Node[];
  /** One for each of `nodes`, unless the pack has them. */
  readonly digests: readonly string[] | undefined;
  /** Holds the values and digests, if the trace came from one. */
  readonly pack: Pack | undefined;
}

export const NO_TRACE: Trace = { edgeStarts: [0, 0], edges: undefined, nodes: [], digests: [], pack: undefined };

export function traceOf(nodes: readonly Node[]): Trace {
  return {
    edgeStarts: [0, nodes.length],
    edges: undefined,
    nodes,
    digests: nodes.map((node) => node.digest),
    pack: undefined,
  };
}

export class Node {
  readonly id: Id;
  readonly kind: Kind;
  #digest = "";
  /** Undefined until it is decoded from the trace's pack. */
  value: unknown = undefined;
  /** The value, unless the trace's pack has it. */
  json = "";
  trace = NO_TRACE;
  index = 0;
  notes = "";
  /** Set on an input whose file may have changed, so that it is read again before its value is used. */
  stale = false;
  /** The last whole pack that was saved has the node as it is now. */
  isSaved = false;
  /** The input whose change made it run last. */
  cause: Id | "" = "";
  /** The last pass that found it current. */
  pass = 0;
  /** Its place in the pack that is being written. */
  position = 0;
  /** The last run that read it. With this, a run can list each dependency once without keeping a set. */
  readBy = 0;

  constructor(id: Id, kind: Kind) {
    this.id = id;
    this.kind = kind;
  }

  get hasValue(): boolean {
    return this.json !== "" || this.trace.pack !== undefined;
  }

  /** Of the value. "" while there is none. */
  get digest(): string {
    return (this.#digest ||= this.trace.pack?.digestAt(this.index) ?? "");
  }

  setValue(value: unknown, trace: Trace): void {
    const before = this.isSaved && this.kind.sort === "input" ? this.digest : undefined;
    this.value = value ?? null;
    this.json = JSON.stringify(this.value);
    this.#digest = digestOf(this.json);
    this.trace = trace;
    this.index = 0;
    this.isSaved = this.#digest === before;
  }

  /** Takes the value that the trace's pack has at `index`. */
  takeFrom(trace: Trace, index: number): void {
    this.value = undefined;
    this.json = "";
    this.#digest = "";
    this.trace = trace;
    this.index = index;
    this.notes = trace.pack?.notes.get(index) ?? "";
    this.isSaved = false;
  }

  /** Whether it still has the value that it had for the readers in a trace, which has it at `position`. */
  isAsIn(trace: Trace, position: number): boolean {
    return this.trace === trace || this.digest === (trace.digests?.[position] ?? trace.pack?.digestAt(position));
  }

  get argument(): string {
    return this.id.slice(this.kind.name.length + 1);
  }

  get dependencies(): Node[] {
    const { edgeStarts, edges, nodes } = this.trace;
    const start = edgeStarts[this.index] as number;
    const length = (edgeStarts[this.index + 1] as number) - start;
    return Array.from({ length }, (_, step) => nodes[edges ? (edges[start + step] as number) : step] as Node);
  }
}
