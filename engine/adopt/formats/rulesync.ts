// A .rulesync folder has Markdown files with `targets`, and with one section of settings for each tool.

import { globsOf } from "../../markdown/rule-syntax.ts";
import { isMap, unique } from "../../support/collections.ts";
import { keysOf, wordsOf } from "../content.ts";
import { type Conversion, type Converter, type Place, type Refusal, RULESYNC } from "../model.ts";
import { entriesOf, isRefusal, type Loose, PERSONAL, type Project } from "../project.ts";
import { NO_DESCRIPTION, withEntry } from "./agents.ts";

/** Each of our targets, by rulesync's names for it. */
const TARGETS = new Map(
  Object.entries({
    "claude-code": ["claudecode", "claudecode-legacy"],
    codex: ["codexcli"],
    copilot: ["copilot", "copilotcli"],
    cursor: ["cursor"],
    gemini: ["geminicli"],
    opencode: ["opencode"],
    windsurf: ["windsurf", "devin"],
    goose: ["goose"],
    "roo-code": ["roo"],
    kiro: ["kiro"],
    junie: ["junie"],
    "agents-md": ["agentsmd", "agentsskills"],
  }).flatMap(([ours, names]) => names.map((name) => [name, ours] as const)),
);

const targetsAmong = (names: unknown) => unique([names].flat().flatMap((name) => TARGETS.get(String(name)) ?? []));

/** The tools that rulesync's own config names. */
export function rulesyncTargets(project: Project): string[] {
  const config = project.json("rulesync.jsonc");
  const { targets } = isRefusal(config) ? ({} as Loose) : config.value;
  return targetsAmong(isMap(targets) ? Object.keys(targets) : targets).filter((name) => name !== "agents-md");
}

/** `convert` gets the plain settings with Claude Code's section among them, and the other tools' sections. */
function fromRulesync(convert: (fields: Loose, sections: [string, Loose][]) => Conversion | Refusal): Converter {
  return ({ fields: { targets = "*", claudecode, ...rest } }) => {
    const only = [targets].flat().includes("*") ? undefined : targetsAmong(targets);
    if (only?.length === 0)
      return { reason: "is for no tool that Skillkiln builds for", help: "Add one to its `targets` to adopt it." };
    const isSection = ([key, value]: [string, unknown]) => isMap(value) && key !== "metadata" && key !== "hooks";
    const plain = Object.entries(rest).filter((entry) => !isSection(entry));
    const sections = Object.entries(rest).filter(isSection) as [string, Loose][];
    const converted = convert({ ...Object.fromEntries(plain), ...Object(claudecode) }, sections);
    return isRefusal(converted) ? converted : { ...converted, only };
  };
}

/** The settings of other tools' sections that say more than the plain ones do. */
const beyond = (fields: Loose, sections: [string, Loose][]) =>
  sections.flatMap(([tool, section]) =>
    keysOf(section).flatMap((key) =>
      JSON.stringify(section[key]) === JSON.stringify(fields[key]) ? [] : `${tool}.${key}`,
    ),
  );

const invocable = fromRulesync((fields, sections) => ({ fields, unkept: beyond(fields, sections) }));

const agent = fromRulesync((plain, sections) => {
  if (!wordsOf(plain.description)) return NO_DESCRIPTION;
  const known = sections.filter(([tool]) => TARGETS.has(tool));
  const fields = known.reduce((all, [tool, own]) => withEntry(all, "overrides", TARGETS.get(tool) ?? tool, own), plain);
  const unkept = sections.flatMap(([tool]) => (TARGETS.has(tool) ? [] : tool));
  return { name: wordsOf(plain.name), fields, unkept };
});

const rule = fromRulesync(({ root, localRoot, description, globs, paths = globs, ...rest }, sections) => {
  if (localRoot === true) return PERSONAL;
  const folder = wordsOf(
    entriesOf(Object.fromEntries(sections).agentsmd).find(([key]) => key === "subprojectPath")?.[1],
  );
  const scope = root === true ? [] : globsOf(paths ?? (folder && `${folder}/**`));
  const said = { description, globs, alwaysApply: scope.length === 0, subprojectPath: folder };
  // A rule that is always on needs no globs.
  const unkept = [...keysOf(rest), ...beyond(said, sections).filter((key) => root !== true || key !== "cursor.globs")];
  return { fields: { description, paths: scope.length > 0 ? scope : undefined }, unkept };
});

export const RULESYNC_PLACES: readonly Place[] = [
  { kind: "agent", path: `${RULESYNC}/subagents`, convert: agent },
  { kind: "skill", path: `${RULESYNC}/skills`, convert: invocable },
  { kind: "command", path: `${RULESYNC}/commands`, convert: invocable },
  { kind: "rule", path: `${RULESYNC}/rules`, convert: rule },
];

/** rulesync puts a list of the other rules before the main one, in the file that a tool always loads. */
export const isRulesyncIndex = (body: string) => body.startsWith("Please also reference the following rules as needed");
