// Checkouts and machines share results as whole packs. A small index per team lists the recent ones, each with a
// sketch of the files that it was built from, so that a newcomer fetches only the one nearest to its own files.
import { type Digest, digestOf } from "../../cache/digest.ts";
import type { Store } from "../../cache/store.ts";
import { FILE } from "../files/ids.ts";
import type { Graph } from "../graph/graph.ts";
import { Pack } from "../graph/pack.ts";
import { compilerBuild } from "../support/build-info.ts";
import { argumentOf, type Id, type IdKind } from "../support/ids.ts";
import { teamNameIn } from "../support/names.ts";
import { isFetched } from "../support/paths.ts";
import type { OpenStores } from "./stores.ts";

const MOST_PACKS = 8;
const MOST_SKETCHED = 2000;
const MARK_LENGTH = 6;

interface PackIndex {
  /** The inputs that the sketches cover. */
  readonly ids: readonly Id[];
  /** Newest first. A sketch is the start of each input's digest, joined. */
  readonly packs: readonly { readonly digest: Digest; readonly sketch: string }[];
}

type SharedGraph = Pick<Graph<unknown>, "peek" | "offer" | "inputs">;

/** The team's name is read off its line, as parsing the config is the very work that a pack spares. */
export function packIndexKey(configName: string, configText: string | undefined): Digest {
  return digestOf(`packs\n${compilerBuild}\n${configName}\n${teamNameIn(configText) ?? ""}`);
}

/** Offers the graph the nearest local pack, and the remote's if that is nearer still. Resolves to where the nearest was. */
export async function offerPacks(
  graph: SharedGraph,
  key: Digest,
  { local, remote }: OpenStores,
): Promise<"local" | "remote" | undefined> {
  const nearest = async (store: Store | undefined) => {
    const { ids, packs } = await readIndex(store, key);
    const own = new Set(ids.map((id) => graph.peek(id).slice(0, MARK_LENGTH)));
    const scored = packs.map(({ digest, sketch }) => {
      const marks = sketch.match(new RegExp(`.{${MARK_LENGTH}}`, "g")) ?? [];
      return { digest, share: marks.filter((mark) => own.has(mark)).length / Math.max(1, marks.length) };
    });
    return scored.sort((a, b) => b.share - a.share)[0];
  };

  const ours = await nearest(local);
  const localBytes = ours && (await local?.getBlob(ours.digest));
  if (localBytes) graph.offer(new Pack(localBytes), "local");
  const reached = localBytes ? ours.share : -1;
  if (reached === 1) return "local";
  const theirs = await nearest(remote);
  const remoteBytes = theirs && theirs.share > reached ? await remote?.getBlob(theirs.digest) : undefined;
  if (remoteBytes) graph.offer(new Pack(remoteBytes), "remote");
  return remoteBytes ? "remote" : localBytes && "local";
}

/** Two writers at once may drop each other's line from the index, which costs a reader only time. */
export async function sharePack(
  graph: SharedGraph,
  targetIds: IdKind,
  key: Digest,
  bytes: Buffer,
  stores: readonly (Store | undefined)[],
): Promise<void> {
  const digest = digestOf(bytes);
  const sketched = graph.inputs().filter(({ id }) => targetIds.has(id) || (FILE.has(id) && !isFetched(argumentOf(id))));
  const inputs =
    sketched.length > MOST_SKETCHED ? [...sketched.slice(0, MOST_SKETCHED - 20), ...sketched.slice(-20)] : sketched;
  const sketch = inputs.map((input) => input.digest.slice(0, MARK_LENGTH)).join("");
  await Promise.all(
    stores.map(async (store) => {
      const [{ packs }, stored] = await Promise.all([readIndex(store, key), store?.putBlob(digest, bytes)]);
      if (!stored) return;
      const others = packs.filter((pack) => pack.digest !== digest && pack.sketch !== sketch).slice(0, MOST_PACKS - 1);
      const index: PackIndex = { ids: inputs.map(({ id }) => id), packs: [{ digest, sketch }, ...others] };
      await store?.putRecord(key, Buffer.from(JSON.stringify(index)));
    }),
  );
}

async function readIndex(store: Store | undefined, key: Digest): Promise<PackIndex> {
  const bytes = await store?.getRecord(key);
  return bytes ? (JSON.parse(bytes.toString()) as PackIndex) : { ids: [], packs: [] };
}
