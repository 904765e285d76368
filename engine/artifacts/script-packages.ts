// What Node takes from a script's surroundings: its module type, and its packages. A copy has other surroundings.
import { isBuiltin } from "node:module";
import type { Files } from "../files/files.ts";
import { joinPath } from "../sources/confined-paths.ts";
import { treeRootOf } from "../sources/git/request.ts";
import { manifestIn, packageFolderOf } from "../sources/npm.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { unique } from "../support/collections.ts";
import { ancestorsOf, childOf, parentOf } from "../support/paths.ts";
import { entriesOf } from "../yaml/values.ts";

type ModuleType = "module" | "commonjs";

/** The package.json that goes above a folder's copies. */
export interface ModuleScope {
  readonly type?: ModuleType;
}

/** The files whose module type is that of the nearest package.json. */
export function takesModuleType(path: string, file: SourceFile, files: Files): boolean {
  return /\.[jt]s$/.test(path) || (!/\.[^/]*$/.test(path) && /^#!.*\bnode\b/.test(files.text(file.source) ?? ""));
}

/** That of the nearest package.json, up to the top of the folder's repository, package or `project`. */
function moduleTypeIn(folder: string, project: string, files: Files): ModuleType | undefined {
  if (files.file(childOf(folder, "package.json")).kind === "file") {
    const type = manifestIn(files, folder).get("type");
    return type === "module" || type === "commonjs" ? type : undefined;
  }
  const top = treeRootOf(`${folder}/`) ?? packageFolderOf(`${folder}/`) ?? project;
  const isTop = folder === top || (/^[./]+$/.test(folder) && folder.length >= project.length);
  return isTop ? undefined : moduleTypeIn(joinPath(folder, ".."), project, files);
}

const MODULE_SYNTAX = /^(?:import\s*[\w{*"']|export[\s{*]|(?:(?:const|let|var) .*= *|for )?await\b)|\bimport\.meta\b/m;
const COMMONJS_NAME = /\brequire(?=[(.])|\bexports(?=[.[]| *=)|\b__(?:dir|file)name\b/g;

/**
 * For files whose package.json is unknown, as one above a fetched folder is. Node would find the same by trying each
 * file, but warns of that on every run. Undefined unless some file must be a module, and none needs CommonJS.
 */
function moduleTypeBySyntax(texts: readonly string[]): ModuleType | undefined {
  const needsCommonjs = (text: string) =>
    unique(text.match(COMMONJS_NAME) ?? []).some((name) => !new RegExp(`(?:const|let|var) ${name} *=`).test(text));
  return texts.some((text) => MODULE_SYNTAX.test(text)) && !texts.some(needsCommonjs) ? "module" : undefined;
}

/** Undefined if none of the files, which go by their paths in the folder, takes a module type. */
export function moduleScopeOf(
  folder: string,
  around: ReadonlyMap<string, SourceFile>,
  project: string,
  files: Files,
): ModuleScope | undefined {
  const scripts = [...around].filter(([path, file]) => takesModuleType(path, file, files));
  if (scripts.length === 0) return undefined;
  const hasOwnManifest = (path: string) => ancestorsOf(path).some((each) => around.has(childOf(each, "package.json")));
  const texts = () => scripts.flatMap(([path, { source }]) => (hasOwnManifest(path) ? [] : (files.text(source) ?? "")));
  return { type: moduleTypeIn(folder, project, files) ?? moduleTypeBySyntax(texts()) };
}

export const NEEDED_TO_RUN = ["dependencies", "optionalDependencies", "peerDependencies"];

/** The packages that a folder's package.json lists under these keys. */
export function packagesListedIn(folder: string, keys: readonly string[], files: Files): string[] {
  const manifest = manifestIn(files, folder);
  return keys.flatMap((key) => [...entriesOf(manifest.get(key)).keys()]);
}

/** A larger script is a bundle, whose texts may well quote other code. */
export const LARGEST_SCANNED_SCRIPT = 256 * 1024;
const IMPORT =
  /(?:(?<![.\w])(?:require|import)\(|\bimport|\b(?:import|export)\b(?! type\b)[\w\s,{}*$]*?\bfrom)\s*["']([\w@.][\w@./-]*)["']/;
const COMMENT_OR_TEXT = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[^])*`|\\./;
/** A script can do without what it loads in here. */
const ATTEMPT = /\btry\s*\{[^]*?\}\s*(?:catch|finally)\b/;
/** The last two are matched only to be passed over. */
const TOKEN = new RegExp([IMPORT, COMMENT_OR_TEXT, ATTEMPT].map(({ source }) => source).join("|"), "g");
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", "/index.js"];

/** The packages that these scripts load, themselves or through the files around them. */
export function packagesLoadedBy(
  scripts: readonly string[],
  around: ReadonlyMap<string, SourceFile>,
  files: Files,
): string[] {
  const [reached, packages] = [new Set(scripts), new Set<string>()];
  for (const path of reached) {
    const file = around.get(path);
    if (!file || !(/\.[cm][jt]s$/.test(path) || takesModuleType(path, file, files))) continue;
    const text = files.text(file.source) ?? "";
    if (text.length > LARGEST_SCANNED_SCRIPT) continue;
    for (const [, specifier] of text.matchAll(TOKEN)) {
      if (specifier === undefined) continue;
      if (specifier.startsWith(".")) for (const end of ENDINGS) reached.add(joinPath(parentOf(path), specifier + end));
      else if (!isBuiltin(specifier)) packages.add(specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/"));
    }
  }
  return [...packages];
}
