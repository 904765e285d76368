// Ships a skill whole. It keeps its bytes, but for what a tool that reads the copy would refuse or misread.
import type { Skill } from "../../artifacts/skill.ts";
import { wholeInWords } from "../../markdown/command-syntax.ts";
import { textFieldOf } from "../../markdown/document-types.ts";
import type { Output } from "../../output/outputs.ts";
import { childOf } from "../../support/paths.ts";
import type { Fields } from "../kit/yaml.ts";
import type { EmitContext } from "../target.ts";
import { commandFiles, loseSyntax, REQUEST } from "./command-copy.ts";
import { descriptionOf, headOf } from "./frontmatter-edits.ts";
import { neighboursOf, placesOf } from "./neighbours.ts";
import { COSTS } from "./placement.ts";
import type { SkillFault } from "./setup-spec.ts";
import {
  homeOfSkill,
  loseToOtherCopies,
  movedKeys,
  otherFilesOf,
  policyOf,
  shortened,
  triggersFor,
  withMovedPaths,
  withPolicy,
} from "./skill-copy.ts";
import { faultsOf, LONGEST_DESCRIPTION, placeSkill, refuses, type SkillPlacement, textsOf } from "./skill-placement.ts";
import { SourceLosses } from "./source-losses.ts";

/** For each fault: the key to point at, what is wrong, and what a copy has instead. */
const FAULTS: Record<SkillFault, readonly [key: string, fault: string, repair: string]> = {
  bom: ["name", "starts with a byte order mark", "leaves that out"],
  yaml: ["description", "has frontmatter that is not valid YAML, or that YAML reads otherwise", "has it in quotes"],
  hint: ["argument-hint", "has an argument-hint that YAML takes for a list", "has it in quotes"],
  name: ["name", "has no `name` that is its folder's", "has that name"],
  description: ["name", "has no description", "has its first line as one"],
  length: [
    "description",
    `has a description of over ${LONGEST_DESCRIPTION} characters`,
    "has the rest of it in when_to_use",
  ],
};

function placementOf(target: string, skill: Skill, context: EmitContext): SkillPlacement {
  const neighbours = neighboursOf(context);
  const { document, files } = skill;
  const inPlace = neighbours.holding(placesOf(skill, context), false);
  const varying = files.filter((file) => file.varies);
  const others = (tool: string) =>
    varying.map((file) => skill.textOf(file)).map((each) => each.expand(each.text(), tool));
  return placeSkill(target, neighbours, {
    isCommand: false,
    texts: document.varies || varying.length > 0 ? textsOf(skill, neighbours.tools, others) : undefined,
    userOnly: Boolean(document.userOnly),
    needsWords: Boolean(document.syntax ?? document.namesSkillFolder),
    inPlace,
    // A tool loads a skill that goes by another name.
    faults:
      inPlace.length === 0 ? [] : faultsOf(skill).filter((fault) => fault !== "name" || !textFieldOf(document, "name")),
  });
}

export function emitSkill(target: string, skill: Skill, context: EmitContext): readonly Output[] {
  const placement = placementOf(target, skill, context);
  const { tool, copy, surplus } = placement;
  const { name, document } = skill;
  const losses = new SourceLosses(target, "skill", skill, context);
  losses.isInPlace = copy.form === "source";
  const isExposed = document.userOnly && !tool.skills?.userOnly;
  loseToOtherCopies(placement, losses);
  if (copy.form === "none") return [];
  if (copy.form === "command") return asCommand(skill, placement, losses, context);

  if (isExposed) losses.loseInvocation("it lets a model start every skill");
  if (!tool.skills?.isNative) {
    losses.loseKeysBut(tool.skills?.honours ?? []);
    loseSyntax(document.syntax ?? [], copy.form === "in-words", losses);
    if (copy.form !== "in-words" && document.namesSkillFolder) {
      const at = skill.positionOf("CLAUDE_SKILL_DIR");
      losses.lose(
        "links",
        `leaves \${CLAUDE_SKILL_DIR} as it is in ${losses.subject}, which it reads from ${copy.location}`,
        { at },
      );
    }
  }
  context.onUse?.({
    file:
      copy.form === "source" ? context.project.fromOutputRoot(skill.file) : `${childOf(copy.location, name)}/SKILL.md`,
    alwaysLoaded: summaryOf(skill, placement).repeat(1 + surplus.length),
  });
  if (copy.form !== "source") return copyOf(skill, placement, losses, context);

  losses.requireUsableInPlace();
  if (
    document.userOnly &&
    tool.skills?.userOnly !== "key" &&
    !isExposed &&
    !(tool.skills?.userOnly === "policy" && policyOf(skill).isUserOnly)
  )
    losses.loseInvocation(
      "it does not know that key",
      "Move the skill out of the tool's folder, so that a build can write what it does know.",
    );
  for (const fault of (copy.penalty ?? 0) > COSTS.wrong ? faultsOf(skill).filter((each) => refuses(tool, each)) : []) {
    const [key, what] = FAULTS[fault];
    losses.lose("frontmatter", `may not load ${losses.subject}, which ${what}`, {
      at: skill.positionOfKey(key),
      remedy: "Correct that.",
    });
  }
  return [];
}

function summaryOf(skill: Skill, { tool }: SkillPlacement): string {
  if (skill.document.userOnly && tool.skills?.userOnly) return "";
  const version = skill.versionFor(tool.name);
  const more = tool.skills?.isNative ? textFieldOf(version, "when-to-use") : undefined;
  return `${skill.name}: ${descriptionOf(skill.name, version)}${more ? ` ${more}` : ""}\n`;
}

/** Another skill is named where this copy's own folder has it, and else at its source. */
function folderOfSibling(skill: Skill, { tool, copy }: SkillPlacement, context: EmitContext) {
  return (name: string) => {
    const there = placementOf(tool.name, skill.sibling(name), context).present.find(
      ({ location }) => location === copy.location,
    );
    return there && there.form !== "command" ? childOf(there.location, name) : undefined;
  };
}

function copyOf(
  skill: Skill,
  placement: SkillPlacement,
  losses: SourceLosses,
  context: EmitContext,
): readonly Output[] {
  const { tool, copy, readers } = placement;
  const { name, document } = skill;
  const folder = childOf(copy.location, name);
  const path = `${folder}/SKILL.md`;
  const home = {
    ...homeOfSkill(tool, folder, copy.form === "as-written"),
    folderOfSkill: folderOfSibling(skill, placement, context),
  };
  const outputs = otherFilesOf(skill, tool.name, home, losses);
  const isAskedFor = (fault: SkillFault) => fault === "name" && skill.isPrefixed;
  const repairs = faultsOf(skill).filter(
    (fault) => isAskedFor(fault) || readers.some((reader) => refuses(reader, fault)),
  );
  for (const fault of repairs.filter((each) => !isAskedFor(each) && refuses(tool, each))) {
    const [key, what, repair] = FAULTS[fault];
    const options = { at: skill.positionOfKey(key), code: "skill-changed", remedy: "Correct that in the source." };
    losses.lose(
      "frontmatter",
      `would refuse or misread ${losses.subject}, which ${what}, so its copy ${repair}`,
      options,
    );
  }
  if (skill.written !== undefined && !skill.isPrefixed)
    losses.lose("name", `gets the skill in ${skill.written} as "${name}", since tools refuse that name`, {
      code: "skill-changed",
    });
  const triggers = triggersFor(readers, document.userOnly, document.modelOnly);

  const isPlain =
    repairs.length + Object.keys(triggers).length === 0 &&
    !document.varies &&
    !document.namesPaths &&
    copy.form === "as-written";
  const content = isPlain ? undefined : changedText();
  outputs.unshift(
    content === undefined ? { type: "copy", path, file: skill.original } : { type: "file", path, content },
  );
  return document.userOnly ? withPolicy(outputs, folder, readers, skill) : outputs;

  function changedText(): string | undefined {
    const version = skill.versionFor(tool.name);
    const moved = withMovedPaths(skill, version.body, home, outputs, losses);
    const body = copy.form === "in-words" ? wholeInWords(moved, skill.tokensIn(moved), REQUEST) : moved;
    const description = descriptionOf(name, version);
    const [kept, rest] = shortened(description);
    const fixes: Record<SkillFault, Fields> = {
      bom: {},
      yaml: {},
      hint: { "argument-hint": textFieldOf(version, "argument-hint") },
      name: { name },
      description: { description },
      length: {
        description: kept,
        [textFieldOf(version, "when-to-use") ? "when-to-use" : "when_to_use"]:
          `${rest} ${textFieldOf(version, "when-to-use") ?? ""}`.trim(),
      },
    };
    const set = Object.assign(
      {},
      triggers,
      movedKeys(skill, version, home, outputs, losses),
      ...repairs.map((fault) => fixes[fault]),
    ) as Fields;
    const text =
      headOf(skill, version, { set, rewrites: repairs.includes("yaml") }) + body + skill.text().slice(document.body[1]);
    return text === skill.text() && !repairs.includes("bom") ? undefined : text;
  }
}

/** For a tool that lets a model start every skill, a skill for users only becomes a command. */
function asCommand(skill: Skill, placement: SkillPlacement, losses: SourceLosses, context: EmitContext): Output[] {
  const { tool, copy } = placement;
  const folder = childOf(tool.folder, `support/skills/${skill.name}`);
  const home = homeOfSkill(tool, folder, false);
  const outputs = otherFilesOf(skill, tool.name, home, losses);
  const lead = outputs.length > 0 ? `This skill's own files are in \`${folder}/\`.\n\n` : "";
  // The other files may link back to it.
  if (lead) outputs.push({ type: "copy", path: `${folder}/SKILL.md`, file: skill.original });
  const command = commandFiles(
    skill,
    skill.name,
    { tool, location: copy.location, home: { ...home, folder: undefined }, lead },
    losses,
    context,
  );
  context.onUse?.({ file: command[0]?.path ?? "", alwaysLoaded: "" });
  return [...command, ...outputs];
}
