import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { type CompiledTeam, compileTeam } from "../compile/compile-team.ts";
import type { Compiler } from "../compile/compiler.ts";
import { FILE, FOLDER, SHARED_FILE } from "../files/ids.ts";
import { skillFilesAmong } from "../sources/skill-folder.ts";
import { compilerBuild } from "../support/build-info.ts";
import { type Finding, hasErrors } from "../support/diagnostic.ts";
import { argumentsOf, type IdKind } from "../support/ids.ts";
import { teamNameIn } from "../support/names.ts";
import { childOf, isFetched } from "../support/paths.ts";

/** What a team is made from, for build systems. Paths are sorted, and relative to the root config. */
export interface TeamInputs {
  /** The root config's folder, with links resolved. */
  readonly root: string;
  /** Undefined if even the root config does not show one. */
  readonly name: string | undefined;
  /** False if the config has no `targets`, as one that only serves imports does. */
  readonly listsTargets: boolean;
  /** What was read or looked for outside `folders`. Behind a link, the link and the real file are here too. */
  readonly files: readonly string[];
  /** The folders of skills, roles, agents, commands and rules, in which every file counts. */
  readonly folders: readonly string[];
  /** Inputs by the path that the config uses, each with its real path, where the two differ. */
  readonly aliases: readonly (readonly [path: string, real: string])[];
  /** The planned files, but for copies of fetched ones: they must not depend on what this machine has fetched. */
  readonly outputs: readonly string[];
  /** The ownership records, and the files that they list besides `outputs`. */
  readonly records: readonly string[];
  /** `unfetched`: a git source is not at hand. `unknown`: and so any local file may be an input. */
  readonly state: "exact" | "unfetched" | "unknown";
  /** Of the compiler, of every file that it read, executable bits included, and of which of them git ignores. */
  readonly digest: string;
}

export interface Reads extends Pick<TeamInputs, "name" | "listsTargets" | "state" | "digest"> {
  readonly team: CompiledTeam | undefined;
  readonly files: string[];
  readonly folders: string[];
}

/** Compiles the team, and reads off the graph which files and folders that took. */
export function readsOf(compiler: Compiler, findings: Finding[]): Reads {
  const { graph, nodes, pins, options, outputRoot } = compiler;
  const team = compileTeam(compiler, findings);
  const failed = hasErrors([...findings, ...graph.notes().flatMap((notes) => JSON.parse(notes) as Finding[])]);
  const inputs = graph.inputs();
  const local = (kind: IdKind) =>
    argumentsOf(
      kind,
      inputs.map(({ id }) => id),
    ).filter((path) => !isFetched(path));
  const outputs = team?.targets.flatMap((target) => target.outputs) ?? [];
  const written = new Set(outputs.flatMap(({ path, part }) => (part ? outputRoot.shown(path) : [])));
  // Whether there is a CLAUDE.md, say, decides where rules go.
  const files = new Set([...local(FILE), ...local(SHARED_FILE).filter((path) => !written.has(path))]);
  const sources = nodes.config()?.setup.sources.flatMap(({ path }) => path ?? []) ?? [];
  const roleFolders = new Set(
    nodes
      .config()
      ?.declarations.flatMap((declared) => (declared.kind === "role" ? posix.dirname(declared.role.file) : [])),
  );
  // The folder of a skill that is only declared is listed too, but matters only if it may be what broke the build.
  const matters = (folder: string) => {
    const listing = nodes.files.folder(folder);
    const [skill] = listing.kind === "folder" ? skillFilesAmong(listing.entries) : [];
    return (
      failed ||
      roleFolders.has(folder) ||
      sources.includes(folder) ||
      (skill !== undefined && files.has(childOf(folder, skill.name)))
    );
  };
  const read = inputs.filter(({ id }) => FILE.has(id)).map(({ id, digest }) => `${digest} ${id}`);
  // An output can also change with what git ignores, or with whether a path in its text leads anywhere.
  const results = outputs.map((file) => [file.path, file.digest, "secret" in file && file.secret !== undefined]);
  return {
    team,
    // A team keeps its name while its YAML is broken, so that tasks which depend on it fail instead of losing it.
    name: team?.outline.name ?? teamNameIn(nodes.files.text(options.configName)),
    listsTargets: nodes.outline()?.targets !== undefined,
    files: [...files],
    folders: local(FOLDER).filter(matters),
    state: !pins.failed ? "exact" : team && nodes.flowOutcome().sound ? "unfetched" : "unknown",
    digest: digestOf(JSON.stringify([compilerBuild, failed, read.sort(), results])),
  };
}
