// Our parts of a shared file stand in the config's order, and teams in the order of their configs' paths. So the file
// does not depend on what was built before, and two branches that add parts in different places merge cleanly.

import { groupBy } from "../support/collections.ts";

interface PartOrder {
  /** Parts that are in the file, and must be taken out to go in again elsewhere. */
  readonly moved: ReadonlySet<string>;
  /** For each new or moved part, the part that it goes before. It has none if it goes last. */
  readonly successors: ReadonlyMap<string, string>;
}

/** Teams go in the order of this text. A folder's usual config comes before its others. */
export function rankOf(config: string): string {
  return config.replace(/(?<=^|\/)skillkiln\.ya?ml$/, "");
}

/** `present` are all the parts that stay in the file, ours or not, in its order. Each group has an order of its own. */
export function orderParts(
  wanted: readonly string[],
  present: readonly string[],
  isOfLaterTeam: (id: string) => boolean,
  groupOf: (id: string) => string = () => "",
): PartOrder {
  const moved = new Set<string>();
  const successors = new Map<string, string>();
  const presentIn = groupBy(present, groupOf);
  for (const [group, ids] of groupBy(wanted, groupOf)) {
    const there = presentIn.get(group) ?? [];
    const positions = new Map(there.map((id, position) => [id, position]));
    const ours = new Set(ids);
    const firstOfLater = there.find((id) => !ours.has(id) && isOfLaterTeam(id));
    const limit = firstOfLater === undefined ? Infinity : there.indexOf(firstOfLater);
    let reached = -1;
    for (const id of ids) {
      const position = positions.get(id);
      if (position !== undefined && (position < reached || position > limit)) moved.add(id);
      else reached = position ?? reached;
    }
    let next = reached === -1 ? firstOfLater : there[reached + 1];
    for (const id of ids.toReversed()) {
      if (positions.has(id) && !moved.has(id)) next = id;
      else if (next !== undefined) successors.set(id, next);
    }
  }
  return { moved, successors };
}
