import { digestOf } from "../../cache/digest.ts";
import { type Input, idOf, type Kind, partsOf, type Rule } from "./kinds.ts";
import { Pack } from "./pack.ts";

export type Provenance = "computed" | "local" | "remote";

const NONE: readonly never[] = [];

class Node {
  readonly id: string;
  /** Of the value. "" while there is none. */
  digest = "";
  /** Undefined until it is decoded from `stored`. */
  value: unknown = undefined;
  stored: string | { readonly pack: Pack; readonly index: number } = "";
  /**
   * With the id, these are the node's key: what it read, and the digest of each at the time. They are kept apart
   * instead of hashed together, so that a check stops at the first change, and can name it.
   */
  dependencies: readonly Node[] = NONE;
  seen: readonly string[] = NONE;
  notes = "";
  /** An input that must be probed before it is believed again. */
  stale = false;
  /** The input whose change made it run last. */
  cause = "";
  /** The last pass that found it current. */
  pass = 0;
  position = 0;
  readonly kind: Kind<unknown>;

  constructor(id: string, kind: Kind<unknown>) {
    this.id = id;
    this.kind = kind;
  }

  set(value: unknown): void {
    this.value = value ?? null;
    this.stored = JSON.stringify(this.value);
    this.digest = digestOf(this.stored);
  }
}

interface Frame {
  readonly dependencies: Set<Node>;
  readonly notes: unknown[];
}

/**
 * An incremental computation. A pass asks for some nodes; each is reused if all that it read last time is unchanged,
 * and otherwise runs again. A node that yields its old value stops the change there.
 * Inputs are trusted until they are invalidated.
 */
export class Graph<Note> {
  readonly #kinds = new Map<string, Kind<unknown>>();
  readonly #nodes = new Map<string, Node>();
  #offers: { pack: Pack; provenance: Provenance }[] = [];
  #frame: Frame | undefined;
  #pass = 0;
  #visited: Node[] = [];
  #computed: string[] = [];
  #counts = { computed: 0, local: 0, remote: 0 };

  input<Value>(name: string, probe: Input<Value>["probe"]): (argument?: string) => Value {
    return this.#define({ name, probe });
  }

  rule<Value>(name: string, compute: Rule<Value>["compute"]): (argument?: string) => Value {
    return this.#define({ name, compute });
  }

  view<Value>(name: string, compute: Rule<Value>["compute"]): (argument?: string) => Value {
    return this.#define({ name, compute, view: true });
  }

  /** Attaches a note to the running node. Notes are cached with it, but are no part of its value. */
  note(note: Note): void {
    this.#frame?.notes.push(note);
  }

  startPass(): void {
    this.#pass++;
    this.#visited = [];
    this.#computed = [];
    this.#counts = { computed: 0, local: 0, remote: 0 };
  }

  /** Has an input probed again when it is next needed. Call it between passes. */
  invalidate(id: string): void {
    const node = this.#nodes.get(id);
    if (node) node.stale = true;
  }

  invalidateAll(matches: (id: string) => boolean): void {
    for (const id of this.#nodes.keys()) if (matches(id)) this.invalidate(id);
  }

  /** An input's digest, without making it part of the pass. */
  peek(id: string): string {
    const node = this.#nodeOf(id);
    if ("probe" in node.kind) this.#probe(node, node.kind);
    return node.digest;
  }

  /** Whether an invalidated input now has another value. */
  hasChanged(id: string): boolean {
    const before = this.#nodes.get(id)?.digest;
    return before !== this.peek(id);
  }

  /** Takes over an earlier process's graph. */
  restore(pack: Pack, isInputCurrent: (id: string) => boolean): void {
    const nodes = pack.ids.map((id, index) => {
      const node = this.#nodeOf(id);
      node.digest = pack.digestAt(index);
      node.stored = { pack, index };
      return node;
    });
    nodes.forEach((node, index) => {
      if ("probe" in node.kind) return;
      const dependencies: Node[] = [];
      const seen: string[] = [];
      for (const position of pack.dependenciesAt(index)) {
        const dependency = nodes[position] as Node;
        dependencies.push(dependency);
        seen.push(dependency.digest);
      }
      node.dependencies = dependencies;
      node.seen = seen;
    });
    for (const node of nodes) node.stale = "probe" in node.kind && !isInputCurrent(node.id);
    for (const [index, notes] of pack.notes) (nodes[index] as Node).notes = notes;
    for (const [index, cause] of pack.causes) (nodes[index] as Node).cause = cause;
  }

  /** Offers another graph's results. Each is taken only if all that it read is the same here. */
  offer(pack: Pack, provenance: Provenance): void {
    this.#offers.push({ pack, provenance });
  }

  /** Forgets offers, and whatever this pass did not need. Returns whether there was any such node. */
  collect(): boolean {
    this.#offers = [];
    if (this.#visited.length === this.#nodes.size) return false;
    for (const node of this.#nodes.values()) if (node.pass !== this.#pass) this.#nodes.delete(node.id);
    return true;
  }

  has(id: string): boolean {
    return this.#nodes.has(id);
  }

  /** All that this pass needed. */
  pack(): Buffer {
    for (const [position, node] of this.#visited.entries()) node.position = position;
    return Pack.encode(
      this.#visited.map(({ id, digest, dependencies, stored, notes, cause }) => ({
        id,
        digest,
        dependencies: dependencies.map(({ position }) => position),
        value: stored,
        notes,
        cause,
      })),
    );
  }

  /** How this pass came by its nodes, inputs and views aside. */
  get counts(): Readonly<Record<Provenance, number>> {
    return this.#counts;
  }

  get computed(): readonly string[] {
    return this.#computed;
  }

  /** The notes of this pass's nodes, each node's as one JSON array. */
  notes(): string[] {
    const notes: string[] = [];
    for (const node of this.#visited) if (node.notes !== "") notes.push(node.notes);
    return notes;
  }

  /** The ids and digests of the inputs that this pass needed. */
  inputs(): readonly { readonly id: string; readonly digest: string }[] {
    return this.#visited.filter(({ kind }) => "probe" in kind);
  }

  /** The inputs that a node depends on, and the one that last made it run. */
  explain(id: string): { inputs: string[]; cause: string } {
    const root = this.#nodeOf(id);
    const reached = new Set([root]);
    for (const node of reached) for (const dependency of node.dependencies) reached.add(dependency);
    return { inputs: [...reached].filter(({ kind }) => "probe" in kind).map((node) => node.id), cause: root.cause };
  }

  #define<Value>(kind: Kind<Value>): (argument?: string) => Value {
    this.#kinds.set(kind.name, kind);
    return (argument = "") => {
      const node = this.#nodeOf(idOf(kind.name, argument));
      this.#refresh(node);
      this.#frame?.dependencies.add(node);
      const { stored } = node;
      if (node.value === undefined && typeof stored !== "string") node.value = stored.pack.valueAt(stored.index);
      return node.value as Value;
    };
  }

  #nodeOf(id: string): Node {
    let node = this.#nodes.get(id);
    if (!node) {
      const kind = this.#kinds.get(id.slice(0, id.indexOf(" ")));
      if (!kind) throw new Error(`No kind of node is defined for "${id}"`);
      node = new Node(id, kind);
      this.#nodes.set(id, node);
    }
    return node;
  }

  #refresh(node: Node): void {
    if (node.pass === this.#pass) return;
    const { kind } = node;
    if ("probe" in kind) {
      this.#probe(node, kind);
    } else {
      const provenance = this.#update(node, kind);
      if (!kind.view) this.#counts[provenance]++;
    }
    node.pass = this.#pass;
    this.#visited.push(node);
  }

  #probe(node: Node, kind: Input<unknown>): void {
    if (node.digest !== "" && !node.stale) return;
    node.set(kind.probe(partsOf(node.id)[1]));
    node.stale = false;
  }

  #update(node: Node, kind: Rule<unknown>): Provenance {
    let cause = "";
    if (node.digest !== "") {
      const changed = this.#firstChanged(node);
      if (!changed) return "local";
      cause = "probe" in changed.kind ? changed.id : changed.cause;
    }
    const provenance = this.#offers.find(({ pack }) => this.#take(node, pack))?.provenance ?? this.#run(node, kind);
    node.cause = cause;
    return provenance;
  }

  /** In order, since what a node reads next can depend on what it has read. */
  #firstChanged({ dependencies, seen }: Node): Node | undefined {
    for (let index = 0; index < dependencies.length; index++) {
      const dependency = dependencies[index] as Node;
      this.#refresh(dependency);
      if (dependency.digest !== seen[index]) return dependency;
    }
    return undefined;
  }

  #take(node: Node, pack: Pack): boolean {
    const index = pack.positionOf(node.id);
    if (index === undefined) return false;
    const dependencies: Node[] = [];
    for (const position of pack.dependenciesAt(index)) {
      const dependency = this.#nodeOf(pack.ids[position] as string);
      this.#refresh(dependency);
      if (dependency.digest !== pack.digestAt(position)) return false;
      dependencies.push(dependency);
    }
    node.digest = pack.digestAt(index);
    node.value = undefined;
    node.stored = { pack, index };
    node.notes = pack.notes.get(index) ?? "";
    node.dependencies = dependencies;
    node.seen = dependencies.map(({ digest }) => digest);
    return true;
  }

  #run(node: Node, kind: Rule<unknown>): Provenance {
    const outer = this.#frame;
    const frame: Frame = { dependencies: new Set(), notes: [] };
    this.#frame = frame;
    let value: unknown;
    try {
      value = kind.compute(partsOf(node.id)[1]);
    } finally {
      this.#frame = outer;
    }
    node.set(value);
    node.notes = frame.notes.length > 0 ? JSON.stringify(frame.notes) : "";
    node.dependencies = [...frame.dependencies];
    node.seen = node.dependencies.map(({ digest }) => digest);
    if (!kind.view) this.#computed.push(node.id);
    return "computed";
  }
}
