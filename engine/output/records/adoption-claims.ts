// `adopt` copies a hand-written file into a source, and leaves a claim so that a build may replace the original.
// A claim holds only while the team is built from that copy. Otherwise the original may be the only one there is.
import { digestOf } from "../../../cache/digest.ts";
import { decode, digestsOf } from "../../files/decode.ts";
import { canonicalText } from "../../support/canonical.ts";
import { groupBy } from "../../support/collections.ts";
import { INSTRUCTIONS_FILE } from "../../support/names.ts";
import { parentOf, relativeTo } from "../../support/paths.ts";
import { type CompiledTarget, outputKey, type TargetPlace } from "../compiled-output.ts";
import { withoutBlocks } from "../formats/block-markers.ts";
import { keyId } from "../formats/entry-ids.ts";
import type { OutputRoot } from "../output-root.ts";
import { attributesBeside, type OwnedOutput, RECORD_FORMAT } from "./record-format.ts";
import { type Records, recordPathOf } from "./records.ts";

export interface Claim {
  readonly target: TargetPlace;
  /** The original, and the source that it was copied into. Both are relative to the output root. */
  readonly path: string;
  readonly copy: string;
  /** Set if the original is one key of a shared file. */
  readonly entry?: { readonly pointer: readonly string[]; readonly value: unknown };
  /**
   * No target writes the original yet. It stays the user's meanwhile, so an edit ends the claim and is no fault.
   * The source may come to differ in that time, so the claim also ends with the file that keeps the original's text.
   */
  readonly waits?: { readonly keptIn: string };
}

type StoredClaim = OwnedOutput & Pick<Claim, "copy" | "waits">;

interface StoredClaims {
  readonly format: number;
  readonly files: readonly StoredClaim[];
}

/** A tool may read several hidden folders, and has older names for some. */
const IN_A_TOOLS_PLACE = /^\.(?!git\/)\w/i;

function claimsPathOf(outputRoot: OutputRoot, target: TargetPlace): string {
  return recordPathOf(outputRoot, target).replace(/owned$/, "adopted");
}

/**
 * Several tools read one AGENTS.md, so its claim is for whichever target writes it first. It has a file of its own,
 * named after the original, which lasts until then.
 */
export function instructionsPlace(folder: string, original: string): TargetPlace {
  return { name: `instructions-${digestOf(original).slice(0, 8)}`, folder };
}

/** Those among some paths that hold this config's claim on a file of instructions, each with that claim. */
export function instructionClaimsAmong(paths: Iterable<string>, outputRoot: OutputRoot) {
  return [...paths].flatMap((file) => {
    if (!/\/instructions-[^/]+\.adopted$/.test(file)) return [];
    const [claim] = parseClaims(outputRoot.read(file)?.toString() ?? "").files;
    const isOurs = claim && file === claimsPathOf(outputRoot, instructionsPlace(parentOf(parentOf(file)), claim.path));
    return isOurs ? { file, claim } : [];
  });
}

function hasLapsed({ path, digest, waits }: StoredClaim, read: (path: string) => Buffer | undefined): boolean {
  if (!waits) return false;
  const [original, kept] = [read(path), read(String(waits.keptIn))];
  return !original || !kept || !digestsOf(original).includes(digest);
}

/** The format of a shared file in which an entry is claimed. */
export const formatOfClaimed = (path: string) => (path.endsWith(".toml") ? "toml" : "json");

/** The files that hold these claims, with the earlier ones too. */
export function claimFiles(
  outputRoot: OutputRoot,
  claims: readonly Claim[],
): (readonly [path: string, text: string])[] {
  const byFile = groupBy(claims, ({ target }) => claimsPathOf(outputRoot, target));
  return Array.from(byFile, ([path, own]) => {
    const added = own.map(({ path, copy: fromRoot, entry, waits }) => {
      const copy = relativeTo(outputRoot.base, outputRoot.absolute(fromRoot));
      if (!entry) return { path, copy, digest: digestOf(outputRoot.read(path) ?? ""), waits };
      const part = { format: formatOfClaimed(path), id: keyId(entry.pointer) };
      return { path, part, copy, digest: digestOf(canonicalText(entry.value)) };
    });
    const earlier = parseClaims(outputRoot.read(path)?.toString() ?? "").files;
    const files = [...new Map([...earlier, ...added].map((file) => [outputKey(file), file])).values()];
    return [path, `${JSON.stringify({ format: RECORD_FORMAT, files }, undefined, 2)}\n`];
  });
}

/** Adds the claims that still hold to the config's own records. The build that uses them removes their file. */
export function includeClaims(
  records: Records,
  outputRoot: OutputRoot,
  targets: readonly CompiledTarget[],
  isMadeFrom: (target: CompiledTarget, isSource: (path: string) => boolean) => boolean,
): void {
  const ofInstructions = groupBy(instructionClaimsAmong(records.files, outputRoot), ({ claim }) =>
    targets.find((target) => hasPartOf(target, claim.path)),
  );
  for (const target of targets) {
    dropVoidClaimsInRecord(records, outputRoot, target, isMadeFrom);
    const paths = [
      claimsPathOf(outputRoot, target),
      ...(ofInstructions.get(target) ?? []).map(({ file }) => file),
    ].filter((path) => records.files.has(path));
    if (paths.length === 0) continue;
    const sources = new Set<string>();
    // There may be hundreds of claims, so the target's sources are gone through once.
    isMadeFrom(target, (source) => !sources.add(source));
    const wanted = new Set(target.outputs.map(outputKey));
    // An entry is only ever replaced by one of its name, and never removed.
    const mayGo = (file: StoredClaim) => {
      if (file.part) return wanted.has(outputKey(file));
      return INSTRUCTIONS_FILE.test(file.path) && hasPartOf(target, file.path)
        ? hasUsersText(outputRoot, file.path) && !hasLapsed(file, (path) => outputRoot.read(path))
        : IN_A_TOOLS_PLACE.test(file.path);
    };
    for (const path of paths) {
      const text = outputRoot.read(path)?.toString() ?? "";
      const { format, files } = parseClaims(text);
      const held = files.filter((file) => mayGo(file) && sources.has(file.copy));
      const entries = new Map(
        held.map(({ path, part, digest }) => [outputKey({ path, part }), [{ path, part, digest }]]),
      );
      records.own.push({
        format,
        entries,
        usersPieces: [],
        partFormats: new Set(),
        temporaries: [],
        place: target,
        path,
        text,
      });
    }
  }
}

const hasPartOf = ({ outputs }: CompiledTarget, file: string) =>
  outputs.some(({ path, part }) => part && path === file);

/** A build that was killed may have put its blocks in the place of that text already. */
function hasUsersText(outputRoot: OutputRoot, path: string): boolean {
  const bytes = outputRoot.entry(path)?.isFile() ? outputRoot.read(path) : undefined;
  return bytes !== undefined && withoutBlocks(decode(bytes) ?? "?").trim() !== "";
}

/** The whole files that a file of claims names. `read` takes a path from the output root. */
export function filesClaimedIn(text: string, read: (path: string) => Buffer | undefined): string[] {
  return parseClaims(text).files.flatMap((claim) => (claim.part || hasLapsed(claim, read) ? [] : claim.path));
}

/**
 * Release 0.1.0 stored claims as a plain record. Such a record has no merge attributes beside it, and none of its files
 * has our notice. It does not name the copies, but `adopt` always gave them one form of name.
 */
function dropVoidClaimsInRecord(
  records: Records,
  outputRoot: OutputRoot,
  target: CompiledTarget,
  isMadeFrom: Parameters<typeof includeClaims>[3],
): void {
  const path = recordPathOf(outputRoot, target);
  const record = records.own.find((each) => each.path === path);
  if (!record || records.files.has(attributesBeside(path))) return;
  const isHandWritten = (key: string) =>
    /^\.\w+\/agents?\//.test(key) &&
    outputRoot.entry(key)?.isFile() &&
    !outputRoot.read(key)?.includes("Generated by Skillkiln");
  if (![...record.entries.keys()].every(isHandWritten)) return;
  if (!isMadeFrom(target, (source) => /-prompt(-\d+)?\/SKILL\.md$/.test(source)))
    records.own[records.own.indexOf(record)] = { ...record, entries: new Map() };
}

/** A damaged file claims nothing, which leaves the originals to the user. */
function parseClaims(text: string): StoredClaims {
  try {
    const { format, files } = JSON.parse(text) as StoredClaims;
    return { format, files: files.filter(({ path }) => !/(^|\/)\.\.(\/|$)|\\/.test(path.toString())) };
  } catch {
    return { format: RECORD_FORMAT, files: [] };
  }
}
