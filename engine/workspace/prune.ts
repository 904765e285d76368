// Removes the leftovers that builds report. It needs no config, since the last one may be the one that was deleted.
import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { compileTeam } from "../compile/compile-team.ts";
import type { Result } from "../compile/results.ts";
import { realPathOf, statOf } from "../files/disk.ts";
import { Stamps } from "../files/stamps.ts";
import { compareWithDisk, type OutputContext } from "../output/compare.ts";
import { OutputRoot } from "../output/output-root.ts";
import { isCopiedRecord } from "../output/records/copied-records.ts";
import { type FoundRecord, findAllRecords } from "../output/records/find-records.ts";
import { parseRecord } from "../output/records/record-format.ts";
import { withLock } from "../output/write/lock.ts";
import { writeOutputs } from "../output/write/write-outputs.ts";
import { Repository } from "../repository/repository.ts";
import { groupBy, unique } from "../support/collections.ts";
import { type Diagnostic, type Finding, hasErrors } from "../support/diagnostic.ts";
import { relativeTo } from "../support/paths.ts";
import { oneLine } from "../support/text.ts";
import { everyTarget } from "../targets/index.ts";
import { openSession } from "./open-session.ts";
import { resolveOptions, type TeamOptions } from "./options.ts";
import { outputContextOf } from "./output-context.ts";
import { realConflicts } from "./real-conflicts.ts";

export interface PruneOptions extends Pick<TeamOptions, "cwd" | "cache" | "offline" | "customTargets"> {
  /** Also removes leftovers that were edited. */
  readonly force?: boolean;
}

/** Paths are relative to `cwd`. */
export interface PruneResult extends Result {
  readonly removed: readonly string[];
  /** The shared files from which a part was removed. */
  readonly written: readonly string[];
  /** The files that got back what they had before `adopt`. */
  readonly restored: readonly string[];
}

export async function prune({ force, ...options }: PruneOptions): Promise<PruneResult> {
  const cwd = realPathOf(resolve(options.cwd ?? "."));
  const known = [...everyTarget, ...(options.customTargets ?? [])];
  const repository = Repository.around(cwd);
  const found = findAllRecords(cwd, known).flatMap((record) => {
    const { config, team } = parseRecord(readFileSync(record.file, "utf8"), record.place.folder);
    return config === undefined ? [] : { ...record, team, config: join(record.root, record.place.folder, config) };
  });
  const opened = new Map<string, Awaited<ReturnType<typeof open>>>();
  for (const config of new Set(found.map((record) => record.config))) {
    // A sparse checkout leaves out configs that still exist.
    if (statOf(config) || !repository?.isLeftOut(config)) opened.set(config, await open(config, options));
  }

  // Outputs that were copied in from another project have records too. They are in no place where we would have built.
  const isLive = ({ config, team }: (typeof found)[number]) =>
    statOf(config) && team === oneLine(opened.get(config)?.name ?? team ?? "");
  const live = found.filter(isLive);
  const roots = new Set([cwd, ...live.flatMap(({ root, config }) => [root, dirname(config)])]);
  const isUsualPlace = ({ root, place }: FoundRecord) =>
    roots.has(root) ||
    !relativeTo(root, cwd).startsWith("..") ||
    known.some(({ name, folder }) => name === place.name && folder === basename(root) && roots.has(dirname(root)));
  const liveByName = groupBy(live, ({ team }) => team);
  const isOfLiveTeam = ({ config, team }: (typeof found)[number]) => {
    const namesakes = unique(liveByName.get(team)?.map((record) => record.config) ?? []);
    return namesakes.includes(config) || namesakes.some((each) => !isCopiedRecord(config, each));
  };
  const ours = found.filter((record) => isUsualPlace(record) || isOfLiveTeam(record));
  const teams = [...groupBy(ours, ({ config }) => config)].flatMap(([config, records]) => {
    const team = opened.get(config);
    return team ? { config, records, ...team } : [];
  });
  const detectors = teams.map(({ context }) => context.isSource);
  const isSource: OutputContext["isSource"] = (...asked) => detectors.some((detects) => detects(...asked));

  const result = {
    diagnostics: [] as Diagnostic[],
    removed: [] as string[],
    written: [] as string[],
    restored: [] as string[],
  };
  for (const { config, records, session, context, name, listed, faults } of teams) {
    const fromCwd = (path: string) => relativeTo(cwd, join(dirname(config), path));
    result.diagnostics.push(...faults.map((each) => ({ ...each, file: fromCwd(each.file) })));
    for (const [root, here] of faults.length > 0 ? [] : groupBy(records, (record) => record.root)) {
      const outputRoot = new OutputRoot(config, root, cwd);
      const nothing = { name: name ?? "", targets: [], places: here.map(({ place }) => place), listed, complete: true };
      const removeLeftovers = async (): Promise<Finding[]> => {
        const there = { ...context, outputRoot, isSource, stamps: new Stamps(cwd) };
        const compared = await compareWithDisk(nothing, there);
        const { errors, removals, writes } = compared.changes;
        const conflicts = repository ? await realConflicts(session, compared, repository) : compared.changes.conflicts;
        const refusals = [...errors, ...(force ? [] : conflicts.map(({ finding }) => finding))];
        const failures =
          refusals.length > 0 ? refusals : await writeOutputs(compared, { writes: [], removals: [] }, there);
        if (failures.length > 0) return failures;
        result.removed.push(...removals.map((path) => outputRoot.shown(path)));
        result.written.push(...writes.map(({ path }) => outputRoot.shown(path)));
        return [];
      };
      result.diagnostics.push(
        ...(await withLock(outputRoot.folder, removeLeftovers, () => {})).map(session.compiler.nodes.place),
      );
    }
  }
  const inUse = found.filter(({ config }) => statOf(config) || !opened.has(config)).map(({ root }) => root);
  for (const root of hasErrors(result.diagnostics) ? [] : new Set([cwd, ...ours.map((record) => record.root)])) {
    if (inUse.includes(root)) continue;
    const { restored, diagnostics } = await (await import("../adopt/originals.ts")).restoreOriginals(root);
    const fromCwd = (path: string) => relativeTo(cwd, join(root, path));
    result.restored.push(...restored.map(fromCwd));
    result.diagnostics.push(...diagnostics.map((each) => ({ ...each, file: fromCwd(each.file) })));
  }
  return { ...result, ok: !hasErrors(result.diagnostics), removed: result.removed.sort() };
}

/** A config that is gone produces nothing. One that does not compile gives no way to tell, so nothing of it goes. */
async function open(config: string, options: TeamOptions) {
  const session = openSession(resolveOptions({ ...options, config }));
  if (!statOf(config))
    return {
      session,
      context: { ...outputContextOf(session), keysOf: async () => new Set<string>() },
      listed: [],
      faults: [],
    };
  const { value, diagnostics } = await session.ask(compileTeam, { wholeTeam: true });
  const faults = diagnostics.filter(({ severity }) => severity === "error");
  return { session, context: outputContextOf(session), name: value?.name, listed: value?.listed ?? [], faults };
}
