import type { Agent } from "../artifacts/agent.ts";
import type { AcceptedLosses } from "../config/model.ts";
import type { CompiledTarget } from "../output/compiled-output.ts";
import type { Finding } from "../support/diagnostic.ts";
import { lossFinding } from "./kit/loss.ts";
import { overridesOf } from "./kit/overrides.ts";
import { CLAUDE_TARGETS } from "./settings/claude-settings.ts";
import { placeIn } from "./setup/in-place-agents.ts";
import type { EmitContext } from "./target.ts";

const AGENTS = { what: "agents", kinds: ["agent", "flow"] };

/** Each row: a tool, its own target, and the other targets whose agents or skills it loads as well. */
export const OVERLAPS = [
  { tool: "Cursor", own: "cursor", reads: [...CLAUDE_TARGETS, "codex"], ...AGENTS },
  { tool: "Copilot", own: "copilot", reads: CLAUDE_TARGETS, ...AGENTS },
  { tool: "Goose", own: "goose", reads: CLAUDE_TARGETS, ...AGENTS },
  { tool: "Windsurf", own: "windsurf", reads: CLAUDE_TARGETS, ...AGENTS },
  { tool: "OpenCode", own: "opencode", reads: CLAUDE_TARGETS, what: "orchestrator", kinds: ["flow"] },
];

/** Where Claude Code's agents are, which the tools above load too. */
export const CLAUDE_AGENTS = ".claude/agents";

/** The target or the folder from which a tool would load this agent even if its own target left it out. */
export function otherCopyOf(agent: Agent, own: string, context: EmitContext): string | undefined {
  const kind = agent.orchestrates ? "flow" : "agent";
  const reads = OVERLAPS.find((row) => row.own === own && row.kinds.includes(kind))?.reads;
  if (!reads) return undefined;
  if (placeIn(CLAUDE_AGENTS, agent, context) !== undefined) return CLAUDE_AGENTS;
  const targets = context.project.tools().map(({ target }) => target);
  return targets.find((target) => reads.includes(target.name) && overridesOf(target, agent).emit !== false)?.name;
}

interface Overlapping {
  readonly at: Finding["at"];
  readonly acceptLoss: AcceptedLosses;
  /** The Markdown agents whose sources are in Claude Code's folder. */
  readonly inPlace: readonly string[];
}

/** Each tool has a format of its own for agents, so no copy can serve two. */
export function overlapFindings(
  targets: readonly CompiledTarget[],
  { at, acceptLoss, inPlace }: Overlapping,
): Finding[] {
  return OVERLAPS.flatMap(({ tool, own, reads, what, kinds }) => {
    const artifactsOf = (name: string) =>
      (targets.find((target) => target.name === name)?.outputs ?? []).flatMap(({ artifact }) =>
        kinds.includes(artifact.kind) ? `${artifact.kind} ${artifact.name}` : [],
      );
    const loaded = new Set(artifactsOf(own));
    const others = loaded.size === 0 ? [] : reads.filter((name) => artifactsOf(name).some((each) => loaded.has(each)));
    if (others.length === 0 && inPlace.some((name) => loaded.has(`agent ${name}`))) others.push(CLAUDE_AGENTS);
    if (others.length === 0) return [];
    const message = `${tool} loads the ${what} of ${others.join(" and ")} as well as those of ${own}, so it finds them twice`;
    const remedy = `Check that ${tool} uses the files of ${own}, which have its own settings, or build only one of these targets here.`;
    const loss = { target: own, name: "loaded-twice", code: "loaded-twice", isRestriction: false, at, message, remedy };
    return lossFinding(loss, [acceptLoss]) ?? [];
  });
}
