import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { digestOf } from "../../cache/digest.ts";
import { digestsOf } from "../files/decode.ts";
import { error, type Finding, startOf } from "../support/diagnostic.ts";
import { LOCKFILE_NAME } from "../support/names.ts";
import { isCompiled, type Write } from "./changes.ts";
import type { DiskComparison, OutputContext } from "./compare.ts";

const MOST_DIFFS = 20;
const MOST_EDITED_LINES = 2000;

export interface Drift {
  /** Relative to the root config. */
  readonly file: string;
  readonly kind: "missing" | "changed" | "leftover";
  /** From what is on disk to what the sources give, for the first few changed files that are text. */
  readonly diff?: string;
}

const MESSAGES = {
  missing: "is missing",
  changed: "differs from what the sources give",
  leftover: "is left over: the team no longer produces it",
};

const HELP_IF_IGNORED =
  "Run `skillkiln build`. Git ignores this file, so no clone has it: in CI, build in place of the check, and fail if `git status --porcelain` then prints anything.";

/** What a build would change, for `--check`. */
export async function driftOf(
  { changes, updates, records }: DiskComparison,
  lockChanges: boolean | undefined,
  context: OutputContext,
) {
  const { outputRoot } = context;
  const drift: Drift[] = changes.removals.map((path) => ({ file: outputRoot.shown(path), kind: "leftover" }));
  const notExecutable = new Set<string>();
  let diffs = 0;
  for (const write of changes.writes) {
    const file = outputRoot.shown(write.path);
    if (lacksOnlyExecutableBit(write)) notExecutable.add(file);
    if (!write.exists) drift.push({ file, kind: "missing" });
    else if (!differsByGitsLineEndings(write, context))
      drift.push({ file, kind: "changed", diff: diffs++ < MOST_DIFFS ? await diffOf(write, context) : undefined });
  }
  // Outdated digests in a record are no fault: merges leave them, and a build copes. A missing path would cost --force.
  for (const { path, exists, omitsOutputs } of drift.length === 0 ? updates : []) {
    if (omitsOutputs) drift.push({ file: outputRoot.shown(path), kind: exists ? "changed" : "missing" });
  }
  // If every owner of an output has dropped it, only their records show that, since each leaves it to the others.
  for (const { path, entries } of drift.length === 0 ? records.own : []) {
    if ([...changes.givenUp].some((key) => entries.has(key)))
      drift.push({ file: outputRoot.shown(path), kind: "changed" });
  }
  drift.sort((a, b) => (a.file < b.file ? -1 : 1));
  if (lockChanges) drift.push({ file: LOCKFILE_NAME, kind: "changed" });
  const conflicts = new Map(changes.conflicts.map(({ finding }) => [finding.at.file, finding]));
  const ignored = await context.ignoredAmong(drift.flatMap(({ file, kind }) => (kind === "missing" ? file : [])));
  const findings: Finding[] = drift.map(({ file, kind, diff }) => {
    if (notExecutable.has(file)) {
      const help = `Run \`skillkiln build\`, or on Windows \`git add --chmod=+x "${file}"\`, and commit the result.`;
      return error(startOf(file), { code: "output-changed", message: `${file} should be executable`, help });
    }
    const conflict = conflicts.get(file);
    const remedy = ignored.has(file) ? HELP_IF_IGNORED : "Run `skillkiln build`, and commit the result.";
    const help = conflict ? `${conflict.message}. ${conflict.help}` : remedy;
    const at = { ...startOf(file), line: firstChangedLine(diff) };
    return error(at, { code: `output-${kind}`, message: `${file} ${MESSAGES[kind]}`, help });
  });
  return { drift, findings };
}

/** Git for Windows commits each new file so, and a build there cannot mend it. */
function lacksOnlyExecutableBit({ content, previous }: Write): boolean {
  if (!isCompiled(content) || !content.executable || !previous) return false;
  return (previous.mode & 0o100) === 0 && digestOf(previous.bytes) === content.digest;
}

/** Whether a copy differs from its source only because git checks the two out with different line endings. */
function differsByGitsLineEndings(
  { path, content, previous }: Write,
  { outputRoot, repository }: OutputContext,
): boolean {
  if (!isCompiled(content) || content.source === undefined || !previous || !repository) return false;
  const isSameText = digestsOf(previous.bytes).at(-1) === (content.lfDigest ?? content.digest);
  if (!isSameText || digestOf(previous.bytes) === content.digest) return false;
  return [outputRoot.absolute(path), join(outputRoot.base, content.source)].some((file) =>
    repository.convertsLineEndings(file),
  );
}

async function diffOf({ path, content, previous }: Write, { outputRoot, contentOf }: OutputContext) {
  const chunks = isCompiled(content) ? await contentOf(content) : [content];
  const planned = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
  const present = previous?.bytes;
  if (!present || !isUtf8(present) || !isUtf8(planned) || present.equals(planned)) return undefined;
  const file = outputRoot.shown(path);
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
