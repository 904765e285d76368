import { type Finding, hint } from "../../support/diagnostic.ts";
import { choicesIn } from "../answers.ts";
import { reachable } from "../components.ts";
import { type Access, type Flow, type FlowNode, isStep, readsIn, successors } from "../model.ts";
import { overlap } from "../places.ts";
import { along, nameOf } from "../routes.ts";

/**
 * An answer that only chooses between `end` and `blocked` keeps no step from running. It is a hint, since a step that
 * tidies up after either answer looks just like one that the gate was meant to guard.
 */
export function lateAnswer(flow: Flow): Finding[] {
  const gates = flow.active.filter(({ step }) => step.kind === "gate");
  const reads = gates.length > 0 ? readsIn([flow.root]) : [];
  return gates.flatMap((gate) =>
    gate.writes.flatMap((write) => {
      const choices = choicesIn(write);
      const uses = reads.filter(({ place }) => choices.some(({ cells }) => overlap(cells, place)));
      const onlyPicksEnding = ({ use, node }: Access) =>
        use === "condition" && node !== gate && node.list === gate.list && !node.edges.some(({ to }) => isStep(to));
      const work = uses.length > 0 && uses.every(onlyPicksEnding) && firstWorkAfter(gate);
      if (!work) return [];
      const message = `${nameOf(work)} runs whatever the answer to ${nameOf(gate)}, since ${uses[0]!.path} only decides how the steps end`;
      const help =
        "That is fine for a step that tidies up. If a no should keep it from running, branch in the gate's `then`.";
      return along(hint(write.at, { code: "late-answer", message, help }), [gate, work]);
    }),
  );
}

function firstWorkAfter(gate: FlowNode): FlowNode | undefined {
  const isWork = ({ step, held }: FlowNode) => step.kind !== "gate" && held === undefined;
  return [...reachable([gate], (node) => (isWork(node) ? [] : successors(node)))].find(isWork);
}
