import { resolve } from "node:path";
import type { CompiledTeam } from "../compile/compile-team.ts";
import { LinkFollower } from "../files/link-follower.ts";
import type { Stamps } from "../files/stamps.ts";
import { Records, recordPathOf } from "../output/records/records.ts";
import { trackedPlaceOf } from "../output/records/side-records.ts";
import { type Reads, readsOf, type TeamInputs } from "../queries/inputs.ts";
import { ancestorsOf, isFetched, relativeTo } from "../support/paths.ts";
import { openSession } from "./open-session.ts";
import type { ResolvedOptions } from "./options.ts";
import type { Session } from "./session.ts";

/** Compiles the team, and reads its inputs off the graph. The answer holds for as long as the stamps do. */
export async function traceInputs(options: ResolvedOptions): Promise<{ inputs: TeamInputs; stamps: Stamps }> {
  const { root } = options;
  const session = openSession(options);
  const { checkout } = session;
  await session.takeInChanges({ lookUp: true });
  const { value } = await session.restarting(() => session.pass(readsOf, true));
  await session.closeStores();
  const { team, files, folders, ...facts } = value as Reads;
  const { outputs, records, stampIds } = outputsOf(session, team);
  const watched = new Set([...session.compiler.graph.inputs().map(({ id }) => id), ...stampIds]);
  checkout.stamps.retain((id) => watched.has(id));

  const follower = new LinkFollower();
  const aliases = [...files, ...folders]
    .sort()
    .map((path) => [path, relativeTo(root, follower.follow(resolve(root, path)))] as const)
    .filter(([path, real]) => path !== real);
  const realOf = new Map(aliases);
  const withReal = (paths: string[]) => new Set(paths.flatMap((path) => [path, realOf.get(path) ?? path]));
  const wholeFolders = withReal(folders);
  const links = [...follower.links].map((link) => relativeTo(root, link));
  const single = [...withReal([...files, ...links])].filter(
    (path) => !ancestorsOf(path).some((folder) => wholeFolders.has(folder)),
  );
  const inputs = { ...facts, root, files: single.sort(), folders: [...wholeFolders].sort(), aliases, outputs, records };
  return { inputs, stamps: checkout.stamps };
}

function outputsOf({ compiler: { outputRoot }, checkout }: Session, team: CompiledTeam | undefined) {
  if (!team) return { outputs: [], records: [], stampIds: [] };
  const files = team.targets.flatMap((target) => target.outputs).filter(({ source }) => !isFetched(source ?? ""));
  const outputs = new Set(files.map(({ path }) => path));
  const onTheSide = team.targets.flatMap(({ name, tracked }) => (tracked?.size ? trackedPlaceOf(name) : []));
  const { own, stampIds } = new Records(outputRoot, [...team.places, ...onTheSide], checkout.stamps, new Map());
  const records = new Set([
    ...[...team.targets, ...onTheSide].map((place) => recordPathOf(outputRoot, place)),
    ...own.flatMap(({ path, entries }) => [path, ...[...entries.values()].flat().map((owned) => owned.path)]),
  ]);
  const shown = (paths: Iterable<string>) => [...paths].map((path) => outputRoot.shown(path)).sort();
  return { outputs: shown(outputs), records: shown([...records].filter((path) => !outputs.has(path))), stampIds };
}
