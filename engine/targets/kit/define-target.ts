import { error, type Finding, keyOf, warning, within } from "../../diagnostic.ts";
import type { Delegation } from "../../plan/delegation.ts";
import { suggest } from "../../spelling.ts";
import type { Prompt, Target, TargetAgent, TargetContext, TargetFile } from "../target.ts";
import { inFolder, markdown, preamble, promptOf, type Serializer } from "./documents.ts";
import { askedBy, isRestriction, Losses, type Setting } from "./losses.ts";
import { mayUse } from "./tool-policy.ts";
import type { Fields } from "./yaml.ts";

/** One kind of file that a tool loads: an agent, a skill or a command. */
export interface Format {
  /** Relative to the target's folder. */
  path(name: string): string;
  /** The settings that `fields` translates. Any other that an agent has is reported as lost. */
  readonly keeps?: readonly Setting[];
  /** Why the other settings are lost. */
  readonly lacks?: string;
  /** The file's keys after `name` and `description`. Those that are undefined are left out. */
  fields?(agent: TargetAgent, losses: Losses): Fields;
  /** The key that carries a setting. An override of that key replaces the setting, so nothing is lost. */
  readonly carriers?: Partial<Record<Setting, string>>;
  /** Every key that the tool accepts, where it rejects a file with any other. */
  readonly accepts?: readonly string[];
  /** The most characters that the tool takes after the frontmatter. */
  readonly maxBodyLength?: number;
  /** Markdown with YAML frontmatter by default. */
  readonly serialize?: Serializer;
}

export interface TargetSpec extends Pick<Target, "name" | "folder" | "movable" | "emitTeam"> {
  readonly agent: Format;
  /** How the orchestrator is written: something that a user can invoke. Like any agent by default. */
  readonly orchestrator?: Format;
  /** Takes the place of `orchestrator` when only a user may start it. */
  readonly manualOrchestrator?: Format;
  /** The tool's agents can start agents, so an orchestrator that the config names is an agent as well. */
  readonly nests?: boolean;
  /** The output is instructions, which no tool enforces, so a lost restriction only warns. */
  readonly instructionsOnly?: boolean;
  /** Another target whose `overrides` apply to this one's agents too, beneath its own. */
  readonly inherits?: string;
  delegation(context: TargetContext): Delegation;
  /** Where an agent's support files go. By default `support/<agent>` in the folder, which no tool scans. */
  support?(name: string, context: TargetContext): { supportFolder: string; supportPrefix: string };
}

export interface DefinedTarget extends Target {
  readonly spec: TargetSpec;
}

/** Makes a target from a description of a tool's files. It reports whatever the description does not keep. */
export function defineTarget(spec: TargetSpec): DefinedTarget {
  return {
    spec,
    name: spec.name,
    folder: spec.folder,
    movable: spec.movable,
    emitTeam: spec.emitTeam,
    emitAgent(agent, context) {
      const support = (spec.support ?? supportBeside)(agent.name, context);
      if (!agent.orchestrates) return emit(spec, spec.agent, agent, agent.prompt(support), context);

      const delegation = spec.delegation(context);
      const prompt = agent.prompt({ ...support, delegation });
      const format = (agent.terms.userOnly ? spec.manualOrchestrator : undefined) ?? spec.orchestrator ?? spec.agent;
      if (!spec.nests || agent.orchestrates.generated || agent.terms.userOnly) {
        return emit(spec, format, agent, prompt, context);
      }
      // The agent file holds every setting. A skill enforces no restriction, so it then hands over to that agent.
      const asAgent = emit(spec, spec.agent, agent, prompt, context);
      const restricted = askedBy(agent).some((setting) => isRestriction(setting, agent));
      const asSkill = emit(spec, format, agent, restricted ? handOver(agent, delegation) : prompt, context);
      return { files: [...asSkill.files, ...asAgent.files], findings: [...asAgent.findings, ...cannotDelegate(agent)] };
    },
  };
}

function supportBeside(name: string, context: TargetContext) {
  const supportFolder = inFolder(context, `support/${name}`);
  return { supportFolder, supportPrefix: supportFolder };
}

function handOver({ name }: TargetAgent, delegation: Delegation): Prompt {
  return promptOf(
    `# ${name}\n\nThe agent \`${delegation.locate(name)}\` runs this team's flow with restricted tools. ` +
      `Give it the user's whole request, and do none of its steps yourself.\n\n${delegation.howToInvoke}\n\n` +
      "When it stops for a person, put its question to the user, then resume the same agent with the answer. " +
      "Never answer for the user. When it finishes, show its report.\n",
  );
}

function cannotDelegate(agent: TargetAgent): Finding[] {
  if (agent.orchestrates?.agents.length === 0 || mayUse(agent, "Agent")) return [];
  return [
    warning(keyOf(agent.at), {
      code: "cannot-delegate",
      message: `The orchestrator "${agent.name}" may not use the Agent tool, so it cannot start the flow's agents`,
      help: "Add Agent to its tools, and leave it out of its disallowedTools.",
    }),
  ];
}

function overridesFor(target: string | undefined, { settings: { overrides } }: TargetAgent): Fields | undefined {
  return overrides && target !== undefined && Object.hasOwn(overrides, target) ? overrides[target] : undefined;
}

function emit(
  spec: TargetSpec,
  format: Format,
  agent: TargetAgent,
  prompt: Prompt,
  context: TargetContext,
): { files: TargetFile[]; findings: Finding[] } {
  const overrides = { ...overridesFor(spec.inherits, agent), ...overridesFor(spec.name, agent) };
  const replaced = (setting: Setting) => Object.hasOwn(overrides, format.carriers?.[setting] ?? "");
  const losses = new Losses(agent, spec, context, replaced);
  for (const setting of askedBy(agent)) {
    if (!format.keeps?.includes(setting)) losses.lose(setting, format.lacks ?? "its agents have no such setting");
  }
  const { name, description } = agent;
  let fields: Fields = { name, description, ...format.fields?.(agent, losses) };
  const { findings } = losses;
  for (const [key, value] of Object.entries(overrides)) {
    fields = { ...fields, [key]: value ?? undefined };
    if (value === null || !format.accepts || format.accepts.includes(key)) continue;
    findings.push(
      error(keyOf(within(agent.at, "overrides", spec.name, key)), {
        code: "unknown-key",
        message: `${spec.name} refuses an agent that has the key "${key}"`,
        help: suggest(key, format.accepts) ?? "Remove it.",
      }),
    );
  }
  if (format.maxBodyLength !== undefined) findings.push(...tooLong(spec, agent, prompt, format.maxBodyLength, context));
  const path = inFolder(context, format.path(name));
  return { files: (format.serialize ?? markdown)({ name, path, fields, prompt }, context), findings };
}

function tooLong(spec: TargetSpec, agent: TargetAgent, prompt: Prompt, most: number, context: TargetContext) {
  const length = preamble(context).length + prompt.text().length;
  if (length <= most) return [];
  return [
    error(keyOf(agent.at), {
      code: "too-large",
      message: `"${agent.name}" is ${length} characters long, and ${spec.name} takes ${most} at most`,
      help: "Compose fewer skills, or move long passages into support files, which the agent reads when it needs them.",
    }),
  ];
}
