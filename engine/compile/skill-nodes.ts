import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import type { Leaf } from "../config/declarations.ts";
import { roleText } from "../config/role-text.ts";
import { linkAsText } from "../files/link-as-text.ts";
import { readText } from "../files/read-text.ts";
import { type ComposedPart, isShared, renderPart, type SkillAnalysis } from "../markdown/compose-entry.ts";
import { skillFileIn } from "../sources/skill-folder.ts";
import { NO_SUPPORT, type SupportListing } from "../sources/support-files.ts";
import { error, type Finding, startOf, warning } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import type { AnalysisJob, Analyzed, Analyzer } from "./analyzer.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import { leftBehindFindings } from "./left-behind.ts";
import { roleArgument, skillArgument } from "./node-arguments.ts";
import type { NodeContext } from "./node-context.ts";
import type { SupportFile, SupportNodes } from "./support-nodes.ts";
import type { Variant, VariationNodes } from "./variation-nodes.ts";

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
  /** Set if the analysis is of the text as it is expanded for this. */
  readonly variant?: Variant;
}

interface SkillFiles extends AnalysisJob, Pick<Skill, "folder" | "role"> {
  readonly listing: SupportListing;
}

/** A skill's section, with how it names support files. */
interface RenderedSection {
  readonly skill: Skill;
  readonly prefix: string;
  readonly isForSkill: boolean;
  readonly bytes: Buffer;
}

/** The argument of the node that parses a skill or a role. Undefined if its source did not resolve. */
export function skillArgumentOf(declared: Leaf): string | undefined {
  if (declared.kind === "composed")
    return declared.markdown && skillArgument.of(declared.name, declared.markdown.file, "");
  if (declared.kind === "role") return skillArgument.of(declared.name, declared.role.file, declared.role.category);
  return declared.folder === undefined ? undefined : skillArgument.of(declared.name, declared.folder);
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
  { supportListingOf, filesIn }: SupportNodes,
  { expandAs }: VariationNodes,
  analyzer: Analyzer,
) {
  /** Reports each skill that is not where the config says, also those that no agent uses. */
  const skillFolders = graph.view("skill-folders", () => {
    for (const folder of declaredFolders()) {
      const found = skillFileIn(files, folder);
      if ("problem" in found) for (const { at } of declarationsOf(folder)) report(error(at, found.problem));
    }
  });
  const atomicSkills = () =>
    (config()?.declarations ?? []).flatMap((declared) =>
      declared.kind === "atomic" && !declared.standalone ? declared : [],
    );
  const declarationsOf = (folder: string) => atomicSkills().filter((declared) => declared.folder === folder);
  const declaredFolders = graph.view("declared-folders", () => atomicSkills().flatMap(({ folder }) => folder ?? []));

  /** Sections that came ready-made with their analyses, or have been rendered since. */
  const sections = new WeakMap<Skill | ComposedPart, RenderedSection>();

  /** Finds a skill's files without decoding any. Undefined if there is no SKILL.md, which `skillFolders` reports. */
  function findSkillFiles(argument: string): SkillFiles | undefined {
    const { name, path, category } = skillArgument.read(argument);
    const jobOf = (digest: string, file: string, folder: string, role?: string) => {
      const listing = supportListingOf({ file, folder, role });
      return {
        input: { name, file, folderName: posix.basename(folder), supportFiles: listing.files },
        digest,
        folder,
        role,
        listing,
      };
    };
    if (category) {
      const own = roleArgument.of(category, path);
      return jobOf(digestOf(roleText(role(own))), path, posix.dirname(path), own);
    }
    const found = category === undefined ? skillFileIn(files, path) : { file: path };
    if ("problem" in found) return undefined;
    const info = files.file(found.file);
    // Without a digest it is read on this thread, where its fault is reported.
    const isSound = info.kind === "file" && info.size <= limits.skillBytes && !linkAsText(files, found.file, "source");
    return jobOf(isSound ? info.digest : "", found.file, category === undefined ? path : posix.dirname(path));
  }

  const skill = graph.rule("skill", (argument): Skill | null => {
    const job = findSkillFiles(argument);
    if (!job) return null;
    const { file, supportFiles } = job.input;
    const analyzed = analyzer.analyze(job, () => {
      const read = job.role ? { text: roleText(role(job.role)) } : readText(files, file, limits.skillBytes);
      return "text" in read ? read.text : void report(error(startOf(file), read.problem));
    });
    if (!analyzed) return null;
    const { analysis, section } = analyzed;
    const parsed = {
      file,
      folder: job.folder,
      digest: job.digest,
      role: job.role,
      supportFiles,
      analysis: { ...analysis, findings: [] },
    };
    if (analysis.body[0] === analysis.body[1]) {
      const help = "Write its instructions after the frontmatter, or stop composing it.";
      report(warning(startOf(file), { code: "empty-skill", message: `${file} has no text`, help }));
    }
    if (job.listing !== NO_SUPPORT) leftBehindFindings(file, () => sourceOf(parsed), job.listing).forEach(report);
    if (section) sections.set(parsed, { skill: parsed, prefix: "", isForSkill: false, bytes: section });
    // A pooled analysis may have been made for another team, under another path.
    for (const finding of analysis.findings) report(placedIn([parsed], { ...finding, at: { ...finding.at, file } }));
    return parsed;
  });

  /** Agents that give a skill the same values share this node. The faults of its text are reported by the other. */
  const variedSkill = graph.rule("varied-skill", (argument): Skill => {
    const [base, variant] = JSON.parse(argument) as [string, Variant];
    const parsed = skill(base) as Skill;
    const { file, folder, supportFiles, analysis } = parsed;
    const written = sourceOf(parsed);
    const source = expandAs(variant, written, file, written, (finding) => report(placedIn([parsed], finding)));
    const input = { name: analysis.name, file, folderName: posix.basename(folder), supportFiles };
    const varied = analyzer.analyze({ input, digest: digestOf(source) }, () => source) as Analyzed;
    return { ...parsed, variant, analysis: { ...varied.analysis, findings: [] } };
  });

  /**
   * What the second thread needs to parse a skill. Undefined if the skill has a fault, which its node will report.
   * The bytes are kept, since an agent that changes the skill needs its text again.
   */
  function analysisJobOf(argument: string): (AnalysisJob & { bytes: Buffer }) | undefined {
    const job = findSkillFiles(argument);
    return job?.digest
      ? { input: job.input, digest: job.digest, bytes: files.keptBytes(job.input.file, job.digest) }
      : undefined;
  }

  const support = graph.view("support", (argument): SupportFile[] => {
    const owner = skill(argument) as Skill;
    return filesIn(supportListingOf(owner), owner);
  });

  function sourceOf({ file, digest, role: own, variant }: Skill): string {
    const text = own === undefined ? (files.passingText(file, digest) as string) : roleText(role(own));
    return variant ? expandAs(variant, text, file, text, () => {}) : text;
  }

  /**
   * A skill's section in one agent. All the agents that leave it unchanged share one buffer, and so do all the targets
   * of an agent that changes it.
   */
  function sectionOf(parsed: Skill, part: ComposedPart, supportPrefix: string, isSkill = false): Buffer {
    const { supportFiles, analysis } = parsed;
    const namesFiles = supportFiles.length > 0 || part.outside !== undefined || part.edits.some((edit) => edit[3]);
    const prefix = namesFiles ? supportPrefix : "";
    const isForSkill = isSkill && (namesFiles || analysis.legend !== undefined);
    const owner = isShared(part) ? parsed : part;
    let known = sections.get(owner);
    if (known?.skill !== parsed || known.prefix !== prefix || known.isForSkill !== isForSkill) {
      const bytes = Buffer.from(renderPart(sourceOf(parsed), analysis, part, supportPrefix, isSkill));
      sections.set(owner, (known = { skill: parsed, prefix, isForSkill, bytes }));
    }
    return known.bytes;
  }

  return {
    skillFolders,
    skill,
    variantOfSkill: (base: string, variant: Variant) => variedSkill(JSON.stringify([base, variant])),
    analysisJobOf,
    support,
    sourceOf,
    sectionOf,
  };
}
