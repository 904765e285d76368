// Finds the skills, agents, commands or rules that one source holds. It goes by listings, and reads next to no file.
import { posix } from "node:path";
import { type Files, type FolderEntry } from "../files/files.ts";
import { linkAsText, linkAsTextOnTheWay } from "../files/link-as-text.ts";
import { contains } from "../files/workspace-folder.ts";
import type { IgnoreRules } from "../repository/ignore-rules.ts";
import { error, type Problem, type Report, startOf, warning } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { teamNameIn } from "../support/names.ts";
import { childOf, isFetched, parentOf } from "../support/paths.ts";
import { treeRootOf } from "./git/request.ts";
import { holdsNoSources, isLeftOutByName } from "./left-out.ts";
import { type IdleExclusion, idleExclusion, isMeantAsSkill, straySkill } from "./near-misses.ts";
import { packageFolderOf } from "./npm.ts";
import { skillFileIn, skillFilesAmong } from "./skill-folder.ts";
import { isPublished } from "./support-files.ts";
import { followSourceLink } from "./support-links.ts";

export const SOURCE_KINDS = ["skill", "agent", "command", "rule"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

export interface FoundSource {
  /** What its place calls it: a skill's folder, or a file's path below the source without its extension. */
  readonly name: string;
  /** For a skill, its SKILL.md. */
  readonly file: string;
  /** Where the file, or a skill's folder, is once links are followed. */
  readonly real: string;
  /** Git ignores it, so its copies may go only where git ignores them too. */
  readonly isIgnored?: true;
}

export type Catalog =
  | {
      readonly found: readonly FoundSource[];
      /** The files that are passed over for their names alone. Another source may name one by its own path. */
      readonly passedOver?: readonly Pick<FoundSource, "file" | "real">[];
      /** One for each entry of `exclude` that matches nothing. */
      readonly idleExclusions?: readonly IdleExclusion[];
    }
  | { readonly problem: Problem };

interface CatalogContext {
  readonly files: Files;
  readonly report: Report;
  readonly ignoreRules: () => IgnoreRules;
  /** The files at or below a place that some team's build wrote. All these paths have their links resolved. */
  readonly outputsIn: (real: string) => readonly string[];
}

export const MARKDOWN = /\.(?:md|markdown)$/i;
export const ABOUT_THE_FOLDER = /^(?:readme|licen[cs]e|changelog)\.md$/i;

export function catalogOf(
  context: CatalogContext,
  kind: SourceKind,
  source: string,
  exclude: readonly string[],
): Catalog {
  const { files, report } = context;
  const path = kind === "skill" && /(?:^|\/)skill\.md$/i.test(source) ? parentOf(source) : source;
  const top = files.realPath(path) ?? path;
  const isFolder = files.folder(path).kind === "folder";
  if (!isFolder && (kind === "skill" || files.file(path).kind === "missing")) return missing(files, kind, path);

  // After the listing, since a build names a file in its journal before it writes it.
  const outputs = new Set(isFetched(path) ? [] : context.outputsIn(top));
  const outputFolders = new Set(kind === "skill" ? [...outputs].filter(isSkillFile).map(parentOf) : []);
  const git = isPublished(top) ? undefined : context.ignoreRules();
  const isAllIgnored = git?.ignoresWayTo(isFolder ? (isPublished(path) ? top : path) : parentOf(top)) ?? false;
  const found: FoundSource[] = [];
  const add = (name: string, file: string, real: string) => {
    const own = kind === "skill" ? childOf(real, posix.basename(file)) : real;
    const isIgnored =
      isAllIgnored || (!isPublished(own) && git?.ignores(git.folderAt(parentOf(own)), posix.basename(own), false));
    found.push({ name, file, real, ...(isIgnored && { isIgnored }) });
  };
  const passedOver: Pick<FoundSource, "file" | "real">[] = [];
  const excluded = new Set(exclude.map((each) => posix.join(each.replaceAll("\\", "/"), ".")));
  const unmatched = new Set(excluded);
  let visits = 0;

  function walk(folder: string, prefix: string, ancestors: readonly string[]): void {
    const realFolder = ancestors.at(-1) as string;
    // The folder of a skill that we wrote is not even listed, or it would count as a source.
    if (outputFolders.has(realFolder)) return;
    const listing = files.folder(folder);
    if (listing.kind === "unreadable") {
      const message = `${folder} cannot be read: ${listing.reason}`;
      report(error(startOf(folder), { code: "unreadable-file", message, help: "Fix or remove the folder." }));
    }
    if (listing.kind !== "folder") return;
    if (!isPublished(realFolder)) git?.folderAt(realFolder, listing.entries);
    if (skillFilesAmong(listing.entries).length > 0 && (kind === "skill" || prefix !== "")) {
      if (kind === "skill") addSkill(folder, realFolder);
      return;
    }
    if (prefix !== "" && holdsNoSources(listing.entries)) return;
    for (const entry of listing.entries) {
      unmatched.delete(prefix + entry.name);
      if (isLeftOutByName(entry.name) || excluded.has(prefix + entry.name) || ++visits > limits.sourceEntries) continue;
      visit(entry, childOf(folder, entry.name), prefix, ancestors);
    }
  }

  function visit({ name, type }: FolderEntry, entry: string, prefix: string, ancestors: readonly string[]): void {
    const place = childOf(ancestors.at(-1) as string, name);
    const real = type === "link" ? followSourceLink(files, entry, ancestors, report) : place;
    if (real === undefined || outputs.has(real)) return;
    if (type === "link" && !contains(top, real) && isLinkToOutput(context, real)) return;
    if (type === "folder" || (type === "link" && files.folder(entry).kind === "folder"))
      return walk(entry, `${prefix}${name}/`, [...ancestors, real]);
    if (kind === "skill") {
      const link = prefix === "" && !name.includes(".") && linkAsText(files, entry, "source");
      if (link) report(error(startOf(entry), link));
      else if (!ABOUT_THE_FOLDER.test(name) && isMeantAsSkill(files, entry, prefix === "")) report(straySkill(entry));
    } else if (ABOUT_THE_FOLDER.test(name)) {
      passedOver.push({ file: entry, real });
    } else if (kind === "rule" && /\.mdc$/i.test(name)) {
      const message = `${entry} is in Cursor's format, so it is not taken as a rule`;
      const help = "Rename it to .md. Its `globs` then scope it, and without any it is always on.";
      report(warning(startOf(entry), { code: "not-a-source", message, help }));
    } else if (MARKDOWN.test(name)) add(prefix + name.replace(MARKDOWN, ""), entry, real);
  }

  function addSkill(folder: string, real: string): void {
    const skill = skillFileIn(files, folder);
    if ("problem" in skill) return report(error(startOf(folder), skill.problem));
    // The name of such a folder depends on the checkout, or is that of a whole repository or package.
    const isUnnamed =
      /(?:^|\/)\.\.?$/.test(folder) || [treeRootOf(folder), packageFolderOf(`${folder}/`)].includes(folder);
    const written = isUnnamed ? teamNameIn(files.text(skill.file)) : undefined;
    add(written ?? posix.basename(folder).replace(/@[\da-f]{12}$/, ""), skill.file, real);
  }

  if (isFolder) walk(path, "", [top]);
  else if (!outputs.has(top)) add(posix.basename(path).replace(/(?<=.)\.\w+$/, ""), path, top);
  if (visits <= limits.sourceEntries) {
    const idleExclusions = [...unmatched].flatMap((entry) => idleExclusion(files, path, entry) ?? []);
    return {
      found,
      ...(passedOver.length > 0 && { passedOver }),
      ...(idleExclusions.length > 0 && { idleExclusions }),
    };
  }
  const message = `${path} holds over ${limits.sourceEntries} files and folders`;
  return { problem: { code: "too-large", message, help: `Name the folder that holds the ${kind}s.` } };
}

const isSkillFile = (path: string) => /(?:^|\/)SKILL\.md$/.test(path);

function isLinkToOutput({ outputsIn }: CatalogContext, real: string): boolean {
  return outputsIn(real).some((output) => output === real || output === childOf(real, "SKILL.md"));
}

function missing(files: Files, kind: SourceKind, path: string): Catalog {
  const skill = kind === "skill" ? skillFileIn(files, path) : undefined;
  if (skill && "problem" in skill) return skill;
  return {
    problem: linkAsTextOnTheWay(files, path) ?? {
      code: "missing-source",
      message: `${path} does not exist, or is a link that leads nowhere`,
      help: `Name a folder of ${kind}s, or one file. Paths are relative to the file that declares them.`,
    },
  };
}
