// An agent's tools on Claude Code, which ignores a scope in an agent's file.
import type { Agent } from "../../artifacts/agent.ts";
import { unique } from "../../support/collections.ts";
import type { AgentLosses } from "../kit/agent-losses.ts";
import { canGuard, guardedBy, isScoped, type ScopeRules, scopeRulesOf } from "../kit/scopes.ts";
import { parseTool } from "../kit/tool-names.ts";
import { ownServersOf, toolPolicy } from "../kit/tool-policy.ts";

interface ClaudeTools {
  readonly tools?: readonly string[];
  readonly disallowedTools?: readonly string[];
  /** What only a hook can enforce. */
  readonly scopes?: ScopeRules;
}

const WITHOUT_A_SHELL =
  "Read Grep Glob Edit Write NotebookEdit WebFetch WebSearch Agent Skill ToolSearch TodoWrite LSP".split(" ");

/** The tools that would get round each denial. An agent that lists one by name keeps it. */
function loopholesOf(entry: string): string[] {
  const { tool, scope } = parseTool(entry);
  if (scope === undefined) return { Bash: ["PowerShell", "Monitor"], Edit: ["NotebookEdit"] }[tool] ?? [];
  // A skill may run in a fork, which has the agent's tools but not its hooks.
  return tool === "Agent" || tool === "Skill" ? [] : ["PowerShell", "Skill"];
}

/** `listed` is a list of tools in an override, whose scopes need the hook as well. */
export function claudeTools(agent: Agent, losses: AgentLosses, listed?: readonly string[]): ClaudeTools {
  const policy = toolPolicy(agent, losses);
  const isKept = (entry: string, isAllowed: boolean) => {
    if (!isScoped(entry) || canGuard(entry)) return true;
    losses.leaveOut(entry, isAllowed);
    return false;
  };
  const denials = policy.deny.map((entry) => (isKept(entry, false) ? entry : parseTool(entry).tool));
  let allow = policy.allow?.filter((entry) => isKept(entry, true) && !denials.includes(parseTool(entry).tool));
  const whole = denials.filter((entry) => !isScoped(entry));
  const deny = unique([...whole, ...(allow ? [] : denials.flatMap(loopholesOf))]);

  // Claude Code searches through the shell, and brings Grep and Glob back only for an agent that lists them.
  if (!allow && deny.includes("Bash") && !deny.includes("Grep")) {
    allow = [...WITHOUT_A_SHELL, ...ownServersOf(agent)].filter((tool) => !deny.includes(tool));
    if (!deny.includes("mcp__*")) {
      const reason =
        "without a shell it can search only if its tools are listed, and no entry stands for every MCP server";
      losses.narrow(
        "mcpServers",
        reason,
        "List its `tools`, with `mcp__NAME` for each server that it needs.",
        "disallowedTools",
      );
    }
  }
  const granted = listed ?? allow;
  // A scope needs no hook if the agent has no tool that it concerns.
  const reaches = (tool: string) => (each: string) => each === "*" || guardedBy(tool).includes(parseTool(each).tool);
  const isUsable = (entry: string) => {
    const { tool } = parseTool(entry);
    return granted?.some(reaches(tool)) ?? guardedBy(tool).some((each) => !deny.includes(each));
  };
  const scopes = scopeRulesOf(granted?.filter(canGuard) ?? [], denials.filter(isUsable));
  return { tools: allow, disallowedTools: deny.length > 0 ? deny : undefined, scopes };
}
