// Which files go with a skill or a role. These are views of their own, so that a change to an ignore file, or to
// git's index, stops here unless it changes the answer.
import { posix } from "node:path";
import { filesCitedBy, roleText } from "../config/role-text.ts";
import { linkAsText } from "../files/link-as-text.ts";
import { mayNamePaths } from "../markdown/path-mentions.ts";
import { scriptPathsIn } from "../markdown/script-paths.ts";
import { mayVary } from "../markdown/variation.ts";
import { MARKDOWN } from "../sources/catalog.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { maySupport, NO_SUPPORT, type SupportListing, supportFilesOf } from "../sources/support-files.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { childOf } from "../support/paths.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { IgnoreNodes } from "./ignore-nodes.ts";
import { leftBehindFindings } from "./left-behind.ts";
import { roleArgument } from "./node-arguments.ts";
import type { NodeContext } from "./node-context.ts";
import type { OwnPlaces } from "./own-places.ts";

export interface SupportFile extends SourceFile {
  /** Relative to the skill's folder. */
  readonly path: string;
}

/** A larger file is data, and no text that a model reads or a script that it runs. */
const LARGEST_SCANNED = 512 * 1024;

export type SupportNodes = ReturnType<typeof defineSupportNodes>;

export function defineSupportNodes(
  { graph, files, report }: NodeContext,
  { config, role }: ConfigNodes,
  { ignoreRules }: IgnoreNodes,
  places: () => OwnPlaces,
) {
  const ownPlaces = graph.input("own-places", places);
  /** Known before the first build has written any, so that the second finds what the first did. */
  const ownPaths = graph.view("own-paths", () => {
    const { always, targets, asked } = ownPlaces();
    const listed = config()?.targets?.map(({ value }) => value) ?? ["skill"];
    const used = [...listed, ...asked].map((name) => name.trim().toLowerCase());
    return [...always, ...targets.flatMap(([name, folder]) => (used.includes(name.toLowerCase()) ? folder : []))];
  });
  const context = { files, report, ignoreRules, ownPaths };

  const skillFiles = graph.view("skill-files", (file) => supportFilesOf(context, file));
  const roleFiles = graph.view("role-files", (argument) => {
    const { file } = roleArgument.read(argument);
    const cited = filesCitedBy(roleText(role(argument)), files, posix.dirname(file));
    return cited.length > 0 ? supportFilesOf(context, file, { only: cited }) : NO_SUPPORT;
  });

  /** A skill that is only a SKILL.md adds no node and no input. */
  function supportListingOf(owner: { file: string; folder: string; role?: string }): SupportListing {
    if (owner.role !== undefined) return roleFiles(owner.role);
    // A Markdown agent shares its folder with others.
    if (!/(?:^|\/)skill\.md$/i.test(owner.file)) return NO_SUPPORT;
    const listing = files.folder(owner.folder);
    return listing.kind === "folder" && maySupport(listing.entries) ? skillFiles(owner.file) : NO_SUPPORT;
  }

  /** Undefined if it cannot be copied, which is reported at `owner`. */
  function sourceFileOf(source: string, owner: string, isPrivate: boolean): SourceFile | undefined {
    const info = files.file(source);
    if (info.kind !== "file") {
      const message = `${source} cannot be copied: ${info.kind === "missing" ? "it is gone" : info.reason}`;
      const help = "Fix it, or move it out of the skill's folder.";
      return void report(error(startOf(owner), { code: "unreadable-file", message, help }));
    }
    const { digest, lfDigest, executable, size } = info;
    const marks = size <= LARGEST_SCANNED ? marksOf(source, files.keptBytes(source, digest)) : {};
    const link = linkAsText(files, source, "copy");
    if (link) report(error(startOf(source), link));
    return { source, digest, lfDigest, executable, ...(isPrivate && { secret: { fileOf: owner } }), ...marks };
  }

  function filesIn(
    { files: paths, private: hidden }: SupportListing,
    owner: { file: string; folder: string },
  ): SupportFile[] {
    const privateFiles = new Set(hidden);
    return paths.flatMap((path) => {
      const file = sourceFileOf(childOf(owner.folder, path), owner.file, privateFiles.has(path));
      return file ? { path, ...file } : [];
    });
  }

  const shipped = graph.view("shipped-files", (file): SupportFile[] => {
    const listing = supportFilesOf(context, file, { isWhole: true });
    leftBehindFindings(file, () => files.text(file) ?? "", listing).forEach(report);
    return filesIn(listing, { file, folder: posix.dirname(file) });
  });

  /** All but the SKILL.md of a skill that is shipped whole. */
  function shippedFiles(file: string): SupportFile[] {
    const listing = files.folder(posix.dirname(file));
    return listing.kind === "folder" && maySupport(listing.entries) ? shipped(file) : [];
  }

  return { supportListingOf, supportContext: context, sourceFileOf, filesIn, shippedFiles };
}

function marksOf(source: string, bytes: Buffer): Pick<SourceFile, "isMarked" | "varies"> {
  const text = bytes.includes(0) ? "" : bytes.toString("latin1");
  const isMarkdown = MARKDOWN.test(source);
  if (isMarkdown && mayVary(text)) return { isMarked: true, varies: true };
  return mayNamePaths(text, false) || (!isMarkdown && scriptPathsIn(text).length > 0) ? { isMarked: true } : {};
}
