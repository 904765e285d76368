import { join, posix } from "node:path";
import type { CompiledTeam } from "../compile/compile-team.ts";
import type { Compiler } from "../compile/compiler.ts";
import { outputFoldersOf } from "../compile/output-folders.ts";
import { withoutLeaks } from "../compile/private-outputs.ts";
import { realPathOf } from "../files/disk.ts";
import { FILE } from "../files/ids.ts";
import { Stamps } from "../files/stamps.ts";
import { untilReady } from "../graph/suspend.ts";
import type { OutputContext } from "../output/compare.ts";
import { outputKey, type TargetPlace } from "../output/compiled-output.ts";
import type { OutputRoot } from "../output/output-root.ts";
import { type RecordMemo, Records, type StoredRecord } from "../output/records/records.ts";
import { targetAt } from "../output/records/side-records.ts";
import { sourceDetector } from "../output/source-detector.ts";
import type { FileChanges } from "../output/write/write-outputs.ts";
import { Repository } from "../repository/repository.ts";
import { argumentsOf } from "../support/ids.ts";
import { LOCKFILE_NAME } from "../support/names.ts";
import type { Session } from "./session.ts";

/**
 * All that the code which compares and writes outputs may ask of the compiler. Only these pure questions are ever
 * suspended and run again, never the comparison itself, which takes stamps as it goes.
 */
export function outputContextOf(session: Session, recordMemo: RecordMemo = new Map()): OutputContext {
  const { compiler, checkout } = session;
  const { outputRoot, nodes, graph, options } = compiler;
  return {
    outputRoot,
    recordMemo,
    stamps: checkout.stamps,
    repository: Repository.around(outputRoot.folder),
    isSource: sourceDetector(options.root, checkout.stamps, (id) => graph.isNeeded(id), nodes.takesOutput),
    contentOf: (output) => untilReady(() => nodes.contentOf(output)),
    ignoredAmong: (files) => untilReady(() => new Set(files.filter((file) => nodes.wouldIgnore(file)))),
    keysOf: (record, where) => keysFor(session, record, where),
    outputsOfOther: (config, places) => outputsAt(session, join(options.root, config), outputRoot, places),
    isMadeFrom: ({ outputs }, isSource) =>
      outputs.some(({ node }) => argumentsOf(FILE, graph.explain(node).inputs).some(isSource)),
  };
}

async function keysFor(session: Session, record: StoredRecord, where: OutputRoot): Promise<Set<string> | undefined> {
  const { compiler } = session;
  const { nodes, outputRoot, targets } = compiler;
  const name = targetAt(record.place);
  if (hasMovedAway(compiler, record, where)) return new Set();
  const keys = await untilReady(() => {
    const own = targets.get(name)?.folder;
    if (own === undefined || !nodes.outline()) return undefined;
    const folder = name === record.place.name ? record.place.folder : own;
    const moved = (path: string) => (own === folder ? path : posix.join(folder, posix.relative(`/${own}`, `/${path}`)));
    const destination = { shown: (path: string) => outputRoot.shown(path), wouldAdd: nodes.wouldAdd };
    const outputs = withoutLeaks(nodes.outputsFor(name), destination, []);
    return new Set(outputs.map(({ path, part }) => outputKey({ path: moved(path), part })));
  });
  const isSure =
    !keys || where.folder === outputRoot.folder || [...record.entries.keys()].every((key) => keys.has(key));
  if (isSure) return keys;
  // A source, a script or a linked file that is in place under one output root is copied under another, so only a look
  // from there can tell.
  const beside = new Records(where, [...targets.values()], new Stamps(where.base), new Map()).own;
  const { outputs } = await outputsAt(
    session,
    outputRoot.config,
    where,
    [record, ...beside].map(({ place }) => place),
  );
  return new Set([...keys, ...outputs.map(outputKey)]);
}

/** Whether a record is where the config put its outputs before its `outDir` was added, changed or removed. */
function hasMovedAway(
  { options, outputFolders }: Compiler,
  { place, placedBy }: StoredRecord,
  where: OutputRoot,
): boolean {
  if (placedBy === "option" || (placedBy === undefined && outputFolders.configured === undefined)) return false;
  const folderWith = (outDir: string | undefined) => {
    const { outputRoot, targets } = outputFoldersOf({ ...options, outDir: undefined }, outDir);
    // A target that is not known here keeps its folder within the output root.
    return realPathOf(outputRoot.absolute(targets.get(place.name)?.folder ?? place.folder));
  };
  const here = realPathOf(where.absolute(place.folder));
  return here !== folderWith(outputFolders.configured) && (placedBy === "config" || here === folderWith(undefined));
}

async function outputsAt({ checkout }: Session, config: string, where: OutputRoot, places: readonly TargetPlace[]) {
  return (await import("./outputs-elsewhere.ts")).outputsElsewhere(checkout.options, config, where.folder, places);
}

export function lockfileChanges(outputRoot: OutputRoot, { lock }: CompiledTeam): FileChanges {
  if (!lock?.changed) return { writes: [], removals: [] };
  const path = outputRoot.fromRoot(LOCKFILE_NAME);
  if (lock.text === undefined) return { writes: [], removals: [path] };
  return { writes: [{ path, exists: true, content: lock.text }], removals: [] };
}
