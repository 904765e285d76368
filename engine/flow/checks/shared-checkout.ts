import { unique } from "../../support/collections.ts";
import { atKey, error, type Finding, warning } from "../../support/diagnostic.ts";
import { clashes, describePair, editingOf, howToSeparate } from "../concurrency.ts";
import type { Flow, FlowNode } from "../model.ts";
import { along, distinct } from "../routes.ts";

export function sharedCheckout(flow: Flow): Finding[] {
  const given = (node: FlowNode) => node.agents.filter((agent) => editingOf(agent) === "given");
  // The roles of a discussion are asked for their views, so it takes more than the means for them to count.
  const possible = (node: FlowNode) =>
    node.step.kind === "agent" ? node.invoked.filter((agent) => editingOf(agent) === "possible") : [];
  const findingsOf = (editorsOf: typeof given, isCertain: boolean) => {
    const claimsOf = (node: FlowNode) =>
      editorsOf(node)
        .slice(0, 1)
        .map((agent) => ({ node, agent }));
    return clashes(flow, claimsOf, () => "checkout").map(({ container, first, second }) => {
      const pair = describePair(container, first.node, second.node);
      const agents = unique([first.agent, second.agent]);
      const names = (isCertain ? agents : agents.filter((agent) => editingOf(agent) === "possible"))
        .map(({ name }) => name)
        .join(" and ");
      const isDeclared = agents.every(({ kind }) => kind !== "atomic" && kind !== "built-in");
      const problem = isCertain
        ? {
            message: `${pair} edit the same checkout`,
            help: `Give ${names} \`isolation: worktree\`, or ${howToSeparate(container)}.`,
          }
        : {
            message: `${pair} may edit the same checkout, since nothing keeps ${names} from it`,
            help: `${isDeclared ? `Give ${names}` : "Invoke a composed agent with"} \`access: read-only\`, \`disallowedTools: [Edit, Write]\` or \`isolation: worktree\`, or ${howToSeparate(container)}.`,
          };
      const finding = (isCertain ? error : warning)(atKey(second.node.step.at), {
        code: "shared-checkout",
        ...problem,
      });
      return along(finding, [first.node, second.node]);
    });
  };
  const findings = [...findingsOf(given, true), ...findingsOf((node) => [...given(node), ...possible(node)], false)];
  return distinct(findings, ({ route }) => route?.at(-1));
}
