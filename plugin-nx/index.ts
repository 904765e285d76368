// Only types come from @nx/devkit here: it is an optional peer, and `nx add` does not install it.
export { createDependencies } from "./create-dependencies.ts";
export { createNodes } from "./create-nodes.ts";
export type { PluginOptions } from "./options.ts";

export const name = "skillkiln";
