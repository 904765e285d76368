import type { Agent, Prompt, RunScripts } from "../../artifacts/agent.ts";
import type { Output } from "../../output/outputs.ts";
import type { Delegation } from "../../plan/delegation.ts";
import { atKey, type Finding, warning } from "../../support/diagnostic.ts";
import { servesInPlace } from "../setup/in-place-agents.ts";
import { fromSetup } from "../setup/index.ts";
import type { EmitContext, Emitters, Target } from "../target.ts";
import type { AgentFormat, TargetIdentity } from "./agent-format.ts";
import { askedBy, isRestriction } from "./agent-losses.ts";
import { inFolder, promptOf } from "./documents.ts";
import { emitAgent } from "./emit-agent.ts";
import { checkGeneralAgent } from "./general-agent.ts";
import { leftOutFindings } from "./left-out.ts";
import { misspeltTools } from "./misspelt-tools.ts";
import { overridesOf } from "./overrides.ts";
import { runFilesOf } from "./run-files.ts";
import { supportPathOf } from "./support.ts";
import { frontmatterConflicts, mayUse, withAllRestrictions } from "./tool-policy.ts";

export interface TargetSpec extends TargetIdentity, Pick<Target, "subfolder" | "setup" | "plan"> {
  /** Its main folder, relative to the output root. */
  readonly folder: string;
  /** Emitters for further kinds, or in place of those that `setup` gives. */
  readonly emit?: Emitters;
  readonly agent: AgentFormat;
  /** How the orchestrator is written: something that a user can invoke. Like any agent by default. */
  readonly orchestrator?: AgentFormat;
  /** Takes the place of `orchestrator` when only a user may start it. */
  readonly manualOrchestrator?: AgentFormat;
  /** The tool's agents can start agents, so an orchestrator that the config names is an agent as well. */
  readonly nests?: boolean;
  /** The folder, within `folder`, in which the tool finds workflow scripts in Claude Code's format. */
  readonly workflows?: string;
  /** The hooks that hold a session to its run. They are emitted with each flow that has a run.mjs. */
  runGuard?(this: void, context: EmitContext, scripts: RunScripts): Output[];
  delegation(context: EmitContext): Delegation;
  /** Where an agent's support files go. By default `support/<team>` in the folder, which no tool scans. */
  support?(name: string, context: EmitContext): { supportFolder: string; supportPrefix: string; isSkill?: boolean };
}

export interface DefinedTarget extends Target {
  readonly spec: TargetSpec;
  readonly folder: string;
}

/** Makes a target from a description of a tool's files. It reports whatever the description does not keep. */
export function defineTarget(spec: TargetSpec): DefinedTarget {
  const emitter = (emit: typeof emitPlainAgent) => (declared: Agent, context: EmitContext) => {
    if (servesInPlace(spec, declared, context)) return [];
    const isLeftOut = overridesOf(spec, declared).emit === false;
    const { outputs, findings } = isLeftOut
      ? { outputs: [], findings: leftOutFindings(spec, declared, context) }
      : emit(spec, withAllRestrictions(declared), context);
    if (!isLeftOut) [...misspeltTools(declared), ...frontmatterConflicts(declared)].forEach(context.report);
    findings.forEach(context.report);
    return outputs;
  };
  const { name, folder, movable, subfolder, inherits, setup } = spec;
  const others = fromSetup(name, setup);
  const emit: Emitters = {
    ...others.emit,
    agent: emitter(emitPlainAgent),
    flow: ({ orchestrator }, context) => emitter(emitOrchestrator)(orchestrator, context),
    ...spec.emit,
  };
  return { spec, name, folder, movable, subfolder, inherits, setup, emit, plan: { ...others.plan, ...spec.plan } };
}

function emitPlainAgent(spec: TargetSpec, agent: Agent, context: EmitContext) {
  return emitAgent(spec, spec.agent, agent, agent.prompt(supportOf(spec, agent, context)), context);
}

function emitOrchestrator(spec: TargetSpec, agent: Agent, context: EmitContext) {
  const delegation = { lacksWorktrees: !spec.agent.keeps?.includes("isolation"), ...spec.delegation(context) };
  checkGeneralAgent(spec, agent, context);
  const format = (agent.terms.userOnly ? spec.manualOrchestrator : undefined) ?? spec.orchestrator ?? spec.agent;
  const support = supportOf(spec, agent, context);
  const { name, movable, workflows, runGuard } = spec;
  const run = runFilesOf(agent, { name, format, support, delegation, movable, workflows, runGuard }, context);
  const prompt = agent.prompt({ ...support, delegation, protocol: run.protocol });
  const { outputs, findings } = emitInstructions(spec, format, agent, { prompt, delegation }, context);
  const told = run.notice ? outputs.map((output) => ({ notice: run.notice, ...output })) : outputs;
  return { outputs: [...told, ...run.outputs], findings };
}

function emitInstructions(
  spec: TargetSpec,
  format: AgentFormat,
  agent: Agent,
  { prompt, delegation }: { prompt: Prompt; delegation: Delegation },
  context: EmitContext,
) {
  if (!spec.nests || agent.orchestrates?.generated || agent.terms.userOnly) {
    return emitAgent(spec, format, agent, prompt, context);
  }
  // The agent file holds every setting. Where the skill cannot enforce a restriction, it hands over to that agent.
  const asAgent = emitAgent(spec, spec.agent, agent, prompt, context);
  const restricted = askedBy(agent).some(
    (setting) => isRestriction(setting, agent) && !format.keeps?.includes(setting),
  );
  const asSkill = emitAgent(spec, format, agent, restricted ? handOver(agent, delegation) : prompt, context);
  return {
    outputs: [...asSkill.outputs, ...asAgent.outputs],
    findings: [...asAgent.findings, ...cannotDelegate(agent)],
  };
}

function supportOf(spec: TargetSpec, { name }: Agent, context: EmitContext) {
  if (spec.support) return spec.support(name, context);
  const supportFolder = inFolder(context, supportPathOf(context.team));
  return { supportFolder, supportPrefix: supportFolder };
}

function handOver({ name }: Agent, delegation: Delegation): Prompt {
  return promptOf(
    `# ${name}\n\nThe agent \`${delegation.locate(name)}\` runs this team's flow with restricted tools. ` +
      `Give it the user's whole request, and do none of its steps yourself.\n\n${delegation.howToInvoke}\n\n` +
      "When it stops for a person, put its question to the user, then resume the same agent with the answer. " +
      "Never answer for the user. When it finishes, show its report.\n",
  );
}

function cannotDelegate(agent: Agent): Finding[] {
  if ((agent.orchestrates?.agents.length === 0 && !agent.orchestrates.general) || mayUse(agent, "Agent")) return [];
  return [
    warning(atKey(agent.at), {
      code: "cannot-delegate",
      message: `The orchestrator "${agent.name}" may not use the Agent tool, so it cannot start the flow's agents`,
      help: "Add Agent to its tools, and leave it out of its disallowedTools.",
    }),
  ];
}
