// How the user's own repository differs from an earlier commit.
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { statOf } from "../files/disk.ts";
import { unique } from "../support/collections.ts";
import type { Problem } from "../support/diagnostic.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { relativeTo } from "../support/paths.ts";
import { EXECUTABLE, LINK, SUBMODULE } from "./file-modes.ts";
import { entriesIn, readObjects, runGit } from "./run-git.ts";

/** Null if there was no such file. The bytes are read only if a team asks for them. */
export type Earlier = { readonly bytes: Buffer; readonly executable: boolean } | null;

const MOST_LINKS = 8;
const LIKELY_SOURCE = /\.(md|ya?ml)$/i;

/** The working tree, untracked files included, against the commit at which it left a base. */
export class GitChange {
  /** The repository's folder. Paths are relative to it. */
  readonly top: string;
  readonly commit: string;
  /** Every path that differs, as it was. */
  readonly earlier = new Map<string, Earlier>();
  readonly #blobs = new Map<string, Buffer>();
  readonly #unread = new Set<string>();
  /** The tracked files that a sparse checkout leaves out. */
  readonly notCheckedOut: ReadonlySet<string>;

  static since(base: string, cwd: string): GitChange | Problem {
    const top = tryGit(cwd, "rev-parse", "--show-toplevel");
    if (top === undefined) {
      const help = "Check that git is installed, and that `git status` works here.";
      return { code: "no-repository", message: "This folder is not in a git repository", help };
    }
    const tip = tryGit(top, "rev-parse", "--verify", "--end-of-options", `${base}^{commit}`);
    const commit = tip && tryGit(top, "merge-base", tip, "HEAD");
    if (commit) return new GitChange(realpathSync.native(top), commit);
    const message = tip
      ? `"${base}" and HEAD have no commit in common`
      : `"${base}" is not a commit of this repository`;
    const help = "Name a branch, such as origin/main. In a shallow clone, fetch its history first (fetch-depth: 0).";
    return { code: "unknown-base", message, help };
  }

  private constructor(top: string, commit: string) {
    this.top = top;
    this.commit = commit;
    const skipped = this.#list("ls-files", "-z", "-t").flatMap((entry) => (entry[0] === "S" ? entry.slice(2) : []));
    this.notCheckedOut = new Set(skipped.filter((path) => !statOf(join(top, path))));
    for (const path of this.#list("ls-files", "-z", "--others", "--exclude-standard")) this.#hide(path);
    const fields = this.#list(
      "diff",
      "-z",
      "--raw",
      "--no-abbrev",
      "--no-renames",
      "--ignore-submodules=none",
      commit,
      "--",
    );
    for (let index = 0; index < fields.length; index += 2) {
      const [oldMode = "", newMode, blob = ""] = (fields[index] as string).slice(1).split(" ");
      const path = fields[index + 1] as string;
      if (oldMode === SUBMODULE && newMode === SUBMODULE) this.#includeSubmodule(path, blob);
      else {
        this.#hide(path);
        if (Number(oldMode) !== 0) this.#restore(path, path, oldMode, blob, 0);
      }
    }
  }

  /** What a file in the working tree says now. Empty if there is none. */
  textOf(absolute: string): string {
    return statOf(absolute)?.isFile() ? readFileSync(absolute, "utf8") : "";
  }

  /** Tracked and untracked files that are not ignored, with one of these names in any letter case. */
  filesNamed(names: readonly string[]): string[] {
    const patterns = names.map((name) => `:(glob,icase)**/${name}`);
    const present = this.#list("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...patterns);
    const changed = [...this.earlier.keys()].filter((path) => names.includes(posix.basename(path).toLowerCase()));
    return unique([...present, ...changed]).sort();
  }

  /**
   * Marks a path as absent at the base. Git lists a folder only if it is a link or a repository, and then its files
   * are too.
   */
  #hide(named: string): void {
    const path = named.replace(/\/$/, "");
    const absolute = join(this.top, path);
    const inside = statOf(absolute)?.isDirectory()
      ? readdirSync(absolute, { recursive: true, withFileTypes: true })
      : [];
    const files = inside.filter((entry) => !entry.isDirectory());
    for (const file of [path, ...files.map((entry) => relativeTo(this.top, join(entry.parentPath, entry.name)))])
      if (!this.earlier.has(file)) this.earlier.set(file, null);
  }

  /** Puts at `path` what the base has at `real`. A link stands for the files that it led to. */
  #restore(path: string, real: string, mode: string, blob: string, links: number): void {
    const read = () => this.#read(blob);
    if (mode === LINK) {
      const target = posix.join(posix.dirname(real), read().toString()).replace(/\/$/, "");
      if (links === MOST_LINKS || /^\.\.?(\/|$)/.test(target)) return;
      for (const entry of this.#list("ls-tree", "-z", "-r", this.commit, "--", `:(literal)${target}`)) {
        const [, itsMode = "", itsBlob = "", file = ""] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(entry) ?? [];
        this.#restore(path + file.slice(target.length), file, itsMode, itsBlob, links + 1);
      }
    } else if (mode !== SUBMODULE) {
      // In a partial clone, git would fetch each file that is not checked out.
      if (LIKELY_SOURCE.test(path) && !this.notCheckedOut.has(path)) this.#unread.add(blob);
      this.earlier.set(path, {
        get bytes() {
          return read();
        },
        executable: mode === EXECUTABLE && process.platform !== "win32",
      });
    }
  }

  /** If the earlier commit was never fetched, all its files count as new. */
  #includeSubmodule(path: string, commit: string): void {
    const folder = join(this.top, path);
    if (tryGit(folder, "cat-file", "-e", commit) === undefined) return this.#hide(path);
    for (const [file, content] of new GitChange(folder, commit).earlier) this.earlier.set(`${path}/${file}`, content);
  }

  /** A process for each file is slow, so the likely sources all come with the first. */
  #read(blob: string): Buffer {
    if (!this.#blobs.has(blob)) {
      const contents = readObjects(this.#unread.add(blob), (args, input) => runGit(this.top, args, input));
      for (const [id, content] of contents) this.#blobs.set(id, content);
      this.#unread.clear();
    }
    const content = this.#blobs.get(blob);
    if (!content) throw new Error(`git does not have the object ${blob}`);
    return content;
  }

  #list(...args: string[]): string[] {
    return entriesIn(runGit(this.top, args));
  }
}

function tryGit(cwd: string, ...args: string[]): string | undefined {
  return orUndefined(() => runGit(cwd, args).toString().trim());
}
