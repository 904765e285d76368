// Compares a file in which we own only some parts with the disk.

import { isUtf8 } from "node:buffer";
import { decode } from "../files/decode.ts";
import { realPathOf } from "../files/disk.ts";
import { unique } from "../support/collections.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { relativeTo } from "../support/paths.ts";
import type { Comparison } from "./compare-files.ts";
import type { ContentOf } from "./compiled-output.ts";
import { onlyBlocks } from "./formats/block-markers.ts";
import { inTheWay, overwritesSource } from "./refusals.ts";
import { partsIn, type SharedFile, savedAs } from "./shared-file.ts";
import { updatedText } from "./update-parts.ts";

export async function compareShared(comparison: Comparison, file: SharedFile, contentOf: ContentOf): Promise<void> {
  const { outputRoot, records, stamps, changes } = comparison;
  const { path, stampId, wanted } = file;
  const shown = outputRoot.shown(path);
  const { stats, confirm } = stamps.observe(stampId);
  const fail = (fault: string, help?: string) => void changes.errors.push(inTheWay(shown, fault, help));

  // AGENTS.md is often a link to CLAUDE.md, and must stay one.
  const isLink = outputRoot.entry(path)?.isSymbolicLink() ?? false;
  const real = isLink ? relativeTo(outputRoot.folder, realPathOf(outputRoot.absolute(path))) : path;
  if (isLink && (!stats || /^\.\.\/|^[a-z]:|(^|\/)\.git\//i.test(real)))
    return fail("is a link that leads out of the output folder, or nowhere");
  if (stats && !stats.isFile()) return fail("is not a file");
  if (stats && comparison.isSource(outputRoot.absolute(real), stats, true))
    return void changes.errors.push(overwritesSource(shown));
  const bytes = outputRoot.read(path);
  if (bytes && !isUtf8(bytes))
    return fail("is not UTF-8 text, so our part cannot be added to it", "Save it again with the encoding UTF-8.");

  const found = await savedAs(comparison, file, bytes);
  const saved = file.isReplaced && bytes ? { ...found, text: onlyBlocks(decode(bytes) ?? "") } : found;
  const faultsBefore = changes.errors.length;
  const after = await updatedText(comparison, file, saved, contentOf);
  if (changes.errors.length > faultsBefore) return;
  const most = Math.min(...wanted.map(({ part }) => part?.maxFileBytes ?? Infinity));
  const content = saved.abridged?.restore(after ?? "") ?? Buffer.from(after ?? "");
  if (content.length > most) {
    const message = `${shown} would have ${content.length} bytes, and its tool reads only the first ${most}`;
    const others = unique(
      records.others.flatMap((record) => (partsIn([record], file, saved.name).length > 0 ? record.owner : [])),
    );
    const help =
      others.length > 0
        ? `It also has the text of ${others.join(" and ")}. Shorten some, or move it into rules that have \`paths\`.`
        : "Shorten your own text in it, or move some of that into rules that have `paths`.";
    changes.errors.push(error(startOf(shown), { code: "too-large", message, help }));
  } else if (after === found.text) {
    changes.unchanged += wanted.length > 0 ? 1 : 0;
    confirm();
  } else if (after === undefined && !isLink) changes.removals.push(path);
  else {
    const previous = bytes && stats && { bytes, mode: stats.mode };
    changes.writes.push({ path: real, exists: Boolean(stats), content, previous, isShared: true, stampId });
  }
}
