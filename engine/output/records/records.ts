import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { realPathOf, statOf, unlessMissing } from "../../files/disk.ts";
import { RECORD } from "../../files/ids.ts";
import type { Stamps } from "../../files/stamps.ts";
import { groupBy } from "../../support/collections.ts";
import type { Id } from "../../support/ids.ts";
import { CONFIG_NAMES } from "../../support/names.ts";
import { childOf, parentOf, relativeTo } from "../../support/paths.ts";
import { oneLine } from "../../support/text.ts";
import { type CompiledOutput, outputKey, type TargetPlace } from "../compiled-output.ts";
import { SHARED_FORMATS } from "../formats/index.ts";
import type { OutputRoot } from "../output-root.ts";
import {
  type OwnedOutput,
  type OwnershipRecord,
  parseRecord,
  RECORD_FOLDER,
  recordNameOf,
  targetOfRecord,
} from "./record-format.ts";

export interface StoredRecord extends OwnershipRecord {
  readonly place: TargetPlace;
  /** Relative to the output root. */
  readonly path: string;
  readonly text: string;
}

/** The record of another config. */
export interface OtherRecord extends StoredRecord {
  /** Its config, relative to ours. */
  readonly owner: string;
}

/** Records that were already parsed, by their absolute path. A watcher keeps them from build to build. */
export type RecordMemo = Map<string, StoredRecord>;

export function recordPathOf(outputRoot: OutputRoot, { name, folder }: TargetPlace): string {
  return `${childOf(folder, RECORD_FOLDER)}/${recordNameOf(name, outputRoot.configFrom(folder))}.owned`;
}

export function recordFoldersOf(places: readonly TargetPlace[]): string[] {
  return [...new Set(places.map(({ folder }) => childOf(folder, RECORD_FOLDER)))];
}

/** Who owns what under one output root. */
export class Records {
  /** This config's records, of every target, with the journals of interrupted builds. */
  readonly own: StoredRecord[] = [];
  /** The records of other configs that exist. */
  readonly others: OtherRecord[] = [];
  /** The records of configs that were deleted or moved. */
  readonly orphans: OtherRecord[] = [];
  /** Every file in the record folders. */
  readonly files = new Set<string>();
  /** The stamps that change when any of this does. */
  readonly stampIds: Id[] = [];
  readonly #outputRoot: OutputRoot;
  readonly #stamps: Stamps;
  readonly #memo: RecordMemo;
  readonly #realFolders = new Map<string, string>();
  readonly #byLocation = new Map<StoredRecord, Map<string, OwnedOutput[]>>();

  constructor(outputRoot: OutputRoot, places: readonly TargetPlace[], stamps: Stamps, memo: RecordMemo) {
    this.#outputRoot = outputRoot;
    this.#stamps = stamps;
    this.#memo = memo;
    for (const folder of new Set(places.map((place) => place.folder))) {
      const records = childOf(folder, RECORD_FOLDER);
      const names =
        this.#watch(outputRoot.shown(records)) && unlessMissing(() => readdirSync(outputRoot.absolute(records)));
      for (const name of (names || []).sort()) {
        const path = `${records}/${name}`;
        const target = targetOfRecord(name);
        this.files.add(path);
        if (target !== undefined) this.#add({ name: target, folder }, path, places);
      }
    }
  }

  /**
   * Makes the records of this config's earlier place its own. That is sure only if the config has none yet, and the
   * team has kept its name or its folder's usual config.
   */
  inheritFromMovedConfig(team: string): void {
    if (this.own.length > 0) return;
    const isUsual = (config: string) => CONFIG_NAMES.some((name) => name === config.toLowerCase());
    const isEarlier = (record: OtherRecord) =>
      record.team === oneLine(team) || (isUsual(record.owner) && isUsual(basename(this.#outputRoot.config)));
    const orphans = this.orphans.splice(0);
    const owners = new Set(orphans.filter(isEarlier).map(({ owner }) => owner));
    for (const record of orphans)
      (owners.size === 1 && owners.has(record.owner) ? this.own : this.orphans).push(record);
  }

  isOwn(key: string): boolean {
    return this.own.some(({ entries }) => entries.has(key));
  }

  /** The digests that some records have for an output, under any name that a link or its letter case gives it. */
  digestsIn(records: readonly StoredRecord[], output: Pick<OwnedOutput, "path" | "part">): string[] {
    return records.flatMap((record) => {
      let index = this.#byLocation.get(record);
      if (!index) {
        index = groupBy([...record.entries.values()].flat(), (owned) => this.locationOf(owned));
        this.#byLocation.set(record, index);
      }
      return (index.get(this.locationOf(output)) ?? []).map(({ digest }) => digest);
    });
  }

  /** Whether an output is a part that nothing marks as ours, and that no record lists. If it is there, it is the user's. */
  isUnclaimed(output: Pick<CompiledOutput, "path" | "part">): boolean {
    if (output.part?.isMarked) return false;
    if (!SHARED_FORMATS.get(output.part?.format ?? "")?.isUnmarked || this.isOwn(outputKey(output))) return false;
    return this.digestsIn([...this.own, ...this.others, ...this.orphans], output).length === 0;
  }

  /** The config of another team that owns this output. */
  otherOwnerOf(output: Pick<OwnedOutput, "path" | "part">): string | undefined {
    return this.othersWith(output)[0]?.owner;
  }

  /** The records of other teams that list this output. */
  othersWith(output: Pick<OwnedOutput, "path" | "part">): OtherRecord[] {
    return this.others.filter((record) => this.digestsIn([record], output).length > 0);
  }

  /** The same text for all the names of one output. */
  locationOf({ path, part }: Pick<OwnedOutput, "path" | "part">): string {
    const folder = parentOf(path);
    const real = this.#realFolders.get(folder) ?? realPathOf(this.#outputRoot.absolute(folder));
    this.#realFolders.set(folder, real);
    // A shared file may itself be a link, since we write through it.
    const file = part ? realPathOf(this.#outputRoot.absolute(path)) : join(real, basename(path));
    return outputKey({ path: file.toLowerCase(), part });
  }

  #add(place: TargetPlace, path: string, places: readonly TargetPlace[]): void {
    const outputRoot = this.#outputRoot;
    if (path.startsWith(recordPathOf(outputRoot, place).replace(/owned$/, ""))) {
      // Where one tool's folder is a link to another's, each record shows in both.
      const home = places.find(({ name }) => name === place.name)?.folder ?? place.folder;
      if (
        home !== place.folder &&
        realPathOf(outputRoot.absolute(home)) === realPathOf(outputRoot.absolute(place.folder))
      )
        return;
      const record = this.#watch(outputRoot.shown(path)) && this.#read(place, path);
      if (record) this.own.push(record);
      return;
    }
    const record = this.#read(place, path);
    if (record?.config === undefined) return;
    const config = join(outputRoot.folder, place.folder, record.config);
    const owner = relativeTo(outputRoot.base, config);
    if (config !== outputRoot.config) (this.#watch(owner) ? this.others : this.orphans).push({ ...record, owner });
  }

  /** Stamps a path that is relative to the config. Returns whether anything is there. */
  #watch(path: string): boolean {
    const id = RECORD.of(path);
    this.stampIds.push(id);
    return this.#stamps.take(id) !== undefined;
  }

  #read(place: TargetPlace, path: string): StoredRecord | undefined {
    const file = this.#outputRoot.absolute(path);
    const text = statOf(file)?.isFile() ? this.#outputRoot.read(path)?.toString() : undefined;
    if (text === undefined) return undefined;
    const known = this.#memo.get(file);
    const record =
      known?.text === text && known.path === path ? known : { ...parseRecord(text, place.folder), place, path, text };
    this.#memo.set(file, record);
    return record;
  }
}
