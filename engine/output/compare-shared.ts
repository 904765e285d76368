import { isUtf8 } from "node:buffer";
import { digestOf } from "../../cache/digest.ts";
import { error, startOf } from "../diagnostic.ts";
import { relativeTo } from "../files/disk-reader.ts";
import type { Comparison } from "./compare.ts";
import { inTheWay, notOursToChange, overwritesSource, ownedByRival } from "./guards.ts";
import { type ContentOf, keyOf, type PlannedFile } from "./planned.ts";
import type { Owned } from "./record.ts";
import { sharedFormats } from "./shared-formats/index.ts";
import { realPathOf } from "./site.ts";

/** Our parts of one shared file. */
export interface Parts {
  readonly wanted: PlannedFile[];
  readonly stale: Owned[];
}

/** Plans the new text of a file in which we own only some parts. */
export function compareShared(comparison: Comparison, path: string, parts: Parts, contentOf: ContentOf): void {
  const { site, stamps, changes } = comparison;
  const shown = site.shown(path);
  const stampId = `${digestOf(parts.wanted.map(({ digest }) => digest).join()).slice(0, 16)} ${shown}`;
  changes.stampIds.add(stampId);
  if (parts.stale.length === 0 && stamps.isTrusted(stampId)) return void changes.unchanged++;
  const before = changes.errors.length + changes.writes.length;
  compareOnDisk(comparison, path, stampId, parts, contentOf);
  if (changes.errors.length + changes.writes.length > before) stamps.distrust(stampId);
}

function compareOnDisk(
  comparison: Comparison,
  path: string,
  stampId: string,
  parts: Parts,
  contentOf: ContentOf,
): void {
  const { site, stamps, changes } = comparison;
  const shown = site.shown(path);
  const stats = stamps.take(stampId);
  const fail = (fault: string, help?: string) => void changes.errors.push(inTheWay(shown, fault, help));

  // AGENTS.md is often a link to CLAUDE.md, and must stay one.
  const isLink = site.entry(path)?.isSymbolicLink() ?? false;
  const real = isLink ? relativeTo(site.root, realPathOf(site.absolute(path))) : path;
  if (isLink && (!stats || /^\.\.\/|^[a-z]:|(^|\/)\.git\//i.test(real)))
    return fail("is a link that leads out of the output folder, or nowhere");
  if (stats && !stats.isFile()) return fail("is not a file");
  if (stats && comparison.isSource(real, stats)) return void changes.errors.push(overwritesSource(shown));
  const bytes = site.read(path);
  if (bytes && !isUtf8(bytes))
    return fail("is not UTF-8 text, so our part cannot be added to it", "Save it again with the encoding UTF-8.");

  const before = bytes?.toString();
  const after = merged(comparison, shown, before, parts, contentOf);
  if (after === null) return;
  const most = parts.wanted[0]?.part?.maxFileBytes;
  if (most !== undefined && after !== undefined && Buffer.byteLength(after) > most) {
    const message = `${shown} would have ${Buffer.byteLength(after)} bytes, and its tool reads only the first ${most}`;
    changes.errors.push(
      error(startOf(shown), { code: "too-large", message, help: "Shorten it, or the agents' descriptions." }),
    );
  } else if (after === before) changes.unchanged += parts.wanted.length > 0 ? 1 : 0;
  else if (after === undefined && !isLink) changes.removals.push(path);
  else
    changes.writes.push({ path: real, exists: stats !== undefined, content: after ?? "", mode: stats?.mode, stampId });
}

/** Null when the file cannot be understood, which is reported. */
function merged(
  { ledger, changes }: Comparison,
  shown: string,
  before: string | undefined,
  { wanted, stale }: Parts,
  contentOf: ContentOf,
) {
  const partOf = (file: PlannedFile | Owned) => file.part as NonNullable<Owned["part"]>;
  const format = sharedFormats[partOf((wanted[0] ?? stale[0]) as Owned).format];
  const attempt = <T>(work: () => T): T | null => {
    try {
      return work();
    } catch (thrown) {
      const message = `${shown} cannot be updated: ${(thrown as Error).message}`;
      changes.errors.push(
        error(startOf(shown), { code: "output-blocked", message, help: "Repair the file, then build again." }),
      );
      return null;
    }
  };
  const present = before === undefined ? new Map<string, string>() : attempt(() => format.read(before));
  if (present === null) return null;

  const edits = new Map<string, string | undefined>();
  const compare = (file: PlannedFile | Owned, planned: PlannedFile | undefined) => {
    const { id } = partOf(file);
    const text = present.get(id);
    const digest = text === undefined ? undefined : digestOf(text);
    const recorded = ledger.digestsOf(keyOf(file));
    const rival = recorded.length > 0 ? undefined : ledger.rivalFor(keyOf(file));
    if (rival !== undefined) return void changes.errors.push(ownedByRival(shown, rival));
    if (digest === planned?.digest) return;
    if (digest !== undefined && !recorded.includes(digest)) {
      const conflict = notOursToChange(shown, recorded.length > 0, planned ? "replace" : "remove");
      changes.conflicts.push({ ...conflict, message: `The part "${id}" of ${conflict.message}` });
    }
    edits.set(
      id,
      planned &&
        contentOf(planned)
          .map((chunk) => Buffer.from(chunk).toString())
          .join(""),
    );
  };
  for (const file of stale) compare(file, undefined);
  for (const file of wanted) compare(file, file);
  return edits.size === 0 ? before : attempt(() => format.write(before, edits));
}
