// What a source's folder holds that was probably meant otherwise: a skill that is none, or an exclusion of nothing.
import { posix } from "node:path";
import type { Files } from "../files/files.ts";
import { type Finding, type Problem, startOf, warning } from "../support/diagnostic.ts";
import { INSTRUCTIONS_FILE } from "../support/names.ts";
import { childOf, parentOf } from "../support/paths.ts";
import { nearMissOf } from "../support/spelling.ts";

const FRONTMATTER = /^\s*---[ \t]*\n([^]*?)\n---/;

/** A page of documentation has a description too, but goes by a title. */
function hasSkillFrontmatter(text: string): boolean {
  const yaml = FRONTMATTER.exec(text)?.[1] ?? "";
  return /^description:/im.test(yaml) && (/^name:/im.test(yaml) || !/^title:/im.test(yaml));
}

const isNearSkillFile = (name: string) =>
  /^skill\.(?:md\.md|md\.txt|markdown|txt)$/i.test(name) || nearMissOf(name, ["SKILL.md"]) !== undefined;

/**
 * `file` lies in a folder that is no skill. It is read only if it is Markdown beside the skills' folders, or is named
 * nearly as a skill's file is, or after its folder.
 */
export function isMeantAsSkill(files: Files, file: string, isAtTop: boolean): boolean {
  const name = posix.basename(file);
  const isLikely =
    isNearSkillFile(name) || (isAtTop ? /\.md$/i.test(name) : name === `${posix.basename(parentOf(file))}.md`);
  return isLikely && !INSTRUCTIONS_FILE.test(name) && hasSkillFrontmatter(files.text(file) ?? "");
}

/** Whether a file with the name of a README or the like has what only an agent, a command or a rule would have. */
export function isMeantAsSource(files: Files, file: string): boolean {
  const text = files.text(file) ?? "";
  return hasSkillFrontmatter(text) || (/^[a-z]/.test(posix.basename(file)) && text.includes("$ARGUMENTS"));
}

export function straySkill(file: string): Finding {
  const folder = isNearSkillFile(posix.basename(file))
    ? parentOf(file)
    : file.replace(/(?<=^|\/)([^/]+)(?:\/\1)?\.md$/i, "$1");
  return warning(startOf(file), {
    code: "not-a-source",
    message: `${file} is not taken as a skill, which is a folder with a SKILL.md in it`,
    help: `Move it to ${childOf(folder, "SKILL.md")}, or list it under the source's \`exclude\`.`,
  });
}

export interface IdleExclusion extends Problem {
  /** Otherwise it may name something that only another checkout has, such as a file that git ignores. */
  readonly isSlip: boolean;
}

/** Undefined if `entry` names something after all, as one does that lies in another that is excluded. */
export function idleExclusion(files: Files, source: string, entry: string): IdleExclusion | undefined {
  const [folder, name] = [parentOf(entry), posix.basename(entry)];
  const listing = files.folder(posix.join(source, folder));
  const names = listing.kind === "folder" ? listing.entries.map((each) => each.name) : [];
  if (names.includes(name)) return undefined;
  const meant = names.find((each) => posix.parse(each).name === name) ?? nearMissOf(name, names);
  return {
    isSlip: meant !== undefined || /[*?]/.test(entry),
    code: "unused-exclude",
    message: `${source} has no "${entry}" to exclude`,
    help: meant
      ? `Did you mean "${childOf(folder, meant)}"?`
      : "Write a path from the source, with its extension and without wildcards, or remove the entry.",
  };
}
