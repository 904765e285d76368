import { parseYaml } from "../../yaml/parse-yaml.ts";
import { entriesOf } from "../../yaml/values.ts";

interface NamedPaths {
  readonly folders: string[];
  readonly configs: string[];
  /** The words of inline hooks and servers. One that names a file is a script, whose folder comes along. */
  readonly words: string[];
}

/** A file of settings finds its scripts from the plugin or project around it. */
const SETTINGS_FILE = /(?:^|\/)(?:(?:hooks|\.claude|\.claude-plugin)\/)?[^/]+\.jsonc?$/;
const BETWEEN_WORDS = /\$(?:\{[^}]*\}|\w+)"?\/?|[\s"'`;|&<>()]/;

/**
 * The paths that a config names, so that an import takes those and not its whole repository.
 * Mistakes in the config are left for the loader to report.
 */
export function pathsNamedIn(text: string): NamedPaths {
  const config = parseYaml(text, "").value;
  const skills = member(config, "skills");
  const shipped = [
    member(skills, "standalone"),
    ...["agents", "commands", "rules"].map((key) => member(config, key)),
  ].flat();
  const sources = [...valuesOf(member(skills, "atomic")), ...valuesOf(member(skills, "roles")), ...shipped];
  const settings = ["mcpServers", "hooks", "permissions"].flatMap((key) => member(config, key));
  const homes = settings.filter(isText).map((source) => source.replace(SETTINGS_FILE, "") || ".");
  return {
    folders: [...sources.map((source) => member(source, "path") ?? source).filter(isText), ...homes],
    words: settings.flatMap(commandsIn).flatMap((command) => command.split(BETWEEN_WORDS).filter(isText)),
    configs: [...valuesOf(member(config, "imports")), ...subFlowsIn(member(config, "team"))].filter(isText),
  };
}

function subFlowsIn(value: unknown): unknown[] {
  return [member(value, "flow"), ...valuesOf(value).flatMap(subFlowsIn)];
}

function commandsIn(value: unknown): string[] {
  const own = [member(value, "command"), ...valuesOf(member(value, "args"))].filter(isText);
  return [...own, ...valuesOf(value).flatMap(commandsIn)];
}

function member(value: unknown, key: string): unknown {
  return entriesOf(value).get(key);
}

function valuesOf(value: unknown): unknown[] {
  return [...entriesOf(value).values()];
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
