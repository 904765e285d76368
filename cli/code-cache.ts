// Keeps V8's bytecode for the CLI's own chunks between runs, which takes a third off a small build.
// Node 20 has no compile cache of its own.
import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type Module from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const CHECKSUM_BYTES = 4;

/** `require` and `chunks` belong to the bundle's entry. A chunk's name holds a hash of its content. */
export function useCodeCache(require: NodeJS.Require, chunks: string): void {
  const loadPlainly = require.extensions[".js"];
  let folder: string | undefined | null = null;
  const unsaved = new Map<string, Script>();
  // At exit, so that the bytecode also holds the functions that were compiled only when they were called.
  process.on("exit", () => unsaved.forEach((script, entry) => ignoringFailure(() => save(entry, script))));

  require.extensions[".cjs"] = (module: Module, file: string) => {
    if (folder === null) folder = privateFolder();
    if (folder === undefined || dirname(file) !== chunks) return loadPlainly(module, file);
    const entry = join(folder, `${process.version}-${process.arch}-${basename(file)}`);
    const cachedData = ignoringFailure(() => verified(readFileSync(entry)));
    const source = `(function(exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`;
    const script = new Script(source, { filename: file, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.set(entry, script);
    script.runInThisContext()(module.exports, require, module, file, chunks);
  };
}

/** Bytecode is run unchecked, so it is kept where only this user can write, and never in a cache that CI shares. */
function privateFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `skillkiln-code-${user ?? "user"}`);
  return ignoringFailure(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    return user === undefined || (stats.isDirectory() && stats.uid === user && (stats.mode & 0o077) === 0)
      ? folder
      : undefined;
  });
}

function verified(stored: Buffer): Buffer | undefined {
  const data = stored.subarray(0, -CHECKSUM_BYTES);
  return crc32(data) === stored.readUInt32LE(data.length) ? data : undefined;
}

function save(entry: string, script: Script): void {
  const data = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(data));
  const temporary = `${entry}.${process.pid}`;
  try {
    writeFileSync(temporary, Buffer.concat([data, checksum]));
    renameSync(temporary, entry);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function ignoringFailure<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
