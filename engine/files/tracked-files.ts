import { digestOf } from "../../cache/digest.ts";
import type { Graph } from "../graph/graph.ts";
import { decode, lfDigestOf } from "./decode.ts";
import type { Absent, FileInfo, Files, FolderInfo, Resolved } from "./files.ts";
import { FETCHED, FILE, FOLDER, REAL_PATH } from "./ids.ts";
import type { Reader } from "./reader.ts";

/** A file no longer has the content that the pass began with, so the pass must start again. */
export class SourceChanged {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }
}

const MOST_KEPT_BYTES = 64 * 1024 * 1024;
const MOST_PASSING_TEXTS = 64;

type Texts = Map<string, { digest: string; text: string | undefined }>;

/** Makes each file, folder and link an input of the graph. The graph holds digests, never content. */
export class TrackedFiles implements Files {
  readonly file: (path: string) => FileInfo | Absent;
  readonly folder: (path: string) => FolderInfo | Absent;
  readonly fetched: (request: string) => Resolved;
  readonly #realPath: (path: string) => string | null;
  readonly #reader: Reader;
  readonly #texts: Texts = new Map();
  readonly #passingTexts: Texts = new Map();
  readonly #kept = new Map<string, Buffer>();
  #keptSize = 0;
  #lastRead: { digest: string; bytes: Buffer } | undefined;

  constructor(graph: Pick<Graph<unknown>, "input">, reader: Reader, fetched: (request: string) => Resolved) {
    this.#reader = reader;
    this.file = graph.input(FILE.name, (path): FileInfo | Absent => {
      const content = reader.file(path);
      if (content.kind !== "file") return content;
      const { bytes, executable } = content;
      this.#lastRead = { digest: digestOf(bytes), bytes };
      return {
        kind: "file",
        digest: this.#lastRead.digest,
        lfDigest: lfDigestOf(bytes),
        executable,
        size: bytes.length,
      };
    });
    this.folder = graph.input(FOLDER.name, (path) => reader.folder(path));
    this.#realPath = graph.input(REAL_PATH.name, (path) => reader.realPath(path) ?? null);
    this.fetched = graph.input(FETCHED.name, fetched);
  }

  realPath(path: string): string | undefined {
    return this.#realPath(path) ?? undefined;
  }

  text(path: string): string | undefined {
    const info = this.file(path);
    return info.kind === "file" ? this.textWith(path, info.digest) : undefined;
  }

  /** This adds no dependency, since the caller got the digest from a node that already depends on the file. */
  textWith(path: string, digest: string): string | undefined {
    return this.#textIn(this.#texts, path, digest);
  }

  /** Like `textWith`, but only the latest few are kept. Thousands would give the garbage collector much to move. */
  passingText(path: string, digest: string): string | undefined {
    const text = this.#textIn(this.#passingTexts, path, digest);
    if (this.#passingTexts.size > MOST_PASSING_TEXTS)
      this.#passingTexts.delete(this.#passingTexts.keys().next().value as string);
    return text;
  }

  /** Leaves the text last in the map's order. */
  #textIn(texts: Texts, path: string, digest: string): string | undefined {
    let known = texts.get(path);
    if (known?.digest !== digest) known = { digest, text: decode(this.bytesWith(path, digest)) };
    texts.delete(path);
    texts.set(path, known);
    return known.text;
  }

  /**
   * Throws if the file has changed since it was hashed, so that a result never has other bytes than its digest says.
   */
  bytesWith(path: string, digest: string): Buffer {
    if (this.#lastRead?.digest === digest) return this.#lastRead.bytes;
    const kept = this.#kept.get(digest);
    if (kept) return kept;
    const content = this.#reader.file(path);
    if (content.kind !== "file" || digestOf(content.bytes) !== digest) throw new SourceChanged(path);
    return content.bytes;
  }

  /** Like `bytesWith`, for a file that will be needed again before the build ends, as one with several copies is. */
  keptBytes(path: string, digest: string): Buffer {
    const bytes = this.bytesWith(path, digest);
    if (!this.#kept.has(digest) && this.#keptSize + bytes.length <= MOST_KEPT_BYTES) {
      this.#kept.set(digest, bytes);
      this.#keptSize += bytes.length;
    }
    return bytes;
  }

  forgetKeptBytes(): void {
    this.#kept.clear();
    this.#keptSize = 0;
  }

  retainTexts(keep: (path: string) => boolean): void {
    for (const path of this.#texts.keys()) if (!keep(path)) this.#texts.delete(path);
  }
}
