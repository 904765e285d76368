// Claude Code starts a skill in place of a command with its name, so a skill that we write can hide a user's command.
import { posix } from "node:path";
import { SHARED_FOLDER } from "../files/ids.ts";
import type { CompiledOutput } from "../output/compiled-output.ts";
import { type Finding, startOf } from "../support/diagnostic.ts";
import { childOf } from "../support/paths.ts";
import { lossFinding } from "../targets/kit/loss.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { EmitNodes } from "./emit-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputSurvey, SurveyOptions } from "./output-survey.ts";
import type { TargetNodes } from "./target-nodes.ts";

const isSkill = ({ artifact, path }: CompiledOutput) =>
  (artifact.kind === "skill" || artifact.kind === "flow") && path.endsWith("/SKILL.md");

/** Gives a function that reports the commands which a target's outputs hide, of those that the config does not list. */
export function defineShadowedCommands(
  { graph }: NodeContext,
  { stamps, reader, outputFolders }: Pick<SurveyOptions, "stamps" | "reader" | "outputFolders">,
  nodes: ConfigNodes & TargetNodes & OutputSurvey & EmitNodes,
) {
  // One stamp serves however many skills there are. The input has no value, since our own commands change the listing.
  const stampFolder = graph.input(SHARED_FOLDER.name, (folder) => {
    stamps.take(SHARED_FOLDER.of(folder));
    return null;
  });

  function namesIn(folder: string): Set<string> {
    stampFolder(folder);
    const listing = reader.folder(folder);
    const entries = listing.kind === "folder" ? listing.entries : [];
    return new Set(entries.flatMap(({ name }) => (name.endsWith(".md") ? posix.basename(name, ".md") : [])));
  }

  function isUsersOwn(path: string): boolean {
    const real = outputFolders().outputRoot.shown(nodes.locate(path).real);
    return nodes.ownTextOf(path) !== undefined && !nodes.outputsIn(real, nodes.outDir() ?? undefined).includes(real);
  }

  return (target: string, outputs: readonly CompiledOutput[]): Finding[] => {
    const { setup, movable } = nodes.placedOf(target).target;
    const folder = setup?.skills?.isNative && !movable ? setup.commands?.folder : undefined;
    if (folder === undefined || !outputs.some(isSkill)) return [];
    const { outputRoot } = outputFolders();
    const names = namesIn(outputRoot.shown(folder));
    // Their own emitter speaks for the commands that are listed.
    for (const name of nodes.loaderOf("command").names()) names.delete(name);
    return [...names].flatMap((name) => {
      const path = childOf(folder, `${name}.md`);
      const skill = outputs.find((output) => output.artifact.name === name && isSkill(output));
      if (!skill || !isUsersOwn(path)) return [];
      const loss = {
        target,
        name: "name",
        of: name,
        isRestriction: false,
        at: startOf(outputRoot.shown(path)),
        message: `${target} starts the ${skill.artifact.kind} "${name}" in place of your command with that name`,
        remedy: "Rename one of them.",
      };
      return lossFinding(loss, [nodes.teamInfo().acceptLoss]) ?? [];
    });
  };
}
