// What a compiler must know of the place where its outputs go: which files there are outputs, which folders are links,
// and what users have written in the files that we share with them. Builds change that place themselves, so these
// inputs are probed again in every pass, and their values leave out all that a build can change.
import { lstatSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { decode } from "../files/decode.ts";
import { statOf } from "../files/disk.ts";
import { SHARED_FILE } from "../files/ids.ts";
import { LinkFollower } from "../files/link-follower.ts";
import type { Reader } from "../files/reader.ts";
import type { Stamps } from "../files/stamps.ts";
import { withoutBlocks } from "../output/formats/block-markers.ts";
import { filesClaimedIn } from "../output/records/adoption-claims.ts";
import { type OwnedOutput, parseRecord, RECORD_FOLDER, targetOfRecord } from "../output/records/record-format.ts";
import { unique } from "../support/collections.ts";
import type { Id } from "../support/ids.ts";
import { INSTRUCTIONS_FILE, PERSONAL_FOLDER } from "../support/names.ts";
import { childOf, isWithin, parentOf, relativeTo } from "../support/paths.ts";
import type { OwnText, Place } from "../targets/target.ts";
import { settingsModule } from "./modules.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputFolders } from "./output-folders.ts";

export interface SurveyOptions {
  readonly root: string;
  readonly stamps: Stamps;
  /** Its reads are no inputs. */
  readonly reader: Reader;
  readonly outputFolders: () => OutputFolders;
  readonly outputFoldersFor: (outDir: string | undefined) => OutputFolders;
}

/** Targets write here too, though none keeps its record here. */
const COMMON_FOLDER = ".agents";
/** In Claude Code's, Gemini CLI's, Goose's and Codex's settings. Goose has our hooks in a plugin. */
const HOOKS_OFF =
  /^[^/\n]*"disableAllHooks"\s*:\s*true|"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*false|"disabledPlugins"\s*:\s*\[[^\]]*"skillkiln"|^[ \t]*(?:features(?:\.|\s*=\s*\{[^}]*?))?\b(?:codex_)?hooks\s*=\s*false/m;
const IMPORT = /(?<=^|\s)@(?:\.{1,2}\/)?AGENTS\.md\b/;

export type OutputSurvey = ReturnType<typeof defineOutputSurvey>;

export function defineOutputSurvey({ graph, files }: NodeContext, options: SurveyOptions) {
  const { root, stamps, reader, outputFolders, outputFoldersFor } = options;
  const probed = new Set<Id>();
  let follower = new LinkFollower();
  const known = new Map<string, unknown>();

  function once<T>(key: string, work: () => T): T {
    if (!known.has(key)) known.set(key, work());
    return known.get(key) as T;
  }

  function input<Value>(name: string, probe: (argument: string) => Value) {
    const getter = graph.input(name, (argument): Value => {
      probed.add(getter.ids.of(argument));
      return probe(argument);
    });
    return getter;
  }

  /** These take and give paths that are relative to the root config. */
  const realOf = (path: string) => relativeTo(root, follower.follow(resolve(root, path)));
  const entriesOf = (folder: string) =>
    once(`entries ${folder}`, () => {
      const listing = reader.folder(folder);
      return listing.kind === "folder" ? listing.entries : [];
    });
  const linksIn = (folder: string) =>
    statOf(join(root, folder)) ? entriesOf(folder).filter(({ type }) => type === "link") : [];

  /** Every output that the records and journals of a target's folder list. */
  const ownedIn = (folder: string, outputRoot: string): OwnedOutput[] =>
    once(`owned ${folder} ${outputRoot}`, () => {
      const records = childOf(folder, RECORD_FOLDER);
      return entriesOf(records).flatMap(({ name }) => {
        const file = targetOfRecord(name) === undefined ? undefined : reader.file(`${records}/${name}`);
        if (file?.kind !== "file") return [];
        const place = folder === outputRoot ? "." : basename(resolve(root, folder));
        return [...parseRecord(file.bytes.toString(), place).entries.values()].flat();
      });
    });

  /** The whole files among those. */
  const recordedIn = (folder: string, outputRoot: string): string[] =>
    once(`records ${folder} ${outputRoot}`, () =>
      ownedIn(folder, outputRoot).flatMap(({ path, part }) => (part ? [] : withRealStart(outputRoot, path))),
    );

  /** Only a tool's folder and the folders directly in it are ever links that we write through. */
  function withRealStart(outputRoot: string, path: string): string {
    const end = path.indexOf("/", path.indexOf("/") + 1);
    const start = end === -1 ? parentOf(path) : path.slice(0, end);
    const real = once(`real ${outputRoot} ${start}`, () => realOf(join(outputRoot, start)));
    return childOf(real, start === "." ? path : path.slice(start.length + 1));
  }

  const toolFoldersOf = ({ targets }: OutputFolders) =>
    unique([COMMON_FOLDER, ...Array.from(targets.values(), ({ target }) => target.folder ?? ".")]);
  const foldersWithRecords = (outputRoot: string, placed: OutputFolders) => [
    outputRoot,
    ...[PERSONAL_FOLDER, ...toolFoldersOf(placed)].map((folder) => childOf(outputRoot, folder)),
  ];
  const recordedUnder = (outputRoot: string, placed: OutputFolders) =>
    once(`under ${outputRoot}`, () =>
      foldersWithRecords(outputRoot, placed).flatMap((folder) => recordedIn(folder, outputRoot)),
    );

  /** The outputs that the records in or above a folder name. */
  function recordedAround(folder: string, placed: OutputFolders): string[][] {
    return once(`around ${folder}`, () => {
      const absolute = resolve(root, folder);
      const above = relativeTo(root, dirname(absolute));
      const here = basename(absolute).startsWith(".") ? [recordedUnder(above, placed)] : [];
      if (statOf(join(absolute, RECORD_FOLDER))) here.push(recordedIn(folder, folder), recordedIn(folder, above));
      // A folder that holds the config holds its whole project.
      return /^[./]+$/.test(folder) || above === folder ? here : [...here, ...recordedAround(above, placed)];
    });
  }

  /** A link can lead outputs anywhere. */
  function recordedThroughLinks(placed: OutputFolders): string[] {
    const outputRoot = relativeTo(root, placed.outputRoot.folder);
    return once(`linked ${outputRoot}`, () => {
      const folders = toolFoldersOf(placed).map((folder) => childOf(outputRoot, folder));
      const hasLink = (folder: string) =>
        lstatSync(join(root, folder), { throwIfNoEntry: false })?.isSymbolicLink() || linksIn(folder).length > 0;
      return statOf(placed.outputRoot.folder)?.isDirectory() && folders.some(hasLink)
        ? recordedUnder(outputRoot, placed)
        : [];
    });
  }

  // The config's own nodes ask this, so it is told their `outDir`.
  const outputsIn = input("outputs-in", (argument) => {
    const [path, outDir] = JSON.parse(argument) as [string, string | null];
    const placed = outputFoldersFor(outDir ?? undefined);
    const outputs = [...recordedAround(path, placed), recordedThroughLinks(placed)].flat();
    return unique(outputs.filter((output) => path === "." || isWithin(output, path))).sort();
  });

  /** The ids of the parts that any build has put into a file, be it under this output root or under its own. */
  function partIdsIn(file: string, placed: OutputFolders): string[] {
    const roots = unique([placed.outputRoot.folder, resolve(root, file, ".."), resolve(root, file, "../..")]);
    const ids = roots.flatMap((absolute) => {
      const outputRoot = relativeTo(root, absolute);
      const owned = foldersWithRecords(outputRoot, placed).flatMap((folder) => ownedIn(folder, outputRoot));
      const isHere = (path: string) =>
        once(`real ${outputRoot} ${path}`, () => realOf(join(outputRoot, path))) === file;
      return owned.flatMap(({ path, part }) => (part && isHere(path) ? part.id : []));
    });
    return unique(ids).sort();
  }

  const partsIn = input("parts-in", (argument) => {
    const [file, outDir] = JSON.parse(argument) as [string, string | null];
    return partIdsIn(file, outputFoldersFor(outDir ?? undefined));
  });

  const place = input("place", (path): Place & { through: string[] } => {
    const { outputRoot } = outputFolders();
    const fromRoot = (link: string) => relativeTo(outputRoot.folder, follower.follow(outputRoot.absolute(link)));
    const real = fromRoot(path);
    const links = linksIn(outputRoot.shown(path)).map(({ name }) => [name, fromRoot(`${path}/${name}`)] as const);
    const through = [...(real === path ? [] : [path]), ...links.map(([name]) => `${path}/${name}`)];
    return { real, links, through: through.map((link) => outputRoot.shown(link)) };
  });

  /** The files whose text `adopt` has handed over. The build that replaces it must plan as the next one will. */
  const claimedFiles = () =>
    once("claimed", () => {
      const outputRoot = relativeTo(root, outputFolders().outputRoot.folder);
      const read = (path: string) => {
        const original = reader.file(childOf(outputRoot, path));
        return original.kind === "file" ? original.bytes : undefined;
      };
      return foldersWithRecords(outputRoot, outputFolders()).flatMap((folder) => {
        const records = childOf(folder, RECORD_FOLDER);
        return entriesOf(records).flatMap(({ name }) => {
          const file = name.endsWith(".adopted") ? reader.file(`${records}/${name}`) : undefined;
          const paths = file?.kind === "file" ? filesClaimedIn(file.bytes.toString(), read) : [];
          return paths.map((path) => childOf(outputRoot, path));
        });
      });
    });

  const sharedFile = input(SHARED_FILE.name, (path): OwnText | null => {
    stamps.take(SHARED_FILE.of(path));
    const file = reader.file(path);
    const text = file.kind === "file" ? withoutBlocks(decode(file.bytes) ?? "?").trim() : "";
    return text === "" || (INSTRUCTIONS_FILE.test(path) && claimedFiles().includes(realOf(path)))
      ? null
      : {
          bytes: Buffer.byteLength(text),
          importsAgents: IMPORT.test(text),
          turnsHooksOff: HOOKS_OFF.test(text) || undefined,
        };
  });

  const ownSetting = input("own-setting", (argument): unknown => {
    const [path, key] = JSON.parse(argument) as [string, string];
    const file = reader.file(path);
    if (file.kind !== "file") return null;
    return settingsModule().ownValueIn(decode(file.bytes) ?? "", key, partIdsIn(realOf(path), outputFolders())) ?? null;
  });

  const outputRootPath = input("output-root", () => relativeTo(root, outputFolders().outputRoot.folder));

  return {
    outputsIn: (real: string, outDir: string | undefined) => outputsIn(JSON.stringify([real, outDir])),
    partsIn: (real: string, outDir: string | undefined) => partsIn(JSON.stringify([real, outDir])),
    /** From the root config. */
    outputRootPath,
    /** `path` is relative to the output root. */
    locate: (path: string): Place => {
      const { through, ...found } = place(path);
      // Where a source is in place through a link, no output's stamp would tell that the link is gone.
      for (const link of through) files.realPath(link);
      return found;
    },
    ownTextOf: (path: string) => sharedFile(childOf(outputRootPath(), path)) ?? undefined,
    ownSettingOf: (path: string, key: string): unknown => {
      const file = childOf(outputRootPath(), path);
      // Asking for the shared file also takes its stamp.
      return (sharedFile(file) && ownSetting(JSON.stringify([file, key]))) ?? undefined;
    },
    /** Call it before each pass. */
    surveyAgain: (): void => {
      if (probed.size === 0) return;
      for (const id of probed) graph.invalidate(id);
      probed.clear();
      known.clear();
      follower = new LinkFollower();
    },
  };
}
