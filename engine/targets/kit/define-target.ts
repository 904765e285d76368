import { error, type Finding, keyOf, warning, within } from "../../diagnostic.ts";
import type { Delegation } from "../../plan/delegation.ts";
import type { Prompt, Target, TargetAgent, TargetContext } from "../target.ts";
import { inFolder, promptOf } from "./documents.ts";
import { emit } from "./emit.ts";
import { type Format, overridesOf, type TargetIdentity } from "./format.ts";
import { askedBy, isRestriction } from "./losses.ts";
import { misspeltTools } from "./misspelt-tools.ts";
import { supportPathOf } from "./support.ts";
import { frontmatterConflicts, mayUse, withAllRestrictions } from "./tool-policy.ts";

export interface TargetSpec extends TargetIdentity, Pick<Target, "folder" | "movable" | "emitTeam"> {
  readonly agent: Format;
  /** How the orchestrator is written: something that a user can invoke. Like any agent by default. */
  readonly orchestrator?: Format;
  /** Takes the place of `orchestrator` when only a user may start it. */
  readonly manualOrchestrator?: Format;
  /** The tool's agents can start agents, so an orchestrator that the config names is an agent as well. */
  readonly nests?: boolean;
  delegation(context: TargetContext): Delegation;
  /** Where an agent's support files go. By default `support/<team>` in the folder, which no tool scans. */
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
    emitAgent(declared, context) {
      if (overridesOf(spec, declared).emit === false) return { files: [], findings: neededByFlow(spec, declared) };
      const { files, findings } = emitFiles(spec, withAllRestrictions(declared), context);
      return { files, findings: [...misspeltTools(declared), ...frontmatterConflicts(declared), ...findings] };
    },
  };
}

function emitFiles(spec: TargetSpec, agent: TargetAgent, context: TargetContext) {
  const support = spec.support?.(agent.name, context) ?? supportOfTeam(context);
  if (!agent.orchestrates) return emit(spec, spec.agent, agent, agent.prompt(support), context);

  const delegation = { lacksWorktrees: !spec.agent.keeps?.includes("isolation"), ...spec.delegation(context) };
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
}

function neededByFlow(spec: TargetSpec, agent: TargetAgent): Finding[] {
  if (!agent.inFlow && !agent.leaf) return [];
  return [
    error(within(agent.at, "overrides", spec.name, "emit"), {
      code: "not-emitted",
      message: `The flow needs "${agent.name}", which is not written for ${spec.name}`,
      help: `Remove \`emit: false\` from its overrides, or ${spec.name} from the targets.`,
    }),
  ];
}

function supportOfTeam(context: TargetContext) {
  const supportFolder = inFolder(context, supportPathOf(context.team));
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
