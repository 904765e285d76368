import type { Files } from "../files/files.ts";
import { readText } from "../files/read-text.ts";
import { hasPassword } from "../support/credentials.ts";
import { error, type Finding, type Origin, type Position, type Report, startOf } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { isSkillfoldFile } from "../support/names.ts";
import { parseYaml } from "../yaml/parse-yaml.ts";
import { schemaFindings } from "../yaml/schema-findings.ts";
import type { RawComposed, RawConfig } from "./raw.ts";
import validate from "./schema.json?validator";
import { keepSpellingOfVariables } from "./variables.ts";

export interface ConfigFile {
  readonly file: string;
  /** Valid throughout: what failed the schema has been taken out, or has a stand-in. */
  readonly raw: RawConfig;
  readonly flowIntact: boolean;
  readonly hasPassword: boolean;
}

type Loose = Record<string, unknown>;

const NO_CONFIG_HELP =
  "Start a team with `skillkiln init`, bring in your agents with `skillkiln adopt`, or pass --config.";
const STAND_IN: RawComposed = { compose: [], description: "Invalid." };

/** Reads and checks one file. Undefined when too little of it is usable to look for further errors. */
export function readConfigFile(
  files: Files,
  file: string,
  referredAt: Origin | Position,
  report: Report,
): ConfigFile | undefined {
  const read = readText(files, file, limits.configBytes);
  if ("problem" in read) {
    const isMissingRoot = read.problem.code === "missing-file" && referredAt.file === file;
    return void report(error(referredAt, isMissingRoot ? { ...read.problem, help: NO_CONFIG_HELP } : read.problem));
  }
  const parsed = parseYaml(read.text, file);
  if (parsed.value === undefined) return void parsed.findings.forEach(report);
  const value = (parsed.value ?? {}) as Loose;
  if (isSkillfold2(file, value)) return void report(skillfold2(file));

  const findings = schemaFindings(validate, value, file);
  findings.forEach(report);
  let usable = true;
  let flowIntact = true;
  for (const { at, code, harmless } of findings) {
    const [section, group, name] = at.path.map(String);
    if (section === "skills" && group === "standalone") {
      usable = false;
      continue;
    }
    if (section === "skills" && name !== undefined) {
      if (!harmless) replaceSkill(value.skills as Loose, group as string, name);
      continue;
    }
    if (section === undefined || ["skills", "agents", "imports", "format"].includes(section)) usable = false;
    else if (code === "unknown-key" && group === undefined) {
      // A misspelled section hides its names, which would all be reported as unknown.
      const hidesNames = typeof value[section] === "object";
      flowIntact &&= !hidesNames;
      usable &&= !hidesNames || value.skills !== undefined;
    } else if (["state", "team", "flows", "resources"].includes(section)) flowIntact = false;
  }
  if (!usable) return undefined;
  for (const { at } of findings) if (at.path[0] !== "skills") delete value[String(at.path[0])];
  keepSpellingOfVariables(
    value as RawConfig,
    () => parseYaml(read.text, file, { asText: true }).value as RawConfig | undefined,
  );
  return { file, raw: value as RawConfig, flowIntact, hasPassword: hasPassword(read.text) };
}

/** Keeps the name known, so that its uses are not reported as well. */
function replaceSkill(skills: Loose, group: string, name: string): void {
  delete (skills[group] as Loose)[name];
  skills.composed = { ...(skills.composed as Loose), [name]: STAND_IN };
}

function isSkillfold2(file: string, value: Loose): boolean {
  if (!isSkillfoldFile(file) || value.name !== undefined) return false;
  const skills = Object.keys(value.skills ?? {});
  return (
    "compose" in Object(value) ||
    "rules" in Object(value) ||
    skills.some((key) => key !== "atomic" && key !== "composed")
  );
}

function skillfold2(file: string): Finding {
  return error(startOf(file), {
    code: "skillfold-2-manifest",
    message: `${file} is a skillfold 2 manifest, not a team config`,
    help: "Run `skillkiln adopt` to convert it.",
  });
}
