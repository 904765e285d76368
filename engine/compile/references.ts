// Works out where the paths in a text lead, so that they can go on leading there once the text has moved.

import { posix } from "node:path";
import type { Reference, ReferenceCopy } from "../artifacts/markdown-source.ts";
import { contains, workspaceOf } from "../files/workspace-folder.ts";
import { IS_EXPANDED, type PathMention, pathMentionsIn } from "../markdown/path-mentions.ts";
import { scriptPathsIn } from "../markdown/script-paths.ts";
import { MARKDOWN } from "../sources/catalog.ts";
import { joinPath } from "../sources/confined-paths.ts";
import { treeRootOf } from "../sources/git/request.ts";
import { packageFolderOf } from "../sources/npm.ts";
import type { Position } from "../support/diagnostic.ts";
import { INSTRUCTIONS_FILE } from "../support/names.ts";
import { ancestorsOf, childOf, isFetched, isWithin, parentOf } from "../support/paths.ts";
import type { NodeContext } from "./node-context.ts";
import { type CopyContext, copyOfReferenced, existsIn } from "./reference-copies.ts";

/** The file that a text comes from. */
export interface TextOwner {
  readonly file: string;
  /** The folder of the skill that it belongs to. */
  readonly skillFolder?: string;
  /** Whether a path in that skill is copied with it. */
  readonly carries?: (path: string) => boolean;
  readonly positionOf: (mention: PathMention, written: string) => Position;
}

interface ReferenceContext extends CopyContext {
  readonly fromOutputRoot: (path: string) => string;
  readonly isOutput: (real: string) => boolean;
  /** The shipped skill whose folder this is. */
  readonly skillAt: (real: string) => string | undefined;
}

const KIND_FOLDER = /^(.*)\/(?:skills|commands|agents|rules)\/|^(?:skills|commands|agents|rules)\//;

export function defineReferences({ graph, files }: NodeContext, context: ReferenceContext) {
  const workspace = graph.view("workspace", () => workspaceOf(files));
  const realOf = (path: string) => files.realPath(path) ?? path;
  const exists = (path: string) => existsIn(files, path);
  const homeOf = (path: string) => treeRootOf(path) ?? packageFolderOf(path);

  function pluginRootOf(file: string): string | undefined {
    const home = homeOf(file);
    const marked = ancestorsOf(file).findLast(
      (folder) => (home === undefined || isWithin(folder, home)) && exists(childOf(folder, ".claude-plugin")),
    );
    const match = KIND_FOLDER.exec(file);
    return marked ?? (match ? (match[1] ?? ".") : home);
  }

  /** `home` is the package or fetched repository of the text that names it. */
  function isThere(target: string, home: string | undefined, isLink: boolean): boolean {
    if (home === undefined && /(?:^|\/)node_modules(?:\/|$)/.test(target)) return false;
    // Whether one of these exists may depend on an earlier build, which must change no byte.
    const isShared = home === undefined && INSTRUCTIONS_FILE.test(target) && contains(workspace(), target);
    return isShared ? isLink : exists(target) && (isFetched(target) || !context.isOutput(realOf(target)));
  }

  /** Undefined if the words lead nowhere as it is, and so may well be no path of this text's own. */
  function resolve(mention: PathMention, written: string, owner: TextOwner): Reference | undefined {
    const { base, path, isLink } = mention;
    const file = childOf(realOf(parentOf(owner.file)), posix.basename(owner.file));
    const skillFolder = owner.skillFolder === undefined ? undefined : realOf(owner.skillFolder);
    const reference = { ...mention, written, at: () => owner.positionOf(mention, written), copy: () => undefined };
    if (base === "installed") return resolveInstalled(reference, file, skillFolder, owner);
    const isExpanded = IS_EXPANDED.test(written);
    const bases = {
      file: () => [parentOf(file), isLink ? undefined : skillFolder],
      skill: () => [skillFolder ?? (isExpanded ? parentOf(file) : undefined)],
      plugin: () => [pluginRootOf(file)],
    }[base]();
    const candidates = bases.flatMap((folder) => (folder === undefined ? [] : joinPath(folder, path)));
    if (!isLink && !isExpanded && /^[./]*$/.test(path)) return undefined;

    for (const target of candidates) {
      const own = skillFolder === undefined ? undefined : pathIn(skillFolder, target);
      if (own !== undefined && (own === "" || owner.carries?.(own))) return { ...reference, own };
      const home = homeOf(file);
      if (home !== undefined && !isWithin(target, home)) continue;
      if (isThere(target, home, isLink)) return { ...reference, ...placesOf(target, file, home !== undefined) };
    }
    const [first] = candidates;
    const mayBeUnfetched = first !== undefined && isFetched(first) && (isLink || isExpanded || /\.md$/i.test(path));
    if (mayBeUnfetched && pathIn(skillFolder ?? parentOf(file), first) === undefined)
      return { ...reference, problem: "it lies outside the folder that was fetched" };
    return isExpanded && base === "skill" && !path.startsWith("..") && skillFolder
      ? { ...reference, own: path }
      : undefined;
  }

  /** Such words are often an example or a place to write to, so they count only for a file of a skill that is here. */
  function resolveInstalled(reference: Reference, file: string, skillFolder: string | undefined, owner: TextOwner) {
    const skills = skillFolder === undefined ? childOf(pluginRootOf(file) ?? ".", "skills") : parentOf(skillFolder);
    const target = joinPath(skills, reference.path);
    if (!isWithin(target, skills) || owner.carries?.(posix.normalize(reference.written))) return undefined;
    const own = skillFolder === undefined ? undefined : pathIn(skillFolder, target);
    const isShipped = own === undefined && context.skillAt(childOf(skills, reference.path.replace(/\/.*/, "")));
    if (!(own === undefined ? isShipped : owner.carries?.(own)) || files.file(target).kind !== "file") return undefined;
    return { ...reference, ...placesOf(target, file, homeOf(file) !== undefined), own };
  }

  function placesOf(target: string, from: string, isInstalled: boolean): Partial<Reference> {
    const folder = [...ancestorsOf(target), target].findLast((each) => context.skillAt(each) !== undefined);
    const sibling = folder && { name: context.skillAt(folder) as string, path: pathIn(folder, target) as string };
    const shipped = sibling ? { sibling } : {};
    if (!isInstalled && !contains(workspace(), target)) return { ...shipped, problem: "it lies outside the workspace" };
    const fromRoot = context.fromOutputRoot(target);
    const isInProject = !isInstalled && !/^\.\.(?:\/|$)/.test(fromRoot);
    return { ...shipped, ...(isInProject && { inProject: fromRoot }), copy: () => copyOf(target, from) };
  }

  /** What comes from git or npm gets at none of the project's files, and nothing gets at any beyond the workspace. */
  function mayBeNamedBy(from: string, target: string): boolean {
    const home = homeOf(from);
    const isBeside = isWithin(realOf(target), realOf(parentOf(from)));
    return home === undefined
      ? isBeside || contains(workspace(), realOf(target))
      : isWithin(realOf(target), realOf(home));
  }

  function copyOf(target: string, from: string): ReferenceCopy | undefined {
    const real = realOf(target);
    return mayBeNamedBy(from, target) ? copyOfReferenced(files, context, real, from) : undefined;
  }

  function referencesIn(text: string, owner: TextOwner): Reference[] {
    // A skill moves with its folder, so only the links that leave it matter.
    const mentions = pathMentionsIn(text, owner.skillFolder === undefined);
    const plain = mentions.flatMap((mention) => resolve(mention, text.slice(mention.start, mention.end), owner) ?? []);
    if (owner.skillFolder === undefined || MARKDOWN.test(owner.file)) return plain;
    const built = builtByScript(text, owner, realOf(owner.skillFolder));
    const isApart = ({ start, end }: Reference) => built.every((each) => each.end <= start || end <= each.start);
    return [...plain.filter(isApart), ...built].sort((a, b) => a.start - b.start);
  }

  /** The paths out of its skill that a script builds from its own place. One in a folder that is among them adds nothing. */
  function builtByScript(text: string, owner: TextOwner, skillFolder: string): Reference[] {
    const file = childOf(realOf(parentOf(owner.file)), posix.basename(owner.file));
    const home = homeOf(file);
    const references: Reference[] = [];
    for (const mention of scriptPathsIn(text)) {
      const target = joinPath(parentOf(file), mention.path);
      // A copy has a folder of skills around it too, so only what the script takes from that folder matters.
      if (pathIn(skillFolder, target) !== undefined || target === parentOf(skillFolder)) continue;
      // A path that leads further than that was written for the place where the skill is installed.
      if (home === undefined ? !contains(workspace(), target) : !isWithin(target, home)) continue;
      if (references.some(({ path }) => pathIn(joinPath(parentOf(file), path), target) !== undefined)) continue;
      const written = text.slice(mention.start, mention.end);
      const reference = { ...mention, written, at: () => owner.positionOf(mention, written), copy: () => undefined };
      if (isFetched(target) && !exists(target))
        references.push({ ...reference, problem: "it lies outside the folder that was fetched" });
      else if (isThere(target, home, false))
        references.push({ ...reference, ...placesOf(target, file, home !== undefined) });
    }
    return references;
  }

  return { resolveReference: resolve, referencesIn, mayBeNamedBy };
}

function pathIn(folder: string, path: string): string | undefined {
  if (folder === ".") return path === "." ? "" : path.startsWith("..") ? undefined : path;
  return isWithin(path, folder) ? path.slice(folder.length + 1) : undefined;
}
