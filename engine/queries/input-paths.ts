// Sorts the paths that a compiled team has looked at by what about them can change its outputs.
import { posix } from "node:path";
import type { CompiledTeam } from "../compile/compile-team.ts";
import type { Compiler } from "../compile/compiler.ts";
import type { FolderEntry } from "../files/files.ts";
import { FILE, FOLDER, REAL_PATH, SHARED_FILE } from "../files/ids.ts";
import { isLeftOutByName } from "../sources/left-out.ts";
import { skillFilesAmong } from "../sources/skill-folder.ts";
import { argumentsOf, type IdKind } from "../support/ids.ts";
import { ancestorsOf, childOf, isFetched } from "../support/paths.ts";

/** Relative to the root config. */
export interface InputPaths {
  /** What was read or looked for outside `folders`. Behind a link, the link and the real file are here too. */
  readonly files: readonly string[];
  /** The folders in which every file counts: those of sources, and those that are copied whole. */
  readonly folders: readonly string[];
  /** The files and folders of which it counts only whether they exist, such as one that a text links to. */
  readonly probed: readonly string[];
}

const HOLDS_THE_CONFIG = /^[./]+$/;
/** Git's own folder, and those of our records. */
const BOOKKEEPING = /(?:^|\/)\.(?:git|skillkiln(?:-local)?)(?:\/|$)/;

/** Links are not followed yet. With `failed`, every folder that was listed counts, as any may have broken the build. */
export function inputPathsOf(compiler: Compiler, team: CompiledTeam | undefined, failed: boolean): InputPaths {
  const { graph, nodes, outputRoot } = compiler;
  const ids = graph.inputs().map(({ id }) => id);
  const local = (kind: IdKind) => argumentsOf(kind, ids).filter((path) => !isFetched(path));
  const outputs = team?.targets.flatMap((target) => target.outputs) ?? [];
  const written = new Set(outputs.flatMap(({ path, part }) => (part ? outputRoot.shown(path) : [])));
  // Whether there is a CLAUDE.md, say, decides where rules go.
  const files = new Set([...local(FILE), ...local(SHARED_FILE).filter((path) => !written.has(path))]);
  const listed = new Set(local(FOLDER));
  const sources = nodes.config()?.setup.sources.flatMap(({ path }) => path ?? []) ?? [];
  const roleFolders = new Set(
    nodes
      .config()
      ?.declarations.flatMap((declared) => (declared.kind === "role" ? posix.dirname(declared.role.file) : [])),
  );
  const copiedFrom = foldersAround(outputs.flatMap(({ source }) => source ?? []));

  // To copy one file, its folder is listed too. So a folder is copied whole only if nothing in it was passed over.
  const isCopiedWhole = (folder: string, entries: readonly FolderEntry[]) =>
    copiedFrom.has(folder) &&
    !HOLDS_THE_CONFIG.test(folder) &&
    entries.every(({ name, type }) => {
      const path = childOf(folder, name);
      const isIgnored = () => nodes.wouldIgnore(type === "folder" ? `${path}/` : path);
      return files.has(path) || listed.has(path) || isLeftOutByName(name) || isIgnored();
    });
  // The folder of a skill that is only declared is listed too, and does not matter.
  const matters = (folder: string) => {
    if (failed || roleFolders.has(folder) || sources.includes(folder)) return true;
    const listing = nodes.files.folder(folder);
    if (listing.kind !== "folder") return false;
    const [skill] = skillFilesAmong(listing.entries);
    return (skill !== undefined && files.has(childOf(folder, skill.name))) || isCopiedWhole(folder, listing.entries);
  };

  const looked = local(REAL_PATH).filter(
    (path) => !files.has(path) && !listed.has(path) && !HOLDS_THE_CONFIG.test(path) && !BOOKKEEPING.test(path),
  );
  const outputPaths = outputs.map(({ path }) => outputRoot.shown(path));
  // These come and go only with something in them that counts by itself, or else a build makes them.
  const implied = foldersAround([
    ...local(FILE).filter((path) => nodes.files.file(path).kind === "file"),
    ...[...listed].filter((path) => nodes.files.folder(path).kind === "folder"),
    ...looked.filter((path) => nodes.files.realPath(path) !== undefined),
    ...outputPaths,
    ...(team?.targets.map(({ folder }) => `${outputRoot.shown(folder)}/`) ?? []),
  ]);
  const own = new Set(outputPaths);
  return {
    files: [...files],
    folders: [...listed].filter(matters),
    probed: looked.filter((path) => !implied.has(path) && !own.has(path)),
  };
}

function foldersAround(paths: readonly string[]): Set<string> {
  return new Set(paths.flatMap(ancestorsOf));
}
