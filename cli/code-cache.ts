// Keeps V8's bytecode for the CLI's own chunks between runs, which takes a third off a small build. Node's own compile
// cache keeps only what is compiled as a file loads, and V8 compiles most functions when they are first called.

import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { orUndefined } from "../engine/support/or-undefined.ts";
import { withDefaultFlags } from "./v8-flags.ts";

// A chunk's name holds a hash of its content, so bytecode that is stored under that name never goes stale.
const CHUNK = /^\.\/([\w.-]+-[\w-]{8}\.cjs)$/;
const MOST_KINDS = 15;
/** An entry opens with the checksum of the rest, and then has a slot for each kind of run that has added to it. */
const HEADER_BYTES = 4 * (1 + MOST_KINDS);

type Require = (id: string) => unknown;

interface Chunk {
  readonly module: { exports: unknown };
  readonly entry: string;
  readonly script: Script;
  readonly kinds: readonly number[];
}

/** Gives the `require` with which the bundle's entry, in the folder `chunks`, is to load the rest. */
export function withCodeCache(require: Require, chunks: string): Require {
  const folder = privateFolder();
  if (folder === undefined) return require;
  const loaded = new Map<string, Chunk>();
  process.on("exit", () => {
    // Runs that load the same chunks call much the same functions, so only the first of each kind has any to add.
    const kind = crc32([...loaded.keys()].sort().join());
    for (const chunk of loaded.values()) {
      if (!chunk.kinds.includes(kind) && chunk.kinds.length < MOST_KINDS) orUndefined(() => save(chunk, kind));
    }
  });

  const load: Require = (id) => withDefaultFlags(() => exportsOf(id));
  return load;

  function exportsOf(id: string): unknown {
    const name = CHUNK.exec(id)?.[1];
    if (name === undefined) return require(id);
    const known = loaded.get(name);
    if (known) return known.module.exports;
    const [file, entry] = [`${chunks}/${name}`, `${folder}/${process.version}-${process.arch}-${name}`];
    const { cachedData, kinds = [] } = orUndefined(() => read(entry)) ?? {};
    const source = `(function(exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`;
    const script = new Script(source, { filename: file, cachedData });
    const module = { exports: {} };
    loaded.set(name, { module, entry, script, kinds: script.cachedDataRejected ? [] : kinds });
    try {
      script.runInThisContext()(module.exports, load, module, file, chunks);
    } catch (thrown) {
      // Its exports are incomplete, so whoever asks next must fail too, and take the stand-in.
      loaded.delete(name);
      throw thrown;
    }
    return module.exports;
  }
}

/** Bytecode is run unchecked, so it is kept where only this user can write, and never in a cache that CI shares. */
function privateFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `skillkiln-code-${user ?? "user"}`);
  return orUndefined(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    return user === undefined || (stats.isDirectory() && stats.uid === user && (stats.mode & 0o077) === 0)
      ? folder
      : undefined;
  });
}

function read(entry: string): { cachedData: Buffer; kinds: number[] } | undefined {
  const stored = readFileSync(entry);
  const [checksum, ...kinds] = new Uint32Array(stored.buffer, stored.byteOffset, 1 + MOST_KINDS);
  if (crc32(stored.subarray(4)) !== checksum) return undefined;
  return { cachedData: stored.subarray(HEADER_BYTES), kinds: kinds.filter(Boolean) };
}

function save({ entry, script, kinds }: Chunk, kind: number): void {
  const header = new Uint32Array(1 + MOST_KINDS);
  const data = withDefaultFlags(() => script.createCachedData());
  header.set([...kinds, kind], 1);
  header[0] = crc32(data, crc32(header.subarray(1)));
  const temporary = `${entry}.${process.pid}`;
  try {
    writeFileSync(temporary, Buffer.concat([new Uint8Array(header.buffer), data]));
    renameSync(temporary, entry);
  } finally {
    rmSync(temporary, { force: true });
  }
}
