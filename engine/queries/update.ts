import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Roster } from "../compile/config-nodes.ts";
import { type Planned, planOutputs } from "../compile/plan-outputs.ts";
import type { Session } from "../compile/session.ts";
import { LOCKFILE_NAME } from "../config/names.ts";
import { error, startOf } from "../diagnostic.ts";
import { reasonOf } from "../files/system-error.ts";
import type { Answer } from "../results.ts";
import type { MovedPin } from "../sources/fetched-sources.ts";
import { sourceOf } from "../sources/git/request.ts";
import { suggest } from "../spelling.ts";

export interface Update {
  readonly moved: readonly (MovedPin & { readonly skills: readonly string[] })[];
  /** The agents whose files the next build will change. */
  readonly agents: readonly string[];
}

/** Moves the pins of the named skills or imports, or all pins. It writes the lockfile, and only if the team then compiles. */
export async function update(session: Session, names: readonly string[]): Promise<Answer<Update>> {
  const { configName, root } = session.options;
  const failure = (file: string, code: string, message: string, help: string) => ({
    ok: false,
    diagnostics: [session.nodes.place(error(startOf(file), { code, message, help }))],
    value: undefined,
  });
  const before = await session.ask(planOutputs);
  // An import whose pin is broken keeps the config from loading, and must still be one that can be named.
  const known: Roster["requests"] = before.value?.roster.requests ?? session.git.asked.map((request) => ({ request }));
  const named = (name: string) => known.filter(({ request, skill }) => skill === name || sourceOf(request) === name);
  const unknown = names.find((name) => named(name).length === 0);
  if (unknown !== undefined && !before.value) return { ...before, value: undefined };
  if (unknown !== undefined) {
    return failure(configName, "unknown-skill", `"${unknown}" has no pin of its own`, helpFor(unknown, known));
  }

  session.resetPins(names.length === 0 || names.flatMap(named).map(({ request }) => request));
  const after = await session.ask(planOutputs).finally(() => session.resetPins());
  if (!after.ok || !after.value) return { ...after, value: undefined };
  const { lock, roster } = after.value;
  try {
    if (lock?.changed) replaceFile(join(root, LOCKFILE_NAME), lock.text);
  } catch (thrown) {
    return failure(
      LOCKFILE_NAME,
      "output-unwritable",
      `${LOCKFILE_NAME} cannot be written: ${reasonOf(thrown)}`,
      "Fix that, then update again.",
    );
  }
  const skillsOf = (pin: MovedPin) =>
    roster.requests.flatMap(({ request, skill }) => (request === pin.request ? (skill ?? []) : []));
  const moved = (lock?.moved ?? []).map((pin) => ({ ...pin, skills: skillsOf(pin) }));
  return { ...after, value: { moved, agents: changedAgents(before.value, after.value) } };
}

function helpFor(name: string, known: Roster["requests"]): string {
  const names = known.map(({ skill, request }) => skill ?? sourceOf(request));
  const help = suggest(name, names) ?? "Name a skill that has a git source.";
  const imports = known.flatMap(({ skill, request }) => (skill === undefined ? sourceOf(request) : []));
  return imports.length === 0 ? help : `${help} To move what an import brings, name the import: ${imports.join(", ")}.`;
}

/** The agents that have a file in one plan which the other lacks, or has with other content. */
function changedAgents(before: Planned | undefined, after: Planned): string[] {
  const filesOf = (planned: Planned | undefined) =>
    new Map(
      (planned?.plan.targets ?? []).flatMap(({ files }) =>
        files.map((file) => [`${file.digest} ${file.executable} ${file.path}`, file.agent]),
      ),
    );
  const [old, current] = [filesOf(before), filesOf(after)];
  const differing = [...old, ...current].filter(([file]) => old.has(file) !== current.has(file));
  return [...new Set(differing.flatMap(([, agent]) => agent ?? []))].sort();
}

function replaceFile(path: string, text: string | undefined): void {
  if (text === undefined) return rmSync(path, { force: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { flag: "wx" });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
