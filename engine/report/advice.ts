// What a result says besides its diagnostics: the entry that accepts its losses, and what a tool will ask of the user.
import { type AcceptLoss, acceptLossEntry, type Notice } from "../support/advice.ts";
import { append, unique } from "../support/collections.ts";
import type { Diagnostic } from "../support/diagnostic.ts";

export interface Advice {
  readonly diagnostics: readonly Diagnostic[];
  readonly acceptLoss?: AcceptLoss;
  readonly notices?: readonly Notice[];
  readonly override?: string;
}

/** A hint fails no build, so it needs no accepting. */
const needsAccepting = ({ loss, severity }: Diagnostic) => loss !== undefined && severity !== "hint";

/** The config's `acceptLoss` with these diagnostics' losses added, to spread into a result. Nothing if they have none. */
export function acceptLossFor(
  diagnostics: readonly Diagnostic[],
  accepted: () => AcceptLoss,
): { acceptLoss?: AcceptLoss } {
  const losses = diagnostics.filter(needsAccepting).flatMap(({ loss }) => loss ?? []);
  if (losses.length === 0) return {};
  const names = new Map(Object.entries(accepted()).map(([target, list]) => [target, [...list]]));
  for (const { target, name } of losses) append(names, target, name);
  const entries = [...names.keys()].sort().map((target) => [target, unique(names.get(target) ?? []).sort()]);
  return { acceptLoss: Object.fromEntries(entries) };
}

/** The last lines of a result for people. The entry to paste comes only if `diagnostics` shows a loss. */
export function adviceOf({ diagnostics, acceptLoss, notices = [], override }: Advice): string {
  const lines = notices.map(({ message }) => `note: ${message}\n`);
  if (acceptLoss && diagnostics.some(needsAccepting)) {
    // An override's entry replaces the config's, which would then have no effect.
    const place = override
      ? `in place of the \`acceptLoss\` of ${override} or, if that has none, of the config`
      : "at the top of the config, in place of any `acceptLoss` there";
    lines.push(`\nTo accept all these losses, put this ${place}:\n\n${acceptLossEntry(acceptLoss)}\n`);
  }
  return lines.join("");
}
