import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import type { RoleMember, SkillMember } from "../cast/member.ts";
import { error, type Finding, startOf } from "../diagnostic.ts";
import { readText } from "../files/read-text.ts";
import { limits } from "../limits.ts";
import type { SkillAnalysis, SkillInput } from "../markdown/compose-entry.ts";
import { filesCitedBy, roleText } from "../sources/role-text.ts";
import { childOf, skillFileIn } from "../sources/skill-folder.ts";
import { supportFilesOf } from "../sources/support-files.ts";
import { type ConfigNodes, type NodeContext, splitOnce } from "./config-nodes.ts";
import { markdownModule } from "./modules.ts";

/** A skill or role, parsed. Its text stays in its file. */
export interface Skill {
  readonly file: string;
  readonly folder: string;
  /** Of the file, or of a role's text. */
  readonly digest: string;
  /** For a role: the argument of its node. */
  readonly role?: string;
  readonly supportFiles: readonly string[];
  readonly analysis: SkillAnalysis;
}

export interface SupportFile {
  /** Relative to the skill's folder. */
  readonly path: string;
  readonly source: string;
  readonly digest: string;
  readonly executable: boolean;
}

/** Analyses by what they were made from. Teams that share one parse a shared skill once. */
export type SkillPool = Map<string, unknown>;

/** The argument of a member's skill node: `<name> <folder>`, or `<name>@<category> <file>` for a role. */
export function skillArgumentOf(member: SkillMember | RoleMember): string | undefined {
  if (member.kind === "role") return `${member.name}@${member.role.category} ${member.role.file}`;
  return member.folder === undefined ? undefined : `${member.name} ${member.folder}`;
}

/** A role's text is made by us, so its lines are not those of its file. */
export function placedIn(skills: readonly Pick<Skill, "file" | "role">[], finding: Finding): Finding {
  const { file } = finding.at;
  return skills.some((skill) => skill.role && skill.file === file)
    ? { ...finding, at: { file, path: ["rules"] } }
    : finding;
}

export type SkillNodes = ReturnType<typeof defineSkillNodes>;

export function defineSkillNodes(
  { graph, files, report }: NodeContext,
  { config, role }: ConfigNodes,
  pool: SkillPool | undefined,
) {
  /** Reports each skill that is not where the config says, also those that no agent uses. */
  const skillFolders = graph.view("skill-folders", () => {
    for (const { folder, at } of declaredSkills()) {
      const found = skillFileIn(files, folder);
      if ("problem" in found) report(error(at, found.problem));
    }
  });
  const declaredSkills = graph.view("declared-skills", () =>
    (config()?.cast ?? []).flatMap((member) =>
      member.kind === "atomic" && member.folder !== undefined ? { folder: member.folder, at: member.at } : [],
    ),
  );

  const analyzed = (name: string, source: string, skill: Omit<Skill, "analysis">): Skill => {
    const { file, folder, digest, supportFiles } = skill;
    const input: SkillInput = { name, file, folderName: posix.basename(folder), source, supportFiles };
    const key = pool && JSON.stringify([name, input.folderName, digest, supportFiles]);
    const analysis = (key && (pool.get(key) as SkillAnalysis | undefined)) || markdownModule().analyzeSkill(input);
    if (key) pool.set(key, analysis);
    for (const finding of analysis.findings) report(placedIn([skill], { ...finding, at: { ...finding.at, file } }));
    return { ...skill, analysis: { ...analysis, findings: [] } };
  };

  const skill = graph.rule("skill", (argument): Skill | null => {
    const [label, path] = splitOnce(argument);
    const [name, category] = label.split("@") as [string, string?];
    if (category !== undefined) {
      const text = roleText(role(`${category} ${path}`));
      const folder = posix.dirname(path);
      const supportFiles = filesCitedBy(text, files, path, folder, report);
      return analyzed(name, text, {
        file: path,
        folder,
        digest: digestOf(text),
        role: `${category} ${path}`,
        supportFiles,
      });
    }
    const found = skillFileIn(files, path);
    if ("problem" in found) return null;
    const { file } = found;
    const supportFiles = supportFilesOf(files, file, path, report);
    const info = files.file(file);
    const read = readText(files, file, limits.skillBytes);
    if ("problem" in read) report(error(startOf(file), read.problem));
    if ("problem" in read || info.kind !== "file") return null;
    return analyzed(name, read.text, { file, folder: path, digest: info.digest, supportFiles });
  });

  const support = graph.view("support", (argument): SupportFile[] => {
    const { file, folder, supportFiles } = skill(argument) as Skill;
    return supportFiles.flatMap((path) => {
      const source = childOf(folder, path);
      const info = files.file(source);
      if (info.kind === "file") return { path, source, digest: info.digest, executable: info.executable };
      const message = `${source} cannot be copied: ${info.kind === "missing" ? "it is gone" : info.reason}`;
      report(
        error(startOf(file), {
          code: "unreadable-file",
          message,
          help: "Fix it, or move it out of the skill's folder.",
        }),
      );
      return [];
    });
  });

  const sourceOf = (parsed: Skill): string =>
    parsed.role === undefined ? (files.textWith(parsed.file, parsed.digest) as string) : roleText(role(parsed.role));

  return { skillFolders, skill, support, sourceOf };
}
