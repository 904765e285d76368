import { tokensIn } from "../compile/budget.ts";
import type { Query } from "../compile/session.ts";

/** Tokens are counted in OpenAI's o200k encoding, so they are estimates for other vendors' models. */
export interface AgentStats {
  readonly name: string;
  readonly tokens: number;
  readonly budget?: number;
  /** What dedupe really removed, with its pointers counted. */
  readonly savedBytes: number;
  readonly parts: readonly { readonly name: string; readonly tokens: number; readonly savedBytes: number }[];
}

export const stats: Query<AgentStats[]> = ({ nodes }) => {
  const roster = nodes.roster();
  if (!roster) return undefined;
  nodes.skillFolders();
  for (const name of roster.budgeted) nodes.budget(name);
  return roster.agents.map((name) => {
    const parts = nodes
      .sectionsOf(name)
      .map((section) => ({ name: section.name, tokens: tokensIn(section.content), savedBytes: section.removedBytes }));
    const total = (key: "tokens" | "savedBytes") => parts.reduce((sum, part) => sum + part[key], 0);
    return { name, tokens: total("tokens"), budget: nodes.recipe(name).budget, savedBytes: total("savedBytes"), parts };
  });
};
