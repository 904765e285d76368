// What of a team may reach the app's visitors, and what must not.
import { posix, resolve } from "node:path";
import { normalizePath, type ResolvedConfig } from "vite";
import { moduleIdOf, type PublishedFolder, suggest } from "../engine/index.ts";
import { unique } from "../engine/support/collections.ts";
import { type LocatedError, unlocated } from "./errors.ts";
import type { HostedTeam } from "./hosted-team.ts";
import type { ListFilter } from "./list-filter.ts";
import type { SkillkilnOptions } from "./options.ts";

interface Setting {
  readonly config: ResolvedConfig;
  readonly options: SkillkilnOptions;
  readonly teams: readonly HostedTeam[];
  readonly lists: ListFilter;
}

interface Asset {
  readonly fileName: string;
  readonly hosted: HostedTeam;
  readonly agent: string;
}

export function folderHolds(folder: string, path: string): boolean {
  return posix.join(normalizePath(path), "/").startsWith(posix.join(normalizePath(folder), "/"));
}

/** Whether a team's outputs lie in a folder that Vite empties before it bundles. */
export function hasOutputsInBundle({ config, teams }: Setting): boolean {
  const outputs = teams.flatMap((hosted) => hosted.overview?.outputFolders.map((each) => hosted.pathOf(each)) ?? []);
  return outputs.some((output) => bundleFolders(config).some((folder) => folderHolds(folder, output)));
}

export function publishedByVite(config: ResolvedConfig): PublishedFolder[] {
  return unique([...bundleFolders(config), config.publicDir])
    .filter(Boolean)
    .map((folder) => ({ folder, by: "Vite" }));
}

function bundleFolders({ root, environments }: ResolvedConfig): string[] {
  return Object.values(environments).flatMap(({ build }) => {
    // Before Vite 8, the bundler was Rollup.
    const { output } = build.rolldownOptions ?? build.rollupOptions;
    return [output].flat().map((each) => resolve(root, each?.dir ?? build.outDir));
  });
}

/** The prompts that the `assets` option asks for. */
export function assetsOf({ options: { assets }, teams, lists }: Setting): Asset[] | LocatedError {
  if (!assets) return [];
  const all = teams.flatMap((hosted) => {
    const { lastGood } = hosted;
    const folder = lastGood && teams.length > 1 ? `agents/${posix.basename(moduleIdOf(lastGood))}` : "agents";
    const team = lastGood && assets === true ? lists.apply(lastGood, "agents") : lastGood;
    return (team?.agents ?? []).map(({ name }) => ({ fileName: `${folder}/${name}.md`, hosted, agent: name }));
  });
  if (assets === true) return all;
  const names = new Set(all.map(({ agent }) => agent));
  const unknown = assets.find((name) => !names.has(name));
  if (unknown === undefined) return all.filter(({ agent }) => assets.includes(agent));
  return unlocated(`The \`assets\` option names "${unknown}", which is no agent. ${suggest(unknown, names) ?? ""}`);
}

export async function contentOf({ hosted, agent }: Asset): Promise<string | undefined> {
  return (await hosted.agents([agent]))?.[0]?.prompt;
}
