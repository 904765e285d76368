// Finds a script that a command runs and that is not there. Where the command's text leaves a doubt, it finds none.
import { joinPath } from "../sources/confined-paths.ts";
import { openQuoteIn } from "../support/shell-quotes.ts";
import type { KindContext } from "./kind.ts";
import { projectFolderOf, SCRIPT } from "./scripts.ts";
import type { SettingsEntry } from "./settings-entry.ts";

const START = String.raw`(?:^|[;&|\n]|\b(?:then|do|exec) )\s*`;
const INTERPRETER = String.raw`((?:node|bun|tsx|(?:ba|z)?sh|python[\d.]*|ruby|perl|php|source|(?:uv|deno|bun) run)(?: +--[\w-]+)* +)?`;
const VARIABLE = String.raw`(?:\$\{?CLAUDE_(PROJECT_DIR|PLUGIN_ROOT)\}?"?/)?`;
const RUN = new RegExp(String.raw`${START}${INTERPRETER}["']?${VARIABLE}([\w.@][\w./@+-]*)["']?(?=$|[\s;&|])`, "g");
/** After one of these, a path may start from another folder, or be no command at all. */
const UNCLEAR = /\b(?:cd|pushd|case|Set-Location)\b|<</;
/** A build or an install makes these, and what is reported must not depend on which came first. */
const MADE_LATER = /(?:^|\/)(?:node_modules|\.?venv|\.[\w-]+\/(?:skills|support))\//;

/** `words` are a command and its arguments. */
export function missingScriptsIn(words: readonly string[], entry: SettingsEntry, context: KindContext): string[] {
  const { files, settings } = context;
  const line = words.length > 1 ? words.map((word) => `"${word.replace(/["\\]/g, "\\$&")}"`).join(" ") : words.join();
  // In a list of words, the first may be the interpreter.
  const text = line.replace(/^"([\w.]+)" /, "$1 ");
  return [...text.matchAll(RUN)].flatMap(({ 1: interpreter, 2: variable, 3: path = "", index }) => {
    const before = text.slice(0, index);
    const isPath = variable || path.startsWith("./") || (SCRIPT.test(path) && (interpreter || path.includes("/")));
    // A command that names it twice may make it, or test for it.
    const isNamedOnce = text.indexOf(path) === text.lastIndexOf(path);
    if (!isPath || !isNamedOnce || openQuoteIn(before) || UNCLEAR.test(before) || MADE_LATER.test(path)) return [];
    // The lack of a fetched plugin's own script is a loss.
    if (variable === "PLUGIN_ROOT" && entry.isRemote) return [];
    const inProject = [
      projectFolderOf(context),
      settings.outputRoot(),
      ...(entry.layout === "plugin" ? [] : [entry.home]),
    ];
    // Node adds an ending to a name that has none.
    const names = interpreter ? [path, `${path}.js`] : [path];
    const exists = (variable === "PLUGIN_ROOT" ? [entry.home] : inProject)
      .flatMap((folder) => names.map((name) => joinPath(folder, name)))
      .some((place) => files.file(place).kind !== "missing" || files.folder(place).kind !== "missing");
    return exists ? [] : path;
  });
}
