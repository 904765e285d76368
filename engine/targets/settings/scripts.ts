// Points a command at its scripts, wherever the tool will find them.
import { posix } from "node:path";
import type { Hook } from "../../artifacts/hook.ts";
import type { ScriptHome, ScriptMention } from "../../artifacts/scripts.ts";
import type { Output } from "../../output/outputs.ts";
import type { HookHandler } from "../../support/hooks.ts";
import { quotedAfter } from "../../support/shell-quotes.ts";
import { applyEdits, type TextEdit } from "../../support/text.ts";
import { jsonFile } from "../kit/documents.ts";
import { supportPathOf } from "../kit/support.ts";
import type { Emission } from "./emission.ts";

interface Relocated {
  readonly words: readonly string[];
  readonly copies: readonly Output[];
  /** Where the plugin that it came from is now, if the tool will not say so itself. */
  readonly pluginRoot?: string;
  /** The folders of installed packages that it runs from, as paths from the project. */
  readonly installed: readonly string[];
}

const ONLY_IN_PLUGINS = /\$\{(?:CLAUDE_PLUGIN_DATA|user_config\.[^}]*)\}/;
/** Such a command gets its packages by itself. */
const FETCHES_PACKAGES = /\b(?:bun|deno|NODE_PATH|p?npm (?:install|ci|i)|yarn)(?=[\s=])/;

/**
 * `root` is how the command names the project. With `isShell`, it is one text for a shell. Copies go under `folder`.
 * Gives the reason instead, if the command cannot work there.
 */
export function relocated(
  words: readonly string[],
  mentions: readonly ScriptMention[],
  emission: Emission,
  { root, isShell, folder = emission.context.folder }: { root: string; isShell: boolean; folder?: string },
): Relocated | string {
  const { context, isMovable } = emission;
  const special = isMovable ? undefined : ONLY_IN_PLUGINS.exec(words.join(" "))?.[0];
  if (special) return `only an installed plugin has ${special}`;
  const start = isMovable ? "${CLAUDE_PLUGIN_ROOT}" : root;
  const ownPlaceOf = (home: ScriptHome) => (isMovable ? undefined : (home.inProject ?? home.installedAt()));
  const isCopied = (home: ScriptHome) => ownPlaceOf(home) === undefined;
  const scopeOf = (home: ScriptHome) =>
    posix.join(supportPathOf(context.team), "scripts", home.moduleScope()?.type ?? "");
  const copyOf = (home: ScriptHome) => `${scopeOf(home)}/${home.name}`;
  const placeOf = (home: ScriptHome) => ownPlaceOf(home) ?? posix.join(isMovable ? "" : folder, copyOf(home));
  const below = (home: ScriptHome) => (placeOf(home) === "." ? "" : `/${placeOf(home)}`);

  const left = mentions.find(
    ({ home, script }) => script && (isMovable || !home.inProject) && !home.files().some(([path]) => path === script),
  );
  if (left) return `its script ${left.script} is missing, or may not be copied`;

  const editOf = ({ word, start: from, end, variable, home }: ScriptMention): TextEdit[] => {
    const before = (words[word] as string).slice(0, from);
    // A hook runs wherever the agent's shell has gone, so a relative path needs the root, unless the hook picks a folder.
    const isAnchored = variable ? variable === "CLAUDE_PROJECT_DIR" : root === "." || /\bcd\b/.test(before);
    if (isAnchored && !isCopied(home) && home.inProject === ".") return [];
    const quoted = isShell ? quotedAfter(before, start) : start;
    return [[from, end, `${quoted}${below(home)}${variable ? "" : "/"}`]];
  };
  function copiesOf(home: ScriptHome): Output[] {
    const copies = home
      .files()
      .map(([path, file]): Output => ({ type: "copy", path: posix.join(folder, copyOf(home), path), file }));
    const scope = home.moduleScope();
    if (!scope) return copies;
    // This hides the project's package.json from Node. It lies above the copies, which may have one of their own.
    const path = posix.join(folder, scopeOf(home), "package.json");
    return [...copies, jsonFile(path, scope)];
  }
  const homes = [...new Set(mentions.map(({ home }) => home))];
  if (!FETCHES_PACKAGES.test(words.join(" "))) reportPackages(homes.filter(isCopied), emission);
  const plugin = mentions.find(({ variable }) => variable === "CLAUDE_PLUGIN_ROOT");
  return {
    words: words.map((text, index) => applyEdits(text, mentions.filter(({ word }) => word === index).flatMap(editOf))),
    copies: homes.filter(isCopied).flatMap(copiesOf),
    installed: homes.flatMap((home) => (home.inProject ? [] : (ownPlaceOf(home) ?? []))),
    pluginRoot: plugin && start + below(plugin.home),
  };
}

/** A copy finds only the project's packages, and one in a plugin finds none. */
function reportPackages(copied: readonly ScriptHome[], emission: Emission): void {
  const lacking = copied
    .flatMap((home) => home.packages())
    .find(({ isInProject }) => emission.isMovable || !isInProject);
  if (!lacking) return;
  const remedy = emission.isMovable ? "Bundle the script." : `Add ${lacking.name} to the project's package.json.`;
  emission.say("cannot run", `its script is copied, and the package ${lacking.name} that it loads is not`, { remedy });
}

export interface MovedHandler {
  readonly handler: HookHandler;
  readonly copies: readonly Output[];
}

/** The handler with its paths pointed at its scripts, and the copies of those. Undefined if it is lost. */
export function movedHandler(hook: Hook, emission: Emission, folder?: string): MovedHandler | undefined {
  const { handler, scripts } = hook;
  if (handler.command === undefined) return { handler, copies: [] };
  const options = { root: "${CLAUDE_PROJECT_DIR}", isShell: !handler.args, folder };
  const moved = relocated([handler.command, ...(handler.args ?? [])], scripts, emission, options);
  if (typeof moved === "string") return void emission.lose(moved);
  const [command, ...args] = moved.words;
  // A new checkout has no packages yet, and a script that is not there would let every call go ahead.
  const checks = (hook.canBlock && hook.event === "PreToolUse" ? moved.installed : []).map(
    (path) =>
      `test -d "${options.root}/${path}" || { echo "A hook needs ${path}. Ask the user to install it." >&2; exit 2; }; `,
  );
  // A plugin's scripts often read this variable, too.
  const setsRoot = moved.pluginRoot ? `export CLAUDE_PLUGIN_ROOT="${moved.pluginRoot}"; ` : "";
  const isForBash = !emission.isMovable && !handler.args && handler.shell !== "powershell";
  const before = isForBash ? checks.join("") + setsRoot : "";
  // Without bash there is no place for those checks, so there any failure refuses the call.
  const strictness = !isForBash && checks.length > 0 && { onFailure: "block" };
  const changed = { ...strictness, ...handler, command: before + command, args: handler.args && args };
  return { handler: changed, copies: moved.copies };
}
