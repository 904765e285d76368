import { digestsAtCommit } from "../affected/at-commit.ts";
import type { Conflict } from "../output/changes.ts";
import type { DiskComparison } from "../output/compare.ts";
import { unexplainedByGit } from "../output/merges/recognise.ts";
import { targetAt } from "../output/records/side-records.ts";
import type { Repository } from "../repository/repository.ts";
import type { Session } from "./session.ts";
import { teamAccess } from "./team-access.ts";

/** The conflicts that are not just git's merges of our own outputs. `known` keeps what was compiled, by commit. */
export function realConflicts(
  { checkout, compiler }: Session,
  { changes, records }: DiskComparison,
  repository: Repository,
  known = new Map<string, Promise<Map<string, string>>>(),
): Promise<Conflict[]> {
  const { options } = checkout;
  // A target that is not being built can have a file to remove.
  const recorded = records.own.map(({ place }) => targetAt(place)).filter((name) => compiler.targets.has(name));
  const targets = recorded.length > 0 ? [...new Set([...recorded, ...(options.targets ?? [])])] : options.targets;
  const teams = teamAccess({ ...options, targets, onLargeBuild: undefined });
  return unexplainedByGit(changes.conflicts, repository, (commit) => {
    const key = `${commit} ${targets?.join()}`;
    const digests = known.get(key) ?? digestsAtCommit(teams, compiler.outputRoot.config, commit);
    known.set(key, digests);
    return digests;
  });
}
