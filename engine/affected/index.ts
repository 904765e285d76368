import { basename, dirname, join, resolve } from "node:path";
import { type Answer, isOk } from "../compile/results.ts";
import { statOf } from "../files/disk.ts";
import { GitChange } from "../repository/git-change.ts";
import { unique } from "../support/collections.ts";
import { type Diagnostic, errorAbout, type Problem, startOf } from "../support/diagnostic.ts";
import { CONFIG_NAMES } from "../support/names.ts";
import { ancestorsOf, isFetched, isWithin, leadsOutside, relativeTo } from "../support/paths.ts";
import { asTheTeamSees, configAtBase } from "./at-commit.ts";
import {
  type AffectedAgent,
  type AffectedArtifact,
  type AffectedFile,
  type Change,
  compareVersions,
  versionOfTeam,
} from "./compare.ts";
import { hasEditedPart } from "./edited-parts.ts";
import { changedPackages } from "./packages.ts";
import { probedThatCameOrWent } from "./probed-paths.ts";
import type { TeamAccess } from "./team-access.ts";

/** Paths are relative to the root config if one was named, else to `cwd`. */
export interface Affected {
  readonly base: string;
  readonly commit: string;
  /** Those with a changed source or compiled file. */
  readonly teams: readonly AffectedTeam[];
}

export interface AffectedTeam {
  readonly name: string;
  readonly config: string;
  /** `broken`: it does not compile now. `repaired`: it did not load at the base, so all of it counts as added. */
  readonly change: Change | "broken" | "repaired";
  /** Its changed sources, also those that alter no output. */
  readonly sources: readonly string[];
  readonly agents: readonly AffectedAgent[];
  /** The skills, commands and rules. */
  readonly others: readonly AffectedArtifact[];
  readonly files: readonly AffectedFile[];
  /** Compiled files and ownership records that changed, though no source accounts for it. Only its own parts count. */
  readonly edited: readonly string[];
  /** The npm packages that it reads and that changed. What they alter is not among `agents`, `others` and `files`. */
  readonly packages: readonly string[];
}

interface Scope {
  readonly root: string;
  readonly cwd: string;
  readonly configName: string;
  /** False for every team under `cwd`, or else the one around it. */
  readonly isNamed: boolean;
  readonly strict?: boolean;
}

/** Compiles each touched team as it is, and as it was where HEAD branched off from `base`. */
export async function affected(base: string, access: TeamAccess, scope: Scope): Promise<Answer<Affected>> {
  const { cwd, isNamed, strict } = scope;
  const root = isNamed ? scope.root : cwd;
  const own = join(scope.root, scope.configName);
  const failure = (problem: Problem): Answer<Affected> => ({
    ok: false,
    diagnostics: [errorAbout(".", problem)],
    value: undefined,
  });
  const change = GitChange.since(base, statOf(root) ? root : cwd);
  if (!(change instanceof GitChange)) return failure(change);
  const configs = isNamed ? [] : configsUnder(root, change);
  if (isNamed || (configs.length === 0 && statOf(own))) configs.push(own);
  if (configs.length === 0) {
    const help = "Name one with --config, or run this in a folder that holds your teams.";
    return failure({ code: "missing-config", message: `There is no ${CONFIG_NAMES[0]} in or under this folder`, help });
  }

  const teams: AffectedTeam[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const config of configs) {
    const shown = (path: string) => (isFetched(path) ? path : relativeTo(root, resolve(dirname(config), path)));
    if (change.notCheckedOut.has(relativeTo(change.top, config))) {
      if (change.earlier.size > 0) diagnostics.push(notCheckedOut(relativeTo(root, config)));
      continue;
    }
    const found = await examine(access, config, change, strict);
    if (!found) continue;
    diagnostics.push(...found.diagnostics.map((each) => ({ ...each, file: shown(each.file) })));
    teams.push(withPaths(found.team, shown));
  }
  const value = { base, commit: change.commit, teams: await withoutKeptFiles(teams, root, access, change) };
  return { ok: isOk(diagnostics, strict), diagnostics, value };
}

/** A file that one team drops is not removed while any team of the repository still writes it. */
async function withoutKeptFiles(teams: AffectedTeam[], root: string, access: TeamAccess, change: GitChange) {
  const isDropped = (file: AffectedFile) => file.change === "removed";
  const dropping = teams.filter(({ files }) => files.some(isDropped)).map(({ config }) => resolve(root, config));
  const kept = new Set<string>();
  for (const config of dropping.length > 0 ? configsUnder(change.top, change) : []) {
    if (!statOf(config) || dropping.every((each) => each === config)) continue;
    const inputs = await access.inputsOf(config);
    for (const path of inputs.outputs) kept.add(relativeTo(root, resolve(inputs.root, path)));
  }
  return teams.map((team) => ({
    ...team,
    files: team.files.filter((file) => !isDropped(file) || !kept.has(file.path)),
  }));
}

function notCheckedOut(file: string): Diagnostic {
  const message = `${file} is outside the sparse checkout, so its team was not compared`;
  const help = `To include it, run \`git sparse-checkout add ${dirname(file)}\`, and add the folders of its sources.`;
  return { code: "not-checked-out", severity: "warning", message, help, ...startOf(file) };
}

/** One for each folder that has or had a config: the one that a build there would choose. */
function configsUnder(root: string, change: GitChange): string[] {
  const rank = (file: string) =>
    (CONFIG_NAMES as readonly string[]).indexOf(basename(file).toLowerCase()) +
    (statOf(file) ? 0 : CONFIG_NAMES.length);
  const files = change
    .filesNamed(CONFIG_NAMES)
    .map((path) => join(change.top, path))
    .filter((file) => !leadsOutside(relativeTo(root, file)));
  return [...new Map(files.sort((a, b) => rank(b) - rank(a)).map((file) => [dirname(file), file])).values()].sort();
}

/** Undefined if the change leaves the team alone. Paths are relative to its config. */
async function examine(access: TeamAccess, file: string, change: GitChange, strict: boolean | undefined) {
  const inputs = await access.inputsOf(file);
  const config = basename(file);
  const files = asTheTeamSees(change, inputs);
  const [read, folders] = [new Set(inputs.files), new Set(inputs.folders)];
  const changed = [...files.keys()].sort();
  const touchedOutputs = [...inputs.outputs, ...inputs.records].filter((path) => files.has(path));
  // A folder that is in place holds outputs too.
  const isInFolder = (path: string) =>
    ancestorsOf(path).some((folder) => folders.has(folder)) && !touchedOutputs.includes(path);
  const cameOrWent = probedThatCameOrWent(inputs, files);
  const sources = unique([...changed.filter((path) => read.has(path) || isInFolder(path)), ...cameOrWent]);
  const packages = changedPackages(inputs, files, (path) => change.textOf(join(inputs.root, path)));
  const isRemoved = !statOf(file) && Boolean(files.get(config));
  const isMissing = !statOf(file) && !isRemoved;
  // If a git source is not at hand, the team's inputs are unknown, so it cannot be ruled out.
  if (sources.length + touchedOutputs.length + packages.length === 0 && inputs.state === "exact" && !isMissing)
    return undefined;

  const realOf = (path: string) => {
    const [alias = "", real = ""] = inputs.aliases.findLast(([each]) => isWithin(path, each)) ?? [];
    return real + path.slice(alias.length);
  };
  const real = (paths: readonly string[]) => unique(paths.map(realOf)).sort();
  const name = inputs.name ?? basename(inputs.root);
  const team = { name, config, sources: real(sources), agents: [], others: [], files: [], edited: [], packages };
  const version = versionOfTeam(changed, cameOrWent);
  const now = isRemoved ? undefined : await access.ask(file, version);
  if (now && !now.ok) {
    const faults = now.diagnostics.filter(({ severity }) => severity === "error" || strict);
    return { team: { ...team, change: "broken" as const }, diagnostics: faults };
  }

  const earlierConfig = configAtBase(file, files);
  const before = earlierConfig === undefined ? undefined : (await access.ask(earlierConfig, version, { files })).value;
  const { agents, others, files: differing } = compareVersions(before, now?.value, sources);
  const explained = new Set(differing.map(({ path }) => path));
  const hasCause = sources.length + differing.length > 0;
  const isExplained = (path: string) => explained.has(path) || (hasCause && inputs.records.includes(path));
  const edited: string[] = [];
  for (const path of touchedOutputs) {
    const texts = () => [files.get(path)?.bytes.toString() ?? "", change.textOf(join(inputs.root, path))] as const;
    if ((await hasEditedPart(path, before, now?.value, texts)) ?? !isExplained(path)) edited.push(path);
  }
  // Only the parts of others have changed, in a file that it shares with them.
  if (before && now && !hasCause && edited.length + packages.length === 0) return undefined;
  return {
    diagnostics: [],
    team: {
      ...team,
      name: now?.value?.name ?? before?.name ?? name,
      change: isRemoved ? "removed" : earlierConfig === undefined ? "added" : before ? "changed" : "repaired",
      agents: agents.map((agent) => ({ ...agent, because: real(agent.because) })),
      others: others.map((each) => ({ ...each, because: real(each.because) })),
      files: differing.map((each) => ({ ...each, because: real(each.because) })),
      edited,
    } satisfies AffectedTeam,
  };
}

function withPaths(team: AffectedTeam, shown: (path: string) => string): AffectedTeam {
  return {
    ...team,
    config: shown(team.config),
    sources: team.sources.map(shown),
    agents: team.agents.map((agent) => ({ ...agent, because: agent.because.map(shown) })),
    others: team.others.map((each) => ({ ...each, because: each.because.map(shown) })),
    files: team.files.map((file) => ({ ...file, path: shown(file.path), because: file.because.map(shown) })),
    edited: team.edited.map(shown),
  };
}
