import { type Finding, warning } from "../../diagnostic.ts";
import { type Access, type Flow, readsAt, writesAt } from "../model.ts";
import { lineage, type Place } from "../places.ts";
import { along, nameOf } from "../routes.ts";

/** An item's members come with its list, so a held step leaves them set, but not to its output. */
export function heldItemWrite(flow: Flow): Finding[] {
  if (flow.nodes.every(({ held }) => held === undefined)) return [];
  const written = new Set(flow.active.flatMap(writesAt).map(({ place }) => place));
  const withheld = new Map<Place, Access>();
  const findings: Finding[] = [];
  for (const node of flow.nodes) {
    for (const write of node.held === undefined ? [] : node.writes) {
      if (write.scope && !written.has(write.place)) withheld.set(write.place, write);
    }
    for (const { place, path, optional, at } of node.rank < 0 ? [] : readsAt(node)) {
      const writer = lineage(place)
        .map((outer) => withheld.get(outer)?.node)
        .find(Boolean);
      if (!writer || optional) continue;
      const message = `${nameOf(node)} gets ${path} as it came with the list, because ${nameOf(writer)} is held`;
      const help = `Hold this step too, or read it as ${path}? if it can do without that work.`;
      findings.push(along(warning(at, { code: "read-before-write", message, help }), [writer, node]));
    }
  }
  return findings;
}
