import { type Finding, warning } from "../../support/diagnostic.ts";
import { choicesIn } from "../answers.ts";
import { dataflowOf } from "../dataflow.ts";
import { type Flow, isStep, readsIn } from "../model.ts";
import { along, nameOf } from "../routes.ts";

/** At a gate with `writes`, a no is a value like any other, and stops nothing by itself. */
export function ignoredAnswer(flow: Flow): Finding[] {
  const gates = flow.active.filter(({ step, edges }) => step.kind === "gate" && edges.some(({ to }) => isStep(to)));
  const used = gates.length > 0 && dataflowOf(flow).cellsOf(readsIn([flow.root]));
  return gates.flatMap((gate) =>
    gate.writes.flatMap((write) => {
      const choices = choicesIn(write);
      // Where one member of a record decides, the others are only for the record.
      if (choices.length === 0 || choices.some(({ cells }) => flow.cells.touches(used, cells))) return [];
      const message = `Nothing reads or branches on the ${choices[0]!.path} that ${nameOf(gate)} asks for, so the run goes on whatever the answer`;
      const help = "Branch on it in `then`. A gate without `writes` stops the run when it is refused.";
      return along(warning(write.at, { code: "ignored-answer", message, help }), [gate]);
    }),
  );
}
