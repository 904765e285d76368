import { type Id, type IdKind, idKind, kindNameOf } from "../support/ids.ts";
import { Baseline } from "./baseline.ts";
import type { Kind } from "./kinds.ts";
import { Node } from "./node.ts";
import { Pack, packOf } from "./pack.ts";
import { Trace } from "./trace.ts";

export type Provenance = "computed" | "local" | "remote";

/** Reads the node with an argument. `ids` makes the id of such a node. */
export type Getter<Value> = ((argument?: string) => Value) & { readonly ids: IdKind };

const LARGEST_SHARE_PATCHED = 0.1;

interface Run {
  readonly number: number;
  readonly dependencies: Node[];
  readonly notes: unknown[];
}

/**
 * An incremental computation. A pass asks for some nodes; each is reused if all that it read last time is unchanged,
 * and otherwise runs again. A node that yields its old value stops the change there.
 * Inputs are trusted until they are invalidated.
 */
export class Graph<Note> {
  readonly #kinds = new Map<string, Kind>();
  readonly #nodes = new Map<Id, Node>();
  /** A getter's own index, so that a lookup need not build an id. */
  readonly #byArgument: Map<string, Node>[] = [];
  /** While there is one, `#nodes` and `#visited` lack most of its settled nodes. */
  #baseline: Baseline | undefined;
  /** How many nodes there are, with the baseline's. */
  #size = 0;
  #offers: { trace: Trace; provenance: Provenance }[] = [];
  #running: Run | undefined;
  /** There is a whole pack, and none of its nodes has been dropped since. */
  #canPatch = false;
  #runs = 0;
  /** A new node's is 0. */
  #pass = 1;
  #visited: Node[] = [];
  #computed: string[] = [];
  #counts = { computed: 0, local: 0, remote: 0 };

  input<Value>(name: string, probe: (argument: string) => Value): Getter<Value> {
    return this.#define({ ...idKind(name), sort: "input", evaluate: probe });
  }

  rule<Value>(name: string, compute: (argument: string) => Value): Getter<Value> {
    return this.#define({ ...idKind(name), sort: "rule", evaluate: compute });
  }

  view<Value>(name: string, compute: (argument: string) => Value): Getter<Value> {
    return this.#define({ ...idKind(name), sort: "view", evaluate: compute });
  }

  /** Attaches a note to the running node. Notes are cached with it, but are no part of its value. */
  note(note: Note): void {
    this.#running?.notes.push(note);
  }

  startPass(): void {
    this.#pass++;
    this.#baseline?.startPass();
    this.#visited = [];
    this.#computed = [];
    this.#counts = { computed: 0, local: 0, remote: 0 };
  }

  /** Has an input probed again when it is next needed. Call it between passes. */
  invalidate(id: Id): void {
    if (!this.has(id)) return;
    const node = this.#nodeOf(id);
    node.stale = true;
    if (node.trace === this.#baseline?.trace) this.#baseline.doubt(node.index);
  }

  invalidateAll(matches: (id: Id) => boolean): void {
    for (const id of [...this.#nodes.keys(), ...(this.#baseline?.pack.ids ?? [])]) if (matches(id)) this.invalidate(id);
  }

  /** An input's digest, without making it part of the pass. */
  peek(id: Id): string {
    const node = this.#nodeOf(id);
    if (node.kind.sort === "input") this.#probe(node);
    return node.digest;
  }

  /** Whether an invalidated input now has another value. */
  hasChanged(id: Id): boolean {
    return this.#nodeOf(id).digest !== this.peek(id);
  }

  /** Takes over an earlier process's graph: its last whole pack, and any patch that it saved later. */
  restore(pack: Pack, patch: Pack | undefined, isInputCurrent: (id: Id) => boolean): void {
    const { ids, sorts } = pack;
    const baseline = (this.#baseline = new Baseline(pack, this.#nodeOf));
    this.#size = ids.length;
    for (let position = 0; position < ids.length; position++)
      if (sorts[position] === "i" && !isInputCurrent(ids[position]!)) this.invalidate(ids[position]!);
    if (patch) this.#apply(patch, baseline, isInputCurrent);
    this.#canPatch = true;
  }

  /**
   * Makes this pass the baseline of later ones, which then skip all that rests on no changed input, as in a new
   * process. It takes as long as saving a pack, so it does nothing while the present baseline has most nodes.
   */
  settle(): void {
    const moved = this.#visited.filter(({ trace }) => trace !== this.#baseline?.trace);
    if (!this.#neededAll || moved.length <= this.#size * LARGEST_SHARE_PATCHED) return;
    const baseline = new Baseline(new Pack(this.pack()), this.#nodeOf);
    this.#baseline = baseline;
    for (const node of this.#visited) {
      node.moveTo(baseline.trace, node.position);
      if (node.stale) baseline.doubt(node.index);
      // A patch is made of the nodes that a pass visits, and it no longer visits this one.
      this.#canPatch &&= node.isSaved;
    }
  }

  /** Offers another graph's results. Each is taken only if all that it read is the same here. */
  offer(pack: Pack, provenance: Provenance): void {
    this.#offers.push({ trace: Trace.in(pack, this.#nodeOf), provenance });
  }

  /** Forgets offers, and whatever this pass did not need. Returns whether there was any such node. */
  collect(): boolean {
    this.#offers = [];
    if (this.#neededAll) return false;
    this.#unpack();
    for (const node of this.#nodes.values()) if (node.pass !== this.#pass) this.#nodes.delete(node.id);
    for (const index of this.#byArgument) index.clear();
    this.#size = this.#nodes.size;
    this.#canPatch = false;
    return true;
  }

  /** Until `collect`, that includes the nodes which only earlier passes or processes needed. */
  has(id: Id): boolean {
    return this.#nodes.has(id) || this.#baseline?.pack.positionOf(id) !== undefined;
  }

  /** Whether this pass has needed a node. Unlike `has`, it does not depend on what was built before. */
  isNeeded(id: Id): boolean {
    return this.#nodes.get(id)?.pass === this.#pass || (this.#baseline?.isNeeded(id) ?? false);
  }

  /** All that this pass needed. */
  pack(): Buffer {
    this.#unpack();
    return packOf(this.#visited);
  }

  /** Notes that this pass's pack is the one that a later process will restore. */
  markSaved(): void {
    for (const node of this.#visited) node.isSaved = true;
    this.#canPatch = true;
  }

  /** A pack of only what has changed since the whole one that was saved. Undefined if a whole one would serve better. */
  patch(): Buffer | undefined {
    const changed = this.#visited.filter((node) => !node.isSaved);
    if (!this.#canPatch || changed.length > this.#size * LARGEST_SHARE_PATCHED) return undefined;
    const read = new Set(changed.flatMap((node) => node.dependencies).filter((node) => node.isSaved));
    return packOf(changed, [...read]);
  }

  /** How this pass came by its nodes, inputs and views aside. */
  get counts(): Readonly<Record<Provenance, number>> {
    return { ...this.#counts, local: this.#counts.local + (this.#baseline?.needed.rules ?? 0) };
  }

  get computed(): readonly string[] {
    return this.#computed;
  }

  /** The notes of this pass's nodes, each node's as one JSON array. */
  notes(): string[] {
    const notes = this.#baseline?.notes() ?? [];
    for (const node of this.#visited) if (node.notes !== "") notes.push(node.notes);
    return notes;
  }

  /** The ids and digests of the inputs that this pass needed. */
  inputs(): readonly { readonly id: Id; readonly digest: string }[] {
    this.#unpack();
    return this.#visited.filter(({ kind }) => kind.sort === "input");
  }

  /** The inputs that a node depends on, and the one that last made it run. It looks behind no node that `skips` picks. */
  explain(id: Id, skips?: (id: Id) => boolean): { inputs: Id[]; cause: Id | "" } {
    const root = this.#nodeOf(id);
    const reached = new Set([root]);
    for (const node of reached)
      for (const dependency of skips?.(node.id) ? [] : node.dependencies) reached.add(dependency);
    return {
      inputs: [...reached].filter(({ kind }) => kind.sort === "input").map((node) => node.id),
      cause: root.cause,
    };
  }

  get #neededAll(): boolean {
    return this.#visited.length + (this.#baseline?.needed.nodes ?? 0) === this.#size;
  }

  #define<Value>(kind: Kind): Getter<Value> {
    const index = new Map<string, Node>();
    this.#kinds.set(kind.name, kind);
    this.#byArgument.push(index);
    const get = (argument = "") => {
      let node = index.get(argument);
      if (!node) {
        node = this.#nodeOf(kind.of(argument), kind);
        index.set(argument, node);
      }
      if (node.pass !== this.#pass) this.#refresh(node);
      const run = this.#running;
      if (run && node.readBy !== run.number) {
        node.readBy = run.number;
        run.dependencies.push(node);
      }
      if (node.value === undefined) node.value = node.trace.pack?.valueAt(node.index);
      return node.value as Value;
    };
    return Object.assign(get, { ids: kind });
  }

  readonly #nodeOf = (id: Id, known?: Kind): Node => {
    let node = this.#nodes.get(id);
    if (node) return node;
    const kind = known ?? this.#kinds.get(kindNameOf(id));
    if (!kind) throw new Error(`No kind of node is defined for "${id}"`);
    node = new Node(id, kind);
    this.#nodes.set(id, node);
    const position = this.#baseline?.pack.positionOf(id);
    if (position === undefined) this.#size++;
    else {
      node.restoreFrom(this.#baseline!.trace, position);
      node.isSaved = true;
    }
    return node;
  };

  #apply(patch: Pack, baseline: Baseline, isInputCurrent: (id: Id) => boolean): void {
    const trace = Trace.in(patch, this.#nodeOf);
    for (const index of patch.ids.keys()) {
      if (patch.sizeAt(index) === 0) continue;
      const node = trace.nodeAt(index);
      if (node.trace === baseline.trace) baseline.doubt(node.index);
      node.restoreFrom(trace, index);
      node.stale = node.kind.sort === "input" && !isInputCurrent(node.id);
    }
  }

  /** Gives up the baseline, for work that needs every node as an object. */
  #unpack(): void {
    if (!this.#baseline) return;
    const needed = this.#baseline.unpack();
    for (const node of needed) node.pass = this.#pass;
    this.#visited = needed.concat(this.#visited);
    this.#counts = this.counts;
    this.#baseline = undefined;
  }

  #refresh(node: Node): void {
    if (node.trace === this.#baseline?.trace && this.#baseline.need(node.index)) {
      node.pass = this.#pass;
      return;
    }
    const { sort } = node.kind;
    if (sort === "input") this.#probe(node);
    else {
      const provenance = this.#update(node);
      if (sort === "rule") this.#counts[provenance]++;
    }
    node.pass = this.#pass;
    this.#visited.push(node);
  }

  #probe(node: Node): void {
    if (node.hasValue && !node.stale) return;
    node.setValue(node.kind.evaluate(node.argument), Trace.NONE);
    node.stale = false;
  }

  #update(node: Node): Provenance {
    let cause: Id | "" = "";
    if (node.hasValue) {
      const changed = this.#firstChanged(node.trace, node.index);
      if (!changed) return "local";
      cause = changed.kind.sort === "input" ? changed.id : changed.cause;
    }
    const provenance = this.#offers.find(({ trace }) => this.#take(node, trace))?.provenance ?? this.#run(node);
    node.cause = cause;
    return provenance;
  }

  /** In order, since what a node reads next can depend on what it has read. */
  #firstChanged(trace: Trace, index: number): Node | undefined {
    const baseline = trace === this.#baseline?.trace ? this.#baseline : undefined;
    for (let edge = trace.firstEdgeOf(index), end = trace.firstEdgeOf(index + 1); edge < end; edge++) {
      const position = trace.endOf(edge);
      if (baseline?.need(position)) continue;
      const dependency = trace.nodeAt(position);
      if (dependency.pass !== this.#pass) this.#refresh(dependency);
      if (!dependency.isAsIn(trace, position)) return dependency;
    }
    return undefined;
  }

  #take(node: Node, trace: Trace): boolean {
    const index = trace.pack?.positionOf(node.id);
    if (index === undefined || this.#firstChanged(trace, index)) return false;
    node.takeFrom(trace, index);
    return true;
  }

  #run(node: Node): Provenance {
    const outer = this.#running;
    const run: Run = { number: ++this.#runs, dependencies: [], notes: [] };
    this.#running = run;
    try {
      node.setValue(node.kind.evaluate(node.argument), Trace.of(run.dependencies));
    } finally {
      this.#running = outer;
    }
    node.notes = run.notes.length > 0 ? JSON.stringify(run.notes) : "";
    if (node.kind.sort === "rule") this.#computed.push(node.id);
    return "computed";
  }
}
