// A prompt in a folder that is deployed is public, so no default may put one there.
import { resolve } from "node:path";
import type { CompiledTeam } from "../compile/compile-team.ts";
import { realPathOf } from "../files/disk.ts";
import type { OutputRoot } from "../output/output-root.ts";
import { error, type Finding, startOf } from "../support/diagnostic.ts";
import { leadsOutside, relativeTo } from "../support/paths.ts";
import { type AppFolder, stringsOf } from "./app-folder.ts";

export interface PublishedFolder {
  /** Absolute. */
  readonly folder: string;
  /** The tool that publishes it. */
  readonly by: string;
}

interface Framework {
  readonly name: string;
  readonly folder: string;
  /** The configs that can name another folder, and the keys that do. */
  readonly configs?: readonly string[];
  readonly keys?: readonly string[];
}

/** By the package that shows that an app uses it. */
const FRAMEWORKS: Record<string, Framework> = {
  "@sveltejs/adapter-static": {
    name: "SvelteKit",
    folder: "build",
    configs: ["svelte", "vite"],
    keys: ["pages", "assets"],
  },
  "@sveltejs/adapter-node": { name: "SvelteKit", folder: "build", configs: ["svelte", "vite"], keys: ["out"] },
  "svelte-adapter-bun": { name: "SvelteKit", folder: "build", configs: ["svelte", "vite"], keys: ["out"] },
  "@react-router/dev": { name: "React Router", folder: "build", configs: ["react-router"], keys: ["buildDirectory"] },
  "@remix-run/dev": { name: "Remix", folder: "build", configs: ["vite"], keys: ["buildDirectory"] },
  "@docusaurus/core": { name: "Docusaurus", folder: "build" },
  "react-scripts": { name: "Create React App", folder: "build" },
  "preact-cli": { name: "Preact CLI", folder: "build" },
  astro: { name: "Astro", folder: "dist", configs: ["astro"], keys: ["outDir"] },
  next: { name: "Next.js", folder: "out", configs: ["next"], keys: ["distDir"] },
  vite: { name: "Vite", folder: "dist", configs: ["vite"], keys: ["outDir"] },
};

/** The folders that the frameworks of the app in `root` build into. */
export function publishedFoldersOf(app: AppFolder, root: string): PublishedFolder[] {
  // In a monorepo, an app's packages are often listed only at the top, so its configs' imports count too.
  const imports = ["svelte", "vite", "react-router"].map((tool) => app.configOf(tool)).join("\n");
  return Object.entries(FRAMEWORKS).flatMap(([dependency, { name, folder, configs = [], keys = [] }]) => {
    if (!app.packages?.has(dependency) && !new RegExp(`["']${dependency}["'/]`).test(imports)) return [];
    const code = configs.map((tool) => app.configOf(tool)).join("\n");
    const [main = [], ...others] = keys.map((key) => stringsOf(key, code));
    return [...(main.length > 0 ? main : [folder]), ...others.flat()].map((each) => ({
      folder: resolve(root, each),
      by: name,
    }));
  });
}

/** An error for each target that would write into a published folder, unless the user chose that as the output root. */
export function exposuresOf(
  { targets, outline }: CompiledTeam,
  published: readonly PublishedFolder[],
  outputRoot: OutputRoot,
): Finding[] {
  const holds = (folder: string, path: string) => !leadsOutside(relativeTo(folder, realPathOf(path)));
  const isChosen = ({ folder }: PublishedFolder) =>
    outputRoot.folder !== outputRoot.base && holds(folder, outputRoot.folder);
  const places = published
    .map(({ folder, by }) => ({ folder: realPathOf(folder), by }))
    .filter((each) => !isChosen(each));
  return targets.flatMap(({ name, folder }) => {
    const exposing = places.find((each) => holds(each.folder, outputRoot.absolute(folder)));
    if (!exposing) return [];
    const listed = outline.targets?.find(({ value }) => value === name);
    return error(listed?.at ?? startOf(relativeTo(outputRoot.base, outputRoot.config)), {
      code: "published-output",
      message: `The target ${name} would write prompts to ${outputRoot.shown(folder)}, which ${exposing.by} publishes`,
      help: "List only the tools that you use in `targets`, such as claude-code, or name the folder you want with `outDir`.",
    });
  });
}
