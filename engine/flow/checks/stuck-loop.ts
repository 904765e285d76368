// A loop is stuck when none of its exits tests anything that it can change. A sound loop can hide
// a stuck one, so each is taken apart: a step whose exit can open is either outside the stuck loop,
// or inside it while the steps that could open that exit are not.
import { error, type Finding, keyOf, warning } from "../../diagnostic.ts";
import { type CellSet, union } from "../cell-set.ts";
import { memoized, unique } from "../collections.ts";
import { cycles } from "../components.ts";
import { dataflowOf } from "../dataflow.ts";
import { blocksWithin, isTrap, lastingEdges, lastingSuccessors, uncappedLoopsOf } from "../loops.ts";
import type { Access, Edge, Flow, FlowNode, Target } from "../model.ts";
import { along, describeRoute, earliest, nameOf, roundTrip } from "../routes.ts";

const code = "stuck-loop";
const LONGEST_LEAD_IN = 16;
const visitsAllowed = (steps: number): number => 50_000 + 20 * steps;

export function stuckLoop(flow: Flow): Finding[] {
  const { mayWrite } = dataflowOf(flow);
  const changes = (written: CellSet, tests: readonly Access[]): boolean =>
    tests.some(({ place }) => flow.cells.touches(written, place));

  // Whether every loop through this edge's step can change what the edge tests.
  const alwaysOpens = (edge: Edge): boolean => {
    const tests = decidedBy(edge);
    if (edge.to === "unknown" || (edge.branch && !edge.from.coverage)) return true;
    if (tests.some(({ place }) => place.field.declared.location)) return true;
    let node: FlowNode | undefined = edge.from;
    for (let distance = 0; node && distance < LONGEST_LEAD_IN; distance++) {
      if (changes(mayWrite(node), tests)) return true;
      node = node.incoming.length === 1 ? node.incoming[0]?.from : undefined;
    }
    return false;
  };

  // Drops the steps that can leave whatever else is in the loop.
  const withoutLeavers = (loop: readonly FlowNode[]): FlowNode[] => {
    const inside = new Set<Target>(loop);
    const leaves = (edge: Edge): boolean => !inside.has(edge.to) && (edge.from.edges.length === 1 || alwaysOpens(edge));
    const gone = loop.filter((node) => lastingEdges(node).some(leaves) || blocksWithin(node));
    for (const node of gone) inside.delete(node);
    for (const node of gone) {
      for (const edge of node.incoming) {
        if (edge.max === undefined && inside.has(edge.from) && leaves(edge) && inside.delete(edge.from))
          gone.push(edge.from);
      }
    }
    return loop.filter((node) => inside.has(node));
  };

  const search = (whole: FlowNode[]): Finding[] => {
    const findings: Finding[] = [];
    const reported = new Set<FlowNode>();
    const pending = [whole];
    let budget = visitsAllowed(whole.length);
    for (let loop = pending.pop(); loop; loop = pending.pop()) {
      if ((budget -= loop.length) < 0) return [...findings, tooTangled(whole)];
      const kept = withoutLeavers(loop);
      if (kept.length < loop.length) {
        for (const inner of cycles(kept, lastingSuccessors)) pending.push(inner);
        continue;
      }
      const inside = new Set<Target>(loop);
      const exits = loop.flatMap(lastingEdges).filter(({ to }) => !inside.has(to));
      const written = loop.reduce<CellSet>((cells, node) => union(cells, mayWrite(node)), false);
      const open = exits.find((exit) => changes(written, decidedBy(exit)));
      if (open) {
        const frozen = loop.filter((node) => !changes(mayWrite(node), decidedBy(open)));
        for (const inner of cycles(frozen, lastingSuccessors)) if (inner.includes(open.from)) pending.push(inner);
        for (const inner of cycles(
          loop.filter((node) => node !== open.from),
          lastingSuccessors,
        ))
          pending.push(inner);
      } else if (!loop.some((node) => reported.has(node))) {
        for (const node of loop) reported.add(node);
        findings.push(report(loop, exits));
      }
    }
    return findings;
  };

  return flow.lists.flatMap(uncappedLoopsOf).flatMap((loop) => (isTrap(loop) ? [] : search(loop)));
}

const allTests = memoized((node: FlowNode) => lastingEdges(node).flatMap(({ tests }) => tests));

/** A step's last branch is taken when the others fail, so it depends on all of their tests. */
function decidedBy(edge: Edge): readonly Access[] {
  return edge === edge.from.edges.findLast(({ max }) => max === undefined) ? allTests(edge.from) : edge.tests;
}

function report(loop: readonly FlowNode[], exits: readonly Edge[]): Finding {
  const route = roundTrip(loop, earliest(loop), lastingSuccessors);
  const tests = exits.flatMap(decidedBy);
  const paths = unique(tests.map(({ path }) => path))
    .slice(0, 5)
    .join(" or ");
  const finding = error(tests[0]?.at ?? keyOf(earliest(loop).step.at), {
    code,
    message: `Nothing in the loop ${describeRoute(route)} writes ${paths}, which its exits test, so it can repeat for ever`,
    help: "Have a step of the loop write that value, or cap the loop with `max` and add `- else: blocked`.",
  });
  return along(finding, route);
}

function tooTangled(loop: readonly FlowNode[]): Finding {
  const start = earliest(loop);
  const message = `The uncapped loops through ${nameOf(start)} are too entangled to prove that none is stuck`;
  return along(warning(keyOf(start.step.at), { code, message, help: "Cap them with `max`." }), [start]);
}
