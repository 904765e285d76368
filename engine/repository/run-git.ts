// Runs git in one of the user's own repositories.
import { orUndefined } from "../support/or-undefined.ts";
import { gitEnvironment } from "./environment.ts";

const LONGEST_MS = 60_000;

/** What git prints. It throws if git is missing, or fails. */
export function runGit(cwd: string, args: readonly string[], input?: string, timeout?: number): Buffer {
  // Loading this module takes a few milliseconds, and most builds start no process.
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  // A repository's settings can name a program that watches its files, and a build runs none.
  const env = gitEnvironment([["core.fsmonitor", "false"]]);
  return execFileSync("git", args, { cwd, env, input, timeout, maxBuffer: 2 ** 30, stdio: "pipe", windowsHide: true });
}

/** For a question that a build can do without. Its paths are no patterns. */
export function gitOutput(top: string, args: readonly string[], input?: string): Buffer | undefined {
  return orUndefined(() => runGit(top, ["--literal-pathspecs", ...args], input, LONGEST_MS));
}

/** The entries of a listing that was made with `-z`. */
export function entriesIn(listing: Buffer): string[] {
  return listing.toString().split("\0").slice(0, -1);
}

/** The content of objects by their ids. Those that git lacks are left out. */
export function readObjects(
  ids: Iterable<string>,
  run: (args: string[], input: string) => Buffer,
): Map<string, Buffer> {
  const output = run(["cat-file", "--batch"], Array.from(ids, (id) => `${id}\n`).join(""));
  const contents = new Map<string, Buffer>();
  for (let at = 0, end = output.indexOf("\n"); end !== -1; end = output.indexOf("\n", at)) {
    const [id = "", , size] = output.toString("latin1", at, end).split(" ");
    at = end + 1;
    if (size === undefined) continue;
    contents.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return contents;
}
