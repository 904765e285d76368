import { lstatSync } from "node:fs";
import { join } from "node:path";
import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { decode } from "../files/decode.ts";
import { realPathOf, statOf } from "../files/disk.ts";
import { diskReader } from "../files/disk-reader.ts";
import type { FolderEntry } from "../files/files.ts";
import type { Reader } from "../files/reader.ts";
import { Stamps } from "../files/stamps.ts";
import { withoutBlocks } from "../output/formats/block-markers.ts";
import { findRecordsAt } from "../output/records/find-records.ts";
import { parseRecord } from "../output/records/record-format.ts";
import { Repository } from "../repository/repository.ts";
import { isMap, unique } from "../support/collections.ts";
import { type Diagnostic, error, type Finding, startOf } from "../support/diagnostic.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { ancestorsOf, relativeTo } from "../support/paths.ts";
import { lineNumberAt } from "../support/text.ts";
import { everyTarget } from "../targets/index.ts";
import { locatorFor } from "../yaml/locate.ts";
import { parseYaml } from "../yaml/parse-yaml.ts";
import type { AdoptedKind, Left, Refusal } from "./model.ts";

export type Loose = Record<string, unknown>;

export const entriesOf = (value: unknown) => (isMap(value) ? Object.entries(value) : []);

export const isRefusal = (value: unknown): value is Refusal => isMap(value) && "reason" in value && "help" in value;

export const AGAIN = "then run adopt again.";

export const AS_BEFORE = "Its tool goes on reading it as before.";

export const PERSONAL: Refusal = {
  reason: "is one person's own",
  help: "List it in skillkiln.local.yaml to build it.",
};

const unreadable = (cause: string): Refusal => ({ reason: `cannot be read: ${cause}`, help: `Fix that, ${AGAIN}` });

export function jsonIn(text: string): { readonly value: Loose } | Refusal {
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length === 0 && isMap(value)) return { value };
  const line = lineNumberAt(text, errors[0]?.offset ?? 0);
  return { reason: `is not a valid JSON object, at line ${line}`, help: `Fix it, ${AGAIN}` };
}

export function tomlIn(text: string): { readonly value: Loose; readonly text: string } | Refusal {
  try {
    return { value: JSON.parse(JSON.stringify(parseToml(text))) as Loose, text };
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    return { reason: `is not valid TOML, at line ${cause.line}`, help: `Fix it, ${AGAIN}` };
  }
}

/** The folder being adopted, and what has been found wrong with it. Paths are relative to it. */
export class Project {
  readonly root: string;
  /** Where the config's `outDir` puts the outputs, which may be the root too. */
  readonly outDir: string;
  readonly diagnostics: Diagnostic[] = [];
  readonly left: Left[] = [];
  readonly #disk: Reader;
  readonly #texts = new Map<string, string>();
  #ignored: Set<string> | undefined;
  #outputs: Set<string> | undefined;

  constructor(root: string, outDir = root) {
    this.root = realPathOf(root);
    this.outDir = realPathOf(outDir);
    this.#disk = diskReader(this.root, new Stamps(this.root));
  }

  /** True of a dangling link too, since that is in the way of a new file. */
  has(path: string): boolean {
    return orUndefined(() => lstatSync(join(this.root, path))) !== undefined;
  }

  /** Follows links. */
  stat(path: string) {
    return statOf(join(this.root, path));
  }

  realOf(path: string): string {
    return relativeTo(this.root, realPathOf(join(this.root, path)));
  }

  isIgnored(path: string): boolean {
    const repository = this.#ignored ? undefined : Repository.around(this.root);
    const listing = ["-C", this.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    this.#ignored ??= new Set(repository?.run(listing).toString().split(/\/?\0/));
    return [...ancestorsOf(path).slice(1), path].some((each) => this.#ignored?.has(each));
  }

  /** Whether some team's record lists this file, or the part of it with this id. */
  isOutput(file: string, part = ""): boolean {
    this.#outputs ??= new Set(
      unique([this.root, this.outDir])
        .flatMap((folder) => findRecordsAt(folder, everyTarget))
        .flatMap(({ file: record, root, place }) => {
          const text = this.read(relativeTo(this.root, record));
          const owned = isRefusal(text) ? [] : [...parseRecord(text, place.folder).entries.values()].flat();
          return owned.map(
            ({ path, part }) => `${this.realOf(relativeTo(this.root, join(root, path)))}\0${part?.id ?? ""}`,
          );
        }),
    );
    return this.#outputs.size > 0 && this.#outputs.has(`${this.realOf(file)}\0${part}`);
  }

  /** Whether a file, or any in a folder, holds more than outputs. */
  holdsUsersFiles(path: string): boolean {
    if (this.stat(path)?.isDirectory())
      return this.list(path).some(({ name, type }) => type === "link" || this.holdsUsersFiles(`${path}/${name}`));
    if (!this.has(path) || this.isOutput(path)) return false;
    const text = this.read(path);
    return isRefusal(text) || withoutBlocks(text).trim() !== "";
  }

  /** Sorted by code unit. Empty if there is no such folder, or it cannot be read. */
  list(folder: string): readonly FolderEntry[] {
    const listing = this.#disk.folder(folder);
    return listing.kind === "folder" ? listing.entries : [];
  }

  /** Why a folder cannot be listed, if it cannot. */
  denialOf(folder: string): Refusal | undefined {
    const listing = this.#disk.folder(folder);
    return listing.kind === "unreadable" ? unreadable(listing.reason) : undefined;
  }

  bytes(path: string): Buffer | Refusal {
    const file = this.#disk.file(path);
    return file.kind === "file" ? file.bytes : unreadable(file.kind === "missing" ? "it is no file" : file.reason);
  }

  /** Without a BOM, with LF line endings. */
  read(path: string): string | Refusal {
    const bytes = this.bytes(path);
    if (isRefusal(bytes)) return bytes;
    return decode(bytes) ?? { reason: "is not UTF-8 text", help: `Save it as UTF-8, ${AGAIN}` };
  }

  /** The object in a JSON file, which may have comments. */
  json(path: string): { readonly value: Loose } | Refusal {
    const text = this.read(path);
    return isRefusal(text) ? text : jsonIn(text);
  }

  toml(path: string): { readonly value: Loose; readonly text: string } | Refusal {
    const text = this.read(path);
    return isRefusal(text) ? text : tomlIn(text);
  }

  /** TOML or JSON, as its name says. */
  settings(path: string): { readonly value: Loose } | Refusal {
    return path.endsWith(".toml") ? this.toml(path) : this.json(path);
  }

  leave(kind: AdoptedKind, file: string, { reason, help }: Refusal): [] {
    const isKnown = this.left.some((each) => each.kind === kind && each.file === file && each.reason === reason);
    if (!isKnown) this.left.push({ kind, file, reason, help });
    return [];
  }

  /** A YAML file's top-level map. Undefined, and reported, if it is anything else. */
  yaml(path: string): Loose | undefined {
    const text = this.read(path);
    if (isRefusal(text)) {
      const problem = { code: "unreadable-file", message: `${path} ${text.reason}`, help: text.help };
      return void this.report(error(startOf(path), problem));
    }
    this.#texts.set(path, text);
    const { value, findings } = parseYaml(text, path);
    for (const finding of findings) this.report(finding);
    if (value === undefined || isMap(value)) return value;
    if (value === null) return {};
    const help = "Write it as `key: value` lines.";
    this.report(error(startOf(path), { code: "invalid-value", message: `${path} must hold a map`, help }));
    return undefined;
  }

  /** For a file that adopt itself wrote. */
  reportDamaged(file: string): undefined {
    const message = `${file} is damaged, or was written by a later release`;
    const help = "Restore it from git, or upgrade Skillkiln.";
    this.report(error(startOf(file), { code: "unreadable-file", message, help }));
  }

  report({ at, severity, code, message, help = "" }: Finding): void {
    const position = "path" in at ? locatorFor(this.#texts.get(at.file) ?? "")(at) : at;
    this.diagnostics.push({ code, severity, message, ...position, help });
  }
}
