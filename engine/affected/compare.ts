import { Checkout } from "../checkout.ts";
import { Session } from "../compile/entry.ts";
import { planOutputs } from "../compile/plan-outputs.ts";
import { LOCKFILE_NAME } from "../config/names.ts";
import { idOf, partsOf } from "../graph/kinds.ts";
import { ancestorsOf } from "../inputs/ancestors.ts";
import { resolveOptions, type TeamOptions } from "../options.ts";
import { keyOf } from "../output/planned.ts";
import type { Answer } from "../results.ts";

export type Change = "added" | "changed" | "removed";

export interface AffectedFile {
  readonly path: string;
  readonly change: Change;
  /** Undefined for a file of the whole team. */
  readonly agent?: string;
  /** The changed sources that it is made from. */
  readonly because: readonly string[];
}

export interface AffectedAgent {
  readonly name: string;
  readonly change: Change;
  readonly because: readonly string[];
}

interface Output {
  readonly path: string;
  readonly agent: string | undefined;
  readonly content: string;
  /** The changed sources that go into it. */
  readonly sources: () => string[];
}

/** One version of a team, compiled in memory. */
export interface Version {
  readonly name: string;
  /** For each agent: what the config says of it, and the changed files among its skills. */
  readonly agents: ReadonlyMap<string, { readonly recipe: string; readonly skillSources: () => string[] }>;
  readonly outputs: ReadonlyMap<string, Output>;
}

/** `changed` are paths from the root config. */
export function compileVersion(options: TeamOptions, changed: readonly string[]): Promise<Answer<Version>> {
  const checkout = new Checkout(resolveOptions(options));
  checkout.refresh();
  return new Session(checkout).ask((session, findings): Version | undefined => {
    const { graph, nodes, site } = session;
    const planned = planOutputs(session, findings);
    if (!planned) return undefined;
    const sourcesOf = (node: string) => {
      const read = graph.explain(node).inputs.map(partsOf);
      const paths = new Set(read.flatMap(([kind, path]) => (kind === "file" ? path : [])));
      if (read.some(([, path]) => path.startsWith("git:"))) paths.add(LOCKFILE_NAME);
      return changed.filter((path) => paths.has(path));
    };
    // A skill reads only the names of its support files, so one that comes or goes counts, by its folder.
    const skillSourcesOf = (parts: readonly string[]) =>
      parts.flatMap((part) => {
        const own = sourcesOf(idOf("skill", part));
        const folder = partsOf(part)[1];
        return own.length > 0 ? own : changed.filter((path) => ancestorsOf(path).includes(folder));
      });
    const agents = planned.roster.agents.map((name) => {
      const recipe = nodes.recipe(name);
      const said = JSON.stringify([recipe, nodes.teamInfo()]);
      return [name, { recipe: said, skillSources: () => skillSourcesOf(recipe.parts) }] as const;
    });
    const outputs = planned.plan.targets
      .flatMap(({ files }) => files)
      .map((file) => {
        const { path, agent, digest, executable = false, node } = file;
        const output = {
          path: site.shown(path),
          agent,
          content: `${digest} ${executable}`,
          sources: () => sourcesOf(node),
        };
        return [`${keyOf(file)}\0${agent}`, output] as const;
      });
    return { name: planned.roster.name, agents: new Map(agents), outputs: new Map(outputs) };
  });
}

/** The planned files that differ, and their agents. `inputs` are all the team's changed sources. */
export function compareVersions(before: Version | undefined, after: Version | undefined, inputs: readonly string[]) {
  const files: AffectedFile[] = [];
  const byAgent = new Map<string, string[]>();
  for (const key of [...new Set([before, after].flatMap((each) => [...(each?.outputs.keys() ?? [])]))].sort()) {
    const [old, now] = [before?.outputs.get(key), after?.outputs.get(key)];
    if (old?.content === now?.content) continue;
    const { path, agent } = (now ?? old) as Output;
    const read = [old, now].flatMap((each) => each?.sources() ?? []);
    const [was, is] = [before, after].map((each) => each?.agents.get(agent ?? ""));
    // Every file depends on the whole config, but an edit to another agent's part of it is no reason.
    const skills = was && was.recipe === is?.recipe ? [...was.skillSources(), ...is.skillSources()] : [];
    const likeliest = [read.filter((source) => skills.includes(source)), skills, read, inputs];
    const because = distinct(likeliest.find((sources) => sources.length > 0) ?? []);
    files.push({ path, change: changeOf(old, now), agent, because });
    if (agent !== undefined) byAgent.set(agent, [...(byAgent.get(agent) ?? []), ...because]);
  }
  const agents = [...byAgent.keys()].sort().map(
    (name): AffectedAgent => ({
      name,
      change: changeOf(before?.agents.get(name), after?.agents.get(name)),
      because: distinct(byAgent.get(name) ?? []),
    }),
  );
  return { agents, files };
}

function changeOf(before: unknown, after: unknown): Change {
  return before && after ? "changed" : after ? "added" : "removed";
}

function distinct(paths: readonly string[]): string[] {
  return [...new Set(paths)].sort();
}
