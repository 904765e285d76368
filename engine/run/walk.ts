// What each kind of step does, and where a run goes next. docs/reference/run-rules.md says the same in prose.

import { compare, evaluate, type Scalar } from "./conditions.ts";
import { discuss } from "./discussion.ts";
import { ask, atOnce, type Lane, Lanes, type Work } from "./lanes.ts";
import type { Checkpoint, Frame, Position } from "./position.ts";
import {
  type Destination,
  type Fetch,
  type Json,
  type MapStep,
  nameOf,
  type Path,
  type Program,
  type Step,
  type Test,
  type Values,
  type WorkStep,
} from "./program.ts";
import { saysHalt } from "./schema.ts";
import { Scope } from "./state.ts";
import type { Outcome, TicketKind, Visit } from "./ticket.ts";

export const MOST_STEPS = 100_000;

const TICKET_KINDS = { gate: "gate", async: "outside" } satisfies Partial<Record<Step["kind"], TicketKind>>;

export class Walk {
  readonly lanes: Lanes;
  readonly scope: Scope;
  readonly position: Position;
  /** Those that are over, in that order. After a checkpoint, only the later ones. */
  readonly visits: Visit[] = [];
  /** A step in a lane has said `halt`. */
  isHalted = false;
  isEndless = false;
  /** The first value that a condition or a map needed, and that it lacked. */
  missing?: { readonly visit: Visit; readonly path: Path };
  readonly #steps: Program["steps"];

  constructor(program: Program<unknown>, inputs: Values, checkpoint?: Checkpoint) {
    this.#steps = program.steps;
    this.position = checkpoint?.position ?? { root: { at: program.start }, visitCounts: {}, begun: 0, over: 0 };
    const { root } = this.position;
    this.scope = new Scope(program.fields, inputs, (root.cells ??= {}));
    this.lanes = new Lanes(program.mostAtOnce);
    this.lanes.start((lane) => this.#list(root, lane, this.scope), checkpoint);
  }

  /** Why the run is blocked. */
  get reason(): string | undefined {
    return this.position.reason;
  }

  /** Ends the run as blocked, even if its last result has just finished it. */
  stop(reason: string): void {
    this.position.reason ??= reason;
    this.lanes.abandon();
  }

  /** A step whose ticket still waits for room has not started, so it gets the new value too. */
  edit(field: string, value: Json): void {
    this.scope.edit(field, value);
    for (const { visit, part } of this.lanes.waiting())
      if (!part) visit.reads = (visit.step as WorkStep).reads.map((path) => visit.scope.read(path));
  }

  *#list(frame: Frame, lane: Lane, scope: Scope): Work {
    while (frame.at !== "end" && frame.at !== "blocked") {
      const step = this.#steps[frame.at]!;
      const visit: Visit = { id: (frame.visit ??= this.#nextVisit(step, scope)), step, scope };
      if (this.position.begun > MOST_STEPS) {
        this.isEndless = true;
        return this.#block(visit, `comes after ${MOST_STEPS} steps, which is the most that a run may take`);
      }
      const isDone: boolean = step.held !== undefined || (yield* this.#step(visit, frame, lane));
      if (this.lanes.isFree(lane)) visit.to = isDone ? yield* this.#route(visit, frame) : "blocked";
      this.visits.push(visit);
      this.position.over++;
      frame.at = this.lanes.isFree(lane) ? visit.to! : "blocked";
      frame.visit = frame.inner = undefined;
    }
    return frame.at === "end";
  }

  #nextVisit({ number, label }: Step, scope: Scope): string {
    const { visitCounts } = this.position;
    const place = scope.item ? `${number}-i${scope.items.join(".")}` : number;
    this.position.begun++;
    visitCounts[place] = (visitCounts[place] ?? 0) + 1;
    // A ticket goes on a command line and into a file's name.
    const word = label.slice(0, 40).replace(/^\W+|[^\w-]+/g, "") || "step";
    return `${word}-${place}-v${visitCounts[place]}`;
  }

  #step(visit: Visit, frame: Frame, lane: Lane): Work {
    const { step, scope } = visit;
    if (step.kind === "map") return this.#map(visit, step, frame, lane);
    if (!("starts" in step)) return this.#work(visit, step, lane);
    frame.inner ??= step.starts.map((at) => ({ at }));
    if (step.kind === "subflow") return this.#list(frame.inner[0] as Frame, lane, scope);
    return this.#join(frame.inner, [...frame.inner.keys()], () => scope);
  }

  /** Runs some of a step's lists at once, each in a lane of its own. */
  *#join(lists: (Frame | boolean)[], chosen: readonly number[], scopeOf: (frame: Frame, index: number) => Scope): Work {
    const open = chosen.filter((index) => typeof lists[index] !== "boolean");
    yield* atOnce(open.map((index) => (lane) => this.#lane(lists, index, lane, scopeOf(lists[index] as Frame, index))));
    return chosen.every((index) => lists[index]);
  }

  *#lane(lists: (Frame | boolean)[], index: number, lane: Lane, scope: Scope): Work {
    return (lists[index] = yield* this.#list(lists[index] as Frame, lane, scope));
  }

  *#work(visit: Visit, step: WorkStep, lane: Lane): Work {
    const { id, scope } = visit;
    const { schema } = step;
    visit.reads = step.reads.map((path) => scope.read(path));
    let outcome: Outcome;
    if (step.kind === "discussion") outcome = yield* discuss(visit, step, () => this.lanes.isFree(lane));
    else if (step.kind !== "agent") outcome = yield* ask({ id, kind: TICKET_KINDS[step.kind], visit, schema });
    else
      outcome = yield* ask({
        id,
        kind: step.agent ? "agent" : "self",
        visit,
        schema,
        agent: step.agent,
        worktree: step.worktree,
      });
    if (!outcome) return false;
    visit.hasRun = true;
    if ("failure" in outcome) return this.#fail(visit, step, outcome.failure);

    const { result } = outcome;
    visit.result = result;
    for (const path of step.writes) scope.write(path, result[path.name]);
    if (step.kind === "discussion" && step.converged) scope.write(step.converged, !visit.objections);
    if (lane.outer && saysHalt(result, schema)) this.#halt(visit, lane);
    return true;
  }

  #fail(visit: Visit, step: WorkStep, failure: string): boolean {
    visit.failure = failure;
    if (step.kind === "gate") this.lanes.stopAllBut();
    if (step.kind !== "async" || step.policy === "block") return this.#block(visit, failure);
    if (step.policy === "skip") for (const path of step.writes) visit.scope.clear(path);
    return true;
  }

  #halt({ step }: Visit, lane: Lane): void {
    if (!this.isHalted) this.position.reason = `${nameOf(step)} says halt`;
    this.isHalted = true;
    if (this.lanes.isFree(lane)) this.lanes.stopAllBut(lane);
  }

  *#map(visit: Visit, map: MapStep, frame: Frame, lane: Lane): Work {
    const items = (frame.inner ??= yield* this.#itemsOf(visit, map, lane));
    if (!items) return false;
    const scopeOf = (item: Frame, index: number) =>
      new Scope(map.fields, {}, (item.cells ??= {}), { outer: visit.scope, map, index });
    if (!map.isSerial) return yield* this.#join(items, [...items.keys()], scopeOf);
    for (const index of items.keys())
      if (items[index] !== true && !((yield* this.#join(items, [index], scopeOf)) && this.lanes.isFree(lane)))
        return false;
    return true;
  }

  /** Undefined if the map cannot start. */
  *#itemsOf(visit: Visit, map: MapStep, lane: Lane): Work<Frame[] | undefined> {
    for (const fetch of map.fetches ?? []) {
      const fetched = yield* this.#fetch(visit, fetch, "list");
      if (fetched === undefined || !this.lanes.isFree(lane)) return undefined;
      visit.scope.write(map.over, fetched);
    }
    const list = visit.scope.read(map.over);
    const { mostItems = Infinity } = map;
    if (!Array.isArray(list)) this.#lack(visit, map.over);
    else if (list.length > mostItems) this.#block(visit, `has ${list.length} items, but max_items is ${mostItems}`);
    else return list.map(() => ({ at: map.start }));
    return undefined;
  }

  *#route(visit: Visit, frame: Frame): Work<Destination> {
    const { step, scope } = visit;
    const fetched = new Map<string, Json>();
    const known = (path: Path) => (fetched.get(path.name) ?? scope.read(path) ?? undefined) as Scalar | undefined;
    const decide = ({ subject, operator, against }: Test): boolean | undefined => {
      const left = known(subject);
      const right = typeof against === "object" ? known(against) : against;
      return left === undefined || right === undefined ? undefined : compare(left, operator, right);
    };
    for (const route of step.routes) {
      const key = route.max !== undefined && `${step.number}/${step.routes.indexOf(route)}`;
      const uses = (key && frame.taken?.[key]) || 0;
      if (uses >= (route.max ?? Infinity)) continue;
      for (const fetch of route.fetches ?? []) {
        if (fetched.has(fetch.path.name)) continue;
        const value = yield* this.#fetch(visit, fetch, fetched.size + 1);
        if (value === undefined) return "blocked";
        fetched.set(fetch.path.name, value);
      }
      const outcome = !route.when || evaluate(route.when, decide);
      if (outcome === false) continue;
      if (outcome !== true) {
        this.#lack(visit, known(outcome.subject) === undefined ? outcome.subject : (outcome.against as Path));
        return "blocked";
      }
      if (key) frame.taken = { ...frame.taken, [key]: uses + 1 };
      const isUnapproved = step.held !== undefined && step.hasGate;
      if (route.to === "blocked")
        this.#block(visit, isUnapproved ? "is held, so nobody approves" : "routes to blocked");
      return route.to;
    }
    this.#block(visit, "has no branch that matches");
    return "blocked";
  }

  /** Has the orchestrator look up a value that lives outside the run. */
  *#fetch(visit: Visit, { path, schema }: Fetch, suffix: string | number): Work<Json | undefined> {
    const text = () => `Look up the present value of \`${path.name}\`. Do not guess it. It lives at: ${path.outside}`;
    const outcome = yield* ask({
      id: `${visit.id}-fetch-${suffix}`,
      kind: "self",
      visit,
      schema,
      part: { kind: "fetch", text },
    });
    if (outcome && "result" in outcome) return outcome.result[path.name];
    if (outcome) this.#block(visit, `needs ${path.name}, which could not be fetched`);
    return undefined;
  }

  #lack(visit: Visit, path: Path): false {
    this.missing ??= { visit, path };
    return this.#block(visit, `needs ${path.name}, which has no value`);
  }

  #block({ step }: Visit, why: string): false {
    this.position.reason ??= `${nameOf(step)} ${why}`;
    return false;
  }
}
