// Which files go with a skill or a role. These are views of their own, so that a change to an ignore file, or to
// git's index, stops here unless it changes the answer.
import { join, posix } from "node:path";
import { filesCitedBy, roleText } from "../config/role-text.ts";
import { linkAsText } from "../files/link-as-text.ts";
import { mayNamePaths } from "../markdown/path-mentions.ts";
import { mayVary } from "../markdown/variation.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { maySupport, NO_SUPPORT, type SupportListing, supportFilesOf } from "../sources/support-files.ts";
import { error, type Finding, hint, startOf, warning } from "../support/diagnostic.ts";
import { childOf, relativeTo } from "../support/paths.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import type { ConfigNodes, NodeContext } from "./config-nodes.ts";
import type { IgnoreNodes } from "./ignore-nodes.ts";
import { roleArgument } from "./node-arguments.ts";
import type { OutputFolders } from "./output-folders.ts";

/** Paths are relative to the root config. */
export interface OwnPlaces {
  /** The team's files and folders, whatever it is built for. */
  readonly always: readonly string[];
  /** The folder of each target that there is, by its name. */
  readonly targets: readonly (readonly [name: string, folder: string])[];
  /** The targets that this build names. */
  readonly asked: readonly string[];
}

export function ownPlacesOf(options: CompilerOptions, { outputRoot, targets }: OutputFolders): OwnPlaces {
  const { root, configName, cache } = options;
  const shown = (path: string) => relativeTo(root, join(outputRoot.folder, path));
  // Targets also write these, outside their own folders.
  const always = [
    configName,
    "AGENTS.md",
    ...["AGENTS.md", "GEMINI.md", ".agents"].map(shown),
    ...(cache ? [relativeTo(root, cache.dir)] : []),
  ];
  return {
    always,
    targets: Array.from(targets.values(), ({ name, folder }) => [name, shown(folder)]),
    asked: options.targets ?? [],
  };
}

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
  if (mayVary(text) && /\.(?:md|markdown)$/i.test(source)) return { isMarked: true, varies: true };
  return mayNamePaths(text, false) ? { isMarked: true } : {};
}

/** What is said of the files that stay behind. */
export function leftBehindFindings(
  file: string,
  text: () => string,
  { ignored, withheld = [] }: Pick<SupportListing, "ignored" | "withheld">,
): Finding[] {
  const help = "If it holds no secret, give it another name, such as .env.example.";
  return [
    ...(ignored.length > 0 ? ignoredFindings(file, text(), ignored) : []),
    ...withheld.map((path) => {
      const message = `${childOf(posix.dirname(file), path)} is not copied, since such files hold secrets, but the text names it`;
      return warning(startOf(file), { code: "ignored-file", message, help });
    }),
  ];
}

/** An ignored file is usually meant to stay behind, so it is worth a warning only if the skill's text names it. */
function ignoredFindings(file: string, text: string, ignored: readonly string[]): Finding[] {
  const words = new Set(text.match(/[\p{L}\p{N}_.-]*[\p{L}\p{N}_]\/?/gu));
  return ignored.map((path) => {
    const isNamed = path.slice(0, -1).includes("/") ? text.includes(path) : words.has(path);
    return (isNamed ? warning : hint)(startOf(file), {
      code: "ignored-file",
      message: `${childOf(posix.dirname(file), path)} is not copied, since git ignores it${isNamed ? ", but the text names it" : ""}`,
      help: "If the agent needs it, stop ignoring it, or add it with `git add --force`. If it is a secret, keep it outside the skill's folder.",
    });
  });
}
