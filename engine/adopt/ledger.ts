// Remembers which source stands for each original, so that a later run does not take it again once the source is edited.

import { jsonFile, type NewFile } from "../init/new-files.ts";
import { isMap } from "../support/collections.ts";
import { COPIES } from "./copies.ts";
import { entriesOf, isRefusal, type Project } from "./project.ts";

const LEDGER = `${COPIES}/adopted.json`;
const FORMAT = 1;

/** By the original's path. The digest is the original's when it was copied. */
export type Ledger = Map<string, { readonly copy: string; readonly digest: string }>;

/** An entry holds only while its copy exists. Undefined, and reported, if the file is damaged or of a later format. */
export function readLedger(project: Project): Ledger | undefined {
  if (!project.has(LEDGER)) return new Map();
  const read = project.json(LEDGER);
  if (isRefusal(read) || read.value.format !== FORMAT) return project.reportDamaged(LEDGER);
  return new Map(
    entriesOf(read.value.originals).flatMap(([original, entry]) =>
      isMap(entry) && project.has(String(entry.copy))
        ? [[original, { copy: String(entry.copy), digest: String(entry.digest) }]]
        : [],
    ),
  );
}

export function ledgerFile(ledger: Ledger): NewFile {
  const originals = Object.fromEntries([...ledger].sort(([a], [b]) => (a < b ? -1 : 1)));
  return jsonFile(LEDGER, { format: FORMAT, originals });
}
