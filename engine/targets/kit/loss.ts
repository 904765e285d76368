import type { Agent } from "../../artifacts/agent.ts";
import type { AcceptedLosses } from "../../config/model.ts";
import { acceptLossEntry } from "../../support/advice.ts";
import { error, type Finding, type LossKey, warning } from "../../support/diagnostic.ts";
import type { EmitContext } from "../target.ts";

/** Something of an artifact, or all of it, that one target cannot express. */
export interface Loss extends LossKey {
  /** Losing a restriction lets a model do more than it was meant to, so it is an error. */
  readonly isRestriction: boolean;
  readonly at: Finding["at"];
  /** It has the name in `of` between double quotes, so that the terminal can tell which losses differ only in that. */
  readonly message: string;
  /** What would keep it, as whole sentences. */
  readonly remedy?: string;
  /** Takes the place of the usual severity. */
  readonly severity?: Finding["severity"];
  /** Takes the place of the usual code. */
  readonly code?: string;
}

/**
 * Not every loss of these settings lets a model do more. The milder loss has a name of its own, so that accepting it
 * does not accept a later one that matters. The setting's own name accepts both.
 */
export const MILDER_LOSSES: ReadonlyMap<string, string> = new Map([
  ["tools", "narrowed"],
  ["disallowedTools", "narrowed"],
  ["access", "narrowed"],
  ["hooks", "passive-hooks"],
  ["permissionMode", "lenient-modes"],
  ["personal", "personal-extras"],
]);

/**
 * The one way to report a loss, which puts it in its group and in the entry to paste.
 * Undefined if any of these `acceptLoss` settings accepts it. The first is the team's, and any other an agent's.
 * What is emitted must not depend on the answer, or accepting one loss could bring up another.
 */
export function lossFinding(
  loss: Loss,
  accepted: readonly (AcceptedLosses | undefined)[],
): (Finding & { loss: LossKey }) | undefined {
  const { target, of, isRestriction, at, message, remedy, severity, code } = loss;
  const name = (isRestriction ? undefined : MILDER_LOSSES.get(loss.name)) ?? loss.name;
  const names = accepted.flatMap((losses) => (losses && Object.hasOwn(losses, target) && losses[target]) || []);
  if (names.includes(name) || names.includes(loss.name)) return undefined;
  const place = `${accepted.length > 1 ? "to this agent or " : ""}to the top of the config`;
  const help = `${remedy ? `${remedy} ` : ""}To accept the loss, add \`${acceptLossEntry({ [target]: [name] })}\` ${place}.`;
  const finding = (isRestriction ? error : warning)(at, {
    code: code ?? (isRestriction ? "lost-restriction" : "lost-setting"),
    message,
    help,
  });
  return { ...finding, ...(severity && { severity }), loss: { target, name, of } };
}

/** Reports a loss, unless the team accepts it, or the agent does that it is of. */
export function reportLoss(loss: Loss, { team, report }: EmitContext, agent?: Pick<Agent, "settings">): void {
  const finding = lossFinding(loss, agent ? [team.acceptLoss, agent.settings.acceptLoss] : [team.acceptLoss]);
  if (finding) report(finding);
}
