import type { Query } from "../compile/compiler.ts";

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
  const outline = nodes.outline();
  if (!outline) return undefined;
  nodes.skillFolders();
  for (const name of outline.budgeted) nodes.budget(name);
  return outline.agents.map((name) => {
    const parts = nodes.sizesOf(name);
    const total = (key: "tokens" | "savedBytes") => parts.reduce((sum, part) => sum + part[key], 0);
    return {
      name,
      tokens: total("tokens"),
      budget: nodes.agentDefinition(name).budget,
      savedBytes: total("savedBytes"),
      parts,
    };
  });
};
