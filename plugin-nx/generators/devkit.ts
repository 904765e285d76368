import { createRequire } from "node:module";
import type { Tree } from "@nx/devkit";
import { CONFIG_NAMES } from "../../engine/index.ts";

type Devkit = typeof import("@nx/devkit");

/** With the workspace's own formatter, if @nx/devkit is there. It is an optional peer, which `nx add` does not install. */
export async function formatFiles(tree: Tree): Promise<void> {
  const devkit = await import("@nx/devkit").catch(() => undefined);
  await devkit?.formatFiles(tree);
}

/** The part of the devkit that Nx itself has. `import` would need the file's extension in Nx 21, which later versions refuse. */
function nxExports(): Devkit {
  return createRequire(import.meta.url)("nx/src/devkit-exports");
}

/** The workspace's configs, but for those that git or Nx ignores. */
export function configFiles(tree: Tree): Promise<string[]> {
  return nxExports().globAsync(tree, [`**/{${CONFIG_NAMES.join(",")}}`]);
}

/** Each team's config, by the name of its project. */
export async function teamConfigs(): Promise<Map<string, string>> {
  const { nodes } = await nxExports().createProjectGraphAsync();
  return new Map(
    Object.values(nodes).flatMap(({ name, data }) =>
      data.metadata?.skillkiln ? [[name, data.metadata.skillkiln.config]] : [],
    ),
  );
}
