import type { Agent } from "../artifacts/agent.ts";
import type { AgentSettings } from "../config/model.ts";
import type { Report } from "../support/diagnostic.ts";
import { promptOf } from "./kit/documents.ts";
import type { EmitContext, Project, Target } from "./target.ts";

/** An agent outside any build, for asking a target what it would make of some settings. */
export function standIn(name: string, description: string, settings: AgentSettings): Agent {
  return {
    name,
    description,
    settings,
    terms: { userOnly: false },
    at: { file: "skillkiln.yaml", path: ["skills", "composed", name] },
    leaf: false,
    run: () => undefined,
    prompt: ({ delegation }) => promptOf(`# ${name}\n${delegation ? `\n${delegation.howToInvoke}\n` : ""}`),
  };
}

export function standInContext(target: Target, report: Report = () => {}): EmitContext {
  const { folder = "." } = target;
  const team = { name: "team", config: "skillkiln.yaml", acceptLoss: {} };
  return { folder, report, team, source: team.config, project: emptyProjectOf(target), plan: () => undefined };
}

function emptyProjectOf(target: Target): Project {
  return {
    tools: () => [{ target, folder: target.folder ?? "." }],
    locate: (real) => ({ real, links: [] }),
    ownTextOf: () => undefined,
    turnsHooksOff: () => false,
    ownSettingOf: () => undefined,
    fromOutputRoot: (path) => path,
    isIgnored: () => false,
    wouldAdd: () => false,
  };
}
