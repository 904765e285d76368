import { isUtf8 } from "node:buffer";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { LOCKFILE_NAME } from "../config/names.ts";
import { error, type Finding, startOf } from "../diagnostic.ts";
import type { Write } from "./changes.ts";
import type { OutputContext, Reconciliation } from "./reconcile.ts";

const MOST_DIFFS = 20;
const MOST_EDITED_LINES = 2000;

export interface Drift {
  /** Relative to the root config. */
  readonly file: string;
  readonly kind: "missing" | "changed" | "leftover";
  /** From the disk to the plan, for the first few changed files that are text. */
  readonly diff?: string;
}

const MESSAGES = {
  missing: "is missing",
  changed: "differs from what the sources give",
  leftover: "is left over: the team no longer produces it",
};

/** What a build would change, for `--check`. */
export function driftOf(
  { changes, records }: Reconciliation,
  lockChanges: boolean | undefined,
  context: OutputContext,
) {
  const { site } = context;
  let diffs = 0;
  const drift: Drift[] = [
    ...changes.writes.map((write): Drift => {
      const file = site.shown(write.path);
      if (!write.exists) return { file, kind: "missing" };
      return { file, kind: "changed", diff: diffs++ < MOST_DIFFS ? diffOf(write, context) : undefined };
    }),
    ...changes.removals.map((path): Drift => ({ file: site.shown(path), kind: "leftover" })),
  ];
  // Right files with a wrong record would later be taken for someone else's.
  for (const { path, exists, unrecorded } of drift.length === 0 ? records : []) {
    if (unrecorded.length > 0) drift.push({ file: site.shown(path), kind: exists ? "changed" : "missing" });
  }
  drift.sort((a, b) => (a.file < b.file ? -1 : 1));
  if (lockChanges) drift.push({ file: LOCKFILE_NAME, kind: "changed" });
  const conflicts = new Map(changes.conflicts.map((conflict) => [conflict.at.file, conflict]));
  const findings: Finding[] = drift.map(({ file, kind, diff }) => {
    const conflict = conflicts.get(file);
    const help = conflict ? `${conflict.message}. ${conflict.help}` : "Run `skillkiln build`, and commit the result.";
    const at = { ...startOf(file), line: firstChangedLine(diff) };
    return error(at, { code: `output-${kind}`, message: `${file} ${MESSAGES[kind]}`, help });
  });
  return { drift, findings };
}

function diffOf({ path, content }: Write, { site, contentOf }: OutputContext): string | undefined {
  const planned = Buffer.concat(
    (typeof content === "string" ? [content] : contentOf(content)).map((chunk) => Buffer.from(chunk)),
  );
  const present = site.entry(path)?.isFile() ? site.read(path) : undefined;
  if (!present || !isUtf8(present) || !isUtf8(planned) || present.equals(planned)) return undefined;
  const file = site.shown(path);
  const options = {
    context: 2,
    stripTrailingCr: true,
    maxEditLength: MOST_EDITED_LINES,
    headerOptions: FILE_HEADERS_ONLY,
  };
  return createTwoFilesPatch(
    file,
    file,
    present.toString(),
    planned.toString(),
    "on disk",
    "from the sources",
    options,
  );
}

function firstChangedLine(diff: string | undefined): number {
  const [, start, context] = /^@@ -(\d+).*\n((?: .*\n)*)/m.exec(diff ?? "") ?? [];
  return Math.max(1, Number(start ?? 1) + (context ?? "").split("\n").length - 1);
}
