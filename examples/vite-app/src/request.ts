import type { TeamState } from "virtual:skillkiln";
import reviewer from "virtual:skillkiln/agents/reviewer";

/** What a server would hand to a model's SDK for the review step. */
export function reviewRequest({ plan, change }: Pick<TeamState, "plan" | "change">) {
  return {
    system: reviewer.prompt,
    messages: [{ role: "user", content: `Plan:\n${plan}\n\nChange:\n${change}` }],
    mayEditFiles: reviewer.settings.access !== "read-only",
  };
}
