// The tools that share a project, and where their places really are.
import { posix } from "node:path";
import { digestOf } from "../../../cache/digest.ts";
import type { MarkdownSource } from "../../artifacts/markdown-source.ts";
import { leadsOutside } from "../../support/paths.ts";
import type { EmitContext, Place } from "../target.ts";
import type { SetupSpec } from "./setup-spec.ts";

export interface Tool extends SetupSpec {
  readonly name: string;
  readonly folder: string;
  /** Its output is installed elsewhere. */
  readonly isMovable: boolean;
}

interface Site extends Place {
  /** Equal for all the names of one place, and the path to write by. */
  readonly location: string;
}

/** What a planner gives. It is JSON, and changes whenever a placement could. */
export interface Survey {
  readonly tools: string;
  readonly sites: readonly (readonly [path: string, site: Site])[];
}

export function toolsOf({ project }: EmitContext): Tool[] {
  return project
    .tools()
    .flatMap(({ target: { name, setup, movable }, folder }) =>
      setup ? { ...setup, name, folder, isMovable: Boolean(movable) } : [],
    );
}

/** A path of a tool's description, from the output root. */
export function pathFor({ folder }: Pick<Tool, "folder">, path: string): string {
  return path.startsWith("./") ? posix.join(folder, path, ".").replace(/\/$/, "") : path;
}

export function survey(context: EmitContext, pathsOf: (tool: Tool) => readonly string[]): Survey {
  const tools = toolsOf(context);
  const paths = new Set(tools.flatMap((tool) => pathsOf(tool).map((path) => pathFor(tool, path))));
  const firstNames = new Map<string, string>();
  const sites = Array.from(paths, (path) => {
    const place = context.project.locate(path);
    // A link may lead out of the output root, and is then written through.
    if (!firstNames.has(place.real)) firstNames.set(place.real, leadsOutside(place.real) ? path : place.real);
    return [path, { ...place, location: firstNames.get(place.real) as string }] as const;
  });
  return { tools: digestOf(JSON.stringify(tools)), sites };
}

export class Neighbours {
  readonly tools: readonly Tool[];
  readonly #sites: ReadonlyMap<string, Site>;
  readonly #placements = new Map<string, unknown>();

  constructor(tools: readonly Tool[], { sites }: Survey) {
    this.tools = tools;
    this.#sites = new Map(sites);
  }

  siteOf(tool: Tool, path: string): Site {
    return this.#sites.get(pathFor(tool, path)) as Site;
  }

  /** Nearly all artifacts are alike to the planner, so it runs once for each `shape` of them. */
  once<Value>(shape: unknown, work: () => Value): Value {
    const key = JSON.stringify(shape);
    if (!this.#placements.has(key)) this.#placements.set(key, work());
    return this.#placements.get(key) as Value;
  }

  /** The locations that hold a source itself, or a link to it. Without `nests`, only directly. */
  holding(places: readonly string[], nests: boolean): string[] {
    const holds = ({ real, links }: Site, place: string) =>
      (nests ? place.startsWith(`${real}/`) : posix.dirname(place) === real) ||
      links.some(([, target]) => target === place || (nests && place.startsWith(`${target}/`)));
    const found = new Set<string>();
    for (const site of this.#sites.values()) if (places.some((place) => holds(site, place))) found.add(site.location);
    return [...found];
  }
}

const byPlan = new WeakMap<object, Neighbours>();

export function neighboursOf(context: EmitContext): Neighbours {
  const plan = context.plan() as Survey;
  const neighbours = byPlan.get(plan) ?? new Neighbours(toolsOf(context), plan);
  byPlan.set(plan, neighbours);
  return neighbours;
}

/** Where a source is, from the output root. */
export function placesOf(source: Pick<MarkdownSource, "places">, { project }: Pick<EmitContext, "project">): string[] {
  return source.places.map((place) => project.fromOutputRoot(place));
}
