import { error, keyOf, type Report, within } from "../diagnostic.ts";
import type { AgentSettings, ComposedSkill } from "./model.ts";
import type { RawConfig } from "./raw.ts";

type Power = "hooks" | "mcpServers" | "permissionMode" | "overrides";

const HARMLESS_MODES = ["default", "plan", "manual"];

/** Where the settings run a program or skip a prompt. A tool's own keys can do either, so all of them count. */
function powersOf(settings: AgentSettings): [Power, ...string[]][] {
  const { permissionMode, frontmatter = {}, overrides = {} } = settings;
  const powers: [Power, ...string[]][] = [];
  if (settings.hooks) powers.push(["hooks", "hooks"]);
  if (settings.mcpServers) powers.push(["mcpServers", "mcpServers"]);
  if (permissionMode && !HARMLESS_MODES.includes(permissionMode)) powers.push(["permissionMode", "permissionMode"]);
  for (const key of Object.keys(frontmatter)) {
    const named = key === "hooks" || key === "mcpServers" || key === "permissionMode";
    powers.push([named ? key : "overrides", "frontmatter", key]);
  }
  if (Object.keys(overrides).length > 0) powers.push(["overrides", "overrides"]);
  return powers;
}

/** An agent from a remote import gets no power that the root config has not granted by name. */
export function checkTrust(agent: ComposedSkill, trust: RawConfig["trust"], report: Report): void {
  const granted = trust && Object.hasOwn(trust, agent.name) ? trust[agent.name] : [];
  for (const [power, ...path] of powersOf(agent.settings)) {
    if (granted?.includes(power)) continue;
    report(
      error(keyOf(within(agent.at, ...path)), {
        code: "untrusted-setting",
        message: `"${agent.name}" comes from a remote import and sets \`${path.join(".")}\``,
        help: `Review it, then allow it in the root config: \`trust: { ${agent.name}: [${power}] }\`.`,
      }),
    );
  }
}
