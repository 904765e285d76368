// Where each tool keeps its agents, skills, commands and rules.

import { isWithin, leadsOutside } from "../support/paths.ts";
import { AGENT_TOOLS } from "./formats/agent-tools.ts";
import { agentOf, codexAgent, codexRoles } from "./formats/agents.ts";
import * as commands from "./formats/commands.ts";
import * as rules from "./formats/rules.ts";
import type { AdoptedKind, Place } from "./model.ts";
import { AS_BEFORE, PERSONAL, type Project } from "./project.ts";

type Row = readonly [kind: Place["kind"], paths: string, format?: Pick<Place, "convert" | "extension" | "isFlat">];

const TOML = /\.toml$/i;
export const CURSOR_RULES = { convert: rules.cursorRule, extension: /\.mdc$/i };
export const COPILOT_AGENTS = { convert: agentOf(AGENT_TOOLS.copilot), extension: /(?:\.agent)?\.md$/i };

/** Of two equal files, the one that comes first here is the source. */
const ROWS: Readonly<Record<string, readonly Row[]>> = {
  "claude-code": [
    ["agent", ".claude/agents"],
    ["skill", ".claude/skills"],
    ["command", ".claude/commands"],
    ["rule", ".claude/CLAUDE.md .claude/rules"],
  ],
  codex: [
    ["agent", ".codex/agents", { convert: codexAgent, extension: TOML }],
    ["skill", ".agents/skills .codex/skills"],
    ["command", ".codex/prompts", { convert: commands.codexPrompt }],
  ],
  copilot: [
    ["agent", ".github/agents", { ...COPILOT_AGENTS, isFlat: true }],
    ["skill", ".github/skills"],
    ["command", ".github/prompts", { convert: commands.copilotPrompt, extension: /\.prompt\.md$/i }],
    ["rule", ".github/copilot-instructions.md"],
    ["rule", ".github/instructions", { convert: rules.copilotRule, extension: /\.instructions\.md$/i }],
  ],
  cursor: [
    ["agent", ".cursor/agents", { convert: agentOf(AGENT_TOOLS.cursor), isFlat: true }],
    ["skill", ".cursor/skills"],
    ["command", ".cursor/commands"],
    ["rule", ".cursorrules"],
    ["rule", ".cursor/rules", CURSOR_RULES],
  ],
  gemini: [
    ["agent", ".gemini/agents", { convert: agentOf(AGENT_TOOLS.gemini), isFlat: true }],
    ["skill", ".gemini/skills"],
    ["command", ".gemini/commands", { convert: commands.geminiCommand, extension: TOML }],
  ],
  opencode: [
    ["agent", ".opencode/agents .opencode/agent", { convert: agentOf(AGENT_TOOLS.opencode) }],
    ["skill", ".opencode/skills .opencode/skill"],
    ["command", ".opencode/commands .opencode/command", { convert: commands.opencodeCommand }],
  ],
  windsurf: [
    ["skill", ".devin/skills .windsurf/skills"],
    ["command", ".windsurf/workflows", { convert: commands.workflow }],
    ["rule", ".devin/rules .windsurf/rules .windsurfrules", { convert: rules.windsurfRule }],
  ],
  goose: [
    ["skill", ".goose/skills"],
    ["rule", ".goosehints"],
  ],
  "roo-code": [
    ["skill", ".roo/skills"],
    ["command", ".roo/commands"],
    ["rule", ".roo/rules"],
  ],
  kiro: [
    ["skill", ".kiro/skills"],
    ["command", ".kiro/prompts"],
    ["rule", ".kiro/steering", { convert: rules.kiroRule }],
  ],
  junie: [
    ["agent", ".junie/agents", { convert: agentOf(AGENT_TOOLS.junie), isFlat: true }],
    ["skill", ".junie/skills"],
    ["command", ".junie/commands", { convert: commands.junieCommand }],
    ["rule", ".junie/rules"],
  ],
};

export const TOOL_PLACES: readonly Place[] = Object.entries(ROWS).flatMap(([target, rows]) =>
  rows.flatMap(([kind, paths, format]) => paths.split(" ").map((path) => ({ kind, path, target, ...format }))),
);

const NO_READER = "is in a format that adopt does not read";

const NEVER_TAKEN: readonly (readonly [AdoptedKind, path: string, reason: string])[] = [
  ["rule", "CLAUDE.local.md", PERSONAL.reason],
  ["rule", "AGENTS.override.md", "takes the place of AGENTS.md for Codex alone"],
  ["rule", ".junie/AGENTS.md", "takes the place of all other rules for Junie alone"],
  ["rule", ".junie/guidelines.md", "takes the place of all other rules for Junie alone"],
  ["rule", ".clinerules", "is for a tool that Skillkiln does not build for"],
  ["rule", ".claude/output-styles", "replaces Claude Code's own prompt, which no other tool lets a file do"],
  ["agent", ".github/chatmodes", NO_READER],
  ["agent", ".kiro/agents", NO_READER],
  ["agent", ".roomodes", NO_READER],
  ["command", ".goose/recipes", NO_READER],
];

export function toolPlaces(project: Project): Place[] {
  // A build writes to some of these too, and then there is nothing of the user's to speak of.
  const isUsers = (path: string) =>
    project.holdsUsersFiles(path) && !(path === ".roomodes" && project.has(".roo/.skillkiln"));
  for (const [kind, path, reason] of NEVER_TAKEN)
    if (isUsers(path)) project.leave(kind, path, { reason, help: AS_BEFORE });
  const roles = codexRoles(project).flatMap(({ name, file }): Place | [] => {
    if (file === undefined || !project.has(file) || leadsOutside(file))
      return project.leave("agent", ".codex/config.toml", {
        reason: `has no file here for the role "${name}"`,
        help: AS_BEFORE,
      });
    return isWithin(file, ".codex/agents") ? [] : { kind: "agent", path: file, target: "codex", convert: codexAgent };
  });
  return [...TOOL_PLACES, ...roles];
}
