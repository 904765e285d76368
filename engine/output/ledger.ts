import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { relativeTo } from "../files/disk-reader.ts";
import type { Stamps } from "../files/stamps.ts";
import { oneLine } from "../one-line.ts";
import { childOf } from "../sources/skill-folder.ts";
import type { OutputPlan, TargetPlace } from "./planned.ts";
import { type OwnershipRecord, parseRecord, RECORD_FOLDER, recordNameOf } from "./record.ts";
import { type Site, unlessMissing } from "./site.ts";

export interface FoundRecord extends OwnershipRecord {
  readonly target: string;
  /** Relative to the output root. */
  readonly path: string;
  readonly text: string;
}

/** Records that were already parsed, by path. A watcher keeps them from build to build. */
export type RecordMemo = Map<string, FoundRecord>;

export function recordPathOf(site: Site, { name, folder }: TargetPlace): string {
  return `${childOf(folder, RECORD_FOLDER)}/${recordNameOf(name, site.configFrom(folder))}.owned`;
}

/** A journal has the format of a record, and exists only while a build is writing. */
export function journalBeside(record: string): string {
  return record.replace(/owned$/, "pending");
}

/** Who owns what under one output root. */
export class Ledger {
  /** This config's records, of every target, with those of interrupted builds. */
  readonly ours: FoundRecord[] = [];
  /** The ids of the stamps that tell when any of them appears or changes. */
  readonly stampIds: string[] = [];
  readonly #site: Site;
  readonly #plan: OutputPlan;
  readonly #memo: RecordMemo;
  #others: (FoundRecord & { readonly configShown: string; readonly orphaned: boolean })[] | undefined;

  constructor(site: Site, plan: OutputPlan, stamps: Stamps, memo: RecordMemo) {
    this.#site = site;
    this.#plan = plan;
    this.#memo = memo;
    for (const place of plan.places) {
      const owned = recordPathOf(site, place);
      for (const path of [owned, journalBeside(owned)]) {
        const id = `record ${site.shown(path)}`;
        this.stampIds.push(id);
        const record = stamps.take(id) && this.#read(place, path);
        if (record) this.ours.push(record);
      }
    }
    if (plan.targets.every(({ name }) => this.ours.some(({ target }) => target === name))) return;
    // The config was moved or renamed: its old records are still this team's.
    const isPredecessor = (team: string | undefined, config: string) =>
      team === oneLine(plan.team) || !config.includes("/");
    this.ours.push(
      ...this.#readOthers().filter(({ orphaned, team, configShown }) => orphaned && isPredecessor(team, configShown)),
    );
  }

  /** Our entries for a file, from all our records. */
  digestsOf(key: string): string[] {
    return this.ours.flatMap(({ entries }) => entries.get(key) ?? []).map(({ digest }) => digest);
  }

  /** The config of another team that owns this file. */
  rivalFor(key: string): string | undefined {
    return this.#readOthers().find(({ entries, orphaned }) => !orphaned && entries.has(key))?.configShown;
  }

  /** What was written by configs that no longer exist is ours to replace. */
  abandonedDigestsOf(key: string): string[] {
    const abandoned = this.#readOthers().filter(({ orphaned }) => orphaned);
    return abandoned.flatMap(({ entries }) => entries.get(key) ?? []).map(({ digest }) => digest);
  }

  #readOthers() {
    if (this.#others) return this.#others;
    const site = this.#site;
    const own = new Set(this.ours.map(({ path }) => path));
    const folders = new Set(this.#plan.places.map(({ folder }) => folder));
    this.#others = [...folders].flatMap((folder) => {
      const records = childOf(folder, RECORD_FOLDER);
      const names = site.entry(records) ? (unlessMissing(() => readdirSync(site.absolute(records))) ?? []) : [];
      return names.sort().flatMap((fileName) => {
        const name = /^(.+)-[\da-f]{8}\.(?:owned|pending)$/.exec(fileName)?.[1];
        const path = `${records}/${fileName}`;
        const record = name === undefined || own.has(path) ? undefined : this.#read({ name, folder }, path);
        if (record?.config === undefined) return [];
        const config = join(site.root, folder, record.config);
        return { ...record, configShown: relativeTo(dirname(site.config), config), orphaned: !existsSync(config) };
      });
    });
    return this.#others;
  }

  #read({ name, folder }: TargetPlace, path: string): FoundRecord | undefined {
    const text = this.#site.read(path)?.toString();
    if (text === undefined) return undefined;
    const known = this.#memo.get(path);
    const record = known?.text === text ? known : { ...parseRecord(text, folder), target: name, path, text };
    this.#memo.set(path, record);
    return record;
  }
}
