// Gets sources from their repositories: one fetch for each repository and ref, a few repositories at a time.
import { posix } from "node:path";
import pLimit from "p-limit";
import type { GitSetting } from "../../repository/environment.ts";
import { groupBy } from "../../support/collections.ts";
import type { Problem } from "../../support/diagnostic.ts";
import { CONFIG_NAMES } from "../../support/names.ts";
import { suggest } from "../../support/spelling.ts";
import { readingsOf, repositoryName } from "./address.ts";
import { Commit, hasContent, Refusal, treeOf } from "./commit.ts";
import { type GitObject, projectSettings, Repository } from "./repository.ts";
import type { GitRequest, Place } from "./request.ts";
import { GitFailure } from "./run.ts";
import type { Tree } from "./tree.ts";

interface Wanted {
  readonly source: GitRequest;
  /** Without a pin, the source's ref is looked up. */
  readonly pin?: Place | undefined;
}

type Download = (Place & { readonly tree: Tree }) | { readonly problem: Problem };

interface Located extends Place {
  readonly objects: ReadonlyMap<string, GitObject>;
}

const REPOSITORIES_AT_ONCE = 4;
const KEPT_FOR_MS = 5000;

export class Downloader {
  readonly #settings: Promise<GitSetting[]>;
  readonly #onProgress: ((message: string) => void) | undefined;
  // Kept between calls, as an import is read before the other sources that its repository may serve are known.
  readonly #repositories = new Map<string, Repository>();
  #idle: NodeJS.Timeout | undefined;

  constructor(rootDir: string, onProgress?: (message: string) => void) {
    this.#settings = projectSettings(rootDir);
    this.#onProgress = onProgress;
  }

  /** One call at a time. */
  async download<T extends Wanted>(wanted: readonly T[]): Promise<Map<T, Download>> {
    clearTimeout(this.#idle);
    const results = new Map<T, Download>();
    const byRepository = groupBy(wanted, ({ source }) => source.url);
    await pLimit(REPOSITORIES_AT_ONCE).map(byRepository, async ([url, group]) => {
      try {
        await takeAll(await this.#open(url), group, results);
      } catch (failure) {
        if (!(failure instanceof GitFailure)) throw failure;
        for (const each of group) if (!results.has(each)) results.set(each, { problem: fetchFailed(url, failure) });
      }
    });
    this.#idle = setTimeout(() => this.#close(), KEPT_FOR_MS).unref();
    return results;
  }

  async #open(url: string): Promise<Repository> {
    const onFetch = (ref: string) =>
      this.#onProgress?.(`Fetching ${repositoryName(url)} at ${ref.replace(/^([0-9a-f]{12})[0-9a-f]{28}$/, "$1")}`);
    const repository = this.#repositories.get(url) ?? (await Repository.create(url, await this.#settings, onFetch));
    this.#repositories.set(url, repository);
    return repository;
  }

  #close(): void {
    for (const repository of this.#repositories.values()) repository.remove();
    this.#repositories.clear();
  }
}

function fetchFailed(url: string, failure: GitFailure): Problem {
  return {
    code: "fetch-failed",
    message: `Could not fetch ${repositoryName(url)}: ${failure.message}`,
    help: `Check that "git ls-remote ${url}" works without a prompt. A private repository needs a credential helper, a key in ssh-agent or GITHUB_TOKEN.`,
  };
}

async function takeAll(
  repository: Repository,
  group: readonly Wanted[],
  results: Map<Wanted, Download>,
): Promise<void> {
  const commits = new Map<string, Commit>();
  const open = async (id: string) => {
    const commit = commits.get(id) ?? (await Commit.open(repository, id));
    commits.set(id, commit);
    return commit;
  };
  const located = new Map<Wanted, Located>();
  // Refs go first, as a pin is often the commit that one of them brings.
  for (const wanted of [...group.filter(({ pin }) => !pin), ...group.filter(({ pin }) => pin)]) {
    try {
      located.set(wanted, await locate(repository, wanted, open));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      results.set(wanted, { problem: refusal.problem });
    }
  }
  const contents = await repository.read(
    [...located.values()].flatMap(({ objects }) => [...objects.values()].filter(hasContent)),
  );
  for (const [wanted, { objects, ...place }] of located)
    results.set(wanted, { ...place, tree: treeOf(objects, contents) });
}

async function locate(
  repository: Repository,
  { source, pin }: Wanted,
  open: (id: string) => Promise<Commit>,
): Promise<Located> {
  const { id, paths } = pin ? await pinned(repository, source, pin) : await current(repository, source);
  const commit = await open(id);
  const path = paths.find((each) => (source.isImport ? commit.configAt(each) !== undefined : commit.has(each)));
  if (path === undefined) throw new Refusal(missingPath(commit, source, paths[0] ?? ""));
  return { commit: id, path, objects: await commit.select(path, source.isImport) };
}

async function pinned(repository: Repository, source: GitRequest, pin: Place) {
  if ((await repository.commitOf(pin.commit)) === pin.commit) return { id: pin.commit, paths: [pin.path] };
  throw new Refusal({
    code: "missing-commit",
    message: `${repositoryName(source.url)} no longer has the pinned commit ${pin.commit.slice(0, 12)}`,
    help: 'Its history may have been rewritten. Run "skillkiln update" and review what changed.',
  });
}

async function current(repository: Repository, source: GitRequest) {
  const readings = readingsOf(source);
  // The first reading is nearly always right, and trying it spares a listing of the repository's refs.
  const first = readings[0]?.ref ?? "HEAD";
  let ref = first;
  if ((await repository.commitOf(first)) === undefined) {
    const refs = await repository.refs();
    ref = readings.find((reading) => refs.includes(reading.ref.replace(/^refs\/(?:heads|tags)\//, "")))?.ref ?? first;
  }
  const id = await repository.commitOf(ref);
  if (id !== undefined) return { id, paths: readings.filter((reading) => reading.ref === ref).map(({ path }) => path) };
  throw new Refusal({
    code: "unknown-ref",
    message: `${repositoryName(source.url)} has no branch, tag or commit "${first}"`,
    help: suggest(first, await repository.refs()) ?? `"git ls-remote ${source.url}" lists its branches and tags.`,
  });
}

function missingPath(commit: Commit, source: GitRequest, path: string): Problem {
  const name = posix.basename(path);
  const holders = commit.foldersWith(source.isImport ? CONFIG_NAMES : ["SKILL.md"]);
  const namesakes = (paths: string[]) => paths.filter((other) => other !== path && posix.basename(other) === name);
  const shared = (other: string) => other.split("/").filter((segment) => path.split("/").includes(segment)).length;
  // Tools keep copies of a skill in hidden folders, such as .gemini/skills. The original is the better guess.
  const rank = (other: string) => Number(other.startsWith(".")) * 100 - shared(other);
  const [likely] = [namesakes(holders), namesakes(commit.paths)].flatMap((paths) =>
    paths.sort((a, b) => rank(a) - rank(b)),
  );
  const what = source.isImport && commit.has(path) ? `${CONFIG_NAMES[0]} in "${path || "."}"` : `"${path}"`;
  return {
    code: "missing-source",
    message: `${repositoryName(source.url)} has no ${what}`,
    help:
      likely === undefined
        ? (suggest(path, holders) ?? "Correct the path, or add @commit to name a commit that still has it.")
        : `It has probably moved to "${likely}". Change the path to that.`,
  };
}
