// Finds the scripts that a hook or a server runs, so that they can come along.
import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { joinPath } from "../sources/confined-paths.ts";
import { packageFolderOf } from "../sources/npm.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { slugOf } from "../support/names.ts";
import { wayFrom } from "../support/paths.ts";
import type { KindContext } from "./kind.ts";
import {
  type ModuleScope,
  moduleScopeOf,
  NEEDED_TO_RUN,
  packagesListedIn,
  packagesLoadedBy,
} from "./script-packages.ts";
import type { SettingsEntry } from "./settings-entry.ts";

/** A folder that the paths in a command start from. */
export interface ScriptHome {
  /** For the folder that holds its copies. */
  readonly name: string;
  /** Its path from the output root, if it is one of the project's own folders. */
  readonly inProject?: string;
  /** The named scripts and the files around them, by their paths in it. */
  files(): readonly (readonly [path: string, file: SourceFile])[];
  /** Its path from the output root, if it lies in an installed package that needs other packages. */
  installedAt(): string | undefined;
  /** Undefined if none of its files takes a module type from around it. */
  moduleScope(): ModuleScope | undefined;
  /** The packages that the named scripts load, and whether the project's own package.json lists each. */
  packages(): readonly { readonly name: string; readonly isInProject: boolean }[];
}

/** The place in one word of a command where a path starts. It is empty before a relative path. */
export interface ScriptMention {
  readonly word: number;
  readonly start: number;
  readonly end: number;
  readonly variable?: "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PROJECT_DIR";
  readonly home: ScriptHome;
  /** From the home. Set if it names a script, without which the command cannot work. */
  readonly script?: string;
  /** The command names the script where its package is installed, so the path stays as it is. */
  readonly isInPackage?: true;
}

const AFTER_VARIABLE =
  /(\$\{CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)(?::-[^}]*)?\}|\$CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\b|\$\{workspaceFolder\})(?="?(\/[^\s"'`;|&<>()$]*)?)/g;
const RELATIVE = /(?<=^|[\s"'(;&|])[\w.@-][\w./@+-]*(?=$|[\s"');&|])/g;
/** What stands before a script that is run, and not before a file that is only an argument. */
const RUNS_IT =
  /(?:^|[;&|(\n]|\b(?:node|bun|deno|tsx|run|(?:ba|z)?sh|python[\d.]*|ruby|perl|php|pwsh|source|exec|then|do)(?: +-[\w-]+)* )\s*["']?$/;
export const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|cmd)$/;

/** The project's folder, from the root config. */
export const projectFolderOf = ({ configFolder }: KindContext): string => wayFrom(configFolder(), ".");

function once<Value>(work: () => Value): () => Value {
  let done: { value: Value } | undefined;
  return () => (done ??= { value: work() }).value;
}

/** `paths` are those that a command names in it. They must all be there before anything is asked of it. */
function homeOf(folder: string, paths: readonly string[], entry: SettingsEntry, context: KindContext): ScriptHome {
  const { files, settings } = context;
  const around = once(() => settings.filesAround(folder, entry.layout === "plugin", paths));
  const loaded = once(() => packagesLoadedBy(paths, new Map(around()), files));
  return {
    name: nameOfHome(folder),
    inProject: settings.inProject(folder),
    files: around,
    installedAt: once(() => {
      const path = settings.installedAt(folder, projectFolderOf(context));
      if (path === undefined) return undefined;
      const listed = packagesListedIn(packageFolderOf(`${folder}/`) as string, NEEDED_TO_RUN, files);
      return listed.length > 0 || loaded().length > 0 ? path : undefined;
    }),
    moduleScope: once(() => moduleScopeOf(folder, new Map(around()), projectFolderOf(context), files)),
    packages: () =>
      loaded().map((name) => ({
        name,
        isInProject: [settings.outputRoot(), projectFolderOf(context)].some((each) =>
          packagesListedIn(each, [...NEEDED_TO_RUN, "devDependencies"], files).includes(name),
        ),
      })),
  };
}

/** `words` are a command and its arguments. Those after `running` are only searched for variables. */
export function scriptsIn(
  words: readonly string[],
  entry: SettingsEntry,
  context: KindContext,
  running = words.length,
): ScriptMention[] {
  const { files } = context;
  const homes = new Map<string, { home: ScriptHome; paths: string[] }>();
  function homeAt(folder: string, path: string): ScriptHome {
    const paths: string[] = [];
    const known = homes.get(folder) ?? { home: homeOf(folder, paths, entry, context), paths };
    homes.set(folder, known);
    known.paths.push(path);
    return known.home;
  }
  // Windows has no executable bit, so going by that would give other outputs there.
  const holdsScript = (folder: string, path: string, isRun: boolean) => {
    const file = /^\.\.|(?:^|\/)node_modules\//.test(path) ? undefined : joinPath(folder, path);
    if (file === undefined || files.file(file).kind !== "file") return false;
    if (SCRIPT.test(path) || (isRun && !posix.basename(path).includes("."))) return true;
    return files.text(file)?.startsWith("#!") ?? isRun;
  };
  const ownPackage = entry.isRemote ? packageFolderOf(`${entry.home}/`) : undefined;
  const installedAt = ownPackage && context.settings.installedAt(ownPackage, projectFolderOf(context));
  function inOwnPackage(path: string, place: Pick<ScriptMention, "word" | "start" | "end">): ScriptMention | [] {
    const script = installedAt && path.startsWith(`${installedAt}/`) && path.slice(installedAt.length + 1);
    if (!ownPackage || !script || !holdsScript(ownPackage, script, true)) return [];
    const home = { ...homeAt(ownPackage, script), installedAt: () => installedAt };
    return { ...place, home, script, isInPackage: true };
  }
  // A plugin's other paths are those of whichever project it is used in.
  const hasOwnProject = entry.isRemote || entry.layout === "project";
  const project = hasOwnProject ? entry.home : projectFolderOf(context);
  const folders = entry.layout === "plugin" ? [] : [project];

  return words.flatMap((text, word) => {
    const isRunAt = (index: number) =>
      RUNS_IT.test([...words.slice(0, word), text.slice(0, index)].join(" ").slice(-200));
    const afterVariables = [...text.matchAll(AFTER_VARIABLE)].flatMap((match): ScriptMention | [] => {
      const path = posix.normalize(`.${match[2] ?? ""}`).replace(/\/$/, "");
      const place = { word, start: match.index, end: match.index + match[0].length };
      if (match[0].includes("PLUGIN")) {
        const script = SCRIPT.test(path) || holdsScript(entry.home, path, isRunAt(match.index)) ? path : undefined;
        return { ...place, variable: "CLAUDE_PLUGIN_ROOT", home: homeAt(entry.home, path), script };
      }
      const folder = folders.find((each) => holdsScript(each, path, isRunAt(match.index)));
      return folder
        ? { ...place, variable: "CLAUDE_PROJECT_DIR", home: homeAt(folder, path), script: path }
        : inOwnPackage(path, place);
    });
    const relative = word < running && folders.length > 0 ? [...text.matchAll(RELATIVE)] : [];
    const relatives = relative.flatMap(({ 0: written, index }): ScriptMention | [] => {
      if (!/[./]/.test(written) || !isRunAt(index)) return [];
      const path = posix.normalize(written);
      const folder = [entry.home, project].find((each) => holdsScript(each, path, true));
      const end = index + (written.startsWith("./") ? 2 : 0);
      const place = { word, start: index, end };
      return folder ? { ...place, home: homeAt(folder, path), script: path } : inOwnPackage(path, place);
    });
    return [...afterVariables, ...relatives].sort((a, b) => a.start - b.start);
  });
}

/** It stays the same when a pin moves. */
function nameOfHome(folder: string): string {
  if (/^[./]+$/.test(folder)) return "project";
  const lasting = folder.replace(/^(git:[^@]*)@[\da-f]{12}/, "$1").replace(/^.*node_modules\//, "");
  return `${slugOf(posix.basename(lasting), 32) || "scripts"}-${digestOf(lasting).slice(0, 6)}`;
}

/** Two equal commands are the same only if their scripts are the same files. */
export const homesOf = (mentions: readonly ScriptMention[]): string => mentions.map(({ home }) => home.name).join();

/** Changes with any file that comes along. */
export function contentOfScripts(mentions: readonly ScriptMention[]): string {
  const homes = new Set(mentions.map(({ home }) => home));
  return JSON.stringify(
    [...homes].flatMap((home) => home.files().map(([path, { digest, lfDigest }]) => [path, lfDigest ?? digest])),
  );
}
