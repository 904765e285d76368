import type { Agent } from "../../artifacts/agent.ts";
import type { AgentSettings, Editing } from "../../config/model.ts";
import { parseTool } from "./tool-names.ts";
import { EDITORS, mayUse, readOnlyBy, withAllRestrictions } from "./tool-policy.ts";

const SHELLS = ["Bash", "PowerShell"];

/**
 * Whether an agent can edit files, once its settings and its skills' denials are combined. A shell can edit too, but
 * one that is scoped is not there for it, and nor is that of an agent which is denied Edit and Write by name.
 */
export function editingOf(settings: AgentSettings, deniedBySkills: readonly string[] = []): Editing {
  const agent = withAllRestrictions({ settings, terms: { disallowedTools: deniedBySkills } } as Agent);
  if (readOnlyBy(agent)) return "never";
  const { tools, disallowedTools, access } = agent.settings;
  const named = (tools ?? []).map(parseTool).filter(({ tool }) => mayUse(agent, tool));
  if (named.some(({ tool, scope }) => EDITORS.includes(tool) && scope === undefined)) return "given";
  const isDenied = (tool: string) => !mayUse({ ...agent, settings: { disallowedTools } }, tool);
  if (isDenied("Edit") && isDenied("Write")) return "never";
  const hasShell = named.some(({ tool, scope }) => SHELLS.includes(tool) && scope === undefined);
  if (!hasShell && !EDITORS.some((tool) => mayUse(agent, tool))) return "never";
  return access === "write" ? "given" : "possible";
}
