// A failure that no branch tells from a success lets the run go on as if all were well. So each way in which a verdict
// can say "failed" is followed from its write, along the transitions that would not notice it.
import { memoized, unique } from "../../support/collections.ts";
import { type Finding, warning } from "../../support/diagnostic.ts";
import { type CellSet, type Span, union, without } from "../cell-set.ts";
import { reachable } from "../components.ts";
import type { Subject } from "../condition.ts";
import { dataflowOf } from "../dataflow.ts";
import { rewrittenLater } from "../members.ts";
import {
  type Access,
  type Destination,
  type Edge,
  type Flow,
  type FlowNode,
  isStep,
  laneOf,
  writesAt,
} from "../model.ts";
import { overlap, type Place, pathBelow } from "../places.ts";
import { edgesOfPass, edgesWhen, isStageStatus, statusesTestedBy, verdictsOf } from "../results.ts";
import { along, describeRoute, nameOf, trace } from "../routes.ts";
import { type Situation, situationsOf, spreadOver } from "../situations.ts";
import { type Link, spread } from "../spread.ts";

/** A discussion that did not converge counts as `blocked`. */
type Failure = "blocked" | "halt";

/** Where a failure is lost: at the end of the run or of its item, or at the next write. */
type Loss = "ending" | "rewrite";

export function uncheckedResult(flow: Flow): Finding[] {
  const verdicts = flow.active.flatMap(writesAt).flatMap((write) => {
    // A result inside a larger value is for the step that writes it on its own to give, if there is one.
    const later = verdictsOf(write).length > 0 ? rewrittenLater(flow, write) : [];
    return verdictsOf(write).flatMap((place) =>
      later.some((member) => overlap(member, place)) ? [] : { write, place },
    );
  });
  if (verdicts.length === 0) return [];
  const isVerdict = new Set(verdicts.map(({ place }) => place));
  const { all, atStartOf } = situationsOf(flow);
  const canEnd = spread(all, "backward", { through: ({ kind }, later) => kind === "end" || later }).leaving;
  const searches = (["blocked", "halt"] as const).flatMap((failure) => {
    const reading = memoized((node: FlowNode) => readingOf(node, failure, isVerdict));
    return (["ending", "rewrite"] as const).map((loss) => ({ failure, ...search(flow, loss, reading, canEnd) }));
  });

  const reported = new Set<Access>();
  return verdicts.flatMap(({ write, place }) => {
    if (reported.has(write)) return [];
    const links = atStartOf(write.node).flatMap((each) => each.links);
    const found = searches.flatMap((each) => {
      const counts = (link: Link<Situation>) => each.failure === "blocked" || haltGoesOn(link, place);
      const start = links.find((link) => each.loses(link, place) && counts(link));
      return start ? { ...each, start } : [];
    });
    if (!found[0]) return [];
    reported.add(write);
    const { start, loses, isLostAt } = found[0];
    const isGoal = (each: Situation) => isLostAt(each, place);
    const rest = isGoal(start.to)
      ? { route: start.to.kind === "step" ? [start.to.node] : [], goal: start.to }
      : trace(start.to, "forward", isGoal, (link) => loses(link, place));
    return report(
      write,
      place,
      found.map(({ failure }) => failure),
      [write.node, ...rest.route],
      rest.goal,
    );
  });
}

/** A halt in an item or a branch ends the run there by itself, so it matters only if a test sends it on to more work. */
function haltGoesOn({ edge }: Link<Situation>, place: Place): boolean {
  const { from, to } = edge!;
  return (
    isStageStatus(place) &&
    (!laneOf(from) || (isStep(to) && statusesTestedBy(from).some((each) => each.place === place)))
  );
}

function search(flow: Flow, loss: Loss, reading: (node: FlowNode) => Reading, canEnd: (at: Situation) => CellSet) {
  const { cells } = flow;
  const { ownWrites, ownCellsOf, itemStateOf } = dataflowOf(flow);
  const goneAt = ({ kind, node }: Situation): CellSet =>
    kind === "step" ? ownWrites(node) : kind === "lane-end" && node.step.kind === "map" && itemStateOf(node);
  const lostAt = (at: Situation): CellSet =>
    at.kind === "end"
      ? loss === "ending"
      : canEnd(at) !== false && (at.kind === "step") === (loss === "rewrite") && goneAt(at);
  const along = ({ edge }: Link<Situation>, later: CellSet): CellSet => {
    if (!edge?.branch) return later;
    const { noticed, heeded } = reading(edge.from).get(edge)!;
    return without(later, cells.of(loss === "ending" ? noticed : [...noticed, ...heeded]));
  };
  const { leaving } = spreadOver(flow, "backward", {
    along,
    // An empty list has no results in it.
    through: (at, later) =>
      union(without(later, at.kind === "no-items" ? ownCellsOf(at.node) : goneAt(at)), lostAt(at)),
  });
  return {
    loses: (link: Link<Situation>, verdict: Span) => cells.touches(along(link, leaving(link.to)), verdict),
    isLostAt: (at: Situation, verdict: Span) => cells.touches(lostAt(at), verdict),
  };
}

/**
 * For each transition of a step, the verdicts whose failure it has `noticed`: the failure never takes it, or success
 * never goes where it leads. A failure that it has only `heeded` is kept from some route of success, and shares this
 * one, as in the `else` after `status == pass && tested`. The work may then be done again, but the run may not finish.
 */
type Reading = ReadonlyMap<Edge, { noticed: Place[]; heeded: Place[] }>;

function readingOf(node: FlowNode, failure: Failure, isVerdict: ReadonlySet<Place>): Reading {
  const { edges, coverage } = node;
  const reading = new Map(edges.map((edge) => [edge, { noticed: [] as Place[], heeded: [] as Place[] }]));
  const tested = new Map<Place, Subject>(edges.flatMap(({ tests }) => tests.map((test) => [test.place, test])));
  for (const [place, subject] of tested) {
    if (!isVerdict.has(place)) continue;
    const isStatus = isStageStatus(place);
    const destinationsWhen = (value: string | boolean) => new Set(edgesWhen(node, [[subject, value]]).map(onwardOf));
    const failing = new Set(edgesWhen(node, [[subject, isStatus && failure]]));
    const ofFailure = new Set([...failing].map(onwardOf));
    const ofPass = isStatus ? new Set(edgesOfPass(node).map(onwardOf)) : destinationsWhen(true);
    // Whoever gives `blocked` a branch of its own, and leaves `halt` to share one with `pass-with-gap`, forgot it.
    const ofGap = isStatus && failure === "halt" ? destinationsWhen("pass-with-gap") : new Set();
    for (const to of ofGap.size > 0 ? destinationsWhen("blocked") : []) ofGap.delete(to);
    const isDenied = [...ofPass].some((to) => !ofFailure.has(to));
    const firstTest = edges.findIndex(({ tests }) => tests.some((test) => test.place === place));
    edges.forEach((edge, index) => {
      const { noticed, heeded } = reading.get(edge)!;
      const to = onwardOf(edge);
      // `end` is success, even if a pass has further steps on its way there. Only a halt in a lane stops the run anyway.
      const isOfSuccess = ofPass.has(to) || ofGap.has(to) || (to === "end" && (failure === "blocked" || !laneOf(node)));
      // A faulty condition is reported already.
      if (!coverage || !failing.has(edge) || !isOfSuccess) noticed.push(place);
      else if (isDenied && index >= firstTest) heeded.push(place);
    });
  }
  return reading;
}

/** A failure that is sent to a held step goes on to wherever that leads. */
function onwardOf({ to }: Edge): Destination {
  const next = (each: Destination) =>
    isStep(each) && each.held !== undefined && each.edges.length === 1 ? [each.edges[0]!.to] : [];
  return [...reachable([to], next)].at(-1)!;
}

function report(
  write: Access,
  verdict: Place,
  failures: readonly Failure[],
  route: FlowNode[],
  goal: Situation | undefined,
): Finding {
  const { node, path, place, at } = write;
  const isStatus = isStageStatus(verdict);
  const result = isStatus && verdict !== place ? path + pathBelow(place, verdict.parent) : path;
  const says = isStatus ? `says ${unique(failures).join(" or ")} in ${result}` : `sets ${path} to false`;
  // A halt in an item or a branch keeps the run from finishing, but not from the steps on this route.
  const last = laneOf(node) && !failures.includes("blocked") ? undefined : goal;
  const until = last?.kind === "step" ? ` until ${nameOf(last.node)} replaces it` : "";
  const fate = last?.kind === "end" ? "finishes" : `goes on${until}`;
  const message = `If ${nameOf(node)} ${says}, no branch tells that from success, and the run ${fate}: ${describeRoute(route)}`;
  const help = !isStatus
    ? `Branch on ${path}, or remove \`converged\` so that a discussion without agreement stops the run.`
    : result.includes("[]")
      ? "Map over the list, and branch on each item's status."
      : `Branch on its status on this route, and send blocked and halt somewhere other than pass goes.`;
  return along(warning(at, { code: "unchecked-result", message, help }), route);
}
