import { basename, dirname } from "node:path";
import { digestsOf } from "./site.ts";

const MOST_COMMITS = 50;
const CONFLICT_MARKER = /^(?:[<|>]{7} .*|={7})$/;

/**
 * Whether a file is git's merge of versions that we wrote, which has the digest of neither.
 * It is if git has those versions, and every line of the file is in one of them.
 */
export function isMergeOf(file: string, content: Buffer, recorded: readonly string[]): boolean {
  if (new Set(recorded).size < 2) return false;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const git = (...args: string[]) =>
    spawnSync("git", ["--literal-pathspecs", ...args], { cwd: dirname(file), maxBuffer: 2 ** 28 }).stdout ??
    Buffer.alloc(0);
  const log = git(
    "log",
    "--all",
    "--reflog",
    `-${MOST_COMMITS}`,
    "--format=",
    "--raw",
    "--no-abbrev",
    "--",
    basename(file),
  );
  const blobs = new Set(log.toString().match(/(?<=^:\d+ \d+ \w+ )\w+/gm));
  const versions = [...blobs]
    .map((blob) => git("cat-file", "blob", blob))
    .filter((bytes) => digestsOf(bytes).some((digest) => recorded.includes(digest)));
  const linesOf = (bytes: Buffer) => bytes.toString("latin1").split(/\r?\n/);
  const ours = new Set(versions.flatMap(linesOf));
  return versions.length >= 2 && linesOf(content).every((line) => ours.has(line) || CONFLICT_MARKER.test(line));
}
