import type { Finding } from "../support/diagnostic.ts";
import { agentCap } from "./checks/agent-cap.ts";
import { clashingFiles } from "./checks/clashing-files.ts";
import { heldGate } from "./checks/held-gate.ts";
import { idleMax } from "./checks/idle-max.ts";
import { ignoredAnswer } from "./checks/ignored-answer.ts";
import { impassableMap } from "./checks/impassable-map.ts";
import { invalidLimit } from "./checks/invalid-limit.ts";
import { invalidLocation } from "./checks/invalid-location.ts";
import { lateAnswer } from "./checks/late-answer.ts";
import { listReplaced } from "./checks/list-replaced.ts";
import { neverWritten } from "./checks/never-written.ts";
import { noExit } from "./checks/no-exit.ts";
import { nonExhaustiveBranch } from "./checks/non-exhaustive-branch.ts";
import { orchestratorClashes } from "./checks/orchestrator-clash.ts";
import { prematureCheck } from "./checks/premature-check.ts";
import { readBeforeWrite } from "./checks/read-before-write.ts";
import { readOnlyOrchestrator } from "./checks/read-only-orchestrator.ts";
import { resourceConflict } from "./checks/resource-conflict.ts";
import { selfReview } from "./checks/self-review.ts";
import { shadowedBranch } from "./checks/shadowed-branch.ts";
import { sharedCheckout } from "./checks/shared-checkout.ts";
import { sharedLocation } from "./checks/shared-location.ts";
import { skippedCheck } from "./checks/skipped-check.ts";
import { staleValue } from "./checks/stale-value.ts";
import { stuckLoop } from "./checks/stuck-loop.ts";
import { uncappedLoop } from "./checks/uncapped-loop.ts";
import { uncheckedResult } from "./checks/unchecked-result.ts";
import { unfilledMember } from "./checks/unfilled-member.ts";
import { unmetContract } from "./checks/unmet-contract.ts";
import { unreachableStep } from "./checks/unreachable-step.ts";
import { unreadWrite } from "./checks/unread-write.ts";
import { unusedAgents } from "./checks/unused-agent.ts";
import { writeRace } from "./checks/write-race.ts";
import { provenDrops } from "./drops.ts";
import type { FlowInput } from "./input.ts";
import type { Flow } from "./model.ts";
import { flowOf } from "./resolve.ts";
import { distinct } from "./routes.ts";

const CHECKS: readonly ((flow: Flow) => Finding[])[] = [
  invalidLocation,
  invalidLimit,
  unreachableStep,
  readBeforeWrite,
  unfilledMember,
  neverWritten,
  staleValue,
  heldGate,
  nonExhaustiveBranch,
  shadowedBranch,
  noExit,
  stuckLoop,
  impassableMap,
  idleMax,
  listReplaced,
  writeRace,
  resourceConflict,
  sharedCheckout,
  sharedLocation,
  selfReview,
  prematureCheck,
  skippedCheck,
  readOnlyOrchestrator,
  agentCap,
  unmetContract,
  uncheckedResult,
  ignoredAnswer,
  lateAnswer,
  uncappedLoop,
  unreadWrite,
];

/** The sets of stages that a user may leave out of a run of a sound flow. */
export function dropsOf(input: FlowInput): string[][] {
  return provenDrops(input, (each) => findingsOf(flowOf(each)));
}

const findingsOf = (flow: Flow): Finding[] => [flow.findings, ...CHECKS.map((check) => check(flow))].flat();

/** Every error, warning and hint about a config's flows. */
export function checkFlows(inputs: readonly FlowInput[]): Finding[] {
  const findings = inputs.map(flowOf).flatMap((flow) => {
    const own = findingsOf(flow);
    return inputs.length > 1 ? own.map((each) => (each.route ? { ...each, flow: flow.input.name } : each)) : own;
  });
  // Flows share state and sub-flows, whose faults each of them finds.
  return [
    ...orchestratorClashes(inputs),
    ...(inputs.length > 1 ? distinct(findings) : findings),
    ...clashingFiles(inputs.map(flowOf)),
    ...unusedAgents(inputs),
  ];
}
