// Gives a tool a command in its own form, or as a skill that only a user can start.
import type { Command } from "../../artifacts/command.ts";
import type { NewHome } from "../../artifacts/relocate.ts";
import { wholeInWords } from "../../markdown/command-syntax.ts";
import { textFieldOf } from "../../markdown/document-types.ts";
import type { Output } from "../../output/outputs.ts";
import { childOf, wayFrom } from "../../support/paths.ts";
import { notice } from "../kit/documents.ts";
import type { EmitContext } from "../target.ts";
import { commandFiles, loseSyntax, REQUEST } from "./command-copy.ts";
import { descriptionOf, headOf } from "./frontmatter-edits.ts";
import { neighboursOf, placesOf, type Tool } from "./neighbours.ts";
import {
  homeOfSkill,
  loseToOtherCopies,
  movedKeys,
  shortened,
  triggersFor,
  withMovedPaths,
  withPolicy,
} from "./skill-copy.ts";
import { placeSkill, type SkillPlacement, textsOf } from "./skill-placement.ts";
import { SourceLosses } from "./source-losses.ts";

export function emitCommand(target: string, command: Command, context: EmitContext): readonly Output[] {
  const neighbours = neighboursOf(context);
  const { name, document } = command;
  const isForCommands = (location: string) =>
    neighbours.tools.some((tool) =>
      [tool.commands?.folder ?? [], tool.loadsCommands ?? []]
        .flat()
        .some((folder) => neighbours.siteOf(tool, folder).location === location),
    );
  const placement = placeSkill(target, neighbours, {
    isCommand: true,
    texts: document.varies && textsOf(command, neighbours.tools),
    userOnly: Boolean(document.userOnly),
    needsWords: true,
    inPlace: neighbours.holding(placesOf(command, context), true).filter(isForCommands),
    faults: [],
  });
  const { tool, copy, surplus } = placement;
  const losses = new SourceLosses(target, "command", command, context);
  losses.isInPlace = copy.form === "source";
  loseToOtherCopies(placement, losses);
  if (copy.form === "none") return [];
  const isSkill = copy.form === "as-written" || copy.form === "in-words";
  const isNative = !isSkill && !tool.commands?.serialize;
  if (isNative && command.skillName !== name && !command.path.includes("/"))
    losses.lose("name", `has a skill with the name of ${losses.subject}, and starts the skill`, {
      remedy: "Rename one of them.",
    });

  let outputs: readonly Output[] = [];
  if (copy.form === "source") losses.requireUsableInPlace();
  else if (isSkill) outputs = asSkill(command, placement, losses, context);
  else if (isNative) outputs = asWritten(command, tool, copy.location, losses, context);
  else
    outputs = commandFiles(
      command,
      command.path,
      { tool, location: copy.location, home: homeOfCommand(tool) },
      losses,
      context,
    );
  // Claude Code offers its commands to the model.
  const isListed = isNative ? !document.userOnly : (isSkill || surplus.length > 0) && !tool.skills?.userOnly;
  context.onUse?.({
    file: outputs[0]?.path ?? context.project.fromOutputRoot(command.file),
    alwaysLoaded: isListed ? `${name}: ${descriptionOf(name, command.versionFor(target))}\n` : "",
  });
  return outputs;
}

function homeOfCommand({ folder, isMovable }: Tool): NewHome {
  return {
    rooted: (path) => (isMovable ? `\${CLAUDE_PLUGIN_ROOT}/${wayFrom(folder, path)}` : path),
    filesFolder: childOf(folder, "support/_files"),
    isSelfContained: isMovable,
  };
}

function asWritten(
  command: Command,
  tool: Tool,
  location: string,
  losses: SourceLosses,
  context: EmitContext,
): Output[] {
  const outputs: Output[] = [];
  const version = command.versionFor(tool.name);
  const home = homeOfCommand(tool);
  const body = withMovedPaths(command, version.body, home, outputs, losses);
  const model = command.modelFor(tool.name);
  const set = {
    ...movedKeys(command, version, home, outputs, losses),
    ...(model !== textFieldOf(version, "model") && { model }),
  };
  // Frontmatter with only a comment is not valid to every reader, and a first line would become the description.
  const hasFields = version.fields.length > 0;
  const text = hasFields
    ? `${headOf(command, version, { set, notice: notice(context) })}${body}\n`
    : `${body}\n\n<!-- ${notice(context)} -->\n`;
  return [{ type: "file", path: `${childOf(location, command.path)}.md`, content: text }, ...outputs];
}

function asSkill(
  command: Command,
  placement: SkillPlacement,
  losses: SourceLosses,
  context: EmitContext,
): readonly Output[] {
  const { tool, copy, readers } = placement;
  const { name, skillName, document } = command;
  const folder = childOf(copy.location, skillName);
  const outputs: Output[] = [];
  const version = command.versionFor(tool.name);
  const home = { ...homeOfSkill(tool, folder, false), keeps: undefined };
  const moved = withMovedPaths(command, version.body, home, outputs, losses);
  const tokens = copy.form === "in-words" ? command.tokensIn(moved) : [];
  if (skillName !== name)
    losses.lose("name", `gets ${losses.subject} as a skill whose name ends in -command, since a skill has its own`, {
      remedy: "Rename one of them.",
    });
  if (!tool.skills?.isNative) losses.loseKeysBut(tool.skills?.honours ?? []);
  loseSyntax(
    tokens.map(({ kind }) => kind),
    true,
    losses,
  );
  if (!tool.skills?.userOnly) {
    const reason = "its tools have no commands, and not all of them keep a skill from the model";
    if (document.userOnly) losses.loseInvocation(reason);
    else losses.lose("invocation", `may let a model start ${losses.subject}: ${reason}`, { severity: "hint" });
  }
  const [description, rest] = shortened(descriptionOf(name, version));
  if (rest) losses.loseKey("frontmatter", "description", "a skill's is cut at 1,024 characters");
  const set = { name: skillName, description, "disable-model-invocation": true, ...triggersFor(readers, true, false) };
  const fields = [["name", "", "name"] as const, ["description", "", "description"] as const, ...version.fields];
  const head = headOf(
    command,
    { ...version, fields },
    { set: { ...movedKeys(command, version, home, outputs, losses), ...set }, rewrites: true, notice: notice(context) },
  );
  const own: Output = {
    type: "file",
    path: `${folder}/SKILL.md`,
    content: `${head}${wholeInWords(moved, tokens, REQUEST)}\n`,
  };
  return withPolicy([own, ...outputs], folder, readers);
}
