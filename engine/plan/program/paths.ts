import type { Subject } from "../../flow/condition.ts";
import { resolveLocation } from "../../flow/location.ts";
import type { Flow } from "../../flow/model.ts";
import { LENGTH, lineage, type Scope } from "../../flow/places.ts";
import { livesOutside } from "../../flow/state.ts";
import type { Path } from "../../run/program.ts";
import { memoized } from "../../support/collections.ts";
import { sentences } from "../markdown.ts";
import { keysBelow } from "./schemas.ts";

const mapNumbers = memoized(
  ({ nodes }: Flow) =>
    new Map<Scope | undefined, string>(
      nodes.flatMap(({ step, lists, number }) => (step.kind === "map" ? [[lists[0]!.scope, number]] : [])),
    ),
);

export function pathFor(flow: Flow, { path, place, scope }: Subject): Path {
  const { field } = place;
  const { description, location } = field.declared;
  const keys = keysBelow(scope?.item ?? lineage(place).at(-1)!, place);
  const name = path.replace(/^state\./, "");
  const map = mapNumbers(flow).get(scope ?? field.owner);
  const members = keys.filter((key) => typeof key === "string");
  const isLength = keys.at(-1) === LENGTH || undefined;
  // A map takes its items as they are when it starts, wherever its list lives.
  if (scope) return { name, map, members, isLength };
  const outside = location && livesOutside(field) ? resolveLocation(location.value, flow.input.resources) : undefined;
  return {
    name,
    map,
    members,
    isLength,
    field: field.declared.name,
    note: sentences(description) || undefined,
    outside: outside && sentences(outside.url, outside.url ? `(${outside.phrase})` : outside.phrase),
  };
}
