// `git stash` and `git checkout .` put a record back, but leave the untracked files that only its newer version listed.
// So each record has a copy in git's own folder, which no such command touches.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digestOf } from "../../../cache/digest.ts";
import type { Repository } from "../../repository/repository.ts";
import { relativeTo } from "../../support/paths.ts";
import { isSystemError } from "../../support/system-error.ts";
import type { OutputRoot } from "../output-root.ts";

export class LastWritten {
  readonly #outputRoot: OutputRoot;
  readonly #repository: Repository | undefined;

  constructor(outputRoot: OutputRoot, repository: Repository | undefined) {
    this.#outputRoot = outputRoot;
    this.#repository = repository;
  }

  read(record: string): string | undefined {
    return this.#withCopy(record, (file) => readFileSync(file, "utf8"));
  }

  /** Tells which records have a copy. One listing is quicker than a look for each of the many that have none. */
  finder(): (record: string) => boolean {
    const names = this.#withCopy("", (file) => readdirSync(dirname(file))) ?? [];
    return (record) => names.length > 0 && names.includes(basename(this.fileOf(record) as string));
  }

  write(record: string, text: string): void {
    this.#withCopy(record, (file) => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    });
  }

  remove(record: string): void {
    this.#withCopy(record, (file) => rmSync(file, { force: true }));
  }

  /** The copy's absolute path. Undefined outside a repository. */
  fileOf(record: string): string | undefined {
    if (!this.#repository) return undefined;
    // From the top of the repository, so that the copy is still found when the checkout has moved.
    const name = digestOf(relativeTo(this.#repository.top, this.#outputRoot.absolute(record))).slice(0, 16);
    return join(this.#repository.folder, "skillkiln", name);
  }

  /** A build works without the copy, so a folder that cannot be used is no failure. */
  #withCopy<T>(record: string, work: (file: string) => T): T | undefined {
    const file = this.fileOf(record);
    try {
      return file === undefined ? undefined : work(file);
    } catch (thrown) {
      if (isSystemError(thrown)) return undefined;
      throw thrown;
    }
  }
}
