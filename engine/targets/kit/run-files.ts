// The files that hold a run to its flow: run.mjs, its program, and Claude Code's workflow script.
import { posix } from "node:path";
import type { Agent, PromptOptions, RunScripts } from "../../artifacts/agent.ts";
import type { Manifest } from "../../drivers/protocol.ts";
import type { Output } from "../../output/outputs.ts";
import type { Delegation } from "../../plan/delegation.ts";
import { wayFrom } from "../../support/paths.ts";
import type { EmitContext } from "../target.ts";
import type { AgentFormat } from "./agent-format.ts";
import { inFolder, notice } from "./documents.ts";
import { fileThatTurnsHooksOff } from "./hook-consent.ts";
import { reportLoss } from "./loss.ts";
import { protocolText } from "./run-protocol.ts";
import { hasWhole, readOnlyBy } from "./tool-policy.ts";

interface Tool {
  readonly name: string;
  readonly format: AgentFormat;
  readonly support: PromptOptions;
  readonly delegation: Delegation;
  readonly movable?: boolean;
  /** The folder, within the target's, in which the tool finds workflow scripts. */
  readonly workflows?: string;
  readonly runGuard?: (context: EmitContext, scripts: RunScripts) => Output[];
}

interface RunFiles {
  readonly outputs: readonly Output[];
  readonly protocol?: string;
  /** For the terminal, when the orchestrator's file changes. */
  readonly notice?: string;
}

/** Whether a session with this agent can start a run. */
export const leadsRuns = (agent: Agent): boolean =>
  Boolean(agent.orchestrates?.enforce) && hasWhole(agent, "Bash") && !readOnlyBy(agent);

export function runFilesOf(agent: Agent, tool: Tool, context: EmitContext): RunFiles {
  const { name, orchestrates } = agent;
  const { format, support, delegation } = tool;
  if (!orchestrates?.enforce) return { outputs: [] };
  if (!leadsRuns(agent)) {
    const notice = `The orchestrator "${name}" has no shell, or only a part of one, so it cannot call run.mjs, and nothing holds a run to its plan. Give it all of Bash, or set \`enforce: false\` on its flow.`;
    return { outputs: [], notice };
  }
  const run = agent.run(delegation);
  if (!run) return { outputs: [] };
  const { program, scripts } = run;

  const ownFile = format.path(name);
  const folder = inFolder(context, ownFile.endsWith("/SKILL.md") ? posix.dirname(ownFile) : `support/${name}`);
  const file = (path: string, content: string): Output => ({ type: "file", path, content });
  const hasWorkflow = tool.workflows !== undefined && program.fields.every((field) => field.file === undefined);
  // Claude Code offers the model every script in its folder, so that of a flow for users only stays out of there.
  const workflow = agent.terms.userOnly
    ? `${folder}/workflow.js`
    : inFolder(context, `${tool.workflows}/${name}-run.js`);
  const meta = {
    name: `${name}-run`,
    description: `The agents' steps of a run of /${name}, which starts this itself.`,
  };
  const manifest: Manifest = {
    root: tool.movable ? undefined : wayFrom(folder, "."),
    workflow: hasWorkflow ? wayFrom(folder, workflow) : undefined,
    program,
  };
  const script = posix.join(support.supportPrefix, wayFrom(support.supportFolder, `${folder}/run.mjs`));
  const from = script.startsWith("$")
    ? undefined
    : support.supportPrefix === "."
      ? "this file's folder"
      : "the project's root";
  return {
    protocol: protocolText(program, delegation, { script, from, hasWorkflow, hasOpening: orchestrates.hasOpening }),
    outputs: [
      file(`${folder}/run.mjs`, scripts.stepperScript(notice(context))),
      file(`${folder}/flow.json`, `${JSON.stringify(manifest)}\n`),
      ...(hasWorkflow ? [file(workflow, scripts.workflowScript(notice(context), meta, program))] : []),
      ...guardsOf(agent, tool, context, scripts),
    ],
  };
}

/** run.mjs checks every result without them, so their loss only warns. */
function guardsOf(
  { name, at }: Agent,
  { name: target, runGuard }: Tool,
  context: EmitContext,
  scripts: RunScripts,
): Output[] {
  const outputs = runGuard?.(context, scripts) ?? [];
  const file = outputs.length > 0 && fileThatTurnsHooksOff(target, context.project);
  if (!file) return outputs;
  const message = `${target} cannot guard a run of "${name}": that takes hooks, and ${file} turns hooks off`;
  const loss = { target, name: "run-guards", of: name, isRestriction: false, at, message };
  reportLoss({ ...loss, remedy: "Turn them on there." }, context);
  return outputs;
}
