import { NOBODY } from "../artifacts/kind.ts";
import { error, within } from "../support/diagnostic.ts";
import type { AgentNodes } from "./agent-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import { NEUTRAL, type Prompts } from "./prompts.ts";
import type { TargetNodes } from "./target-nodes.ts";
import { tokensIn } from "./tokens.ts";

const MOST_NAMED = 3;

export function defineBudgetNode(
  { graph, report }: NodeContext,
  agents: AgentNodes,
  prompts: Prompts,
  targets: TargetNodes,
) {
  const total = (parts: readonly { tokens: number }[]) => parts.reduce((sum, { tokens }) => sum + tokens, 0);
  return graph.rule("budget", (name) => {
    const { budget = Number.POSITIVE_INFINITY, at } = agents.agentDefinition(name);
    const varies =
      prompts.sourceOfAgent(name, NOBODY)?.document.varies || agents.skillsOf(name).some(({ skill }) => skill.variant);
    const [parts = []] = (varies ? targets.chosenNames() : [undefined])
      .map((target) => prompts.sectionsOf(name, NEUTRAL, { ...NOBODY, target }))
      .map((sections) => sections.map((section) => ({ name: section.name, tokens: tokensIn(section.content) })))
      .sort((a, b) => total(b) - total(a));
    if (total(parts) <= budget) return;
    const largest = parts.sort((a, b) => b.tokens - a.tokens).slice(0, MOST_NAMED);
    report(
      error(within(at, "budget"), {
        code: "over-budget",
        message: `"${name}" has about ${total(parts)} tokens, over its budget of ${budget}. Largest parts: ${largest.map((part) => `${part.name} (${part.tokens})`).join(", ")}`,
        help: "Compose fewer skills, move long passages into support files, or raise the budget.",
      }),
    );
  });
}

/** The size of each section of an agent's prompt. */
export function defineSizesNode({ graph }: NodeContext, prompts: Prompts) {
  return graph.rule("sizes", (agent) =>
    prompts
      .sectionsOf(agent)
      .map(({ name, content, removedBytes }) => ({ name, tokens: tokensIn(content), savedBytes: removedBytes })),
  );
}
