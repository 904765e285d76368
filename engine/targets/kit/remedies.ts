// What a user can write so that a setting is not lost. A loss offers this before it offers `acceptLoss`.
import type { Agent } from "../../artifacts/agent.ts";
import { CLAUDE_AGENTS, otherCopyOf } from "../overlap.ts";
import { placeIn } from "../setup/in-place-agents.ts";
import type { EmitContext } from "../target.ts";
import type { AgentFormat } from "./agent-format.ts";
import { isRestriction, type Setting } from "./agent-losses.ts";
import { readOnlyBy } from "./tool-policy.ts";

/** Settings that Claude Code's agents have under the same name and in the same shape. */
const CLAUDE_KEYS: readonly Setting[] = [
  "permissionMode",
  "effort",
  "maxTurns",
  "memory",
  "background",
  "color",
  "skills",
  "hooks",
];

export function remedyFor(
  setting: Setting,
  target: string,
  format: AgentFormat,
  agent: Agent,
  context: EmitContext,
): string | undefined {
  const overriding = (name: string, entry: string) => `\`overrides: { ${name}: { ${entry} } }\``;
  const key = format.carriers?.[setting];
  if (!isRestriction(setting, agent)) {
    if (setting === "model" && key)
      return `Name this tool's model for every agent, as in \`models: { sonnet: { ${target}: … } }\`, or for one in ${overriding(target, `${key}: …`)}.`;
    // The key that carries plan mode cannot carry the other modes.
    if (key && setting !== "permissionMode") return `Give this tool's own value in ${overriding(target, `${key}: …`)}.`;
    const isClaudes = setting === "frontmatter" || CLAUDE_KEYS.includes(setting);
    if (!isClaudes || /^(?:claude-code|agent-teams|plugin)$/.test(target) || agent.orchestrates) return undefined;
    return `If it is meant for Claude Code alone, move it to ${overriding("claude-code", "…")}.`;
  }
  if (setting === "invocation" && agent.inFlow && !agent.orchestrates)
    return "Put a gate before its step, and compose the skill into an agent that the flow does not start.";
  if (agent.orchestrates) return setting === "invocation" ? undefined : "Move it to the agents that the flow starts.";
  const isList = setting === "tools" || (setting === "disallowedTools" && !agent.terms.disallowedTools);
  if (isList && format.keeps?.includes("access") && !format.keeps.includes("tools") && !readOnlyBy(agent)) {
    // Claude Code does not know `access`, so in a file that it reads as it is, that would lift the restriction.
    const move = placeIn(CLAUDE_AGENTS, agent, context) ? `move the file out of ${CLAUDE_AGENTS}, and ` : "";
    return `If it need only read, ${move}write \`access: read-only\` in place of that.`;
  }
  return agent.inFlow || agent.leaf || otherCopyOf(agent, target, context)
    ? undefined
    : `To leave it out of this tool, add ${overriding(target, "emit: false")}.`;
}
