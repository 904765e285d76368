// A situation is a site of the flow, with what the route to it has shown of the values that a later branch tests. Two
// routes that know different things stay apart, so a check that follows situations never follows a route that the
// conditions rule out. In most flows, each site has one situation.
import { type Scalar } from "../run/conditions.ts";
import { append, memoized, unique } from "../support/collections.ts";
import { type CellSet, union, without } from "./cell-set.ts";
import type { Subject } from "./condition.ts";
import { type Coverage, coverageGiven } from "./coverage.ts";
import { dataflowOf } from "./dataflow.ts";
import { bearingOn, equals, type Fact, Facts } from "./facts.ts";
import { inputsOf } from "./inputs.ts";
import { isInLoop, loopAround } from "./loops.ts";
import { activeIn, type Edge, type Flow, type FlowNode, type StepList } from "./model.ts";
import { aliasOf, initialAt, lengthOf, type Scope } from "./places.ts";
import { type Site, sitesOf } from "./sites.ts";
import { type Link, link, type Rules, type Spread, spread, type Vertex } from "./spread.ts";

export interface Situation extends Vertex<Situation>, Pick<Site, "kind" | "node"> {
  readonly site: Site;
  readonly facts: readonly Fact[];
  /** Those that still hold once the step has written. */
  factsAfter: readonly Fact[];
  /** Set in a branch that runs although an earlier branch never ends. Such a route stops at this list's end. */
  readonly aside?: StepList;
  /** The transitions that can be taken from here, those to `blocked` among them. */
  edges: readonly Edge[];
  /** Of the step's branches, among the values that can get here. */
  coverage?: Coverage;
}

interface Situations {
  /** In the order of their sites. */
  readonly all: readonly Situation[];
  /** Empty for a step that no run gets to. */
  readonly atStartOf: (node: FlowNode) => readonly Situation[];
  readonly atThenOf: (node: FlowNode) => readonly Situation[];
  /** The lists in which, or inside which, known values rule a branch out. */
  readonly narrowed: ReadonlySet<StepList>;
}

// Past these limits facts are forgotten. A check then sees more routes, and so still misses nothing.
const MOST_SITUATIONS = 20_000;
const LEAST_FOR_EACH_SITE = 4;
const MOST_FACTS = 64;
const MOST_CAPS_FOLLOWED = 4;
const MOST_TESTS = 5_000_000;

export const situationsOf = memoized((flow: Flow): Situations => new Explorer(flow).explore());

/** `spread` over a flow's situations. Nothing that is an item's own passes to the next item. */
export function spreadOver(
  flow: Flow,
  direction: "forward" | "backward",
  { initial, through, along }: Rules<Situation>,
  among = situationsOf(flow).all,
): Spread<Situation> {
  const { ownCellsOf } = dataflowOf(flow);
  return spread(among, direction, {
    initial,
    along,
    through: (at, cells) => through(at, at.kind === "next-item" ? without(cells, ownCellsOf(at.node)) : cells),
  });
}

/** The situations from a step's start to its `then`. */
export function situationsIn(flow: Flow, node: FlowNode): readonly Situation[] {
  const { all, atStartOf } = situationsOf(flow);
  const { exits } = sitesOf(flow);
  const first = atStartOf(node)[0]?.rank ?? all.length;
  let end = first;
  while (end < all.length && all[end]!.site.rank <= exits.get(node)!.rank) end++;
  return all.slice(first, end);
}

class Explorer {
  readonly #flow;
  readonly #sites;
  readonly #facts = new Facts();
  readonly #bySite: Situation[][];
  readonly #byKey = new Map<string, Situation>();
  /** For each site that is full, the facts that all the later arrivals have had. */
  readonly #common = new Map<Site, readonly Fact[]>();
  readonly #coverages = new Map<string, Coverage>();
  readonly #narrowed = new Set<StepList>();
  readonly #found: Situation[] = [];
  readonly #mostForEachSite;
  /** The cells that a branch may test before they are written again. */
  readonly #tested;
  readonly #defaults = new Map<Scope | undefined, Fact[]>();
  #tests = 0;

  constructor(flow: Flow) {
    this.#flow = flow;
    this.#sites = sitesOf(flow);
    const { all } = this.#sites;
    this.#bySite = all.map(() => []);
    this.#mostForEachSite = Math.max(LEAST_FOR_EACH_SITE, MOST_SITUATIONS / all.length);
    const { cellsOf } = dataflowOf(flow);
    this.#tested = spread(all, "backward", {
      through: (site, later) => without(union(later, cellsOf(testedAt(site))), this.#changedAt(site)),
    }).leaving;
    for (const subject of all.flatMap(testedAt)) {
      const { field } = subject.place;
      const value = inputsOf(flow).has(field) ? undefined : initialAt(subject.place);
      for (const fact of value === undefined ? [] : this.#facts.whenTrue(equals(subject, value as Scalar)))
        append(this.#defaults, field.owner, fact);
    }
  }

  explore(): Situations {
    this.#arrive(this.#sites.all[0]!, this.#defaults.get(undefined) ?? []);
    for (const situation of this.#found) this.#leave(situation);
    const all = this.#bySite.flat();
    all.forEach((situation, rank) => (situation.rank = rank));
    const at = (sites: ReadonlyMap<FlowNode, Site>) => (node: FlowNode) =>
      this.#bySite[sites.get(node)?.rank ?? -1] ?? [];
    return { all, atStartOf: at(this.#sites.entries), atThenOf: at(this.#sites.exits), narrowed: this.#narrowed };
  }

  /** Other items run before a map's item and after it, and may change what they share. */
  readonly #changedAt = memoized(({ kind, node }: Site): CellSet => {
    const { ownWrites, sharedWritesOf, itemStateOf, ownCellsOf } = dataflowOf(this.#flow);
    if (kind === "step") return ownWrites(node);
    if (kind === "next-item") return ownCellsOf(node);
    const isAroundItem = kind === "item" || (kind === "lane-end" && node.step.kind === "map");
    return isAroundItem ? union(sharedWritesOf(node), itemStateOf(node)) : false;
  });

  #leave(from: Situation): void {
    const { site, kind, node, aside } = from;
    if (kind === "lane-end" && site.lane === aside) return;
    const facts = (from.factsAfter = this.#factsAfter(from));
    const go = (to: Site, known: readonly Fact[], edge?: Edge, lane = aside) =>
      link(from, this.#arrive(to, known, edge, lane), edge);

    if (kind === "step" || kind === "leave") {
      const coverage = (from.coverage = node.edges[0]?.branch
        ? node.coverage && this.#coverage(site, node.edges, facts)
        : node.coverage);
      from.edges =
        coverage && coverage !== node.coverage ? node.edges.filter((_, index) => coverage.taken[index]) : node.edges;
      if (from.edges.length < node.edges.length) this.#noteNarrowed(node);
      for (const { to, edge } of site.links)
        if (from.edges === node.edges || from.edges.includes(edge!)) go(to, this.#factsAlong(edge!, facts), edge);
    } else if (kind === "enter" && node.over) {
      const isEmpty = equals(testedAt(site)[0]!, 0);
      const taken = this.#coverage(site, [{ condition: isEmpty }, {}], facts)?.taken ?? [true, true];
      const [none, item] = site.links as [Link<Site>, Link<Site>];
      if (taken[0]) go(none.to, [...facts, ...this.#facts.whenTrue(isEmpty)]);
      if (taken[1]) go(item.to, [...facts, ...this.#facts.whenFalse(isEmpty)]);
      if (taken.includes(false)) this.#noteNarrowed(node);
    } else {
      for (const { to } of site.links) go(to, facts);
      if (kind === "enter")
        for (const lane of lanesAside(node)) go(this.#sites.starts.get(lane)!, facts, undefined, lane);
    }
  }

  #factsAfter({ site, kind, node, facts }: Situation): readonly Fact[] {
    const scope = kind === "item" || kind === "lane-end" ? node.lists[0]!.scope : undefined;
    const isItem = scope !== undefined && node.step.kind === "map";
    const changes = (subject: Subject) =>
      this.#flow.cells.touches(this.#changedAt(site), subject.place) || (isItem && aliasOf(subject) === scope);
    const kept = facts.length === 0 ? facts : facts.filter(({ subjects }) => !subjects.some(changes));
    return kind === "item" ? [...kept, ...(this.#defaults.get(scope) ?? [])] : kept;
  }

  /** A branch is taken only if those before it are not, unless their caps have run out. */
  #factsAlong(edge: Edge, facts: readonly Fact[]): readonly Fact[] {
    const { edges, list } = edge.from;
    const stays = isInLoop(edge);
    const known = facts.filter(
      ({ unspent }) => !unspent || (unspent !== edge && (stays || unspent.from.list !== list)),
    );
    if (!edge.branch) return known;
    const position = edges.indexOf(edge);
    for (const earlier of edges.slice(Math.max(0, position - MOST_FACTS), position))
      if (earlier.condition && !mayBeSpent(earlier, facts)) known.push(...this.#facts.whenFalse(earlier.condition));
    return edge.condition ? [...known, ...this.#facts.whenTrue(edge.condition)] : known;
  }

  /** Undefined for a map, and the step's own coverage for a `then`, if nothing that is known bears on it. */
  #coverage(site: Site, guards: readonly Partial<Edge>[], facts: readonly Fact[]): Coverage | undefined {
    const own = site.kind === "enter" ? undefined : site.node.coverage;
    const tested = testedAt(site);
    const given = bearingOn(facts, (place) => tested.some((subject) => subject.place === place));
    const sure = guards.map((guard) => guard.max !== undefined && !mayBeSpent(guard as Edge, facts));
    if ((given.length === 0 && !sure.includes(true)) || own?.tooComplex) return own;
    const key = `${site.rank} ${given.map(({ id }) => id).join()} ${sure.join()}`;
    if (!this.#coverages.has(key) && this.#tests < MOST_TESTS) {
      const capped = guards.map(({ condition, max }, index) => ({ condition, max: sure[index] ? undefined : max }));
      const coverage = coverageGiven(
        capped,
        given.map(({ condition }) => condition!),
      );
      this.#tests += coverage.work;
      this.#coverages.set(key, coverage);
    }
    const coverage = this.#coverages.get(key);
    return coverage && !coverage.tooComplex ? coverage : own;
  }

  #arrive(site: Site, known: readonly Fact[], edge?: Edge, aside?: StepList): Situation {
    const here = this.#bySite[site.rank]!;
    const entersLoop = (site.kind === "step" || site.kind === "enter") && !(edge && isInLoop(edge));
    const loop = entersLoop ? loopAround(site.node) : undefined;
    const caps = [
      ...known.filter(({ unspent }) => unspent),
      ...(loop ? capsFollowedIn(loop).map(this.#facts.unspent) : []),
    ];
    const values = bearingOn(known, (place) => this.#flow.cells.touches(this.#tested(site), place));
    let facts = unique([...caps, ...values])
      .slice(-MOST_FACTS)
      .sort((a, b) => a.id - b.id);
    const keyOf = () => `${site.rank} ${aside?.prefix} ${facts.map(({ id }) => id).join()}`;
    let key = keyOf();
    const fullness = here.length / this.#mostForEachSite;
    if (fullness >= 0.5 && !this.#byKey.has(key)) {
      // What is known of caps goes first, then what the routes disagree on, and at last everything.
      facts = fullness >= 1.5 ? [] : facts.filter(({ unspent }) => !unspent);
      if (fullness >= 1 && !this.#byKey.has(keyOf())) {
        facts = facts.filter((fact) => this.#common.get(site)?.includes(fact) ?? true);
        this.#common.set(site, facts);
      }
      key = keyOf();
    }
    let situation = this.#byKey.get(key);
    if (!situation) {
      const { kind, node } = site;
      situation = {
        site,
        kind,
        node,
        facts,
        factsAfter: facts,
        aside,
        rank: 0,
        links: [],
        incoming: [],
        edges: [],
        coverage: undefined,
      };
      this.#byKey.set(key, situation);
      here.push(situation);
      this.#found.push(situation);
    }
    return situation;
  }

  #noteNarrowed(node: FlowNode): void {
    for (let list: StepList | undefined = node.list; list; list = list.owner?.list) this.#narrowed.add(list);
  }
}

/** A map tests whether its list is empty. */
const testedAt = memoized(({ kind, node }: Site): readonly Subject[] => {
  if (kind === "step" || kind === "leave") return node.edges.flatMap(({ tests }) => tests);
  const over = kind === "enter" ? node.over : undefined;
  return over ? [{ path: `${over.path}.length`, place: lengthOf(over.place), scope: over.scope }] : [];
});

function mayBeSpent(edge: Edge, facts: readonly Fact[]): boolean {
  return edge.max !== undefined && isInLoop(edge) && !facts.some(({ unspent }) => unspent === edge);
}

/** A step that is reached only once a cap has run out can count on all that the loop has written. */
const capsFollowedIn = memoized((loop: readonly FlowNode[]): Edge[] => {
  const caps = loop.flatMap(({ edges }) =>
    edges.filter(
      (edge, index) =>
        edge.max !== undefined && isInLoop(edge) && edges.slice(index + 1).some(({ to }) => to !== "blocked"),
    ),
  );
  return caps.length > MOST_CAPS_FOLLOWED ? [] : caps;
});

/** The branches that follow one which might not end. They run all the same. */
const lanesAside = memoized((node: FlowNode): readonly StepList[] => {
  const mayStop = (list: StepList) =>
    list.order.some((each) =>
      [each, ...activeIn(each.lists)].some(({ edges }) => edges.some(({ branch, to }) => branch || to === "blocked")),
    );
  const first = node.step.kind === "parallel" ? node.lists.findIndex(mayStop) : -1;
  return first < 0 ? [] : node.lists.slice(first + 1);
});
