// Written by Skillkiln. Runs a command only while the scripts of an installed package are those that were trusted.
// Its arguments are a folder in the project, and then the command, if it is to start one.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** `script` and `folder` are paths from the project. `digests` are of the folder's files, with LF endings. */
export function runIfUnchanged({ script, folder, digests, refusal }) {
  const [start, command, ...args] = process.argv.slice(process.execArgv.includes("-e") ? 1 : 2);
  let root = resolve(start);
  while (!existsSync(join(root, script)) && root !== dirname(root)) root = dirname(root);
  if (!existsSync(join(root, folder))) return fail(`${folder} is missing. Ask the user to install it.`, 1);
  const changed = Object.keys(digests).find((path) => digestAt(join(root, folder, path)) !== digests[path]);
  if (changed !== undefined)
    return fail(`${folder}/${changed} has changed since it was trusted. Ask the user to run skillkiln.`, refusal);
  if (command !== undefined) run(command, args);
}

function digestAt(file) {
  if (!existsSync(file)) return undefined;
  return createHash("sha256").update(readFileSync(file, "latin1").replaceAll("\r\n", "\n"), "latin1").digest("hex");
}

function fail(message, status) {
  console.error(message);
  process.exitCode = status;
}

function run(command, args) {
  // On Windows, only a shell starts a program such as npx.
  const shell = process.platform === "win32" && command !== "node";
  const quoted = (word) => (shell && /[^\w@:./\\=-]|^$/.test(word) ? `"${word.replaceAll('"', '""')}"` : word);
  const child = spawn(quoted(command), args.map(quoted), { stdio: "inherit", shell });
  child.on("error", ({ message }) => fail(message, 1)).on("exit", (status) => process.exit(status ?? 1));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
}
