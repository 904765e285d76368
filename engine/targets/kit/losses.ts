import { error, type Finding, hint, keyOf, warning, within } from "../../diagnostic.ts";
import type { TargetAgent, TargetContext } from "../target.ts";

/** The names that `acceptLoss` takes: an agent's settings, then what comes from its team or its skills. */
export const LOSABLE = [
  "tools",
  "disallowedTools",
  "access",
  "permissionMode",
  "model",
  "effort",
  "maxTurns",
  "isolation",
  "memory",
  "background",
  "color",
  "skills",
  "hooks",
  "mcpServers",
  "frontmatter",
  "delegation",
  "invocation",
  "user-invocable",
  "allowed-tools",
  "license",
] as const;

export type Setting = (typeof LOSABLE)[number];

const INHERITED: Partial<Record<Setting, string>> = {
  delegation: "delegation: flat",
  invocation: "invocation by a user only",
  "user-invocable": "user-invocable: false",
  "allowed-tools": "allowed-tools, from its skills,",
  license: "license, from its skills,",
};

/** Values that ask for what every tool does anyway, so that leaving them out loses nothing. */
const DEFAULTS: Partial<Record<Setting, unknown>> = {
  access: "write",
  permissionMode: "default",
  model: "inherit",
  isolation: "none",
};

/** Everything that an agent asks of a target. */
export function askedBy({ settings, terms, leaf }: TargetAgent): Setting[] {
  const asked: Setting[] = [];
  for (const key of Object.keys(settings) as (keyof typeof settings)[]) {
    if (key === "overrides" || key === "acceptLoss" || !LOSABLE.includes(key)) continue;
    const value = settings[key];
    const empty = typeof value === "object" && key !== "tools" && Object.keys(value).length === 0;
    if (value && !empty && value !== DEFAULTS[key]) asked.push(key);
  }
  if (leaf) asked.push("delegation");
  if (terms.userOnly) asked.push("invocation");
  if (terms.modelOnly) asked.push("user-invocable");
  if (terms.allowedTools?.length) asked.push("allowed-tools");
  if (terms.license !== undefined) asked.push("license");
  return asked;
}

export function isRestriction(setting: Setting, { settings }: TargetAgent): boolean {
  if (setting === "permissionMode") return settings.permissionMode === "plan";
  return setting === "tools" || setting === "disallowedTools" || setting === "access";
}

/** Collects what one target cannot express of one agent. */
export class Losses {
  readonly findings: Finding[] = [];
  /** What `acceptLoss` would have to name. */
  readonly reported = new Set<Setting>();
  readonly #agent: TargetAgent;
  readonly #target: { readonly name: string; readonly instructionsOnly?: boolean };
  readonly #context: TargetContext;
  readonly #replaced: (setting: Setting) => boolean;

  constructor(
    agent: TargetAgent,
    target: { name: string; instructionsOnly?: boolean },
    context: TargetContext,
    replaced: (setting: Setting) => boolean,
  ) {
    this.#replaced = replaced;
    this.#agent = agent;
    this.#target = target;
    this.#context = context;
  }

  /** The setting does not hold. That is an error if it is a restriction. */
  lose(setting: Setting, reason: string): void {
    const restriction = isRestriction(setting, this.#agent);
    const { name, instructionsOnly } = this.#target;
    const message = `${name} ${restriction ? "cannot enforce" : "drops"} ${this.#label(setting)} of "${this.#agent.name}": ${reason}`;
    const report = restriction && !instructionsOnly ? error : warning;
    const harmless = setting === "allowed-tools" || setting === "license";
    this.#report(harmless ? hint : report, restriction ? "lost-restriction" : "lost-setting", setting, message);
  }

  /** The setting holds, but leaves the agent with less than it was given. */
  narrow(setting: Setting, reason: string): void {
    const message = `${this.#target.name} gives "${this.#agent.name}" fewer tools than it asks for: ${reason}`;
    this.#report(warning, "lost-setting", setting, message);
  }

  #label(setting: Setting): string {
    if (setting === "access" || setting === "permissionMode" || setting === "model") {
      return `${setting}: ${this.#agent.settings[setting]}`;
    }
    const skills = new Map(Object.entries(this.#agent.terms.sources ?? {})).get(setting) ?? [];
    const source =
      skills.length === 0 ? "" : `, asked for by its skill${skills.length > 1 ? "s" : ""} ${skills.join(" and ")},`;
    return (INHERITED[setting] ?? setting) + source;
  }

  #report(report: typeof error, code: string, setting: Setting, message: string): void {
    const { name } = this.#target;
    const { at, settings, terms } = this.#agent;
    const accepted = [settings.acceptLoss, this.#context.team.acceptLoss].some(
      (losses) => losses && Object.hasOwn(losses, name) && losses[name]?.includes(setting),
    );
    if (accepted || this.#replaced(setting)) return;
    this.reported.add(setting);
    const override = setting === "model" ? `Name this tool's model in \`overrides: { ${name}: { model: … } }\`. ` : "";
    const help = `${override}To accept the loss, add \`acceptLoss: { ${name}: [${setting}] }\` to this agent or to the top of the config.`;
    const inherited = setting in INHERITED || (setting === "disallowedTools" && terms.disallowedTools);
    this.findings.push(report(keyOf(inherited ? at : within(at, setting)), { code, message, help }));
  }
}
