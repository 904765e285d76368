import * as fs from "node:fs";
import { error, type Finding, startOf } from "../diagnostic.ts";
import { relativeTo } from "../files/disk-reader.ts";
import { reasonOf } from "../files/system-error.ts";
import type { Write } from "./changes.ts";
import { journalBeside } from "./ledger.ts";
import { type Placed, placeWrites, TEMPORARY } from "./placement.ts";
import type { OutputContext, Reconciliation } from "./reconcile.ts";
import { formatRecord } from "./record.ts";
import { parentOf, type Site } from "./site.ts";

// With it, git keeps both sides' lines when two branches change a record, and the next build sorts them out.
const GIT_ATTRIBUTES = "*.owned merge=union\n";

/**
 * Makes the changes. Whatever can fail for want of space or permission happens first, on temporary files, and is undone
 * if it does. Journals name those files and the digests to come, so that the next build can finish a killed one.
 */
export function commit(reconciliation: Reconciliation, extra: readonly Write[], context: OutputContext): Finding[] {
  const { changes, records, obsolete } = reconciliation;
  const { site } = context;
  const writes = [...changes.writes, ...extra];
  for (const { path, text, exists, isCurrent } of records) {
    if (isCurrent || text === undefined) continue;
    const attributes = `${parentOf(path)}/.gitattributes`;
    if (!exists && !site.entry(attributes)) writes.push({ path: attributes, exists: false, content: GIT_ATTRIBUTES });
    writes.push({ path, exists, content: text, stampId: `record ${site.shown(path)}` });
  }
  if (writes.length + changes.removals.length + obsolete.length === 0) return [];
  const { placed, findings } = placeWrites(site, writes, changes.removals);
  if (findings.length > 0) return findings;

  const transaction = new Transaction(context);
  try {
    transaction.prepare(reconciliation, placed);
  } catch (thrown) {
    transaction.undo();
    return [transaction.failure(thrown)];
  }
  try {
    transaction.finish(reconciliation, placed);
    return [];
  } catch (thrown) {
    return [transaction.failure(thrown)];
  }
}

class Transaction {
  readonly #context: OutputContext;
  readonly #site: Site;
  readonly #undo: (() => void)[] = [];
  readonly #journals: string[] = [];
  /** What is being worked on, for the message if it fails. */
  #subject = ".";

  constructor(context: OutputContext) {
    this.#context = context;
    this.#site = context.site;
  }

  prepare({ changes, records, obsolete }: Reconciliation, placed: readonly Placed[]): void {
    for (const path of obsolete.flatMap(({ temporaries }) => temporaries)) {
      if (TEMPORARY.test(path)) fs.rmSync(this.#at(path), { force: true });
    }
    for (const folder of new Set(changes.removals.map(parentOf))) fs.accessSync(this.#at(folder), fs.constants.W_OK);
    records.forEach(({ path, folder, header, unrecorded }, index) => {
      const temporaries = index === 0 ? placed.map(({ temporary }) => temporary) : [];
      if (unrecorded.length + temporaries.length === 0) return;
      this.#journal(journalBeside(path), `\n${formatRecord(header, folder, unrecorded, temporaries)}`);
    });
    const made = new Set<string>();
    for (const { write, temporary, newFolder } of placed) {
      const folder = parentOf(write.path);
      if (newFolder === "now" && !made.has(folder)) this.#makeFolder(folder);
      made.add(folder);
      this.#stage(temporary, write);
    }
  }

  finish({ changes, obsolete }: Reconciliation, placed: readonly Placed[]): void {
    const { stamps } = this.#context;
    for (const path of changes.removals) fs.rmSync(this.#at(path), { force: true });
    for (const path of [...changes.removals, ...changes.vanished]) this.#removeEmptyFolders(parentOf(path));
    for (const { write, temporary, newFolder } of placed) {
      if (newFolder === "later") fs.mkdirSync(this.#at(parentOf(write.path)), { recursive: true });
      fs.renameSync(this.#site.absolute(temporary), this.#at(write.path));
      if (write.stampId) stamps.takeWritten(write.stampId);
    }
    for (const path of new Set([...obsolete.map((record) => record.path), ...this.#journals])) {
      fs.unlinkSync(this.#at(path));
      stamps.take(`record ${this.#site.shown(path)}`);
    }
    for (const folder of new Set([...obsolete.map(({ path }) => path), ...this.#journals].map(parentOf))) {
      if (fs.readdirSync(this.#at(folder)).some((name) => name !== ".gitattributes")) continue;
      fs.rmSync(this.#at(`${folder}/.gitattributes`), { force: true });
      this.#removeEmptyFolders(folder);
    }
  }

  undo(): void {
    for (const step of this.#undo.reverse()) {
      try {
        step();
      } catch {
        // The failure that led here is the one to report.
      }
    }
  }

  failure(thrown: unknown): Finding {
    const file = this.#site.shown(this.#subject);
    const message = `${file} cannot be written: ${reasonOf(thrown)}`;
    return error(startOf(file), { code: "output-unwritable", message, help: "Fix that, then build again." });
  }

  #at(path: string): string {
    this.#subject = path;
    return this.#site.absolute(path);
  }

  /** Appends, since a journal may be left from a killed build whose files are still on disk. */
  #journal(path: string, text: string): void {
    const before = this.#site.entry(path);
    if (!before) this.#makeFolder(parentOf(path));
    const file = this.#at(path);
    const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = fs.constants;
    const descriptor = fs.openSync(file, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
    this.#undo.push(() => (before ? fs.truncateSync(file, before.size) : fs.unlinkSync(file)));
    this.#journals.push(path);
    try {
      fs.writeFileSync(descriptor, text);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  #stage(temporary: string, { path, content, mode }: Write): void {
    const chunks = typeof content === "string" ? [content] : this.#context.contentOf(content);
    const buffers = chunks.map((chunk) => (typeof chunk === "string" ? Buffer.from(chunk) : chunk));
    const file = this.#site.absolute(temporary);
    this.#subject = path;
    const descriptor = fs.openSync(file, "wx", typeof content !== "string" && content.executable ? 0o777 : 0o666);
    this.#undo.push(() => fs.unlinkSync(file));
    try {
      if (mode !== undefined) fs.fchmodSync(descriptor, mode);
      const written = fs.writevSync(descriptor, buffers);
      // A disk that fills up takes part of the bytes, and gives its error only for the rest.
      if (written < buffers.reduce((sum, { length }) => sum + length, 0)) {
        fs.writeFileSync(descriptor, Buffer.concat(buffers).subarray(written));
      }
    } finally {
      fs.closeSync(descriptor);
    }
  }

  #makeFolder(folder: string): void {
    const absolute = this.#at(folder);
    const first = fs.mkdirSync(absolute, { recursive: true });
    if (first === undefined) return;
    this.#undo.push(() => {
      const levels = relativeTo(first, absolute) === "." ? 0 : relativeTo(first, absolute).split("/").length;
      for (let level = 0, each = absolute; level <= levels; level++, each = parentOf(each)) fs.rmdirSync(each);
    });
  }

  #removeEmptyFolders(from: string): void {
    for (let folder = from; folder !== "."; folder = parentOf(folder)) {
      try {
        fs.rmdirSync(this.#site.absolute(folder));
      } catch (thrown) {
        if ((thrown as NodeJS.ErrnoException).code !== "ENOENT") return;
      }
    }
  }
}
