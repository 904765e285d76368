import { realpathSync } from "node:fs";
import { posix, resolve } from "node:path";
import type { CreateNodes, CreateNodesResult } from "@nx/devkit";
import { CONFIG_NAMES } from "../engine/index.ts";
import { askInputs } from "./ask-inputs.ts";
import { keyCommands } from "./bundle-keys.ts";
import { checkOptions, type PluginOptions, sharedIn, TARGET_NAMES, type TaskOptions } from "./options.ts";
import { targetsOf } from "./targets.ts";
import { MANIFEST_NAMES, nameProjects, readManifests } from "./workspace.ts";

const inAnyCase = (name: string) => name.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

/** Makes a project of each folder that has a config. It never fetches, and no team's config can make it throw. */
export const createNodes: CreateNodes<PluginOptions> = [
  `**/{${[...CONFIG_NAMES.map(inAnyCase), ...MANIFEST_NAMES].join(",")}}`,
  async (files, pluginOptions, context) => {
    checkOptions(pluginOptions);
    const configs = configsAmong(files);
    if (configs.size === 0) return [];
    const workspaceRoot = realpathSync.native(context.workspaceRoot);
    const names = { ...TARGET_NAMES, ...pluginOptions };
    const manifests = readManifests(files, workspaceRoot);
    const pool = new Map();
    const teams = [];
    for (const [folder, config] of configs) {
      // `check` and `watch` must look where `compile` writes.
      const own = manifests.get(folder)?.targets?.[names.compileTargetName]?.options;
      let options = interpolated({ config, ...sharedIn(pluginOptions), ...sharedIn(own) }, folder);
      const bundleTargets = sharedIn(manifests.get(folder)?.targets?.[names.bundleTargetName]?.options).targets;
      const ask = async () => askInputs({ ...options, bundleTargets }, workspaceRoot, { offline: true, pool });
      let inputs = await ask().catch(() => undefined);
      // With no targets, each agent would get a folder of its own in the workspace's root.
      const isLibrary = inputs?.listsTargets === false && options.targets === undefined;
      if (isLibrary && own?.outDir === undefined && isWorkspaceRoot(options.outDir, workspaceRoot)) {
        options = { config, ...sharedIn({ ...options, outDir: undefined }) };
        inputs = await ask().catch(() => undefined);
      }
      teams.push({ folder, options, bundleTargets, inputs, name: inputs?.name });
    }

    const projects = nameProjects(teams, manifests);
    const keyCommandsOf = keyCommands(teams, workspaceRoot);
    return teams.map((team): [string, CreateNodesResult] => {
      const { folder, options } = team;
      const name = projects.get(folder) as string;
      const { targets, sources } = targetsOf(team, keyCommandsOf(team), names, workspaceRoot);
      const metadata = { technologies: ["skillkiln"], skillkiln: { config: options.config, sources } };
      return [options.config, { projects: { [folder]: { name, targets, metadata } } }];
    });
  },
];

/** By folder: the config that the command line would choose there. */
function configsAmong(files: readonly string[]): Map<string, string> {
  const configs = new Map<string, string>();
  for (const name of CONFIG_NAMES.toReversed()) {
    for (const file of files) if (posix.basename(file).toLowerCase() === name) configs.set(posix.dirname(file), file);
  }
  return configs;
}

function interpolated(options: TaskOptions, projectRoot: string): TaskOptions {
  if (typeof options.outDir !== "string") return options;
  const outDir = options.outDir.replace("{workspaceRoot}", ".").replace("{projectRoot}", () => projectRoot);
  return { ...options, outDir };
}

function isWorkspaceRoot(outDir: string | undefined, workspaceRoot: string): boolean {
  return outDir !== undefined && resolve(workspaceRoot, outDir) === workspaceRoot;
}
