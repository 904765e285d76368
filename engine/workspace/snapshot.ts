// One file per checkout: a graph, then a head with the stamps and outcome of the last build. A build that finds every
// stamp unchanged reads only the head, and one that changes little writes only that.
// Every build loads this module, so it imports nothing heavy.
import { closeSync, fstatSync, mkdirSync, openSync, readSync, renameSync, rmSync, writevSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { snapshotPath } from "../../cache/layout.ts";
import type { AcceptLoss } from "../support/advice.ts";
import { compilerBuild } from "../support/build-info.ts";
import type { Diagnostic } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import type { ResolvedOptions } from "./options.ts";

/** The outcome of a build that left nothing to do. It holds for as long as every stamp does. */
export interface LastOutcome {
  /** The options that it holds for. */
  readonly request: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly files: number;
  readonly nodes: number;
  readonly override?: string;
  readonly acceptLoss?: AcceptLoss;
}

export interface SnapshotHead {
  readonly ids: readonly Id[];
  readonly stamps: Float64Array;
  /** What has changed in the graph since it was written. */
  readonly patch?: Buffer;
  readonly lastOutcome?: LastOutcome;
  readonly sharing: Sharing;
}

export interface Sharing {
  /** How many nodes have run since the graph was last put in the local store. */
  unshared: number;
  /** The remote that has this graph, or was offered it. */
  uploadedTo?: string;
}

/** The length and checksum of the graph, the lengths of the head's stamps, patch and JSON, and the head's checksum. */
const PREAMBLE_BYTES = 6 * 4;

interface Extent {
  readonly length: number;
  readonly checksum: number;
}

type Read = (start: number, length: number) => Buffer;

export class Snapshot {
  readonly #path: string;
  readonly #checkout: string;
  /** The graph that was last read or written. */
  #graph: Extent | undefined;

  constructor(cacheDir: string, { root, configName, outDir }: ResolvedOptions) {
    this.#checkout = [root, configName, outDir].join("\n");
    this.#path = snapshotPath(cacheDir, crc32(this.#checkout));
  }

  /** Undefined if there is none, or it is damaged, or it comes from another compiler or checkout. */
  readHead(): SnapshotHead | undefined {
    return this.#using("r", (read) => {
      const [length = 0, checksum = 0, stampsLength = 0, patchLength = 0, jsonLength = 0, headChecksum] =
        preambleOf(read);
      const head = read(PREAMBLE_BYTES + length, stampsLength + patchLength + jsonLength);
      if (crc32(head, checksum) !== headChecksum) return undefined;
      const { build, checkout, ...rest } = JSON.parse(head.toString("utf8", stampsLength + patchLength));
      if (build !== compilerBuild || checkout !== this.#checkout) return undefined;
      this.#graph = { length, checksum };
      const patch = patchLength > 0 ? head.subarray(stampsLength, stampsLength + patchLength) : undefined;
      return { ...rest, patch, stamps: new Float64Array(head.buffer, 0, stampsLength / 8) } as SnapshotHead;
    });
  }

  /** The graph that belongs to the head that was read, unless another build has replaced both since. */
  readGraph(): Buffer | undefined {
    const graph = this.#graph;
    const bytes = graph?.length ? this.#using("r", (read) => read(PREAMBLE_BYTES, graph.length)) : undefined;
    return bytes && crc32(bytes) === graph?.checksum ? bytes : undefined;
  }

  /** A snapshot that cannot be written only costs the next build time, so `onFailure` hears of that. */
  write(head: SnapshotHead, graph: Buffer, onFailure?: (thrown: unknown) => void): void {
    this.#graph = extentOf([graph]);
    const { preamble, pieces } = this.#encode(head, this.#graph);
    const temporary = `${this.#path}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      try {
        const descriptor = openSync(temporary, "w");
        try {
          writevSync(descriptor, [preamble, graph, ...pieces]);
        } finally {
          closeSync(descriptor);
        }
        // Removed first, as ext4 flushes a file to disk when it is renamed over another.
        rmSync(this.#path, { force: true });
        renameSync(temporary, this.#path);
      } finally {
        rmSync(temporary, { force: true });
      }
    } catch (thrown) {
      // An eviction beside this build may take the temporary file.
      if ((thrown as NodeJS.ErrnoException).syscall !== "rename") onFailure?.(thrown);
    }
  }

  /**
   * Replaces only the head, if the file still has the graph that was last read or written, and says whether it did.
   * A write that is cut short, or that another crosses, fails the checksum.
   */
  writeHead(head: SnapshotHead): boolean {
    const graph = this.#graph;
    if (!graph?.length) return false;
    const isWritten = this.#using("r+", (read, descriptor) => {
      const [length, checksum] = preambleOf(read);
      if (length !== graph.length || checksum !== graph.checksum) return false;
      const { preamble, pieces } = this.#encode(head, graph);
      writevSync(descriptor, pieces, PREAMBLE_BYTES + length);
      writevSync(descriptor, [preamble], 0);
      return true;
    });
    return isWritten ?? false;
  }

  #encode({ stamps, patch = Buffer.alloc(0), ...rest }: SnapshotHead, graph: Extent) {
    const json = Buffer.from(JSON.stringify({ build: compilerBuild, checkout: this.#checkout, ...rest }));
    const pieces = [new Uint8Array(stamps.buffer, stamps.byteOffset, stamps.byteLength), patch, json];
    const { checksum } = extentOf(pieces, graph.checksum);
    const lengths = pieces.map(({ length }) => length);
    return { preamble: new Uint32Array([graph.length, graph.checksum, ...lengths, checksum]), pieces };
  }

  /** Undefined if anything fails. */
  #using<T>(flags: string, work: (read: Read, descriptor: number) => T): T | undefined {
    let descriptor: number | undefined;
    try {
      const file = (descriptor = openSync(this.#path, flags));
      const { size } = fstatSync(file);
      const read: Read = (start, length) => {
        if (start + length > size) throw new RangeError("The snapshot is cut short");
        const bytes = Buffer.allocUnsafeSlow(length);
        readSync(file, bytes, 0, length, start);
        return bytes;
      };
      return work(read, file);
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

function preambleOf(read: Read): Uint32Array {
  return new Uint32Array(read(0, PREAMBLE_BYTES).buffer);
}

function extentOf(pieces: readonly Uint8Array[], seed = 0): Extent {
  return {
    length: pieces.reduce((sum, piece) => sum + piece.length, 0),
    // zlib starts a checksum afresh when it is given no bytes.
    checksum: pieces.reduce((sum, piece) => (piece.length > 0 ? crc32(piece, sum) : sum), seed),
  };
}
