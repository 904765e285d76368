import type { Overview } from "../queries/overview.ts";

const known = new WeakMap<Overview, Overview>();

/** The team as a checkout without the ignored sources has it. It is the same object for the same overview. */
export function withoutIgnored(team: Overview): Overview {
  if (team.ignored.length === 0) return team;
  const ignored = new Set(team.ignored);
  const rest = known.get(team) ?? {
    ...team,
    agents: team.agents.filter(({ name }) => !ignored.has(`agents/${name}`)),
    texts: team.texts.filter((id) => !ignored.has(id)),
    ignored: [],
  };
  known.set(team, rest);
  return rest;
}
