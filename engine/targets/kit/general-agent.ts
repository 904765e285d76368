import type { Agent } from "../../artifacts/agent.ts";
import { atKey } from "../../support/diagnostic.ts";
import type { EmitContext } from "../target.ts";
import type { TargetIdentity } from "./agent-format.ts";
import { type Loss, reportLoss } from "./loss.ts";

/** A tool's own general agent has no file of ours, so nothing can keep it from starting other agents. */
export function checkGeneralAgent(target: TargetIdentity, orchestrator: Agent, context: EmitContext): void {
  const { general, flat } = orchestrator.orchestrates ?? {};
  if (!general || !flat) return;
  const loss: Loss = {
    target: target.name,
    name: "delegation",
    of: "general-purpose",
    isRestriction: true,
    at: atKey(general),
    message: `${target.name} cannot enforce delegation: flat of "general-purpose": it is the tool's own agent, whose settings are not ours to change`,
    remedy: "Give the step an agent of the config.",
    severity: target.instructionsOnly ? "warning" : undefined,
  };
  reportLoss(loss, context, orchestrator);
}
