// What follows from an agent's `emit: false` for one target.
import type { Agent } from "../../artifacts/agent.ts";
import { error, type Finding, within } from "../../support/diagnostic.ts";
import { otherCopyOf } from "../overlap.ts";
import type { EmitContext } from "../target.ts";
import type { TargetIdentity } from "./agent-format.ts";
import { AgentLosses, askedBy, isRestriction } from "./agent-losses.ts";
import { withAllRestrictions } from "./tool-policy.ts";

export function leftOutFindings(target: TargetIdentity, agent: Agent, context: EmitContext): Finding[] {
  if (!agent.inFlow && !agent.leaf) return lostInOtherCopy(target, withAllRestrictions(agent), context);
  return [
    error(within(agent.at, "overrides", target.name, "emit"), {
      code: "not-emitted",
      message: `The flow needs "${agent.name}", which is not written for ${target.name}`,
      help: `Remove \`emit: false\` from its overrides, or ${target.name} from the targets.`,
    }),
  ];
}

/** A tool that reads another's folder still finds the agent there, in a format whose restrictions it may ignore. */
function lostInOtherCopy(target: TargetIdentity, agent: Agent, context: EmitContext): Finding[] {
  const restrictions = askedBy(agent).filter((setting) => isRestriction(setting, agent));
  const other = restrictions.length > 0 && otherCopyOf(agent, target.name, context);
  if (!other) return [];
  const losses = new AgentLosses(agent, target, context);
  const remedy = `To keep it from ${target.name}, keep it out of ${other} too.`;
  for (const setting of restrictions)
    losses.lose(setting, `it gets no file of its own, but loads the one of ${other}`, remedy);
  return losses.findings;
}
