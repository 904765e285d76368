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
import { packageCheck } from "./package-check.ts";

interface Relocated {
  readonly words: readonly string[];
  readonly copies: readonly Output[];
  /** Where the plugin that it came from is now, if the tool will not say so itself. */
  readonly pluginRoot?: string;
  /** The folders of installed packages that it runs from, as paths from the project. */
  readonly installed: readonly string[];
  /** The scripts among `copies` that check those folders, as paths from the project. */
  readonly checks: readonly string[];
}

interface Surroundings {
  /** How the command names the project. */
  readonly root: string;
  /** The command is one text for a shell. */
  readonly isShell: boolean;
  /** Copies go under it. */
  readonly folder?: string;
  /** The status with which a check stops the command. */
  readonly refusal?: number;
}

const ONLY_IN_PLUGINS = /\$\{(?:CLAUDE_PLUGIN_DATA|user_config\.[^}]*)\}/;
/** Such a command gets its packages by itself. */
const FETCHES_PACKAGES = /\b(?:bun|deno|NODE_PATH|p?npm (?:install|ci|i)|yarn)(?=[\s=])/;

/** Gives the reason instead, if the command cannot work there. */
export function relocated(
  words: readonly string[],
  all: readonly ScriptMention[],
  emission: Emission,
  { root, isShell, folder = emission.context.folder, refusal = 1 }: Surroundings,
): Relocated | string {
  const { context, isMovable } = emission;
  // A plugin runs in other projects, where it is not this build's to say what is installed.
  const mentions = all.filter(({ isInPackage }) => !(isInPackage && isMovable));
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

  const editOf = ({ word, start: from, end, variable, home, isInPackage }: ScriptMention): TextEdit[] => {
    if (isInPackage) return [];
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
  const installed = homes.filter((home) => !home.inProject && !isCopied(home));
  const scripts = posix.join(folder, supportPathOf(context.team), "scripts");
  const checks = installed.map((home) => packageCheck(home, placeOf(home), scripts, refusal));
  return {
    words: words.map((text, index) => applyEdits(text, mentions.filter(({ word }) => word === index).flatMap(editOf))),
    copies: [...homes.filter(isCopied).flatMap(copiesOf), ...checks],
    installed: installed.map(placeOf),
    checks: checks.map(({ path }) => path),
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
  // After any other event, the status 2 would have the model carry on, perhaps for ever.
  const refusal = hook.canBlock && /^(?:PreToolUse|UserPromptSubmit)$/.test(hook.event) ? 2 : 1;
  const root = "${CLAUDE_PROJECT_DIR}";
  const options = { root, isShell: !handler.args, folder, refusal };
  const moved = relocated([handler.command, ...(handler.args ?? [])], scripts, emission, options);
  if (typeof moved === "string") return void emission.lose(moved);
  const starters = handler.args ? moved.checks.flatMap((check) => ["node", `${root}/${check}`, root]) : [];
  const [command, ...args] = [...starters, ...moved.words];
  const isStrict = hook.canBlock && hook.event === "PreToolUse";
  // A new checkout has no packages yet, and a script that is not there would let every call go ahead.
  const tests = (isStrict ? moved.installed : []).map(
    (path) =>
      `test -d "${root}/${path}" || { echo "A hook needs ${path}. Ask the user to install it." >&2; exit 2; }; `,
  );
  // A plugin's scripts often read this variable, too.
  const setsRoot = moved.pluginRoot ? `export CLAUDE_PLUGIN_ROOT="${moved.pluginRoot}"; ` : "";
  const isForBash = !emission.isMovable && !handler.args && handler.shell !== "powershell";
  const orExit = isForBash
    ? ` || exit${isStrict ? " 2" : ""}; `
    : "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }; ";
  const checks = handler.args ? "" : moved.checks.map((check) => `node "${root}/${check}" "${root}"${orExit}`).join("");
  const before = isForBash ? tests.join("") + checks + setsRoot : checks;
  // Without bash there is no place for those tests, so there any failure refuses the call.
  const strictness = !isForBash && tests.length > 0 && { onFailure: "block" };
  const changed = { ...strictness, ...handler, command: before + command, args: handler.args && args };
  return { handler: changed, copies: moved.copies };
}
