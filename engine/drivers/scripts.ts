/* oxlint-disable import/default -- `?script` gives a module's text. */
// The two drivers and the guard, as the text of the files that a build emits.
import type { Program } from "../run/program.ts";
import guard from "./guard-main.ts?script";
import guardPlugin from "./guard-opencode.ts?script";
import { NOTHING_SAVED } from "./protocol.ts";
import stepper from "./stepper-main.ts?script";
import workflow from "./workflow.ts?script";

const headerOf = (notice: string) => `/* eslint-disable */\n// ${notice}\n`;

export function stepperScript(notice: string): string {
  return `${headerOf(notice)}// Steps through a run of the flow in flow.json. Call it with no arguments to see its commands.\n${stepper}`;
}

export function workflowScript(notice: string, meta: { name: string; description: string }, program: Program): string {
  return [
    `export const meta = ${JSON.stringify(meta)};\n${headerOf(notice)}`,
    // As a literal, a member that is named __proto__ would be lost.
    `const PROGRAM = JSON.parse(${JSON.stringify(JSON.stringify(program))});${NOTHING_SAVED}`,
    workflow.replace(/^export \{[^}]*\};\s*$/m, ""),
    "return await runWorkflow(PROGRAM, SAVED, args, agent);\n",
  ].join("");
}

/** Every team of a project shares the guard, so this names no config. */
const GUARD_HEADER = headerOf(
  "Written by Skillkiln. It holds a session to the run that it started, and keeps a run's gates for the user.",
);

export const guardScript = (): string => GUARD_HEADER + guard;
export const opencodeGuardPlugin = (): string => GUARD_HEADER + guardPlugin;
