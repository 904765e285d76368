import * as fs from "node:fs";
import { toNamespacedPath } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { retryWhileHeld } from "../../drivers/held-files.ts";
import { unlessMissing } from "../../files/disk.ts";
import { parentOf } from "../../support/paths.ts";
import { isSystemError } from "../../support/system-error.ts";
import type { Chunks } from "../../support/text.ts";
import { isCompiled } from "../changes.ts";
import { type OutputRoot } from "../output-root.ts";
import { attributesBeside } from "../records/record-format.ts";
import type { StagedRemoval, StagedWrite } from "./staging.ts";

const FEWEST_RENAMES_WORTH_THREADS = 32;

/** Someone else wrote a shared file after we read it, so our new text would lose their change. */
export class ChangedMeanwhile extends Error {}

/** Changes to the files under an output root, each of which can be undone. Paths are relative to the root. */
export class Transaction {
  /** What is being worked on, for the message if it fails. */
  subject = ".";
  readonly #outputRoot: OutputRoot;
  readonly #undo: (() => void)[] = [];
  readonly #journals: string[] = [];
  readonly #folders = new Set<string>();

  constructor(outputRoot: OutputRoot) {
    this.#outputRoot = outputRoot;
  }

  /** Deletes a temporary file of a killed build. */
  discard(path: string): void {
    removeFile(this.#at(path));
  }

  /** Appends, since a journal may be left from a killed build whose files are still on disk. */
  appendToJournal(path: string, text: string): void {
    const before = this.#outputRoot.entry(path);
    if (!before) this.#makeFolder(parentOf(path));
    const file = this.#at(path);
    const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = fs.constants;
    const descriptor = fs.openSync(file, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
    this.#undo.push(() => (before ? fs.truncateSync(file, before.size) : removeFile(file)));
    this.#journals.push(path);
    try {
      fs.writeFileSync(descriptor, text);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Writes the temporary file. */
  stage({ write, temporary, newFolder }: StagedWrite, chunks: Chunks): void {
    const { path, content, previous, isShared } = write;
    if (newFolder === "now") this.#makeFolder(parentOf(path));
    const buffers = chunks.map((chunk) => (typeof chunk === "string" ? Buffer.from(chunk) : chunk));
    const file = this.#outputRoot.absolute(temporary);
    this.subject = path;
    const descriptor = fs.openSync(file, "wx", isCompiled(content) && content.executable ? 0o777 : 0o666);
    this.#undo.push(() => removeFile(file));
    try {
      if (isShared && previous) fs.fchmodSync(descriptor, previous.mode);
      const written = fs.writevSync(descriptor, buffers);
      // A disk that fills up takes part of the bytes, and gives its error only for the rest.
      if (written < buffers.reduce((sum, { length }) => sum + length, 0)) {
        fs.writeFileSync(descriptor, Buffer.concat(buffers).subarray(written));
      }
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Puts the temporary files in their places. */
  async renameAll(staged: readonly StagedWrite[]): Promise<void> {
    const replacing = staged.filter(({ write }) => write.previous && !write.isShared);
    const done = new Set<StagedWrite>();
    // Renaming over a file makes ext4 start to flush the new one, which is slow enough to be worth several threads.
    await Promise.allSettled(
      (replacing.length < FEWEST_RENAMES_WORTH_THREADS ? [] : replacing).map(async (each) => {
        const { path, previous } = each.write;
        await fs.promises.rename(this.#outputRoot.absolute(each.temporary), this.#outputRoot.absolute(path));
        this.#undo.push(this.#restorer(path, each.temporary, previous));
        done.add(each);
      }),
    );
    // One that failed is tried again here, where a held file is waited for and a fault is reported.
    for (const each of staged) if (!done.has(each)) this.#rename(each);
  }

  #rename({ write, temporary, newFolder }: StagedWrite): void {
    const { path, exists, previous, isShared } = write;
    if (newFolder === "later") this.#makeFolder(parentOf(path));
    const file = this.#at(path);
    const restore = exists ? this.#restorer(path, temporary, previous) : () => removeFile(file);
    retryWhileHeld(() => {
      // Whoever held the file may have written to it, so each try looks again.
      if (isShared && !isDeepStrictEqual(this.#outputRoot.read(path), previous?.bytes)) throw new ChangedMeanwhile();
      fs.renameSync(this.#outputRoot.absolute(temporary), file);
    });
    this.#undo.push(restore);
  }

  remove({ path, temporary }: StagedRemoval): void {
    const restore = this.#restorer(path, temporary);
    removeFile(this.#at(path));
    this.#undo.push(restore);
  }

  /** Stops at a step that fails, which leaves the journals for the next build to repair the rest by. */
  undo(): void {
    ignoringFailure(() => {
      for (const step of this.#undo.reverse()) step();
    });
  }

  /** Removes the folders that held these files, as far as they are now empty. Restoring a file makes them again. */
  removeEmptyFolders(files: readonly string[]): void {
    for (const start of new Set(files.map(parentOf))) {
      ignoringFailure(() => {
        for (let folder = start; folder !== "."; folder = parentOf(folder)) {
          if (this.#outputRoot.entry(folder)) fs.rmdirSync(this.#at(folder));
        }
      });
    }
  }

  /** Deletes the journals, and what is left of the folders that held only them and these removed records. */
  finish(records: readonly string[]): void {
    const gone = [...records, ...this.#journals];
    for (const path of this.#journals) ignoringFailure(() => removeFile(this.#at(path)));
    for (const attributes of new Set(gone.map(attributesBeside))) {
      ignoringFailure(() => {
        if (fs.readdirSync(this.#at(parentOf(attributes))).length === 1) fs.unlinkSync(this.#at(attributes));
      });
    }
    this.removeEmptyFolders(gone);
  }

  #at(path: string): string {
    this.subject = path;
    return this.#outputRoot.absolute(path);
  }

  /** Notes what is at a path now, and gives a function that puts it back by way of a name that the journal has. */
  #restorer(path: string, temporaryPath: string, known?: StagedWrite["write"]["previous"]): () => void {
    const file = this.#at(path);
    const entry = known ? undefined : this.#outputRoot.entry(path);
    const link = entry?.isSymbolicLink() ? fs.readlinkSync(file) : undefined;
    const previous = known ?? (entry?.isFile() ? { bytes: fs.readFileSync(file), mode: entry.mode } : undefined);
    return () => {
      fs.mkdirSync(this.#outputRoot.absolute(parentOf(path)), { recursive: true });
      // Renamed into place, since a shared file holds the user's text, and this process too may be killed.
      const temporary = this.#outputRoot.absolute(temporaryPath);
      if (link !== undefined) fs.symlinkSync(link, temporary);
      else if (!previous) return removeFile(file);
      else {
        fs.writeFileSync(temporary, previous.bytes, { flag: "wx" });
        fs.chmodSync(temporary, previous.mode);
      }
      retryWhileHeld(() => fs.renameSync(temporary, file));
    };
  }

  #makeFolder(folder: string): void {
    if (this.#folders.has(folder)) return;
    const absolute = this.#at(folder);
    const first = fs.mkdirSync(absolute, { recursive: true });
    this.#folders.add(folder);
    if (first === undefined) return;
    // On Windows, `first` comes with a prefix, so lengths compare only once both have it.
    const isNew = (each: string) => toNamespacedPath(each).length >= toNamespacedPath(first).length;
    this.#undo.push(() => {
      for (let each = absolute; isNew(each); each = parentOf(each)) fs.rmdirSync(each);
    });
  }
}

function removeFile(file: string): void {
  retryWhileHeld(() => unlessMissing(() => fs.unlinkSync(file)));
}

function ignoringFailure(work: () => void): void {
  try {
    work();
  } catch (thrown) {
    if (!isSystemError(thrown)) throw thrown;
  }
}
