import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { unlessMissing } from "../files/disk.ts";
import { unique } from "../support/collections.ts";
import type { Repository } from "./repository.ts";

const MOST_COMMITS = 200;
const MOST_VERSIONS = 24;
const LOG = [
  "log",
  "-m",
  "--raw",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-show-signature",
  "--format=%H",
  "--stdin",
];

interface Change {
  readonly commit: string;
  readonly path: string;
  readonly blobs: readonly string[];
}

/** Recent versions of some files, newest first, from any branch and from stashes that were already dropped. */
export function recentVersionsOf(repository: Repository, paths: readonly string[]): Map<string, Buffer[]> {
  const changes = changesTo(repository, paths, ["--all", "--reflog", "--full-history"], looseCommitsIn(repository));
  const blobsByPath = new Map(paths.map((path) => [path, new Set<string>()]));
  for (const { path, blobs } of changes) {
    const known = blobsByPath.get(path);
    if (known && known.size < MOST_VERSIONS) for (const blob of blobs) known.add(blob);
  }
  const contents = repository.read([...blobsByPath.values()].flatMap((blobs) => [...blobs]));
  return new Map(
    Array.from(blobsByPath, ([path, blobs]) => [path, [...blobs].flatMap((blob) => contents.get(blob) ?? [])]),
  );
}

/** The commits of this branch that last changed each file, newest first. */
export function lastCommitsOf(repository: Repository, paths: readonly string[]): string[] {
  const changes = changesTo(repository, paths, ["--first-parent"], ["HEAD"]);
  const last = new Map(changes.toReversed().map(({ path, commit }) => [path, commit]));
  return unique(changes.filter(({ path, commit }) => last.get(path) === commit).map(({ commit }) => commit));
}

function changesTo(repository: Repository, paths: readonly string[], flags: string[], commits: string[]): Change[] {
  const input = `${[...commits, "--", ...paths].join("\n")}\n`;
  const log = repository.run([...LOG, "--root", `-${MOST_COMMITS}`, ...flags], input).toString();
  const changes: Change[] = [];
  let commit = "";
  for (const [, id, before, after, path] of log.matchAll(/\n?(?:([\da-f]+)|:\d+ \d+ (\w+) (\w+) \w+\0([^\0]*))\0/g)) {
    if (path === undefined) commit = id as string;
    else changes.push({ commit, path, blobs: [after as string, before as string] });
  }
  return changes;
}

/** `git stash pop` leaves its commit in no ref and no reflog, but as a loose object until git next collects garbage. */
function looseCommitsIn(repository: Repository): string[] {
  const objects = resolve(repository.top, repository.run(["rev-parse", "--git-path", "objects"]).toString().trim());
  const namesIn = (folder: string) => unlessMissing(() => readdirSync(folder)) ?? [];
  const ids = namesIn(objects)
    .filter((prefix) => /^[\da-f]{2}$/.test(prefix))
    .flatMap((prefix) => namesIn(join(objects, prefix)).map((rest) => `${prefix}${rest}\n`));
  const types = repository.run(["cat-file", "--batch-check=%(objecttype) %(objectname)"], ids.join(""));
  return types.toString().match(/(?<=^commit )\w+/gm) ?? [];
}
