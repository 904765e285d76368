// A loop is stuck when nothing that it can change opens an exit. A sound loop can hide a stuck
// one, so each is taken apart: a step whose exit can open is either outside the stuck loop, or
// inside it while the steps that write something it tests are not.
//
// That is asked twice: of the ways to the end, and of all the ways out that are left once every cap is spent.

import { groupBy, unique } from "../../support/collections.ts";
import { atKey, error, type Finding, warning } from "../../support/diagnostic.ts";
import { type CellSet, union } from "../cell-set.ts";
import { cycles } from "../components.ts";
import type { Subject } from "../condition.ts";
import { canRuleOut } from "../coverage.ts";
import { dataflowOf } from "../dataflow.ts";
import {
  blocksWithin,
  canFinish,
  isTrap,
  lastingEdges,
  lastingSuccessors,
  leadsToFinish,
  loopAround,
  loopsOf,
} from "../loops.ts";
import { type Access, activeIn, type Destination, type Edge, type Flow, type FlowNode, writesAt } from "../model.ts";
import { aliasOf, belongsTo, overlap, type Scope } from "../places.ts";
import { withAndWithoutHolds } from "../resolve.ts";
import { canGoRound, loopsShutByValues, type ShutLoop } from "../rounds.ts";
import { along, describeRoute, distinct, earliest, nameOf, roundTrip } from "../routes.ts";
import { livesOutside } from "../state.ts";

const code = "stuck-loop";
const LONGEST_LEAD_IN = 16;
const MOST_BRANCHES_TRIED = 16;
const visitsAllowed = (steps: number): number => 50_000 + 20 * steps;

type Changes = (subject: Subject) => boolean;

/** Which of a step's transitions there are to take, and which of them count as a way out. */
interface Ways {
  readonly edgesOf: (node: FlowNode) => readonly Edge[];
  readonly countsBlocked: boolean;
}

const TO_THE_END: Ways = { edgesOf: ({ edges }) => edges, countsBlocked: false };
const ONCE_CAPS_ARE_SPENT: Ways = { edgesOf: lastingEdges, countsBlocked: true };

/** Whether one of a step's exits can open, given which paths can change. */
type Opens = (edges: readonly Edge[], exits: readonly Edge[], changes: Changes) => boolean;

const testsAChange: Opens = (edges, exits, changes) => exits.some((exit) => decidedBy(exit, edges).some(changes));

/** Stricter: `tested && approved` never opens if `tested` stays false. */
const changeSuffices: Opens = (edges, exits, changes) =>
  isCompound(edges)
    ? !canRuleOut(edges, (index) => exits.includes(edges[index]!), changes)
    : testsAChange(edges, exits, changes);

/** Holding the step that writes an exit's value makes a loop stuck, and releasing a held one may reveal a stuck loop. */
export function stuckLoop(flow: Flow): Finding[] {
  return distinct(withAndWithoutHolds(flow).flatMap(stuckIn), ({ at }) => at);
}

function stuckIn(flow: Flow): Finding[] {
  const shut = groupBy(loopsShutByValues(flow), ({ steps }) => loopAround(steps[0]!));
  return flow.lists.flatMap(loopsOf).flatMap((whole) => {
    const loops = cycles(whole, lastingSuccessors).filter((loop) => !isTrap(loop));
    // A loop that cannot finish at all is left to `no-exit`.
    const allWays = canFinish(whole[0]!) ? [ONCE_CAPS_ARE_SPENT, TO_THE_END] : [ONCE_CAPS_ARE_SPENT];
    const searchAll = (opens: Opens, among: FlowNode[][]) =>
      among.flatMap((loop) =>
        allWays.reduce<Finding[]>((found, ways) => (found.length > 0 ? found : search(flow, loop, ways, opens)), []),
      );
    const certain = searchAll(testsAChange, loops);
    if (certain.length > 0) return certain;
    const shown = (shut.get(whole) ?? []).map(reportShut);
    if (shown[0]) return shown.find(({ severity }) => severity === "error") ?? shown[0];
    const compound = loops.filter((loop) => loop.some(({ edges }) => isCompound(edges)));
    return searchAll(changeSuffices, compound);
  });
}

function reportShut({ steps, frozen }: ShutLoop): Finding {
  const isCapped = cycles(steps, lastingSuccessors).length === 0;
  const route = roundTrip(steps, earliest(steps));
  const effect = isCapped ? "repeats in vain until its cap stops the run" : "can repeat for ever";
  const message = `The loop ${describeRoute(route)} can be entered with a value of ${pathsOf(frozen)} that shuts its ways to the end, and no round changes that, so it ${effect}`;
  const help = "Have a step of the loop write that value, or test it before the loop.";
  return along((isCapped ? warning : error)(frozen[0]?.at ?? atKey(route[0]!.step.at), { code, message, help }), route);
}

function search(flow: Flow, whole: FlowNode[], { edgesOf, countsBlocked }: Ways, opens: Opens): Finding[] {
  const { mayWrite } = dataflowOf(flow);
  const changesIn = (steps: readonly FlowNode[]): Changes => {
    const written = steps.reduce<CellSet>((cells, node) => union(cells, mayWrite(node)), false);
    return (subject) =>
      livesOutside(subject.place.field) ||
      (flow.cells.touches(written, subject.place) && !writesOnlyOtherItems(steps, subject));
  };
  // Whether every loop through the step lets it leave by these exits.
  const alwaysOpens = (node: FlowNode, exits: readonly Edge[]): boolean => {
    if (exits.length === 0) return false;
    // A step with one edge must take it, and a faulty condition is reported already.
    if (node.edges.length === 1 || !node.coverage || exits.some(({ to }) => to === "unknown")) return true;
    return opens(edgesOf(node), exits, changesIn([node])) || opens(edgesOf(node), exits, changesIn(leadInto(node)));
  };

  const findings: Finding[] = [];
  const reported = new Set<FlowNode>();
  const pending = [whole];
  let budget = visitsAllowed(whole.length);
  for (let loop = pending.pop(); loop; loop = pending.pop()) {
    const steps = loop;
    const inside = new Set<Destination>(steps);
    const exitsOf = (node: FlowNode): Edge[] =>
      edgesOf(node).filter((edge) => !inside.has(edge.to) && (countsBlocked || leadsToFinish(edge)));
    const loopsAmong = (keep: (node: FlowNode) => boolean): FlowNode[][] => {
      budget -= steps.length;
      return budget < 0 ? [] : cycles(steps.filter(keep), lastingSuccessors);
    };

    const leavers = steps.filter((node) => alwaysOpens(node, exitsOf(node)) || (countsBlocked && blocksWithin(node)));
    for (const node of leavers) inside.delete(node);
    for (const node of leavers) {
      for (const edge of node.incoming) {
        if (edge.max !== undefined || !inside.has(edge.from) || !alwaysOpens(edge.from, [edge])) continue;
        inside.delete(edge.from);
        leavers.push(edge.from);
      }
    }
    if (leavers.length > 0) {
      for (const inner of loopsAmong((node) => inside.has(node))) pending.push(inner);
    } else {
      const changes = changesIn(steps);
      const open = steps.find((node) => exitsOf(node).length > 0 && opens(edgesOf(node), exitsOf(node), changes));
      if (open) {
        for (const [test] of groupBy(testsOf(edgesOf(open)).filter(changes), ({ path }) => path).values()) {
          if (livesOutside(test!.place.field)) continue;
          const frozen = loopsAmong((node) => !changesIn([node])(test!));
          for (const inner of frozen) if (inner.includes(open)) pending.push(inner);
        }
        for (const inner of loopsAmong((node) => node !== open)) pending.push(inner);
      } else if (!steps.some((node) => reported.has(node)) && canGoRound(flow, steps)) {
        for (const node of steps) reported.add(node);
        const certain = opens === testsAChange;
        const frozen = steps
          .flatMap(exitsOf)
          .flatMap((exit) => (certain ? decidedBy(exit, edgesOf(exit.from)) : testsOf(edgesOf(exit.from))))
          .filter((test) => !changes(test));
        findings.push(report(steps, frozen, certain));
      }
    }
    if (budget < 0) return [...findings, tooTangled(whole)];
  }
  return findings;
}

/** Nested maps over one list give their items one place, though as a rule they stand at different items. */
function writesOnlyOtherItems(steps: readonly FlowNode[], subject: Subject): boolean {
  const around: Scope[] = [];
  for (let scope = steps[0]!.list.scope; scope; scope = scope.outer) around.push(scope);
  if (!subject.scope || !around.some(({ isAlias }) => isAlias)) return false;
  // A map within the steps comes to every item.
  const isOfOtherItem = (write: Access) =>
    around.includes(write.scope!) && aliasOf(write) !== aliasOf(subject) && !belongsTo(write.scope!, subject);
  return steps
    .flatMap((node) => [node, ...activeIn(node.lists)].flatMap(writesAt))
    .every((write) => !overlap(write.place, subject.place) || isOfOtherItem(write));
}

/** The step, and those that every route to it passes just before. */
function leadInto(node: FlowNode): FlowNode[] {
  const steps = [node];
  for (const { incoming } of steps)
    if (incoming.length === 1 && steps.length < LONGEST_LEAD_IN) steps.push(incoming[0]!.from);
  return steps;
}

function testsOf(edges: readonly Edge[]): Access[] {
  return edges.flatMap(({ tests }) => tests);
}

function isCompound(edges: readonly Edge[]): boolean {
  return edges.length <= MOST_BRANCHES_TRIED && testsOf(edges).some(({ place }, _, [first]) => place !== first?.place);
}

/** A step's last branch is taken when the others fail, so it depends on all of their tests. */
function decidedBy(edge: Edge, edges: readonly Edge[]): readonly Access[] {
  return edge === edges.findLast(({ max }) => max === undefined) ? testsOf(edges) : edge.tests;
}

function pathsOf(tests: readonly Access[]): string {
  return unique(tests.map(({ path }) => path))
    .slice(0, 5)
    .join(" or ");
}

function report(loop: readonly FlowNode[], frozen: readonly Access[], certain: boolean): Finding {
  const start = earliest(loop);
  const route = roundTrip(loop, start, lastingSuccessors);
  const effect = certain ? "which its exits test" : "whose value alone can keep its exits shut";
  const finding = (certain ? error : warning)(frozen[0]?.at ?? atKey(start.step.at), {
    code,
    message: `Nothing in the loop ${describeRoute(route)} writes ${pathsOf(frozen)}, ${effect}, so it can repeat for ever`,
    help: "Have a step of the loop write that value, or cap the loop with `max` and add `- else: blocked`.",
  });
  return along(finding, route);
}

function tooTangled(loop: readonly FlowNode[]): Finding {
  const start = earliest(loop);
  const message = `The uncapped loops through ${nameOf(start)} are too entangled to prove that none is stuck`;
  return along(warning(atKey(start.step.at), { code, message, help: "Cap them with `max`." }), [start]);
}
