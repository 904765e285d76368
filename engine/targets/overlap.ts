import { type Finding, warning } from "../diagnostic.ts";

/** Each row: a tool, its own target, and the other targets whose agents or skills it loads as well. */
export const OVERLAPS = [
  { tool: "Cursor", own: "cursor", reads: ["claude-code", "agent-teams", "codex"], what: "agents" },
  { tool: "Copilot", own: "copilot", reads: ["claude-code", "agent-teams"], what: "agents" },
  { tool: "Goose", own: "goose", reads: ["claude-code", "agent-teams"], what: "agents" },
  { tool: "Windsurf", own: "windsurf", reads: ["claude-code", "agent-teams"], what: "agents" },
  { tool: "OpenCode", own: "opencode", reads: ["claude-code", "agent-teams"], what: "orchestrator" },
] as const;

interface Planned {
  readonly name: string;
  readonly files: readonly { readonly agent?: string }[];
}

export function overlapFindings(
  targets: readonly Planned[],
  orchestrator: string | undefined,
  at: Finding["at"],
): Finding[] {
  const agentsOf = (name: string) =>
    targets.find((target) => target.name === name)?.files.flatMap(({ agent }) => agent ?? []) ?? [];
  return OVERLAPS.flatMap(({ tool, own, reads, what }) => {
    const loaded = new Set(agentsOf(own).filter((agent) => what === "agents" || agent === orchestrator));
    const others = loaded.size === 0 ? [] : reads.filter((name) => agentsOf(name).some((agent) => loaded.has(agent)));
    if (others.length === 0) return [];
    return warning(at, {
      code: "loaded-twice",
      message: `${tool} loads the ${what} of ${others.join(" and ")} as well as those of ${own}, so it finds them twice`,
      help: `Check that ${tool} uses the files of ${own}, which have its own settings, or build only one of these targets here.`,
    });
  });
}
