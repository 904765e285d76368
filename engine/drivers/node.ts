import { retryWhileHeld } from "./held-files.ts";

// An `import` of node:fs would load its streams and promises too, which takes longer than all the rest of a call.
export const fs = process.getBuiltinModule("node:fs");
export const path = process.getBuiltinModule("node:path");

export function readIfThere(file: string): string | undefined {
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
}

/** A reader sees the old file or the new one, even if this process is killed. */
export function writeWhole(file: string, content: string | Uint8Array): void {
  const temporary = `${file}.${process.pid}.tmp`;
  fs.writeFileSync(temporary, content);
  retryWhileHeld(() => fs.renameSync(temporary, file));
}

/** Windows' editors and shells put a byte order mark first. */
export const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
