// The files of a skill in a folder that tools load skills from. They depend on the folder's readers, not on which of
// them asks, so that all its owners write the same bytes.
import type { Invocable } from "../../artifacts/invocable.ts";
import type { Version } from "../../artifacts/markdown-source.ts";
import { movedFile, type NewHome, type Relocation, relocate } from "../../artifacts/relocate.ts";
import type { Skill } from "../../artifacts/skill.ts";
import type { Output } from "../../output/outputs.ts";
import { childOf, parentOf, wayFrom } from "../../support/paths.ts";
import { applyEdits } from "../../support/text.ts";
import type { Fields } from "../kit/yaml.ts";
import type { Tool } from "./neighbours.ts";
import { LONGEST_DESCRIPTION, type SkillPlacement } from "./skill-placement.ts";
import type { SourceLosses } from "./source-losses.ts";

const POLICY_FILE = "agents/openai.yaml";
const POLICY = "allow_implicit_invocation: false";
/** These hold commands, which may name the skill's files. */
const KEYS_WITH_PATHS = ["hooks", "allowed-tools"];

type SkillHome = NewHome & { readonly skillFolder: string };

/** Where a skill's text finds what it names, once the skill is in `folder`. */
export function homeOfSkill(tool: Tool, folder: string, isNative: boolean): SkillHome {
  // Such a skill is installed elsewhere, so no path from the project leads to it.
  const fromSkill = (path: string) => `\${CLAUDE_SKILL_DIR}/${wayFrom(folder, path)}`;
  return {
    folder,
    skillFolder: folder,
    rooted: tool.isMovable ? fromSkill : (path) => path,
    filesFolder: childOf(folder, "_files"),
    isSelfContained: tool.isMovable,
    // A model works out what a made-up placeholder means, as it did before.
    keeps: ({ base, own, written }) =>
      base === "skill" && own !== undefined && (isNative || !/CLAUDE_SKILL_DIR/.test(written)),
  };
}

/** Reports the copies for other tools that this one loads as well. */
export function loseToOtherCopies({ copy, surplus }: SkillPlacement, losses: SourceLosses): void {
  for (const { copy: other, sight } of surplus) {
    if (sight === "twice") losses.loadsTwice(copy.location, other.location);
    else if (other.text !== copy.text) losses.seesOthers(other.location);
    else
      losses.loseInvocation(`it also loads ${other.location}, where another tool needs it, and lets a model start it`);
  }
}

function collected({ copies, dead }: Omit<Relocation, "edits">, outputs: Output[], losses: SourceLosses): void {
  for (const [path, file] of copies) outputs.push({ type: "copy", path, file });
  losses.losePaths(dead);
}

/** The text with its paths pointed at what they led to. Copies that this takes join `outputs`. */
export function withMovedPaths(
  source: Pick<Invocable, "document" | "referencesIn">,
  text: string,
  home: NewHome,
  outputs: Output[],
  losses: SourceLosses,
): string {
  if (!source.document.namesPaths) return text;
  const relocation = relocate(source.referencesIn(text), home);
  collected(relocation, outputs, losses);
  return applyEdits(text, relocation.edits);
}

/** The keys whose commands name the source's plugin or folder of skills, which it has now left. */
export function movedKeys(
  source: Invocable,
  { fields }: Version,
  home: NewHome,
  outputs: Output[],
  losses: SourceLosses,
): Fields {
  const changed = fields.flatMap(([name, value]) => {
    const json = KEYS_WITH_PATHS.includes(name) ? JSON.stringify(value) : "";
    // A hook runs in whatever folder the session is in.
    const start = name === "hooks" && !home.isSelfContained ? "${CLAUDE_PROJECT_DIR}/" : "";
    const rooted = (path: string) => start + home.rooted(path);
    const moved =
      json &&
      withMovedPaths(
        source,
        json,
        {
          ...home,
          rooted,
          keeps: (each) => each.base === "file" || each.base === "skill" || Boolean(home.keeps?.(each)),
        },
        outputs,
        losses,
      );
    return moved === json ? [] : [[name, JSON.parse(moved) as unknown] as const];
  });
  return Object.fromEntries(changed);
}

/** All but the SKILL.md. */
export function otherFilesOf(skill: Skill, target: string, home: SkillHome, losses: SourceLosses): Output[] {
  const outputs: Output[] = [];
  for (const file of skill.files) {
    const path = childOf(home.skillFolder, file.path);
    // No tool expands a placeholder in a file that the model only reads.
    const keeps: NewHome["keeps"] = (each) =>
      (each.base === "skill" && each.own !== undefined) || Boolean(each.base === "plugin" && home.keeps?.(each));
    const moved = file.isMarked && movedFile(skill.textOf(file), target, { ...home, folder: parentOf(path), keeps });
    if (moved) collected(moved, outputs, losses);
    outputs.push(
      moved?.content === undefined
        ? { type: "copy", path, file }
        : { type: "file", path, content: moved.content, executable: file.executable },
    );
  }
  return outputs;
}

/** The keys by which the readers of a folder know who may start a skill, besides Claude Code's. */
export function triggersFor(
  readers: readonly Tool[],
  userOnly: boolean | undefined,
  modelOnly: boolean | undefined,
): Fields {
  const isNeeded = (userOnly || modelOnly) && readers.some(({ skills }) => skills?.userOnly === "triggers");
  return isNeeded ? { triggers: [userOnly ? "user" : "model"] } : {};
}

export function policyOf(skill: Skill | undefined): { text: string; isUserOnly: boolean } {
  const file = skill?.files.find(({ path }) => path === POLICY_FILE);
  const text = file && skill ? skill.textOf(file).text() : "";
  return {
    text,
    isUserOnly: /^\s+allow_implicit_invocation:\s*false\b|^policy:.*allow_implicit_invocation:\s*false\b/m.test(text),
  };
}

/** Adds Codex's way of keeping a skill from the model, to the skill's own policy file if it has one. */
export function withPolicy(
  outputs: readonly Output[],
  folder: string,
  readers: readonly Tool[],
  skill?: Skill,
): readonly Output[] {
  if (!readers.some(({ skills }) => skills?.userOnly === "policy")) return outputs;
  const { text, isUserOnly } = policyOf(skill);
  if (isUserOnly) return outputs;
  const path = childOf(folder, POLICY_FILE);
  const rest = text.replace(/^policy:[ \t]*\S.*\n?|^[ \t]+allow_implicit_invocation:.*\n?/gm, "");
  const content = /^policy:[ \t]*$/m.test(rest)
    ? rest.replace(/^policy:[ \t]*$(?=\n?([ \t]*))/m, (line, indent: string) => `${line}\n${indent || "  "}${POLICY}`)
    : `${rest.trimEnd()}\npolicy:\n  ${POLICY}\n`.trimStart();
  return [...outputs.filter((output) => output.path !== path), { type: "file", path, content }];
}

/** Cut after a word. Claude Code reads the rest from `when_to_use`. */
export function shortened(description: string): [kept: string, rest: string] {
  if (description.length <= LONGEST_DESCRIPTION) return [description, ""];
  const start = description.slice(0, LONGEST_DESCRIPTION + 1);
  const kept = /^[^]{500,}\S(?=\s)/.exec(start)?.[0] ?? start.slice(0, -1).replace(/[\ud800-\udbff]$/, "");
  return [kept, description.slice(kept.length).trim()];
}
