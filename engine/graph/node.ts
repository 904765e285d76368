import { digestOf } from "../../cache/digest.ts";
import type { Id } from "../support/ids.ts";
import type { Kind } from "./kinds.ts";
import { Trace } from "./trace.ts";

export class Node {
  readonly id: Id;
  readonly kind: Kind;
  #digest = "";
  /** Undefined until it is decoded from the trace's pack. */
  value: unknown = undefined;
  /** The value, unless the trace's pack has it. */
  json = "";
  trace = Trace.NONE;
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

  /** Becomes the node that a saved pack has at `index`. */
  restoreFrom(trace: Trace, index: number): void {
    this.takeFrom(trace, index);
    this.cause = trace.pack?.causes.get(index) ?? "";
  }

  /** Stays as it is, but is now found at `index` in the trace's pack. */
  moveTo(trace: Trace, index: number): void {
    this.#digest = this.digest;
    this.json = "";
    this.trace = trace;
    this.index = index;
  }

  /** Whether it still has the value that it had for the readers in a trace, which has it at `position`. */
  isAsIn(trace: Trace, position: number): boolean {
    return this.trace === trace || this.digest === trace.digestAt(position);
  }

  get argument(): string {
    return this.id.slice(this.kind.name.length + 1);
  }

  get dependencies(): Node[] {
    const { trace, index } = this;
    const first = trace.firstEdgeOf(index);
    return Array.from({ length: trace.firstEdgeOf(index + 1) - first }, (_, step) =>
      trace.nodeAt(trace.endOf(first + step)),
    );
  }
}
