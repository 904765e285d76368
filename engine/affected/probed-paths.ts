import { diskReader } from "../files/disk-reader.ts";
import { draftReader } from "../files/draft-reader.ts";
import { Stamps } from "../files/stamps.ts";
import type { TeamInputs } from "../queries/inputs.ts";
import type { Earlier } from "../repository/git-change.ts";
import { ancestorsOf } from "../support/paths.ts";

/** The paths that the team only looks for, and that exist either now or at the base. An edit to one changes nothing. */
export function probedThatCameOrWent({ root, probed }: TeamInputs, files: ReadonlyMap<string, Earlier>): string[] {
  const touched = new Set([...files.keys()].flatMap((path) => [path, ...ancestorsOf(path)]));
  const candidates = probed.filter((path) => touched.has(path));
  if (candidates.length === 0) return [];
  const now = diskReader(root, new Stamps(root));
  const base = draftReader(root, now, { files });
  return candidates.filter((path) => (now.realPath(path) === undefined) !== (base.realPath(path) === undefined));
}
