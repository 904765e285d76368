// After a merge, a rebase or a popped stash, an output can have content that no build wrote and no record lists.
// This tells such content from an edit by hand.
import { digestOf } from "../../../cache/digest.ts";
import { digestsOf } from "../../files/decode.ts";
import { lastCommitsOf, recentVersionsOf } from "../../repository/file-history.ts";
import type { Repository } from "../../repository/repository.ts";
import type { Conflict } from "../changes.ts";
import { isMergeOf, sidesOf } from "./merged-text.ts";

const MOST_COMPILED_COMMITS = 4;
const MOST_MERGED_VERSIONS = 4;
const MOST_BASES = 12;

/** The digest of each output, by its key, that the sources of a commit compile to. */
type DigestsAt = (commit: string) => Promise<ReadonlyMap<string, string>>;

/** Those of the conflicts that git's work does not explain. */
export async function unexplainedByGit(
  conflicts: readonly Conflict[],
  repository: Repository,
  digestsAt: DigestsAt,
): Promise<Conflict[]> {
  const pathOf = ({ dispute }: Conflict) => dispute && repository.pathOf(dispute.file);
  const pathsOf = (some: readonly Conflict[]) => [...new Set(some.flatMap((conflict) => pathOf(conflict) ?? []))];
  if (pathsOf(conflicts).length === 0) return [...conflicts];
  const history = recentVersionsOf(repository, pathsOf(conflicts));
  const compiled: ReadonlyMap<string, string>[] = [];
  const isUnexplained = (conflict: Conflict) => !isOurs(conflict, history.get(pathOf(conflict) ?? "") ?? [], compiled);

  let left = conflicts.filter(isUnexplained);
  // A clone may lack the versions that were merged. The merge is then ours if its commit's sources compile to it.
  const commits = pathsOf(left).length > 0 ? lastCommitsOf(repository, pathsOf(left)) : [];
  for (const commit of commits.slice(0, MOST_COMPILED_COMMITS)) {
    if (left.length === 0) break;
    compiled.push(await digestsAt(commit));
    left = left.filter(isUnexplained);
  }
  return left.map((conflict) => {
    if (new Set(conflict.dispute?.recorded).size < 2) return conflict;
    const help = `Git merged this output, and this clone may lack the history to tell that from an edit. If nobody edited it, run with --force. ${conflict.finding.help}`;
    return { ...conflict, finding: { ...conflict.finding, help } };
  });
}

function isOurs({ dispute }: Conflict, history: readonly Buffer[], compiled: readonly ReadonlyMap<string, string>[]) {
  if (!dispute) return false;
  const { key, contents, recorded, extract } = dispute;
  const digests = new Set([...recorded, ...compiled.flatMap((outputs) => outputs.get(key) ?? [])]);
  const isKnown = (content: Buffer) => digestsOf(content).some((digest) => digests.has(digest));
  const extracted = history.flatMap((file) => (extract ? (extract(file) ?? []) : file));
  const versions = [...new Map(extracted.map((content) => [digestOf(content), content])).values()];
  // A part may be JSON on one line. Cutting that at its keys and escaped line breaks gives the lines that git merged.
  const linesOf = (text: string) => text.split(extract ? /\r?\n|\\n|(?<=[,:])(?=")/ : /\r?\n/);
  const linesIn = (contents: readonly Buffer[]) => contents.map((content) => linesOf(content.toString("latin1")));
  // Which of our versions were merged, and from which base, is not known. There are few of each, so all are tried.
  const groups = groupsOf(linesIn(versions.filter(isKnown).slice(0, MOST_MERGED_VERSIONS)));
  const bases = linesIn(versions.slice(0, MOST_BASES));
  const isMerge = (text: string) => bases.some((base) => groups.some((group) => isMergeOf(linesOf(text), group, base)));
  const isWritten = (text: string) => isKnown(Buffer.from(text, "latin1")) || isMerge(text);
  return contents.every((content) => {
    const text = content.toString("latin1");
    return isWritten(text) || (sidesOf(text)?.every(isWritten) ?? false);
  });
}

/** Every choice of two or more. */
function groupsOf<T>(items: readonly T[]): T[][] {
  const choices = items.reduce<T[][]>((some, item) => [...some, ...some.map((each) => [...each, item])], [[]]);
  return choices.filter(({ length }) => length > 1);
}
