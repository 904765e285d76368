import { agentNameOf, KIND_NAMES } from "../artifacts/index.ts";
import { compileTeam } from "../compile/compile-team.ts";
import type { Query } from "../compile/compiler.ts";
import { skillArgument } from "../compile/node-arguments.ts";
import { isAboutOthers } from "../compile/source-nodes.ts";
import { FILE, REAL_PATH } from "../files/ids.ts";
import { type CompiledOutput, outputKey } from "../output/compiled-output.ts";
import { unique } from "../support/collections.ts";
import { argumentOf, argumentsOf, type Id } from "../support/ids.ts";
import { LOCKFILE_NAME } from "../support/names.ts";
import { ancestorsOf, isFetched, isWithin, parentOf } from "../support/paths.ts";

export type Change = "added" | "changed" | "removed";

export interface AffectedFile {
  readonly path: string;
  readonly change: Change;
  /** The first of them, if several artifacts have changed the file. */
  readonly artifact: CompiledOutput["artifact"];
  /** The artifact's name, if it is an agent or an orchestrator. */
  readonly agent?: string;
  /** The changed sources that it is made from. */
  readonly because: readonly string[];
}

export interface AffectedAgent {
  readonly name: string;
  readonly change: Change;
  readonly because: readonly string[];
}

export interface AffectedArtifact extends AffectedAgent {
  readonly kind: string;
}

export interface VersionOfOutput {
  readonly path: string;
  readonly key: string;
  readonly part: CompiledOutput["part"];
  readonly artifact: CompiledOutput["artifact"];
  readonly content: string;
  /** The changed sources that go into it. */
  readonly sources: () => string[];
}

/** One version of a team, compiled in memory. */
export interface Version {
  readonly name: string;
  /** For each artifact: what the config says of it, the changed files among its skills, and those that are its own. */
  readonly artifacts: ReadonlyMap<
    string,
    { readonly declaration: string; readonly skillSources: () => string[]; readonly ownSources: readonly string[] }
  >;
  readonly outputs: ReadonlyMap<string, VersionOfOutput>;
}

// An agent that becomes the orchestrator is still the same agent.
const labelOf = (artifact: CompiledOutput["artifact"]) => agentNameOf(artifact) ?? `${artifact.kind}:${artifact.name}`;

/** `changed` are paths from the root config. `cameOrWent` are the probed paths that exist in one version alone. */
export function versionOfTeam(changed: readonly string[], cameOrWent: readonly string[]): Query<Version> {
  return (compiler, findings) => {
    const { graph, nodes, outputRoot } = compiler;
    const team = compileTeam(compiler, findings);
    if (!team) return undefined;
    const sourcesOf = (node: Id) => {
      const { inputs } = graph.explain(node, isAboutOthers);
      const paths = new Set(argumentsOf(FILE, inputs));
      if (inputs.some((id) => isFetched(argumentOf(id)))) paths.add(LOCKFILE_NAME);
      const probed = cameOrWent.filter((path) => inputs.includes(REAL_PATH.of(path)));
      return [...changed.filter((path) => paths.has(path)), ...probed];
    };
    // A skill reads only the names of its support files, so one that comes or goes counts, by its folder.
    const sourcesOfSkill = (skill: string) => {
      const own = sourcesOf(nodes.skill.ids.of(skill));
      return own.length > 0
        ? own
        : changed.filter((path) => ancestorsOf(path).includes(skillArgument.read(skill).path));
    };
    const artifacts = KIND_NAMES.flatMap((kind) =>
      nodes
        .loaderOf(kind)
        .names()
        .map((name) => {
          const { declaration, skills = [], file } = nodes.loaderOf(kind).ingredientsOf?.(name) ?? {};
          const folder = kind === "skill" && file !== undefined ? parentOf(file) : undefined;
          const ownSources = changed.filter(
            (path) => path === file || (folder !== undefined && isWithin(path, folder)),
          );
          const ingredients = {
            declaration: JSON.stringify(declaration),
            skillSources: () => [...skills.flatMap(sourcesOfSkill), ...ownSources],
            ownSources,
          };
          return [labelOf({ kind, name }), ingredients] as const;
        }),
    );
    const outputs = team.targets
      .flatMap((target) => target.outputs)
      .map((output) => {
        const { path, artifact, digest, executable = false, node } = output;
        const content = `${digest} ${executable}`;
        const version = {
          path: outputRoot.shown(path),
          key: outputKey(output),
          part: output.part,
          artifact,
          content,
          sources: () => sourcesOf(node),
        };
        return [`${version.key}\0${labelOf(artifact)}`, version] as const;
      });
    return { name: team.name, artifacts: new Map(artifacts), outputs: new Map(outputs) };
  };
}

/** The outputs that differ, and their artifacts. `inputs` are all the team's changed sources. */
export function compareVersions(before: Version | undefined, after: Version | undefined, inputs: readonly string[]) {
  const files = new Map<string, AffectedFile>();
  const reasons = new Map<string, string[]>();
  const [contentsBefore, contentsAfter] = [before, after].map(
    (each) => new Map(Array.from(each?.outputs.values() ?? [], ({ key, content }) => [key, content])),
  );
  for (const id of distinct([before, after].flatMap((each) => [...(each?.outputs.keys() ?? [])]))) {
    const [old, now] = [before?.outputs.get(id), after?.outputs.get(id)];
    if (old?.content === now?.content) continue;
    const { path, key, part, artifact } = (now ?? old) as VersionOfOutput;
    const read = [old, now].flatMap((each) => each?.sources() ?? []);
    const [was, is] = [before, after].map((each) => each?.artifacts.get(labelOf(artifact)));
    // Every output depends on the whole config, but an edit to another artifact's part of it is no reason.
    const skills = was && is && was.declaration === is.declaration ? [...was.skillSources(), ...is.skillSources()] : [];
    const own = was && is ? [] : ((was ?? is)?.ownSources ?? []);
    const likeliest = [read.filter((source) => skills.includes(source)), skills, own, read, inputs];
    const because = distinct(likeliest.find((sources) => sources.length > 0) ?? []);
    const agent = agentNameOf(artifact);
    // Several artifacts may have one output, and a shared file is there without our part of it.
    const [held, holds] = [contentsBefore?.get(key), contentsAfter?.get(key)];
    if (held !== holds) {
      const file = files.get(path) ?? {
        path,
        change: part ? "changed" : changeOf(held, holds),
        artifact,
        agent,
        because,
      };
      files.set(path, { ...file, because: distinct([...file.because, ...because]) });
    }
    const label = labelOf(artifact);
    if (artifact.kind !== "team") reasons.set(label, [...(reasons.get(label) ?? []), ...because]);
  }
  // A source in place has no output, and changes what its tool loads all the same.
  for (const [label, { ownSources }] of [before, after].flatMap((each) => [...(each?.artifacts ?? [])]))
    if (ownSources.length > 0 && !reasons.has(label)) reasons.set(label, [...ownSources]);
  const all = [...reasons.keys()].sort().map((label) => ({
    name: label,
    change: changeOf(before?.artifacts.get(label), after?.artifacts.get(label)),
    because: distinct(reasons.get(label) ?? []),
  }));
  const others = all.flatMap((each): AffectedArtifact | [] => {
    const [, kind, name] = /^(\w+):(.*)$/s.exec(each.name) ?? [];
    return kind === undefined ? [] : { ...each, kind, name: name as string };
  });
  return { agents: all.filter(({ name }) => !name.includes(":")), others, files: [...files.values()] };
}

function changeOf(before: unknown, after: unknown): Change {
  return before && after ? "changed" : after ? "added" : "removed";
}

function distinct(paths: readonly string[]): string[] {
  return unique(paths).sort();
}
