import { agentNameOf } from "../artifacts/index.ts";
import { type CompiledTeam, compileTeam } from "../compile/compile-team.ts";
import type { TeamOutline } from "../compile/config-nodes.ts";
import type { Answer } from "../compile/results.ts";
import { OutputRoot } from "../output/output-root.ts";
import { changeFiles } from "../output/write/write-outputs.ts";
import type { MovedPin } from "../sources/fetched-sources.ts";
import { sourceOf } from "../sources/git/request.ts";
import { unique } from "../support/collections.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";
import { lockfileChanges, outputContextOf } from "./output-context.ts";
import type { Session } from "./session.ts";

export interface Update {
  /** If the update failed for want of a grant, the pins that would have moved. */
  readonly moved: readonly (MovedPin & { readonly skills: readonly string[] })[];
  /** The agents whose files the next build will change. */
  readonly agents: readonly string[];
  /** The same for skills, commands and rules, each as in `skill pdf`. */
  readonly others: readonly string[];
}

/** Moves the pins of the named skills or imports, or all pins. It writes the lockfile, and only if the team then compiles. */
export async function update(session: Session, names: readonly string[]): Promise<Answer<Update>> {
  const { compiler } = session;
  const { openGrants: openBefore, ...before } = await ask(session);
  // An import whose pin is broken keeps the config from loading, and must still be one that can be named.
  const known: TeamOutline["requests"] =
    before.value?.outline.requests ?? compiler.pins.asked.map((request) => ({ request }));
  const named = (name: string) => known.filter(({ request, skill }) => skill === name || sourceOf(request) === name);
  const unknown = names.find((name) => named(name).length === 0);
  if (unknown !== undefined && !before.value) return { ...before, value: undefined };
  if (unknown !== undefined) {
    const problem = {
      code: "unknown-skill",
      message: `"${unknown}" has no pin of its own`,
      help: helpFor(unknown, known),
    };
    return {
      ok: false,
      diagnostics: [compiler.nodes.place(error(startOf(compiler.options.configName), problem))],
      value: undefined,
    };
  }

  compiler.resetPins(names.length === 0 || names.flatMap(named).map(({ request }) => request));
  const { openGrants, ...after } = await ask(session).finally(() => compiler.resetPins());
  if (!after.value) return { ...after, value: undefined };
  const { lock, outline } = after.value;
  const skillsOf = (pin: MovedPin) =>
    outline.requests.flatMap(({ request, skill }) => (request === pin.request ? (skill ?? []) : []));
  const moved = (lock?.moved ?? []).map((pin) => ({ ...pin, skills: skillsOf(pin) }));
  // Each help names the grant for one value, so a new one means that the value has changed.
  const ungranted = openGrants.filter(({ help }) => !openBefore.some((old) => old.help === help));
  if (!after.ok || ungranted.length > 0) {
    const diagnostics = [...ungranted.map((each) => ({ ...each, severity: "error" as const })), ...after.diagnostics];
    // Nobody can grant what they have not seen.
    const needsReview = diagnostics.some(({ code }) => code === "untrusted-setting");
    return { ...after, ok: false, diagnostics, value: needsReview ? { moved, agents: [], others: [] } : undefined };
  }
  // The lockfile is beside the config, and the output root may not exist yet.
  const beside = new OutputRoot(compiler.outputRoot.config, undefined);
  const faults = await changeFiles(lockfileChanges(beside, after.value), {
    ...outputContextOf(session),
    outputRoot: beside,
  });
  if (faults.length > 0) return { ok: false, diagnostics: faults.map(compiler.nodes.place), value: undefined };
  const changed = changedArtifacts(before.value, after.value);
  const agents = unique(changed.flatMap((artifact) => agentNameOf(artifact) ?? [])).sort();
  const others = changed.filter((artifact) => agentNameOf(artifact) === undefined && artifact.kind !== "team");
  return {
    ...after,
    value: { moved, agents, others: unique(others.map(({ kind, name }) => `${kind} ${name}`)).sort() },
  };
}

/** Compiles the team. `openGrants` are the settings that only a grant without a digest allows. */
async function ask(session: Session) {
  const { diagnostics, ...answer } = await session.ask(compileTeam, { withHints: true });
  return {
    ...answer,
    diagnostics: diagnostics.filter(({ severity }) => severity !== "hint"),
    openGrants: diagnostics.filter(({ severity, code }) => severity === "hint" && code === "untrusted-setting"),
  };
}

function helpFor(name: string, known: TeamOutline["requests"]): string {
  const names = known.map(({ skill, request }) => skill ?? sourceOf(request));
  const help = suggest(name, names) ?? "Name a skill that has a git source.";
  const imports = known.flatMap(({ skill, request }) => (skill === undefined ? sourceOf(request) : []));
  return imports.length === 0 ? help : `${help} To move what an import brings, name the import: ${imports.join(", ")}.`;
}

/** The artifacts that have a file in one version which the other lacks, or has with other content. */
function changedArtifacts(before: CompiledTeam | undefined, after: CompiledTeam) {
  const filesOf = (team: CompiledTeam | undefined) =>
    new Map(
      (team?.targets ?? []).flatMap(({ outputs }) =>
        outputs.map((file) => [`${file.digest} ${file.executable} ${file.path}`, file.artifact]),
      ),
    );
  const [old, current] = [filesOf(before), filesOf(after)];
  const differing = [...old, ...current].filter(([file]) => old.has(file) !== current.has(file));
  return differing.map(([, artifact]) => artifact);
}
