import type { Agent, Prompt } from "../../artifacts/agent.ts";
import type { Output } from "../../output/outputs.ts";
import { atKey, error, type Finding, hint, type Problem, warning, within } from "../../support/diagnostic.ts";
import { suggest } from "../../support/spelling.ts";
import type { EmitContext } from "../target.ts";
import { type AgentFormat, type TargetIdentity, translate } from "./agent-format.ts";
import { asOutput, inFolder, markdown, preamble, promptOf } from "./documents.ts";
import { lossFinding } from "./loss.ts";
import { overridesOf } from "./overrides.ts";
import { mayUse } from "./tool-policy.ts";
import type { Fields } from "./yaml.ts";

/** An agent's files in one format, with all that the tool would lose or refuse. */
export function emitAgent(
  target: TargetIdentity,
  format: AgentFormat,
  agent: Agent,
  whole: Prompt,
  context: EmitContext,
): { outputs: Output[]; findings: Finding[] } {
  const { name } = agent;
  const { builtIn } = format;
  const { fields: translated, losses } = translate(target, format, agent, context);
  const { findings } = losses;
  const fields = withoutRefused(target, format, agent, translated, findings);
  findings.push(...renamedInFlow(target, format, agent));
  if (fields["disable-model-invocation"] === true && fields["user-invocable"] === false && !agent.inFlow) {
    findings.push(
      warning(atKey(agent.at), {
        code: "not-invocable",
        message: `Nobody can start "${name}" on ${target.name}: it is for users only, and also has user-invocable: false`,
        help: `Compose those skills into different agents, or let users start it: \`overrides: { ${target.name}: { user-invocable: true } }\`.`,
      }),
    );
  }
  if (builtIn?.includes(name)) {
    findings.push(
      hint(atKey(agent.at), {
        code: "replaces-built-in",
        message: `"${name}" replaces the agent of that name that is built into ${target.name}`,
        help: "Rename it to keep both.",
      }),
    );
  }
  const misfit = misfitOf(target, format, agent, whole, context);
  const aside = misfit?.mayMove && mayUse(agent, "Read") && inFolder(context, `support/_agents/${name}.md`);
  const prompt = aside ? promptOf(`Read all of \`${aside}\` before you do anything else, and follow it.\n`) : whole;
  if (aside) {
    const message = `${misfit.reason}, so "${name}" is only told to read its prompt`;
    const loss = {
      target: target.name,
      name: misfit.loss,
      of: name,
      isRestriction: false,
      at: atKey(agent.at),
      message,
    };
    const finding = lossFinding({ ...loss, remedy: misfit.remedy }, [
      context.team.acceptLoss,
      agent.settings.acceptLoss,
    ]);
    if (finding) findings.push(finding);
  } else if (misfit) findings.push(error(atKey(agent.at), misfit.refusal));
  if (format.check) findings.push(...format.check(agent, prompt));
  const path = inFolder(context, format.path(name));
  const serialized = (format.serialize ?? markdown)({ name, path, fields, prompt }, context);
  const notice = format.notice?.(fields);
  const outputs = serialized.map(asOutput).map((each) => (notice && each.path === path ? { ...each, notice } : each));
  if (aside) outputs.push({ type: "file", path: aside, content: whole.chunks });
  if (format.companions) outputs.push(...format.companions(fields, context, agent));
  return { outputs, findings };
}

/** Why a prompt cannot stand in the agent's file. */
interface Misfit {
  /** The prompt may go into a file of its own, which the agent is told to read. */
  readonly mayMove: boolean;
  /** What `acceptLoss` calls that move. */
  readonly loss: string;
  readonly reason: string;
  readonly remedy: string;
  /** The error if it does not move. */
  readonly refusal: Problem;
}

function misfitOf(
  { name: tool }: TargetIdentity,
  { maxBodyLength, placeholdersIn }: AgentFormat,
  agent: Agent,
  prompt: Prompt,
  context: EmitContext,
): Misfit | undefined {
  const length = maxBodyLength === undefined ? 0 : preamble(context, prompt).length + prompt.text().length;
  if (maxBodyLength !== undefined && length > maxBodyLength) {
    return {
      // A Markdown agent was written for another tool, and its author may not be the one who adds this target.
      mayMove: Boolean(agent.markdown),
      loss: "size",
      reason: `${tool} takes ${maxBodyLength} characters at most`,
      remedy: "Shorten it.",
      refusal: {
        code: "too-large",
        message: `"${agent.name}" is ${length} characters long, and ${tool} takes ${maxBodyLength} at most`,
        help: "Compose fewer skills, or move long passages into support files, which the agent reads when it needs them.",
      },
    };
  }
  const found = placeholdersIn?.(prompt).join(", ");
  if (!found) return undefined;
  const reason = `${tool} would fill in, or fail on, ${found} in a prompt`;
  const remedy = "Write $NAME or ${NAME:-} instead.";
  const message = `${reason}, and "${agent.name}" has no tool to read its prompt from a file`;
  const refusal = { code: "gemini-placeholder", message, help: `${remedy} Or give the agent Read.` };
  return { mayMove: true, loss: "placeholders", reason, remedy, refusal };
}

/** Reports the keys and values that the tool would refuse. Only an override can bring one. */
function withoutRefused(
  target: TargetIdentity,
  { accepts, refuses }: AgentFormat,
  agent: Agent,
  fields: Fields,
  findings: Finding[],
): Fields {
  if (!accepts && !refuses) return fields;
  const kept = Object.entries(fields).filter(([key, value]) => {
    if (value === undefined) return true;
    const at = overrideAt(target, agent, key);
    if (accepts && !accepts.includes(key)) {
      const message = `${target.name} refuses an agent that has the key "${key}"`;
      findings.push(error(at, { code: "unknown-key", message, help: suggest(key, accepts) ?? "Remove it." }));
    }
    const reason = refuses?.(key, value);
    if (reason === undefined) return true;
    const message = `${target.name} cannot take this value of "${key}": ${reason}`;
    findings.push(error(at, { code: "invalid-value", message, help: "Change or remove the override." }));
    return false;
  });
  return Object.fromEntries(kept);
}

function renamedInFlow(target: TargetIdentity, { idKey = "name" }: AgentFormat, agent: Agent): Finding[] {
  if (idKey === null || !agent.inFlow || agent.orchestrates) return [];
  const id = overridesOf(target, agent)[idKey];
  if (typeof id !== "string" || id === agent.name) return [];
  return [
    error(overrideAt(target, agent, idKey), {
      code: "not-emitted",
      message: `The flow needs "${agent.name}", which an override renames to "${id}" on ${target.name}`,
      help: `Remove the override of "${idKey}", since the plan starts each agent by its name in the config.`,
    }),
  ];
}

function overrideAt(target: TargetIdentity, agent: Agent, key: string) {
  const isOwn = Object.hasOwn(overridesOf({ name: target.name }, agent), key);
  return atKey(within(agent.at, "overrides", isOwn ? target.name : (target.inherits ?? target.name), key));
}
