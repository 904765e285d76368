import { error, type Finding, keyOf } from "../../diagnostic.ts";
import { reachable } from "../components.ts";
import { type Flow, type StepList, targetsOf } from "../model.ts";
import { along, nameOf } from "../routes.ts";

export function unreachableStep(flow: Flow): Finding[] {
  return [flow.root, ...flow.nodes.flatMap(({ lists }) => lists)].flatMap(unreachableIn);
}

// Transitions count as written, so that holding a stage does not make an error of the steps that serve it.
function unreachableIn({ nodes, order }: StepList): Finding[] {
  if (order.length === nodes.length) return [];
  // A misspelt target may be the very jump that was meant to lead there.
  if (nodes.some(({ transitions }) => transitions.some(({ to }) => to === "unknown"))) return [];
  const reached = reachable(nodes.slice(0, 1), (node) => targetsOf(node.transitions));
  return nodes
    .filter((node) => !reached.has(node))
    .map((node) => {
      const message = `No route leads to ${nameOf(node)}`;
      const help = `Route to it with \`then: ${node.step.label}\`, or remove it. A step with \`then\` never falls through.`;
      return along(error(keyOf(node.step.at), { code: "unreachable-step", message, help }), [node]);
    });
}
