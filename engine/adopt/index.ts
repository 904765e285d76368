import { basename, join, resolve } from "node:path";
import { configIn, realPathOf } from "../files/disk.ts";
import { Repository } from "../repository/repository.ts";
import { type Diagnostic, error, hasErrors, type Problem, startOf, warning } from "../support/diagnostic.ts";
import { CONFIG_NAMES, isSkillfoldFile, overrideNamesOf, slugOf } from "../support/names.ts";
import { leadsOutside, relativeTo } from "../support/paths.ts";
import { suggest } from "../support/spelling.ts";
import { everyTarget } from "../targets/index.ts";
import { draftAgentSmith } from "./agent-smith.ts";
import type { Config } from "./config-text.ts";
import { Draft } from "./draft.ts";
import { rulesyncTargets } from "./formats/rulesync.ts";
import { readLedger } from "./ledger.ts";
import type { Adopted, Left } from "./model.ts";
import { readOriginals } from "./originals.ts";
import { adoptedIn, warningsAbout } from "./outcome.ts";
import { isRefusal, Project } from "./project.ts";
import { save } from "./save.ts";
import { adoptedSettings, warningsAboutSettings } from "./settings/choose.ts";
import { draftSkillfold } from "./skillfold.ts";
import { survey } from "./survey.ts";
import { proposeWhatBuilds, type Trial } from "./trial.ts";

export interface AdoptOptions {
  /** The folder that has the config, or is to get one. The working directory by default. */
  readonly folder?: string;
  /** To build for, besides the tools whose files are found. */
  readonly targets?: readonly string[];
  /** Gives the same result, and writes nothing. */
  readonly dryRun?: boolean;
}

export interface AdoptResult {
  readonly ok: boolean;
  /** What the paths here start from: the folder, or the one above it that its config's `outDir` names. */
  readonly root: string;
  readonly diagnostics: readonly Diagnostic[];
  /** The files that are new or changed. None if there is an error. */
  readonly written: readonly string[];
  readonly adopted: readonly Adopted[];
  /** Each is also a `not-adopted` warning. */
  readonly left: readonly Left[];
  readonly targets: readonly string[];
}

export async function adopt(
  { folder = ".", targets: asked = [], dryRun = false }: AdoptOptions,
  trial: Trial,
): Promise<AdoptResult> {
  const { project, file: configFile } = projectOf(resolve(folder));
  const { root, diagnostics, left } = project;
  const refuse = (file?: string, problem?: Problem): AdoptResult => {
    if (file !== undefined && problem) project.report(error(startOf(file), problem));
    return { ok: false, root, diagnostics, written: [], adopted: [], left, targets: [] };
  };

  const draft = new Draft();
  const config = configOf(project, configFile, draft);
  if (!config || hasErrors(diagnostics)) return refuse();
  const names = everyTarget.map(({ name }) => name);
  const unknown = asked.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const help = suggest(unknown, names) ?? `The targets are ${names.join(", ")}.`;
    return refuse(".", { code: "unknown-target", message: `Unknown target "${unknown}"`, help });
  }
  const [ledger, originals] = [readLedger(project), readOriginals(project)];
  if (!ledger || !originals) return refuse();

  const targets = [...asked, ...draft.targets, ...(config.text === undefined ? rulesyncTargets(project) : [])];
  const situation = {
    ...survey(project, config, ledger, draft.installed),
    project,
    config,
    targets,
    refused: new Map(),
    unwritten: new Map(),
  };
  const { proposal, errors } = await proposeWhatBuilds(situation, trial);
  const adopted = [...adoptedIn(proposal), ...adoptedSettings(config, proposal.settings)];
  for (const { kind, file, ...refusal } of proposal.left) project.leave(kind, file, refusal);
  for (const { file, reason, help } of left)
    project.report(warning(startOf(file), { code: "not-adopted", message: `Not adopted: ${file} ${reason}`, help }));
  if (config.text === undefined && adopted.length === 0 && !draft.isFromManifest) {
    const help = "It looks in each tool's folders, in plugins and in .rulesync. To start afresh, run `skillkiln init`.";
    return refuse(".", { code: "nothing-to-adopt", message: "There is nothing to adopt here", help });
  }
  for (const finding of [...warningsAbout(proposal), ...warningsAboutSettings(proposal.settings)])
    project.report(finding);
  for (const { message, ...rest } of errors)
    diagnostics.push({ ...rest, severity: "warning", message: `A build will stop at this: ${message}` });
  const written = save(situation, proposal, { ledger, originals }, dryRun);
  return written ? { ok: true, root, diagnostics, written, adopted, left, targets: proposal.targets } : refuse();
}

/** A config whose `outDir` is above it, in its repository, is the config of that larger project. */
function projectOf(folder: string): { project: Project; file?: string } {
  const own = new Project(folder);
  const name = own.stat(".")?.isDirectory() ? configIn(own.root) : undefined;
  if (name === undefined) return { project: own };
  const { outDir } = own.yaml(name) ?? {};
  const output = realPathOf(resolve(own.root, typeof outDir === "string" ? outDir.replaceAll("\\", "/") : "."));
  const holds = (outer: string, inner: string) => !leadsOutside(relativeTo(outer, inner));
  const root = holds(output, own.root) && holds(Repository.around(own.root)?.top ?? output, output) ? output : own.root;
  return { project: new Project(root, output), file: relativeTo(root, join(own.root, name)) };
}

/** The project's own config, or the start of a new one. Undefined, and reported, if adopting cannot go on. */
function configOf(project: Project, file: string | undefined, draft: Draft): Config | undefined {
  const values = file === undefined ? {} : project.yaml(file);
  if (!values) return undefined;
  if (file === undefined || (isSkillfoldFile(file) && values.name === undefined)) {
    if (file !== undefined) draftSkillfold(project, draft, file, values);
    draft.isFromManifest = draftAgentSmith(project, draft) || file !== undefined;
    return { file: CONFIG_NAMES[0], layers: [{ name: slugOf(basename(project.root), 48) || "team", ...draft.config }] };
  }
  const bytes = project.bytes(file);
  if (isSkillfoldFile(file) || isRefusal(bytes)) {
    const message = `${file} is a team config already, and adopt adds only to a skillkiln.yaml`;
    return void project.report(
      error(startOf(file), { code: "config-exists", message, help: "List more sources in it yourself." }),
    );
  }
  const override = overrideNamesOf(file).find((name) => project.has(name));
  return {
    file,
    layers: [values, (override === undefined ? undefined : project.yaml(override)) ?? {}],
    text: bytes.toString(),
  };
}
