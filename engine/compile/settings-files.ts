// Reads and checks the sources of `mcpServers`, `hooks` and `permissions`. It is loaded only for a config that has one.

import { getNodeValue, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import type { SettingsSection } from "../artifacts/settings-entry.ts";
import type { SettingsSource } from "../config/settings-model.ts";
import validate from "../config/settings-schema.json?validator";
import type { Files } from "../files/files.ts";
import { readText } from "../files/read-text.ts";
import { entryOf, keyId } from "../output/formats/entry-ids.ts";
import { repeatedKeyIn } from "../output/formats/json.ts";
import type { Json } from "../output/outputs.ts";
import { inside, leavesSource } from "../sources/confined-paths.ts";
import { packageFolderOf } from "../sources/npm.ts";
import { isMap } from "../support/collections.ts";
import { error, type Origin, positionAt, type Report, within } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { childOf, parentOf } from "../support/paths.ts";
import { schemaFindings } from "../yaml/schema-findings.ts";

interface SettingsContext {
  readonly files: Files;
  readonly report: Report;
  /** Where a local file is, with links resolved. Asking says that it is read as settings. */
  readonly realOf: (file: string) => string | undefined;
  /** The ids of the entries that any team's build has put into a file. */
  readonly partsIn: (real: string) => readonly string[];
}

type Place = Pick<SettingsSection, "home" | "layout">;

export function sectionsOf(source: SettingsSource, context: SettingsContext): SettingsSection[] {
  const { file, inline, at } = source;
  if (file === undefined) return checked(inline, at, source, { home: parentOf(at.file), layout: "other" }, context);
  const place = placeOf(file, context.files);
  const hasServersOfProject = source.key === "mcpServers" && place.layout === "project";
  const turnedOff = hasServersOfProject ? turnedOffIn(place.home, at, context) : undefined;
  return sectionsInFile(file, source, place, context).map((section) => ({ ...section, turnedOff }));
}

/** The value of a key at the top of a tool's settings, without the keys that these ids name or the maps that they fill. */
export function ownValueIn(text: string, key: string, owned: readonly string[]): unknown {
  function ownPartOf(value: unknown, pointer: string[]): unknown {
    if (owned.includes(keyId(pointer))) return undefined;
    if (!isMap(value)) return value;
    const parts = Object.entries(value).map(([name, inner]) => [name, ownPartOf(inner, [...pointer, name])]);
    const own = parts.filter(([, part]) => part !== undefined);
    return own.length > 0 ? Object.fromEntries(own) : undefined;
  }
  // What is nested too deeply to parse is so for its tool as well.
  return orUndefined(() => ownPartOf(Object(parse(text))[key], [key]));
}

function turnedOffIn(project: string, at: Origin, context: SettingsContext): SettingsSection["turnedOff"] {
  const file = childOf(project, ".claude/settings.json");
  // A build may be about to make the file.
  context.realOf(file);
  if (!context.files.text(file)?.includes("disabledMcpjsonServers")) return undefined;
  const servers = parsed(file, at, context)?.disabledMcpjsonServers;
  return Array.isArray(servers) ? { file, servers } : undefined;
}

function placeOf(file: string, files: Files): Place {
  const isInFolder = /(?:^|\/)(?:\.claude|\.claude-plugin|hooks)\/[^/]+$/.test(file) && !/\.claude\/hooks\//.test(file);
  const home = isInFolder && packageFolderOf(file) !== parentOf(file) ? parentOf(parentOf(file)) : parentOf(file);
  if (/(?:^|\/)\.claude\/[^/]+$/.test(file)) return { home, layout: "project" };
  // A repository can be a plugin and have a .mcp.json of its own.
  const isPlugin = /(?:^|\/)\.claude-plugin\//.test(file) || files.text(file)?.includes("CLAUDE_PLUGIN_ROOT");
  return { home, layout: isPlugin ? "plugin" : /(?:^|\/)\.mcp\.json$/.test(file) ? "project" : "other" };
}

function sectionsInFile(
  file: string,
  source: SettingsSource,
  place: Place,
  context: SettingsContext,
): SettingsSection[] {
  const { key } = source;
  const top = parsed(file, source.at, context);
  if (top === undefined) return [];
  const at = { file, path: [key] };
  const value = top[key];
  if (file.endsWith(".claude-plugin/plugin.json") && (typeof value === "string" || Array.isArray(value))) {
    return [value].flat().flatMap((item: unknown, index) => {
      const itemAt = Array.isArray(value) ? within(at, index) : at;
      if (typeof item !== "string") return checked(item, itemAt, source, place, context);
      const named = inside(place.home, place.home, item);
      if (named === undefined) context.report(error(itemAt, leavesSource(item, "its plugin").problem));
      const isOther = named !== undefined && !named.endsWith(".claude-plugin/plugin.json");
      return isOther ? sectionsInFile(named, { ...source, at: itemAt }, place, context) : [];
    });
  }
  if (value !== undefined) return checked(value, at, source, place, context, file);
  // The file of a plugin may leave out the key around its entries.
  const { $schema: _, description: __, ...bare } = top;
  const isShared =
    /(?:^|\/)(?:settings(?:\.local)?|plugin)\.json$/.test(file) || "hooks" in top || "permissions" in top;
  return isShared ? [] : checked(bare, { file, path: [] }, source, place, context);
}

function parsed(
  file: string,
  at: Origin,
  { files, report, realOf }: SettingsContext,
): Record<string, unknown> | undefined {
  realOf(file);
  const read = readText(files, file, limits.configBytes);
  if ("problem" in read) return void report(error(at, read.problem));
  const fail = (offset: number, fault: string) => {
    const problem = { code: "json-syntax", message: `${file} ${fault}`, help: "Repair the file, then build again." };
    return void report(error(positionAt(file, read.text, offset), problem));
  };
  const errors: ParseError[] = [];
  let tree: ReturnType<typeof parseTree>;
  try {
    tree = parseTree(read.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return fail(0, "is nested too deeply");
  }
  if (errors[0]) return fail(errors[0].offset, `is not valid JSON: ${printParseErrorCode(errors[0].error)}`);
  if (!tree) return undefined;
  const repeated = repeatedKeyIn(tree);
  if (repeated) return fail(repeated.offset, `has the key "${repeated.key}" twice`);
  return tree.type === "object" ? getNodeValue(tree) : fail(tree.offset, "must hold a map");
}

/** `file` is set if a tool could read the value where it stands. */
function checked(
  value: unknown,
  at: Origin,
  { key, isRemote, isPersonal }: SettingsSource,
  place: Place,
  { report, realOf, partsIn }: SettingsContext,
  file?: string,
): SettingsSection[] {
  const findings = schemaFindings(validate, { [key]: value }, at.file);
  for (const finding of findings)
    report({ ...finding, at: { ...finding.at, path: [...at.path, ...finding.at.path.slice(1)] } });
  if (findings.length > 0) return [];
  const real = file === undefined ? undefined : realOf(file);
  const owned = new Set(real === undefined ? [] : partsIn(real));
  function isOutput(name: string, member?: unknown): boolean {
    const type = member === undefined ? "key" : "member";
    return owned.has(entryOf({ type, path: "", pointer: [key, name], value: (member ?? null) as Json }).id);
  }
  const places = real === undefined ? [] : [real];
  return [{ ...place, at, places, isRemote, isPersonal, value: value as SettingsSection["value"], isOutput }];
}
