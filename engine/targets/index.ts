import { claudeCode } from "./built-in/claude-code.ts";
import { skill } from "./built-in/skill.ts";
import type { DefinedTarget } from "./kit/define-target.ts";

export { type DefinedTarget, defineTarget, type Format, type TargetSpec } from "./kit/define-target.ts";
export { LOSABLE } from "./kit/losses.ts";
export { overlapFindings } from "./overlap.ts";

export const builtInTargets: readonly DefinedTarget[] = [skill, claudeCode];
