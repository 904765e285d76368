import type { CompiledTeam } from "../compile/compile-team.ts";
import type { BuildOptions, BuildResult } from "../compile/results.ts";
import { SHARED_FILE, SHARED_FOLDER } from "../files/ids.ts";
import type { Conflict } from "../output/changes.ts";
import { compareWithDisk, type DiskComparison, type OutputContext } from "../output/compare.ts";
import type { Drift } from "../output/drift.ts";
import { findLeftovers, type Leftovers } from "../output/leftovers.ts";
import { recoverRecords } from "../output/lost-records.ts";
import { findNearbyRecords } from "../output/records/find-records.ts";
import { earlierOutDirs } from "../output/records/out-dirs.ts";
import { attributesBeside } from "../output/records/record-format.ts";
import type { RecordMemo } from "../output/records/records.ts";
import { writeOutputs } from "../output/write/write-outputs.ts";
import type { Finding } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import { ancestorsOf, relativeTo } from "../support/paths.ts";
import { exposures, typesWrites } from "./app-files.ts";
import { lockfileChanges, outputContextOf } from "./output-context.ts";
import type { Session } from "./session.ts";

export interface DiskOutcome {
  readonly findings: readonly Finding[];
  readonly files?: BuildResult["files"];
  readonly drift?: readonly Drift[];
  /** The stamps that watch the outputs, if the disk now matches them. */
  readonly stampIds?: ReadonlySet<Id>;
  /** Nothing is left to do, and the findings hold for as long as every stamp does. */
  readonly isFinal?: boolean;
}

/** Brings the disk in line with a compiled team, or with `check` says how it differs. */
export class OutputUpdater {
  readonly #session: Session;
  readonly #recordMemo: RecordMemo = new Map();
  readonly #digestsAtCommits = new Map<string, Promise<Map<string, string>>>();
  #searched: Id[] | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  async update(team: CompiledTeam, { check, force }: BuildOptions): Promise<DiskOutcome> {
    const { compiler, checkout } = this.#session;
    const { outputRoot, targets } = compiler;
    const context = outputContextOf(this.#session, this.#recordMemo);
    const lost = await recoverRecords(team, context, { check, force });
    if (lost.length > 0) return { findings: lost };
    const compared = await compareWithDisk(team, context);
    const { changes } = compared;
    const exposed = exposures(this.#session, team, changes.stampIds);
    if (exposed.length > 0) return { findings: exposed };
    if (!force) changes.conflicts = await this.#unexplained(compared, context);
    const refusals = [...changes.errors, ...(force || check ? [] : changes.conflicts.map(({ finding }) => finding))];
    if (refusals.length > 0) return { findings: refusals };

    const known = Array.from(targets.values(), ({ target }) => target);
    const cache = checkout.options.cache ? [relativeTo(outputRoot.base, checkout.options.cache.dir)] : [];
    const nearby = findNearbyRecords(outputRoot.base, known, checkout.stamps, cache, this.#searched);
    this.#searched = nearby.stampIds;
    const outDirs = earlierOutDirs(outputRoot, compiler.outputFolders.configured, known);
    const found = new Map([...nearby.found, ...outDirs.found].map((record) => [record.file, record]));
    const leftovers = await findLeftovers(team, compared, [...found.values()], context);
    if (outDirs.stampId) {
      checkout.stamps.take(outDirs.stampId);
      changes.stampIds.add(outDirs.stampId);
    }
    for (const id of [...nearby.stampIds, ...leftovers.stampIds]) changes.stampIds.add(id);
    const types = await typesWrites(this.#session, changes.stampIds);
    if (check) {
      // The types fail no check, as many projects ignore or reformat them. The next build still has them to write.
      const outcome = await checkOutcome(team, compared, leftovers, context);
      return { ...outcome, isFinal: outcome.isFinal && types.length + outDirs.changes.writes.length === 0 };
    }
    if (checkout.options.strict && leftovers.findings.length > 0) return { findings: leftovers.findings };

    changes.writes.push(...types);
    compared.obsolete.push(...leftovers.emptiedRecords);
    const lockfile = lockfileChanges(outputRoot, team);
    const others = {
      writes: [...lockfile.writes, ...outDirs.changes.writes],
      removals: [...lockfile.removals, ...outDirs.changes.removals],
    };
    const faults = await writeOutputs(compared, others, context);
    if (faults.length > 0) return { findings: faults };
    const written = changes.writes.map(({ path }) => outputRoot.shown(path)).sort();
    const removed = changes.removals.map((path) => outputRoot.shown(path)).sort();
    const files = { written, removed, unchanged: changes.unchanged };
    // Our own change to a shared file or folder leaves what the user has in it as the compiler saw it.
    const changed = [...written, ...removed].filter((path) => path.endsWith(".md"));
    const folders = new Set(changed.flatMap(ancestorsOf));
    for (const id of [
      ...changed.map((path) => SHARED_FILE.of(path)),
      ...[...folders].map((path) => SHARED_FOLDER.of(path)),
    ])
      if (compiler.graph.has(id)) checkout.stamps.takeWritten(id);
    // No stamp watches a leftover, so a build that finds any must look again next time.
    return {
      findings: leftovers.findings,
      files,
      stampIds: changes.stampIds,
      isFinal: leftovers.findings.length === 0,
    };
  }

  async #unexplained(compared: DiskComparison, context: OutputContext): Promise<Conflict[]> {
    if (!context.repository || compared.changes.conflicts.length === 0) return compared.changes.conflicts;
    const { realConflicts } = await import("./real-conflicts.ts");
    return realConflicts(this.#session, compared, context.repository, this.#digestsAtCommits);
  }
}

async function checkOutcome(
  team: CompiledTeam,
  compared: DiskComparison,
  leftovers: Leftovers,
  context: OutputContext,
): Promise<DiskOutcome> {
  const { unchanged, stampIds } = compared.changes;
  const files = { written: [], removed: [], unchanged };
  if (isUpToDate(compared) && !team.lock?.changed && leftovers.findings.length === 0)
    return { findings: [], files, stampIds, isFinal: leftovers.emptiedRecords.length === 0 };
  const { driftOf } = await import("../output/drift.ts");
  const { drift, findings } = await driftOf(compared, team.lock?.changed, context);
  for (const finding of leftovers.findings) {
    drift.push({ file: finding.at.file, kind: "leftover" });
    findings.push({ ...finding, severity: "error" });
  }
  return { findings, files, drift };
}

function isUpToDate({ changes, updates, obsolete, records }: DiskComparison): boolean {
  return (
    changes.writes.length + changes.removals.length + obsolete.length === 0 &&
    updates.every(
      ({ isCurrent, text, path }) => isCurrent && (text === undefined || records.files.has(attributesBeside(path))),
    )
  );
}
