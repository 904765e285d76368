// Records lie with their outputs, so once a config's `outDir` changes, nothing would lead to the earlier ones. A build
// looks in the folders above its config anyway. Any other `outDir` is noted in a file beside the config, and so is an
// `--out-dir` under the config's folder that the search there would not reach.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { statOf } from "../../files/disk.ts";
import { RECORD } from "../../files/ids.ts";
import { relativeTo } from "../../support/paths.ts";
import type { OutputRoot } from "../output-root.ts";
import type { FileChanges } from "../write/write-outputs.ts";
import { type FoundRecord, findRecordsAt, foldersAbove, isBeyondNearby, type KnownTarget } from "./find-records.ts";
import { parseRecord, RECORD_FOLDER, RECORD_FORMAT, recordNameOf } from "./record-format.ts";

const HEADER = `# Where this config has put outputs. Commit this if you commit them.\nformat: ${RECORD_FORMAT}\n`;

/** `configured` is the config's `outDir` now. */
export function earlierOutDirs(
  outputRoot: OutputRoot,
  configured: string | undefined,
  targets: readonly KnownTarget[],
) {
  const { base, config } = outputRoot;
  const path = `${RECORD_FOLDER}/${recordNameOf("out-dirs", basename(config))}.txt`;
  const file = join(base, path);
  const before = statOf(file)?.isFile() ? readFileSync(file, "utf8").replaceAll("\r\n", "\n") : undefined;
  const current = configured === undefined ? "." : relativeTo(base, resolve(base, configured));
  const actual = relativeTo(base, outputRoot.folder);
  const needsNote = (outDir: string, { file: record, root, place }: FoundRecord) => {
    const { config: own = "", placedBy } = parseRecord(readFileSync(record, "utf8"), place.folder);
    return (placedBy === "config" || isBeyondNearby(outDir, targets)) && join(root, place.folder, own) === config;
  };
  const earlier = (before?.match(/(?<=^outDir: ).+/gm) ?? [])
    .filter((outDir) => outDir !== current)
    .map((outDir) => ({
      outDir,
      found: findRecordsAt(resolve(base, outDir), targets).filter((record) => needsNote(outDir, record)),
    }))
    .filter(({ found }) => found.length > 0);
  const isSeen = current === "." || foldersAbove(base, []).includes(resolve(base, current));
  const inUse = [...(isSeen ? [] : [current]), ...(isBeyondNearby(actual, targets) ? [actual] : [])];
  const noted = new Set([...inUse, ...earlier.map(({ outDir }) => outDir)].sort());
  const text = noted.size === 0 ? undefined : HEADER + Array.from(noted, (outDir) => `outDir: ${outDir}\n`).join("");
  const fromRoot = outputRoot.fromRoot(path);
  const stampId = RECORD.of(path);
  const changes: FileChanges = {
    writes:
      text === undefined || text === before
        ? []
        : [{ path: fromRoot, exists: before !== undefined, content: text, stampId }],
    removals: text === undefined && before !== undefined ? [fromRoot] : [],
  };
  return { found: earlier.flatMap(({ found }) => found), changes, stampId: text === undefined ? undefined : stampId };
}
