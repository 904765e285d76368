// One walk of the whole project, for what may lie in any folder.
import { holdsNoSources, isLitter } from "../sources/left-out.ts";
import { skillFilesAmong } from "../sources/skill-folder.ts";
import { CONFIG_NAMES } from "../support/names.ts";
import { childOf, isWithin } from "../support/paths.ts";
import type { AdoptedKind, Left, Place, Refusal } from "./model.ts";
import { AGAIN, type Project } from "./project.ts";
import { TOOL_PLACES } from "./tool-places.ts";

/** The files that tools look for by name, in any folder. AGENTS.md is every tool's. */
export const INSTRUCTIONS = new Map([
  ["CLAUDE.md", "claude-code"],
  ["AGENTS.md", undefined],
  ["GEMINI.md", "gemini"],
]);

export const PLUGIN_FOLDERS = [".claude-plugin", ".cursor-plugin", ".codex-plugin"];
/** What lies in these is a sample, or someone else's. */
const SAMPLES = /^(?:_*fixtures?_*|test-?data|vendor|third[-_]party|templates?)$/i;

/** The ends of names that only one kind of file has. */
const TELLING: readonly (readonly [AdoptedKind, RegExp])[] = [
  ["agent", /\.(?:agent|chatmode)\.md$/i],
  ["command", /\.prompt\.md$/i],
  ["rule", /\.(?:instructions\.md|mdc)$/i],
];

const SAMPLE = {
  reason: "seems to hold samples or others' work",
  help: "List a file there in the config yourself, if it is one of the project's own.",
};
const UNLOADED = {
  reason: "is in no folder that a tool or a plugin loads",
  help: `Move it to one, ${AGAIN} Or list it in the config, if it is in Claude Code's format.`,
};
const EXTENSION = {
  reason: "is what a Gemini CLI extension tells its users, and no rule of this project",
  help: "If it is one too, list it under `rules`.",
};

export interface Scan {
  readonly instructions: Place[];
  /** The folders that have a plugin's manifest. */
  readonly plugins: string[];
  /** What is to be left, unless some place turns out to hold it. Every skill is among these. */
  readonly strays: Left[];
}

/** It stays out of other teams' folders. `home` is the folder of this one's config. */
export function scan(project: Project, home: string): Scan {
  const found: Scan = { instructions: [], plugins: [], strays: [] };

  function visit(folder: string, samples: string | undefined): void {
    const entries = project.list(folder);
    const has = (wanted: string) => entries.some(({ name }) => name === wanted);
    const isRoot = folder === ".";
    const isForeign = CONFIG_NAMES.some(has) || (!isRoot && (holdsNoSources(entries) || has(".git")));
    if (isForeign && !isWithin(home, folder)) return;
    const stray = (kind: AdoptedKind, file: string, refusal: Refusal) =>
      found.strays.push(samples === undefined ? { kind, file, ...refusal } : { kind, file: samples, ...SAMPLE });

    if (skillFilesAmong(entries).length > 0) {
      stray("skill", folder, UNLOADED);
      if (!isRoot) return;
    }
    for (const [name, target] of [...INSTRUCTIONS].filter(([each]) => has(each))) {
      const path = childOf(folder, name);
      if (samples !== undefined || (target === "gemini" && has("gemini-extension.json")))
        stray("rule", path, EXTENSION);
      else found.instructions.push({ kind: "rule", path, target });
    }
    for (const { name } of isRoot ? entries : []) {
      const meant = [...INSTRUCTIONS.keys()].find((each) => each !== name && each.toLowerCase() === name.toLowerCase());
      const help = `Rename it ${meant}, ${AGAIN}`;
      if (meant) stray("rule", name, { reason: "is found by tools only on disks that ignore letter case", help });
    }
    if (PLUGIN_FOLDERS.some((name) => has(name) && project.has(childOf(folder, `${name}/plugin.json`)))) {
      if (samples === undefined) found.plugins.push(folder);
      else stray("plugin", folder, SAMPLE);
    }
    for (const { kind, path } of isRoot ? [] : TOOL_PLACES) {
      if (!has(path.replace(/\/.*/, "")) || !project.holdsUsersFiles(`${folder}/${path}`)) continue;
      const help = `Run \`skillkiln adopt ${folder}\` to give it a config.`;
      stray(kind, `${folder}/${path}`, { reason: `is for work in ${folder} alone`, help });
    }
    for (const [kind, ending] of TELLING) {
      const files = entries.filter(({ name }) => ending.test(name));
      // A catalogue may have hundreds.
      if (files[0]) stray(kind, files.length > 1 && !isRoot ? folder : childOf(folder, files[0].name), UNLOADED);
    }
    for (const { name, type } of entries) {
      const path = childOf(folder, name);
      const isPassedOver = (name.startsWith(".") && path !== ".github") || isLitter(name);
      if (type === "folder" && !isPassedOver && !project.isIgnored(path))
        visit(path, samples ?? (SAMPLES.test(name) ? path : undefined));
    }
  }

  visit(".", undefined);
  return found;
}
