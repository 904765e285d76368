// The user's own repository. It is asked only when a build would otherwise refuse or report something.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realPathOf, statOf } from "../files/disk.ts";
import { leadsOutside, relativeTo } from "../support/paths.ts";
import { gitOutput, readObjects } from "./run-git.ts";

export class Repository {
  readonly top: string;
  /** Git's own folder for this working tree. */
  readonly folder: string;
  #tracked: Map<string, string> | undefined;

  private constructor(top: string, folder: string) {
    this.top = top;
    this.folder = folder;
  }

  /** Starts no process, so every build can afford it. */
  static around(folder: string): Repository | undefined {
    const dotGit = join(folder, ".git");
    const stats = statOf(dotGit);
    // Codex's sandbox can leave an empty `.git` in any folder that it may write to.
    if (!stats || (!stats.isFile() && !statOf(join(dotGit, "HEAD"))))
      return dirname(folder) === folder ? undefined : Repository.around(dirname(folder));
    const linked = stats.isFile() ? /^gitdir: (.+?)\s*$/.exec(readFileSync(dotGit, "utf8"))?.[1] : undefined;
    return new Repository(folder, resolve(folder, linked ?? ".git"));
  }

  /** An absolute path as git names it. Undefined if it lies outside the repository. */
  pathOf(file: string): string | undefined {
    const path = relativeTo(this.top, realPathOf(file));
    return leadsOutside(path) ? undefined : path;
  }

  /** What git prints, which is nothing if it fails or is not installed. */
  run(args: readonly string[], input?: string): Buffer {
    return gitOutput(this.top, args, input) ?? Buffer.alloc(0);
  }

  // These four take an absolute path.

  /** Undefined if the last commit has no such file. */
  committed(file: string): Buffer | undefined {
    const path = this.pathOf(file);
    return path === undefined ? undefined : gitOutput(this.top, ["cat-file", "blob", `HEAD:${path}`]);
  }

  tracks(file: string): boolean {
    return this.#statusOf(file) !== undefined;
  }

  /** Whether a sparse checkout leaves out a file that the commit has. */
  isLeftOut(file: string): boolean {
    return this.#statusOf(file)?.startsWith("S") ?? false;
  }

  /** Whether git checked a file out with CRLF in place of its LF. */
  convertsLineEndings(file: string): boolean {
    const path = this.pathOf(file);
    return path !== undefined && /^i\/lf +w\/crlf/.test(this.run(["ls-files", "--eol", "--", path]).toString());
  }

  #statusOf(file: string): string | undefined {
    const listing = () =>
      this.run(["ls-files", "-z", "-t"])
        .toString()
        .matchAll(/(\S) ([^\0]*)\0/g);
    this.#tracked ??= new Map(Array.from(listing(), ([, status = "", path = ""]) => [path, status]));
    return this.#tracked.get(this.pathOf(file) ?? "");
  }

  read(ids: Iterable<string>): Map<string, Buffer> {
    return readObjects(ids, (args, input) => this.run(args, input));
  }
}
