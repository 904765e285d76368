// Nothing in a file of settings marks an entry as ours. If git carries the file and not the record, a clone or another
// branch takes our entries for the user's, and they stay for ever.
import type { CompiledTarget } from "../output/compiled-output.ts";
import { SHARED_FORMATS } from "../output/formats/index.ts";
import type { OutputRoot } from "../output/output-root.ts";
import { recordPathOf } from "../output/records/records.ts";
import { type Finding, startOf, warning } from "../support/diagnostic.ts";
import { parentOf } from "../support/paths.ts";

/** `wouldAdd` and `wouldIgnore` take paths that are relative to the root config. */
export function ignoredRecordFindings(
  target: CompiledTarget,
  outputRoot: OutputRoot,
  { wouldAdd, wouldIgnore }: Record<"wouldAdd" | "wouldIgnore", (path: string) => boolean>,
): Finding[] {
  const entries = target.outputs.filter(
    ({ part, isPersonal }) => part && !part.isMarked && !isPersonal && SHARED_FORMATS.get(part.format)?.isUnmarked,
  );
  const record = entries.length > 0 && outputRoot.shown(recordPathOf(outputRoot, target));
  if (!record || !wouldIgnore(record)) return [];
  const files = new Set(entries.map(({ path }) => outputRoot.shown(path)));
  return [...files].filter(wouldAdd).map((file) =>
    warning(startOf(file), {
      code: "ignored-record",
      message: `Git would add ${file}, and ignores the record of Skillkiln's entries in it. A clone or another branch would never update or remove them`,
      help: `Have git ignore ${file} too, or stop ignoring ${parentOf(record)}/. For that, git must not ignore a whole folder above it: write \`/*\` after that folder's name, and then a line with \`!\` before this path.`,
    }),
  );
}
