// The built-in tools' places for MCP servers, hooks and permissions.
import type { Hook } from "../../artifacts/hook.ts";
import { adaptedHook } from "./adapted-hooks.ts";
import { type Adapter, CODEX, CURSOR, GEMINI, GOOSE, KIRO, OPENCODE, WINDSURF } from "./adapters.ts";
import { claudeHook, copilotHook, hookBesideClaudes } from "./claude-hooks.ts";
import { claudePermission } from "./claude-settings.ts";
import type { Emission } from "./emission.ts";
import { pluginHook } from "./packaged-hooks.ts";
import { PERMISSIONS } from "./permission-tools.ts";
import { SERVERS } from "./server-tools.ts";
import type { SettingsSpec } from "./settings-spec.ts";

const through = (adapter: Adapter) => (hook: Hook, emission: Emission) => adaptedHook(adapter, hook, emission);
const lostBecause = (reason: string) => (_: unknown, emission: Emission) => emission.lose(reason);

/** The `skill` target emits instructions and starts nothing, so what it loses only warns. */
const notInSkills = (_: unknown, emission: Emission) =>
  emission.lose("a skill has no place for one", { severity: "warning" });

const HOOKS: Readonly<Record<string, SettingsSpec["hooks"]>> = {
  "claude-code": claudeHook,
  plugin: pluginHook,
  copilot: copilotHook,
  cursor: hookBesideClaudes(CURSOR, "third-party skills"),
  codex: through(CODEX),
  gemini: through(GEMINI),
  opencode: through(OPENCODE),
  skill: notInSkills,
  windsurf: hookBesideClaudes(WINDSURF, "read_config_from.claude"),
  kiro: through(KIRO),
  goose: through(GOOSE),
  junie: lostBecause("it runs only the hooks in its user's own ~/.junie/config.json"),
  "roo-code": lostBecause("it has no hooks"),
};

const EVERY_PERMISSION: Readonly<Record<string, SettingsSpec["permissions"]>> = {
  ...PERMISSIONS,
  skill: notInSkills,
  "claude-code": claudePermission,
  junie: lostBecause("it takes rules only from its user's own ~/.junie/allowlist.json"),
  "roo-code": lostBecause("it has no hooks, and heeds its lists of commands only if its user auto-approves commands"),
};

export function settingsOf(tool: string): SettingsSpec {
  return { mcpServers: SERVERS[tool], hooks: HOOKS[tool], permissions: EVERY_PERMISSION[tool] };
}
