import { basename } from "node:path";
import { error, startOf } from "../diagnostic.ts";
import type { Stamps } from "../files/stamps.ts";
import { lazy } from "../graph/suspend.ts";
import { oneLine } from "../one-line.ts";
import { Changes } from "./changes.ts";
import { type Comparison, compareFile, compareStale } from "./compare.ts";
import type { Parts } from "./compare-shared.ts";
import { sourceDetector } from "./guards.ts";
import { type FoundRecord, Ledger, type RecordMemo, recordPathOf } from "./ledger.ts";
import { mergePlans } from "./plan-checks.ts";
import { type ContentOf, keyOf, type OutputPlan, type TargetPlan } from "./planned.ts";
import { formatRecord, type Owned, RECORD_FORMAT, type RecordHeader } from "./record.ts";
import type { Site } from "./site.ts";

const sharedFiles = lazy(() => import("./compare-shared.ts"));

export interface RecordUpdate {
  readonly path: string;
  readonly folder: string;
  readonly header: RecordHeader;
  /** Undefined when the target has no files, and so needs no record. */
  readonly text: string | undefined;
  readonly exists: boolean;
  readonly isCurrent: boolean;
  /** The planned files that the record on disk does not list yet. */
  readonly unrecorded: readonly Owned[];
}

export interface Reconciliation {
  readonly changes: Changes;
  /** One for each target that is built. */
  readonly records: readonly RecordUpdate[];
  /** Records that have served their purpose, with what their builds left half done. */
  readonly obsolete: readonly FoundRecord[];
}

export interface OutputContext {
  readonly site: Site;
  readonly stamps: Stamps;
  readonly recordMemo: RecordMemo;
  readonly contentOf: ContentOf;
}

/** Compares a plan with the disk, and changes nothing. Building and checking both start here. */
export function reconcile(plan: OutputPlan, { site, stamps, recordMemo, contentOf }: OutputContext): Reconciliation {
  const changes = new Changes();
  const { files, folded, findings } = mergePlans(plan.targets, basename(site.config));
  changes.errors.push(...findings);
  const ledger = new Ledger(site, plan, stamps, recordMemo);
  for (const id of ledger.stampIds) changes.stampIds.add(id);
  for (const { format, path } of ledger.ours) {
    if (format === RECORD_FORMAT) continue;
    const message = `${site.shown(path)} was written in a newer format`;
    changes.errors.push(
      error(startOf(site.shown(path)), { code: "newer-format", message, help: "Upgrade Skillkiln." }),
    );
  }
  if (changes.errors.length > 0) return { changes, records: [], obsolete: [] };

  const built = new Set(plan.targets.map(({ name }) => name));
  const superseded = ledger.ours.filter(({ target, listed }) => built.has(target) || (plan.complete && listed));
  const untouched = ledger.ours.filter((record) => !superseded.includes(record));
  const comparison: Comparison = { site, ledger, stamps, changes, isSource: sourceDetector(site, stamps) };
  const shared = new Map<string, Parts>();
  const partsOf = (path: string) =>
    shared.get(path) ?? (shared.set(path, { wanted: [], stale: [] }).get(path) as Parts);

  const seen = new Set<string>();
  for (const { entries } of superseded) {
    for (const [key, versions] of entries) {
      if (files.has(key) || seen.has(key) || untouched.some((record) => record.entries.has(key))) continue;
      seen.add(key);
      const owned = versions[0] as Owned;
      if (owned.part) partsOf(owned.path).stale.push(owned);
      else compareStale(comparison, owned.path, folded.get(key.toLowerCase())?.path);
    }
  }
  for (const file of files.values()) {
    if (file.part) partsOf(file.path).wanted.push(file);
    else compareFile(comparison, file);
  }
  for (const [path, parts] of shared) sharedFiles().compareShared(comparison, path, parts, contentOf);

  const records = plan.targets.map((target) => recordUpdate(site, plan.team, target, ledger));
  const obsolete = superseded.filter(
    (old) => !records.some(({ path, text }) => path === old.path && text !== undefined),
  );
  return { changes, records, obsolete };
}

function recordUpdate(site: Site, team: string, target: TargetPlan, ledger: Ledger): RecordUpdate {
  const files = target.files.map((file) => (file.lfDigest === undefined ? file : { ...file, digest: file.lfDigest }));
  const path = recordPathOf(site, target);
  const current = ledger.ours.find((record) => record.path === path);
  // A target that has left the config is still to be pruned, even if it is built by name first.
  const listed = target.listed || current?.listed === true;
  const header = { team: oneLine(team), config: site.configFrom(target.folder), listed };
  const unrecorded = files.filter(
    (file) => !current?.entries.get(keyOf(file))?.some(({ digest }) => digest === file.digest),
  );
  const text = files.length === 0 ? undefined : formatRecord(header, target.folder, files);
  const isCurrent = text === current?.text || text === current?.text.replaceAll("\r\n", "\n");
  return { path, folder: target.folder, header, text, exists: current !== undefined, isCurrent, unrecorded };
}
