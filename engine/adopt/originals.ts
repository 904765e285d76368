// Keeps what a build may replace, so that `prune` can put it back once the config is gone.
// It is all in one file, since tools would load a folder that mirrored their own.

import { isUtf8 } from "node:buffer";
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { decode, digestsOf } from "../files/decode.ts";
import { configIn } from "../files/disk.ts";
import { jsonFile } from "../init/new-files.ts";
import { withoutBlocks } from "../output/formats/block-markers.ts";
import { entryOf } from "../output/formats/entry-ids.ts";
import { SHARED_FORMATS } from "../output/formats/index.ts";
import type { Json } from "../output/outputs.ts";
import { type Claim, formatOfClaimed } from "../output/records/adoption-claims.ts";
import { replaceFile } from "../output/write/replace-file.ts";
import { groupBy, isMap, unique, uniqueByJson } from "../support/collections.ts";
import { error, type Finding, startOf, warning } from "../support/diagnostic.ts";
import { INSTRUCTIONS_FILE } from "../support/names.ts";
import { parentOf } from "../support/paths.ts";
import { COPIES } from "./copies.ts";
import { bytesAsAdopted, type FileLayout, fileLayoutOf, isFileLayout } from "./layouts.ts";
import { isRefusal, Project } from "./project.ts";
import { removeClaim, unusedClaimsOf } from "./unused-claims.ts";

export const ORIGINALS = `${COPIES}/originals.json`;
const FORMAT = 1;

/** A whole file, or one key of a shared file. */
type Kept = { readonly path: string } & (
  | { readonly content: string; readonly encoding?: "base64"; readonly executable?: true }
  | { readonly pointer: readonly string[]; readonly value: Json }
);

type Obstacle = "blocked" | "folder-gone";

export interface Originals {
  /** The config whose builds replace them. */
  readonly config: string;
  readonly originals: readonly Kept[];
  /** Oldest first. Each run that claims an entry of a file adds one. */
  readonly layouts: readonly FileLayout[];
}

const isKept = (value: unknown): value is Kept =>
  isMap(value) && typeof value.path === "string" && (typeof value.content === "string" || Array.isArray(value.pointer));

/** Undefined, and reported, if the file is damaged or of a later format. */
export function readOriginals(project: Project): Originals | undefined {
  if (!project.has(ORIGINALS)) return { config: "", originals: [], layouts: [] };
  const read = project.json(ORIGINALS);
  const { format, config, originals, layouts = [] } = isRefusal(read) ? ({} as Record<string, unknown>) : read.value;
  const hasLists =
    Array.isArray(originals) && originals.every(isKept) && Array.isArray(layouts) && layouts.every(isFileLayout);
  if (format === FORMAT && typeof config === "string" && hasLists) return { config, originals, layouts };
  return project.reportDamaged(ORIGINALS);
}

const fileOf = (all: Originals) => jsonFile(ORIGINALS, { format: FORMAT, ...all });

/** The file, with what these claims cover added. What git ignores is not kept, since git would add it here. */
export function keeping(project: Project, { config, originals, layouts }: Originals, claims: readonly Claim[]) {
  const added = claims.flatMap(({ path, entry }): Kept | [] => {
    const bytes = project.bytes(path);
    if (isRefusal(bytes) || project.isIgnored(path)) return [];
    if (entry) return { path, pointer: entry.pointer, value: entry.value as Json };
    // Blocks are outputs, which backing out must not bring back.
    const text = INSTRUCTIONS_FILE.test(path) ? decode(bytes) : undefined;
    if (text !== undefined && withoutBlocks(text) !== text) return { path, content: withoutBlocks(text) };
    const encoding = isUtf8(bytes) ? undefined : "base64";
    const executable = (project.stat(path)?.mode ?? 0) & 0o100 ? true : undefined;
    return { path, executable, encoding, content: bytes.toString(encoding) };
  });
  const keyOf = (kept: Kept) => JSON.stringify([kept.path, "pointer" in kept && kept.pointer]);
  const all = new Map([...originals, ...added].map((kept) => [keyOf(kept), kept]));
  const entries = added.filter((kept) => "pointer" in kept);
  const fresh = [...groupBy(entries, ({ path }) => path)].flatMap(
    ([path, own]) =>
      fileLayoutOf(
        project,
        path,
        own.map(({ pointer, value }) => [pointer, value]),
      ) ?? [],
  );
  return added.length > 0
    ? [fileOf({ config, originals: [...all.values()], layouts: uniqueByJson([...layouts, ...fresh]) })]
    : [];
}

/** Puts back what is missing, if the config is gone. It replaces nothing, and goes on keeping what has no room. */
export async function restoreOriginals(folder: string) {
  const project = new Project(folder);
  const result = { restored: [] as string[], diagnostics: project.diagnostics };
  const { config = "", originals = [], layouts = [] } = readOriginals(project) ?? {};
  const home = join(project.root, parentOf(config));
  if (originals.length === 0 || (project.stat(parentOf(config))?.isDirectory() && configIn(home))) return result;

  const remaining: Kept[] = [];
  const lastOfFile = new Map(originals.map((kept) => [kept.path, kept]));
  const unused = unusedClaimsOf(project, config);
  // No build has touched these, so whatever has become of them is the user's doing.
  const untouched = new Set(unused.flatMap(({ claim }) => (claim.waits ? claim.path : [])));
  for (const kept of originals.filter(({ path }) => !untouched.has(path))) {
    try {
      // A new reader sees the entries that were just put into the same file.
      const outcome = await restore(new Project(folder), kept);
      if (outcome === "restored") result.restored.push(kept.path);
      if (outcome === "blocked" || outcome === "folder-gone") {
        remaining.push(kept);
        project.report(notRestored(kept, outcome));
      } else if (lastOfFile.get(kept.path) === kept && (await restoreLayout(new Project(folder), kept.path, layouts)))
        result.restored.push(kept.path);
    } catch (thrown) {
      const message = `Cannot restore ${kept.path}: ${(thrown as Error).message}`;
      project.report(error(startOf(ORIGINALS), { code: "write-failed", message, help: "Fix that, then prune again." }));
      remaining.push(kept);
    }
  }
  if (remaining.length === 0) rmSync(join(project.root, ORIGINALS));
  else replaceFile(join(project.root, ORIGINALS), fileOf({ config, originals: remaining, layouts })[1]);
  for (const { file } of unused) removeClaim(project, file);
  return { ...result, restored: unique(result.restored) };
}

/** The next step of backing out deletes the only copy, so the user must hear of this. */
function notRestored(kept: Kept, obstacle: Obstacle): Finding {
  const what = "pointer" in kept ? `${kept.pointer.join(".")} in ${kept.path}` : kept.path;
  const [cause, remedy] =
    obstacle === "blocked"
      ? ["something else is in its place", "move that away, prune again, and merge the two"]
      : ["its folder is gone", `create the folder ${parentOf(kept.path)}, and prune again`];
  return warning(startOf(ORIGINALS), {
    code: "not-restored",
    message: `The original of ${what} was not restored, since ${cause}`,
    help: `It is kept in ${ORIGINALS}. To get it back, ${remedy}. Do that before you delete ${COPIES}.`,
  });
}

/** Such a file speaks of the folder that it lies in, which no build removes. A tool's folder may go with its outputs. */
const isOfUsersFolder = (path: string) => INSTRUCTIONS_FILE.test(path) && !/(?:^|\/)\./.test(path);

async function restoreLayout(project: Project, path: string, layouts: readonly FileLayout[]): Promise<boolean> {
  const bytes = await bytesAsAdopted(project, path, layouts);
  if (bytes) replaceFile(join(project.root, path), bytes);
  return bytes !== undefined;
}

async function restore(project: Project, kept: Kept): Promise<"restored" | "present" | Obstacle> {
  const { path } = kept;
  const real = project.realOf(path);
  if (/(?:^|\/)(?:\.\.|\.git)(?:\/|$)/i.test(real)) throw new Error("it lies outside the project's own files");
  const present = project.has(path) ? project.bytes(path) : undefined;
  if (isRefusal(present)) return "blocked";
  const write = (content: string | Buffer, mode?: number) => {
    mkdirSync(dirname(join(project.root, real)), { recursive: true });
    replaceFile(join(project.root, real), content, mode);
    return "restored" as const;
  };
  if ("content" in kept) {
    const bytes = Buffer.from(kept.content, kept.encoding);
    // Git may have changed its line endings.
    if (present) return digestsOf(present).at(-1) === digestsOf(bytes).at(-1) ? "present" : "blocked";
    if (isOfUsersFolder(path) && !project.has(parentOf(path))) return "folder-gone";
    return write(bytes, kept.executable && 0o777);
  }
  const format = await SHARED_FORMATS.get(formatOfClaimed(path))?.load();
  const { id, text } = entryOf({ type: "key", ...kept });
  const current = present && format?.read(present.toString(), [id]).get(id);
  if (current !== undefined) return current === text ? "present" : "blocked";
  return write(format?.write(present?.toString(), new Map([[id, text]])) ?? "");
}
