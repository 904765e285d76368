// A flow as one flat graph, so that a check can follow a route into and out of the steps that hold other steps.
//
// A parallel step's branches come one after another, which changes nothing unless they race. A map's steps come once,
// for one item that stands for any, and every map over a list has that same item. So what one map learns of an item
// still holds in the next.
import { memoized } from "../support/collections.ts";
import { dataflowOf } from "./dataflow.ts";
import { isSerialMap } from "./gates.ts";
import { type Edge, type Flow, type FlowNode, isStep, type StepList } from "./model.ts";
import { link, type Vertex } from "./spread.ts";

type SiteKind =
  /** A step with no steps inside it, or a held step. It reads, writes, and then follows its `then`. */
  | "step"
  /** A map, parallel step or sub-flow does its own reads here, and follows its `then` at "leave". */
  | "enter"
  | "leave"
  | "no-items"
  | "item"
  /** The end of an item or of a branch. */
  | "lane-end"
  /** The way back from one item of a serial map to the next. Only a map whose items share something has it. */
  | "next-item"
  /** The end of the run. A route to `blocked` just stops. */
  | "end";

export interface Site extends Vertex<Site> {
  readonly kind: SiteKind;
  /** For the kinds that are not steps, the map or parallel step. Only "end" has none. */
  readonly node: FlowNode;
  /** For "lane-end", the list that ends. */
  readonly lane?: StepList;
}

interface Sites {
  /** The start comes first and the end last. The sites inside a step lie between its "enter" and its "leave". */
  readonly all: readonly Site[];
  /** Where each step that a run can reach starts. */
  readonly entries: ReadonlyMap<FlowNode, Site>;
  /** Where it follows its `then`. */
  readonly exits: ReadonlyMap<FlowNode, Site>;
  /** Where each branch of a parallel step starts. */
  readonly starts: ReadonlyMap<StepList, Site>;
}

export function hasNextItem(map: FlowNode): boolean {
  return isSerialMap(map) && map.step.kind === "map" && map.step.maxItems !== 1;
}

export const sitesOf = memoized((flow: Flow): Sites => {
  const all: Site[] = [];
  const entries = new Map<FlowNode, Site>();
  const exits = new Map<FlowNode, Site>();
  const starts = new Map<StepList, Site>();
  const add = (kind: SiteKind, node: FlowNode, lane?: StepList): Site => {
    const site = { kind, node, lane, rank: all.length, links: [], incoming: [] };
    all.push(site);
    return site;
  };

  /** Adds a list's sites, and then the one that it ends at. */
  function addList(list: StepList, addEnd: () => Site): { start: Site; end: Site } {
    for (const node of list.order) addStep(node);
    const end = addEnd();
    const siteAt = ({ to }: Edge) => (isStep(to) ? entries.get(to)! : end);
    for (const node of list.order)
      for (const edge of node.edges) if (edge.to !== "blocked") link(exits.get(node)!, siteAt(edge), edge);
    return { start: list.order[0] ? entries.get(list.order[0])! : end, end };
  }

  function addStep(node: FlowNode): void {
    const isPlain = node.held !== undefined || node.lists.length === 0;
    const entry = add(isPlain ? "step" : "enter", node);
    entries.set(node, entry);
    exits.set(node, isPlain ? entry : node.step.kind === "map" ? addMap(node, entry) : addLists(node, entry));
  }

  function addMap(node: FlowNode, entry: Site): Site {
    const body = node.lists[0]!;
    const [none, item] = [add("no-items", node), add("item", node)];
    const { start, end } = addList(body, () => add("lane-end", node, body));
    const next = hasNextItem(node) && dataflowOf(flow).sharedWritesOf(node) !== false && add("next-item", node);
    const exit = add("leave", node);
    chain(entry, none, exit);
    chain(entry, item, start);
    chain(end, exit);
    if (next) chain(end, next, item);
    return exit;
  }

  function addLists(node: FlowNode, entry: Site): Site {
    const isParallel = node.step.kind === "parallel";
    let last = entry;
    for (const list of node.lists) {
      const { start, end } = addList(list, () => (isParallel ? add("lane-end", node, list) : add("leave", node)));
      starts.set(list, start);
      link(last, start);
      last = end;
    }
    if (isParallel) link(last, (last = add("leave", node)));
    return last;
  }

  addList(flow.root, () => add("end", undefined as never));
  return { all, entries, exits, starts };
});

function chain(...sites: Site[]): void {
  sites.slice(1).forEach((site, index) => link(sites[index]!, site));
}
