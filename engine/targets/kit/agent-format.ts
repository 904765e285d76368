import { isDeepStrictEqual } from "node:util";
import type { Agent, Prompt } from "../../artifacts/agent.ts";
import type { Output } from "../../output/outputs.ts";
import type { Finding } from "../../support/diagnostic.ts";
import type { EmitContext } from "../target.ts";
import { AgentLosses, askedBy, isRestriction, type Setting } from "./agent-losses.ts";
import type { Serializer } from "./documents.ts";
import { overridesOf } from "./overrides.ts";
import { remedyFor } from "./remedies.ts";
import { canonicalTool } from "./tool-names.ts";
import type { Fields } from "./yaml.ts";

/** One kind of file that a tool loads: an agent, a skill or a command. */
export interface AgentFormat {
  /** Relative to the target's folder. */
  readonly path: (name: string) => string;
  /** The settings that `fields` translates. Any other that an agent has is reported as lost. */
  readonly keeps?: readonly Setting[];
  /** `fields` treats `permissionMode: plan` as `access: read-only`. */
  readonly planIsReadOnly?: boolean;
  /** Why the other settings are lost. */
  readonly lacks?: string;
  /** Takes the place of `lacks` for some of them. */
  readonly reasons?: Partial<Record<Setting, string>>;
  /** The file's keys after `name` and `description`. Those that are undefined are left out. */
  readonly fields?: (agent: Agent, losses: AgentLosses, context: EmitContext) => Fields;
  /** The other files that an agent with these keys needs, such as a script that enforces them. */
  readonly companions?: (fields: Fields, context: EmitContext, agent: Agent) => Output[];
  /** The key that carries a setting, so that an override of that key is known to replace it. */
  readonly carriers?: Partial<Record<Setting, string>>;
  /** Whether a file with these keys breaks a setting, where an override of any key might make it. */
  readonly breaks?: Partial<Record<Setting, (fields: Fields) => boolean>>;
  /** The key by whose value the tool starts an agent: `name` by default, and null where it goes by the file. */
  readonly idKey?: string | null;
  /** Every key that the tool accepts, where it rejects a file with any other. */
  readonly accepts?: readonly string[];
  /** The tool's own agents, which one of the same name replaces. */
  readonly builtIn?: readonly string[];
  /** The most characters that the tool takes after the frontmatter. */
  readonly maxBodyLength?: number;
  /** The words of a prompt that the tool would take for placeholders of its own. */
  readonly placeholdersIn?: (prompt: Prompt) => string[];
  /** Reports what else the tool would not take as it is written. */
  readonly check?: (agent: Agent, prompt: Prompt) => Finding[];
  /** What the tool will ask of the user before it uses a file with these keys. Printed when a build changes it. */
  readonly notice?: (fields: Fields) => string | undefined;
  /** Why the file's syntax cannot hold a value, if it cannot. */
  readonly refuses?: (key: string, value: unknown) => string | undefined;
  /** Markdown with YAML frontmatter by default. */
  readonly serialize?: Serializer;
}

export interface TargetIdentity {
  readonly name: string;
  /** The output is instructions, which no tool enforces, so a lost restriction only warns. */
  readonly instructionsOnly?: boolean;
  /** Its folder is installed elsewhere, as a plugin is. */
  readonly movable?: boolean;
  /** Another target whose `overrides` apply to this one too, beneath its own. */
  readonly inherits?: string;
}

/** Why a file loses what skills declare, whatever kind of file it is. */
const NO_PLACE: Partial<Record<Setting, string>> = {
  license: "its file has no place for that",
  "allowed-tools": "its file has no place for that",
  invocation: "its file has no place for that, so a model can start it",
  "user-invocable": "its file has no place for that, so a user can start it",
  frontmatter: "keys that Skillkiln does not know go to Claude Code alone",
};

/** Unless it has a default. */
const PLUGIN_ROOT = /\bCLAUDE_PLUGIN_ROOT\b(?!:-)/;

/** An agent's keys in a tool's format, with its overrides applied, and all that was lost on the way. */
export function translate(target: TargetIdentity, format: AgentFormat, agent: Agent, context: EmitContext) {
  const { emit: _, ...overrides } = overridesOf(target, agent);
  const overrideOf = (setting: Setting) => {
    const key = format.carriers?.[setting];
    return key !== undefined && Object.hasOwn(overrides, key) ? key : undefined;
  };
  // An override is the user's own translation of a setting, except that only a list can stand for a list of tools.
  const replaced = (setting: Setting) => {
    const key = overrideOf(setting);
    if (key === undefined || !isRestriction(setting, agent)) return key !== undefined;
    const list = overrides[key];
    if (!Array.isArray(list)) return false;
    // The user's list stands for their own denials, and not for those of a skill.
    const denials = setting === "disallowedTools" ? (agent.terms.disallowedTools ?? []) : [];
    return (setting === "tools" || setting === key) && denials.every((entry) => list.includes(canonicalTool(entry)));
  };
  const losses = new AgentLosses(agent, target, context, {
    replaced,
    remedyFor: (setting) => remedyFor(setting, target.name, format, agent, context),
  });
  const translated: Fields = {
    name: agent.name,
    description: agent.description,
    ...format.fields?.(agent, losses, context),
  };

  const removed = Object.entries(overrides).map(([key, value]) => [key, value ?? undefined]);
  const fields: Fields = removed.length === 0 ? translated : { ...translated, ...Object.fromEntries(removed) };

  for (const setting of askedBy(agent)) {
    const restriction = isRestriction(setting, agent);
    const key = overrideOf(setting);
    if (!format.keeps?.includes(setting) && !(setting === "permissionMode" && restriction && format.planIsReadOnly)) {
      losses.lose(
        setting,
        format.reasons?.[setting] ?? NO_PLACE[setting] ?? format.lacks ?? "its agents have no such setting",
      );
    } else if (restriction && key !== undefined && !isDeepStrictEqual(overrides[key], translated[key])) {
      losses.lose(setting, `the override of "${key}" replaces what enforced it`, `Remove "${key}" from its overrides.`);
    } else if (removed.length > 0 && format.breaks?.[setting]?.(fields) && !format.breaks[setting](translated)) {
      losses.lose(
        setting,
        "its overrides undo that",
        "Write the restriction into those overrides too, or remove them.",
      );
    }
  }
  for (const setting of target.movable ? [] : (["hooks", "mcpServers"] as const)) {
    // A hook whose script is not found lets every call through.
    if (format.keeps?.includes(setting) && PLUGIN_ROOT.test(JSON.stringify(agent.settings[setting] ?? ""))) {
      const remedy = `Name the file by a path from the project, or move the entry to the project's own \`${setting}\`, whose scripts are copied.`;
      losses.lose(setting, "CLAUDE_PLUGIN_ROOT is not set for an agent outside a plugin", remedy);
    }
  }
  for (const command of agent.terms.strandedHooks ?? []) {
    const reason = `\`${command}\` runs a file that is not among the skill's support files`;
    losses.loseEvenIfOverridden("hooks", reason, "Move that file into the skill's folder.");
  }
  return { fields, losses };
}
