import { resolve } from "node:path";
import type { CompiledTeam } from "../compile/compile-team.ts";
import { LinkFollower } from "../files/link-follower.ts";
import { Stamps } from "../files/stamps.ts";
import { Pack } from "../graph/pack.ts";
import { Records, recordPathOf } from "../output/records/records.ts";
import { trackedPlaceOf } from "../output/records/side-records.ts";
import type { InputPaths } from "../queries/input-paths.ts";
import { type Reads, readsOf, type TeamInputs } from "../queries/inputs.ts";
import { ancestorsOf, isFetched, isWithin, relativeTo } from "../support/paths.ts";
import { openSession } from "./open-session.ts";
import type { ResolvedOptions } from "./options.ts";
import type { Session } from "./session.ts";

/** A second build of a team: a `shared` one, into a folder of its own. */
export interface BundleOptions {
  readonly outDir: string;
  /** The default is the config's. */
  readonly targets?: readonly string[];
}

/** Compiles the team, and reads its inputs off the graph. The answer holds for as long as the stamps do. */
export async function traceInputs(
  options: ResolvedOptions,
  bundleOptions: BundleOptions | undefined,
): Promise<{ inputs: TeamInputs; stamps: Stamps }> {
  const { root } = options;
  const session = openSession(options);
  const { stamps } = session.checkout;
  await session.takeInChanges({ lookUp: true });
  const { team, ...facts } = await readsIn(session, true);
  const { outputs, records, stampIds } = outputsOf(session, team);
  const watched = new Set([...session.compiler.graph.inputs().map(({ id }) => id), ...stampIds]);
  stamps.retain((id) => watched.has(id));
  const inputs = { ...facts, ...withLinksFollowed(root, facts), root, outputs, records };
  if (!bundleOptions) return { inputs, stamps };

  const second = openSession({ ...options, ...bundleOptions, shared: true });
  // Starting from the first graph, only the nodes that depend on the output root run again, and no file is read twice.
  if (!second.checkout.savedGraph())
    second.compiler.graph.restore(new Pack(session.compiler.graph.pack()), undefined, (id) => stamps.isTrusted(id));
  await second.takeInChanges({ lookUp: false });
  const { state, digest, ...reads } = await readsIn(second, false);
  const { files, folders, probed } = withLinksFollowed(root, reads);
  // The bundle's folder is emptied before it is built, so nothing in it is an input.
  const outside = (paths: readonly string[]) =>
    paths.filter((path) => !isWithin(path, relativeTo(root, second.compiler.outputRoot.folder)));
  const bundle = { files: outside(files), folders, probed: outside(probed), state, digest };
  second.checkout.stamps.retain((id) => !watched.has(id));
  const both = [stamps, second.checkout.stamps];
  const values = Float64Array.from(both.flatMap((each) => [...each.values]));
  return {
    inputs: { ...inputs, bundle },
    stamps: new Stamps(
      root,
      both.flatMap(({ ids }) => ids),
      values,
    ),
  };
}

async function readsIn(session: Session, mayBeCold: boolean): Promise<Reads> {
  const { value } = await session.restarting(() => session.pass(readsOf, mayBeCold));
  await session.closeStores();
  return value as Reads;
}

/** Adds each link and what it leads to, and drops the paths that a whole folder covers. */
function withLinksFollowed(root: string, { files, folders, probed }: InputPaths) {
  const follower = new LinkFollower();
  const aliases = [...files, ...folders, ...probed]
    .sort()
    .map((path) => [path, relativeTo(root, follower.follow(resolve(root, path)))] as const)
    .filter(([path, real]) => path !== real);
  const realOf = new Map(aliases);
  const withReal = (paths: readonly string[]) => new Set(paths.flatMap((path) => [path, realOf.get(path) ?? path]));
  const wholeFolders = withReal(folders);
  const links = [...follower.links].map((link) => relativeTo(root, link));
  const uncovered = (paths: readonly string[]) =>
    [...withReal(paths)].filter((path) => !ancestorsOf(path).some((folder) => wholeFolders.has(folder))).sort();
  return {
    files: uncovered([...files, ...links]),
    folders: [...wholeFolders].sort(),
    probed: uncovered(probed),
    aliases,
  };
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
