// The targets as inputs of the graph: where each writes, and with which others it shares the project.
import { posix } from "node:path";
import { isFetched } from "../support/paths.ts";
import type { Project, Target } from "../targets/target.ts";
import { chooseTargets, type PlacedTarget } from "./choose-targets.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { IgnoreNodes } from "./ignore-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputFolders } from "./output-folders.ts";
import type { OutputSurvey } from "./output-survey.ts";

export type TargetNodes = ReturnType<typeof defineTargetNodes>;

export function defineTargetNodes(
  { graph }: NodeContext,
  { outline, teamInfo }: ConfigNodes,
  survey: OutputSurvey,
  options: CompilerOptions,
  outputFolders: () => OutputFolders,
  { wouldIgnore, wouldAdd }: IgnoreNodes,
) {
  const placedOf = (name: string) => outputFolders().targets.get(name) as PlacedTarget;
  const placement = graph.input("target", (name) => {
    const { folder = "", code, target } = outputFolders().targets.get(name) ?? {};
    const { configFolder } = outputFolders();
    return { folder, code, inherits: target?.inherits, ...(configFolder !== "." && { configFolder }) };
  });
  const targetNames = graph.input("targets", () => [...outputFolders().targets.keys()]);
  const askedTargets = graph.input("asked-targets", () => options.targets ?? []);

  /** A build of some targets plans with all the config's, so that it writes what a whole build would. */
  const chosenNames = graph.view("chosen-targets", () => {
    const { targets, listed } = chooseTargets(outputFolders().targets, askedTargets(), outline()?.targets, "");
    return targetNames().filter((name) => listed.includes(name) || targets.some((target) => target.name === name));
  });

  /** Where a target writes, which may be below the folder that has its record. */
  function folderOf(name: string): string {
    const { folder } = placement(name);
    const below = placedOf(name).target.subfolder?.(teamInfo());
    return below === undefined ? folder : posix.join(folder, below);
  }

  /** The output of a movable target is installed elsewhere, so it shares nothing. */
  function toolsWith(name: string): { target: Target; folder: string }[] {
    const isAlone = placedOf(name).target.movable;
    const names = isAlone ? [name] : targetNames().filter((each) => each === name || chosenNames().includes(each));
    return names
      .map((each) => ({ target: placedOf(each).target, folder: folderOf(each) }))
      .filter(({ target }) => isAlone || !target.movable);
  }

  /** A path from the output root. It starts with `../` or `git:` if it lies elsewhere. */
  function fromOutputRoot(path: string): string {
    if (isFetched(path)) return path;
    return survey.outputRootPath() === "." ? path : outputFolders().outputRoot.fromRoot(path);
  }

  const isIgnored = (path: string) => wouldIgnore(posix.join(survey.outputRootPath(), path));

  /** A view, since our own entries change the rest of what is known of such a file. */
  const turnsHooksOff = graph.view("turns-hooks-off", (path) => survey.ownTextOf(path)?.turnsHooksOff ?? false);

  const projects = new Map<string, Project>();
  function projectFor(name: string): Project {
    const { locate, ownTextOf, ownSettingOf } = survey;
    const project = projects.get(name) ?? {
      tools: () => toolsWith(name),
      locate,
      ownTextOf,
      turnsHooksOff,
      ownSettingOf,
      fromOutputRoot,
      isIgnored,
      wouldAdd: (path) => wouldAdd(posix.join(survey.outputRootPath(), path)),
    };
    projects.set(name, project);
    return project;
  }

  return {
    placedOf,
    placement,
    folderOf,
    targetNames,
    chosenNames,
    configFolder: graph.input("config-folder", () => outputFolders().configFolder),
    projectFor,
    fromOutputRoot,
    targetIds: placement.ids,
    /** The names by which a config or a text can mean a target: its own, then that of the one it inherits from. */
    namesOf: (name: string): string[] => [name, placement(name).inherits ?? []].flat(),
  };
}

/** How a header names a source. A pin that moves changes no header, so a fetched file's name leaves out its commit. */
export function shownSourceOf(file: string, configFolder: string | undefined): string {
  if (isFetched(file)) return file.replace(/^git:\/*([^@]*)@[\da-f]{12}/, "$1");
  return configFolder === undefined ? file : posix.join(configFolder, file);
}
