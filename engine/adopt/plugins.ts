// Plugins and marketplaces, and collections that have a plugin's folders without its manifest.

import { posix } from "node:path";
import { SOURCE_KINDS } from "../sources/catalog.ts";
import { append, isMap } from "../support/collections.ts";
import { slugOf } from "../support/names.ts";
import { childOf, leadsOutside } from "../support/paths.ts";
import { readContent, wordsOf } from "./content.ts";
import type { Place } from "./model.ts";
import { isRefusal, type Loose, type Project } from "./project.ts";
import { PLUGIN_FOLDERS, type Scan } from "./scan.ts";
import { COPILOT_AGENTS, CURSOR_RULES } from "./tool-places.ts";

export interface Plugin {
  readonly name: string;
  readonly folder: string;
  /** Its manifests, and its entries in marketplaces. Any of them can name more folders. */
  readonly manifests: readonly Manifest[];
}

interface Manifest {
  readonly file: string;
  readonly value: Loose;
}

const MANIFEST_FOLDERS = [...PLUGIN_FOLDERS, ".github/plugin"];
const MARKETPLACES = [...MANIFEST_FOLDERS, ".agents/plugins"].map((folder) => `${folder}/marketplace.json`);

function manifestAt(project: Project, file: string): Manifest[] {
  const read = project.has(file) && !project.isOutput(file) ? project.json(file) : undefined;
  return isRefusal(read) ? project.leave("plugin", file, read) : read ? [{ file, value: read.value }] : [];
}

/** Undefined if the path leads out of the project. */
export function pathFrom(folder: string, written: unknown): string | undefined {
  const path =
    typeof written === "string" ? posix.join(folder, written.replace("${CLAUDE_PLUGIN_ROOT}", "."), ".") : "..";
  return leadsOutside(path) ? undefined : path;
}

export function findPlugins(project: Project, scan: Scan): Plugin[] {
  const entries = new Map<string, Manifest[]>();
  const listed = new Set<unknown>();
  const elsewhere = new Map<string, string[]>();
  for (const { file, value } of MARKETPLACES.flatMap((path) => manifestAt(project, path))) {
    const base = pathFrom(".", isMap(value.metadata) ? value.metadata.pluginRoot : undefined) ?? ".";
    for (const entry of [value.plugins].flat().filter(isMap)) {
      const { source } = entry;
      const local = isMap(source) ? (source.source === "local" ? source.path : source.url) : source;
      const folder = [pathFrom(".", local), pathFrom(base, local)].find(
        (each) => each && project.stat(each)?.isDirectory(),
      );
      if (folder !== undefined) append(entries, folder, { file, value: entry });
      else if (!listed.has(entry.name)) append(elsewhere, file, wordsOf(entry.name) ?? "one without a name");
      listed.add(entry.name);
    }
  }
  for (const [file, names] of elsewhere) {
    const reason = `also lists plugins that are not in this repository: ${names.join(", ")}`;
    project.leave("plugin", file, { reason, help: "To build their files too, list them as git sources." });
  }
  const isCollection = entries.size > 0 || project.has("gemini-extension.json") || holdsSources(project, scan);
  const folders = new Set([...(isCollection ? ["."] : []), ...scan.plugins, ...entries.keys()]);
  return [...folders].flatMap((folder): Plugin | [] => {
    // The `plugin` target wrote it.
    if (folder !== "." && project.has(`${folder}/.skillkiln`)) return [];
    const own = MANIFEST_FOLDERS.flatMap((each) => manifestAt(project, childOf(folder, `${each}/plugin.json`)));
    const manifests = [...own, ...(entries.get(folder) ?? [])];
    const named = manifests.map(({ value }) => wordsOf(value.name)).find(Boolean);
    return { name: slugOf(named ?? posix.basename(posix.join(project.root, folder))) || "plugin", folder, manifests };
  });
}

/** Folders with these names may as well hold an app's code, so some file in them must leave no doubt. */
function holdsSources(project: Project, { strays }: Scan): boolean {
  const isAgent = ({ name }: { name: string }) => {
    const content = /\.md$/i.test(name) ? readContent(project, `agents/${name}`, false) : undefined;
    return content && !isRefusal(content) && wordsOf(content.fields.name) && wordsOf(content.fields.description);
  };
  return (
    strays.some(({ kind, file }) => kind === "skill" && file.startsWith("skills/")) ||
    project.list("agents").some(isAgent)
  );
}

export function placesOfPlugin(project: Project, { name: plugin, folder, manifests }: Plugin): Place[] {
  const isCursors = manifests.some(({ file }) => file.includes(".cursor-plugin/"));
  return SOURCE_KINDS.flatMap((kind) => {
    const named = manifests.flatMap(({ value }) => [value[`${kind}s`]].flat());
    // Only Cursor's plugins have rules.
    const usual = kind !== "rule" || isCursors ? [`${kind}s`] : [];
    return [...usual, ...named].flatMap((written): Place | Place[] => {
      const path = pathFrom(folder, written);
      if (path === undefined || !project.has(path)) return [];
      const isCopilots = [{ name: path }, ...project.list(path)].some(({ name }) => /\.agent\.md$/i.test(name));
      const format = kind === "rule" ? CURSOR_RULES : kind === "agent" && isCopilots ? COPILOT_AGENTS : undefined;
      return { kind, path, plugin, ...format };
    });
  });
}
