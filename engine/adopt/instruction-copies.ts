// Projects keep one text as CLAUDE.md, AGENTS.md and GEMINI.md. One is the source, and builds write the others from it.
import { posix } from "node:path";
import { importsIn } from "../markdown/rule-syntax.ts";
import { parentOf } from "../support/paths.ts";
import { everyTarget } from "../targets/index.ts";
import { type Choice, isInstructions } from "./choose.ts";
import type { Found, Refusal } from "./model.ts";
import type { Situation } from "./proposal.ts";

/** Whether a twin is the source's text under another tool's name, in the same folder. */
export function isInstructionCopy({ found }: Choice, twin: Found): boolean {
  return isInstructions(found) && isInstructions(twin) && parentOf(twin.file) === parentOf(found.file);
}

/** No build writes a CLAUDE.md, or a file that a rule imports. So such a copy stays a source of its own. */
export function staysASource({ all }: Situation, { file }: Found): boolean {
  const imports = (rule: Found) =>
    importsIn(rule.body).some(({ path }) => posix.join(parentOf(rule.file), path) === file);
  return posix.basename(file) === "CLAUDE.md" || all.some((each) => each.kind === "rule" && imports(each));
}

/** The first of these targets that has no better place for a rule than a file of this name. */
export function writerOf({ file }: Found, targets: readonly string[]): string | undefined {
  const writers = everyTarget.filter(({ setup }) => setup?.rules?.places[0]?.path === posix.basename(file));
  return targets.find((target) => writers.some(({ name }) => name === target));
}

/** Taken as a second source, it would go on giving every tool the old text once the first is edited. */
export function unwrittenCopy(source: Found, isBuiltHere: boolean): Refusal {
  return {
    reason: `is a copy of ${source.file} that no build would keep up to date`,
    help: isBuiltHere
      ? "To have builds replace it, add a target that writes it, as `skillkiln adopt --target codex` does. Or delete it."
      : "The outputs go to another folder. Delete it, or go on updating it yourself.",
  };
}
