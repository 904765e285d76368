import { posix } from "node:path";
import type { CreateDependencies, DependencyType } from "@nx/devkit";

// Static edges are kept with their source file, and would outlive a change to an imported one.
const IMPLICIT = "implicit" as DependencyType.implicit;

/** An edge from each team to every project that holds one of its sources. A root project holds all, and gets none. */
export const createDependencies: CreateDependencies = (_, { projects }) => {
  const byRoot = new Map(Object.entries(projects).map(([name, { root }]) => [root, name]));
  const ownerOf = (path: string): string | undefined =>
    path === "." ? undefined : (byRoot.get(path) ?? ownerOf(posix.dirname(path)));

  return Object.entries(projects).flatMap(([source, { metadata }]) => {
    const sources: string[] = metadata?.skillkiln?.sources ?? [];
    return [...new Set(sources.map(ownerOf))].flatMap((target) =>
      target === undefined || target === source ? [] : { source, target, type: IMPLICIT },
    );
  });
};
