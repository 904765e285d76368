import type { AgentStats } from "../../engine/index.ts";
import type { Run } from "../command.ts";
import { columns } from "../terminal.ts";

const ESTIMATE = "Tokens are counted in OpenAI's o200k encoding, so they are estimates for other vendors' models.\n";

export const stats: Run = async (invocation) => {
  const { value, ...result } = await invocation.team().stats();
  return { ...result, json: { agents: value }, text: value && `${value.map(describe).join("\n")}\n${ESTIMATE}` };
};

function describe({ name, tokens, budget, savedBytes, parts }: AgentStats): string {
  const saved = (bytes: number) => (bytes > 0 ? `dedupe saved ${bytes} bytes` : "");
  const rows = parts.map((part) => [
    part.name,
    String(part.tokens).padStart(6),
    `${Math.round((100 * part.tokens) / tokens)}%`.padStart(4),
    saved(part.savedBytes),
  ]);
  const facts = [`${tokens} tokens${budget === undefined ? "" : ` of a budget of ${budget}`}`, saved(savedBytes)];
  return `${name}: ${facts.filter(Boolean).join(", ")}\n${columns(rows)}`;
}
