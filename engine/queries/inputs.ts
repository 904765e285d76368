import { digestOf } from "../../cache/digest.ts";
import { type CompiledTeam, compileTeam } from "../compile/compile-team.ts";
import type { Compiler } from "../compile/compiler.ts";
import { FILE } from "../files/ids.ts";
import { compilerBuild } from "../support/build-info.ts";
import { type Finding, hasErrors } from "../support/diagnostic.ts";
import { teamNameIn } from "../support/names.ts";
import { type InputPaths, inputPathsOf } from "./input-paths.ts";

/** What one build of a team is made from. */
export interface BuildInputs extends InputPaths {
  /** `unfetched`: a git source is not at hand. `unknown`: and so any local file may be an input. */
  readonly state: "exact" | "unfetched" | "unknown";
  /** Of the compiler, of every file that it read, executable bits included, and of which of them git ignores. */
  readonly digest: string;
}

/** What a team is made from, for build systems. Paths are sorted, and relative to the root config. */
export interface TeamInputs extends BuildInputs {
  /** The root config's folder, with links resolved. */
  readonly root: string;
  /** Undefined if even the root config does not show one. */
  readonly name: string | undefined;
  /** False if the config has no `targets`, as one that only serves imports does. */
  readonly listsTargets: boolean;
  /** Inputs by the path that the config uses, each with its real path, where the two differ. */
  readonly aliases: readonly (readonly [path: string, real: string])[];
  /** The planned files, but for copies of fetched ones: they must not depend on what this machine has fetched. */
  readonly outputs: readonly string[];
  /** The ownership records, and the files that they list besides `outputs`. */
  readonly records: readonly string[];
  /** Those of the bundle, if one was asked about. It copies files that outputs in the project only point to. */
  readonly bundle?: BuildInputs;
}

export interface Reads extends BuildInputs, Pick<TeamInputs, "name" | "listsTargets"> {
  readonly team: CompiledTeam | undefined;
}

/** Compiles the team, and reads off the graph which files and folders that took. */
export function readsOf(compiler: Compiler, findings: Finding[]): Reads {
  const { graph, nodes, pins, options } = compiler;
  const team = compileTeam(compiler, findings);
  const found = [...findings, ...graph.notes().flatMap((notes) => JSON.parse(notes) as Finding[])];
  const failed = hasErrors(found);
  // A warning fails a strict build, and can come with no change to a file that was read or to an output.
  const warnings = found.filter(({ severity }) => severity === "warning").length;
  const read = graph.inputs().flatMap(({ id, digest }) => (FILE.has(id) ? `${digest} ${id}` : []));
  const outputs = team?.targets.flatMap((target) => target.outputs) ?? [];
  // An output can also change with what git ignores, or with whether a path in its text leads anywhere.
  const results = outputs.map((file) => [file.path, file.digest, "secret" in file && file.secret !== undefined]);
  return {
    team,
    // A team keeps its name while its YAML is broken, so that tasks which depend on it fail instead of losing it.
    name: team?.outline.name ?? teamNameIn(nodes.files.text(options.configName)),
    listsTargets: nodes.outline()?.targets !== undefined,
    ...inputPathsOf(compiler, team, failed),
    state: !pins.failed ? "exact" : team && nodes.flowOutcome().sound ? "unfetched" : "unknown",
    digest: digestOf(JSON.stringify([compilerBuild, failed, warnings, read.sort(), results])),
  };
}
