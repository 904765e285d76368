// What MCP servers, hooks and permissions have in common: each is an entry of a file in Claude Code's format.

import type { SettingsKey } from "../config/settings-model.ts";
import { missingGrant } from "../config/trust.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { error, type Origin, type Report, within } from "../support/diagnostic.ts";
import { entryViews } from "./entry-views.ts";
import type { Artifact, ArtifactLoader, KindContext } from "./kind.ts";

export interface SettingsEntry {
  readonly at: Origin;
  /** The files that hold it or its equal, with links resolved. A tool that reads one of these needs no copy. */
  readonly places: readonly string[];
  /** It comes from git or npm. */
  readonly isRemote: boolean;
  /** It stands in the local override, or in a file that git ignores. */
  readonly isPersonal: boolean;
  /** The folder of its plugin, of its project or of its config, from the root config. */
  readonly home: string;
  readonly layout: "plugin" | "project" | "other";
}

/** One source's valid value for one key, without the entries that a build put there. */
export interface SettingsSection extends SettingsEntry {
  readonly value: Readonly<Record<string, unknown>>;
  /** Whether a build wrote this key of the value, or this member of the list under it. */
  readonly isOutput: (key: string, member?: unknown) => boolean;
  /** The servers of a .mcp.json that the settings beside it turn off. */
  readonly turnedOff?: { readonly file: string; readonly servers: readonly unknown[] };
}

/** Like a loader's, these functions run inside nodes. */
export interface SettingsReader {
  sections(key: SettingsKey): SettingsSection[];
  /** The files that go with some scripts. All paths start from `home`. */
  filesAround(home: string, isPlugin: boolean, paths: readonly string[]): (readonly [path: string, file: SourceFile])[];
  /** A folder's path from the output root, if it is one of the project's own. */
  inProject(folder: string): string | undefined;
  /** The same for a folder of a package that is installed in the `project`. */
  installedAt(folder: string, project: string): string | undefined;
  /** From the root config. */
  outputRoot(): string;
  grants(): Readonly<Record<string, readonly string[]>>;
}

export function entryOf(section: SettingsSection, ...path: (string | number)[]): SettingsEntry {
  const { at, places, isRemote, isPersonal, home, layout } = section;
  return { at: within(at, ...path), places, isRemote, isPersonal, home, layout };
}

/** Two equal entries are one. What the project itself declares needs no grant, and what it shares is not personal. */
export function merged<Entry extends SettingsEntry>(earlier: Entry, later: Entry): Entry {
  const rank = ({ isPersonal, isRemote }: Entry) => Number(isPersonal) * 2 + Number(isRemote);
  const [first, second] = rank(later) < rank(earlier) ? [later, earlier] : [earlier, later];
  // One person's file serves nobody else.
  return first.isPersonal === second.isPersonal ? { ...first, places: [...first.places, ...second.places] } : first;
}

export function settingsLoader<Entry extends Artifact, Value extends Artifact>(
  { graph }: KindContext,
  kind: string,
  list: () => readonly Entry[],
  complete: (entry: Entry, report: Report) => Value,
): ArtifactLoader<Value> {
  const { named, names } = entryViews(graph, kind, list);
  return {
    names,
    load: (name, { report }) => complete(named(name), report),
    ingredientsOf: (name) => ({ declaration: named(name), skills: [] }),
  };
}

interface Power {
  readonly key: SettingsKey;
  /** As in "runs npx docs-mcp". */
  readonly what: string;
  /** All that decides what it does, as text. A grant holds for this alone. */
  readonly content: string;
}

export function checkGrant({ name, at }: Artifact, power: Power, settings: SettingsReader, report: Report): void {
  const problem = missingGrant(name, power, settings.grants());
  if (problem) report(error(at, problem));
}
