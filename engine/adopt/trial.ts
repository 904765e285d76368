// Tries a proposal with the real compiler, so that a file which would fail the build is left out of it.
import { join, posix } from "node:path";
import { parseDocument } from "yaml";
import type { AcceptedLosses } from "../config/model.ts";
import type { Draft } from "../files/draft-reader.ts";
import { uniqueByJson } from "../support/collections.ts";
import type { Diagnostic } from "../support/diagnostic.ts";
import { slugOf } from "../support/names.ts";
import { isWithin, parentOf } from "../support/paths.ts";
import type { Choice } from "./choose.ts";
import type { Config } from "./config-text.ts";
import { sourceOf } from "./copies.ts";
import { fromConfig } from "./entries.ts";
import type { Found, Refusal } from "./model.ts";
import { AGAIN } from "./project.ts";
import { type Proposal, propose, type Situation } from "./proposal.ts";
import { isListed } from "./settings/choose.ts";
import { type Settings, sourceOfSettings } from "./settings/model.ts";

/** Checks the team that a config would be with these files saved, and writes nothing. Paths start from the config. */
export type Trial = (config: string, files: Draft["files"]) => Promise<TrialResult>;

interface TrialResult {
  readonly diagnostics: readonly Diagnostic[];
  readonly acceptLoss?: AcceptedLosses;
}

/** That outputs are missing is no fault, a loss is the user's to accept, and the trial fetches nothing. */
const EXPECTED = /^(?:output-(?:missing|changed|leftover)|lost-restriction|offline)$/;

const ABOUT_AN_OUTPUT = /^(?:foreign-file|invalid-output|output-(?:blocked|clash))$/;

export async function proposeWhatBuilds(situation: Situation, trial: Trial) {
  const { project, config, refused } = situation;
  let accepted: AcceptedLosses | undefined;
  for (;;) {
    const proposal = propose(situation);
    const files = [[config.file, accepting(proposal.config, accepted)] as const, ...proposal.copies];
    const draft = new Map(files.map(([path, content]) => [fromConfig(config, path), { bytes: Buffer.from(content) }]));
    const { diagnostics, acceptLoss } = await trial(join(project.root, config.file), draft);
    const claimed = new Set(proposal.claims.map(({ path }) => path));
    // Several targets can have one fault.
    const errors = uniqueByJson(diagnostics)
      .map(asABuildSaysIt)
      .map((each) => ({ ...each, file: posix.join(parentOf(config.file), each.file) }))
      .filter(
        ({ severity, code, file }) =>
          severity === "error" && !EXPECTED.test(code) && !(code === "foreign-file" && claimed.has(file)),
      );
    const blamed = errors.flatMap((error) => blame(error, proposal, config));
    for (const [culprit, refusal] of blamed) if (!refused.has(culprit)) refused.set(culprit, refusal);
    if (blamed.length > 0) continue;
    // A lost restriction ends a build before it looks at what is in the way of its outputs.
    if (accepted || !diagnostics.some(({ code }) => code === "lost-restriction")) return { proposal, errors };
    accepted = acceptLoss ?? {};
  }
}

/** A check tells of a file that is in the way only in its advice. */
function asABuildSaysIt(diagnostic: Diagnostic): Diagnostic {
  const [, message, help = ""] = /^(.* Skillkiln did not write it)\. (.*)$/s.exec(diagnostic.help) ?? [];
  return message === undefined ? diagnostic : { ...diagnostic, code: "foreign-file", message, help };
}

function accepting(config: string, losses: AcceptedLosses | undefined): string {
  if (!losses) return config;
  const document = parseDocument(config);
  document.set("acceptLoss", losses);
  return document.toString({ lineWidth: 0 });
}

function blame(
  { code, file, message, help }: Diagnostic,
  { choices, settings }: Proposal,
  config: Config,
): [Found | Settings, Refusal][] {
  const open = choices.filter(({ found }) => !found.place.listed);
  const placeOf = (choice: Choice) => (choice.found.kind === "skill" ? parentOf(sourceOf(choice)) : sourceOf(choice));
  const holder = open.find((choice) => isWithin(file, placeOf(choice)));
  const failing = { reason: `would fail a build: ${message}`, help };
  if (ABOUT_AN_OUTPUT.test(code) && !holder) {
    // An output that has no valid path is reported in the config.
    const output = file === config.file ? (/(?<![\w/])\.\w+\/\S+/.exec(message)?.[0] ?? "") : file;
    const inTheWay = { reason: `would be built over ${file}, which stays yours`, help: `Rename one, ${AGAIN}` };
    const makers = open.filter((choice) => isNamedAfter(output, choice));
    if (makers.length > 0 || code === "foreign-file")
      return makers.map(({ found }) => [found, code === "foreign-file" ? inTheWay : failing]);
  }
  // Of two sources with one name, the error stands in the config.
  const isMeant = (source: string) => source === file || message.includes(` ${fromConfig(config, source)}`);
  const suspects = settings.filter(
    (each) => !each.sameAs && !isListed(config, each) && isMeant(sourceOfSettings(each)),
  );
  const culprit =
    holder?.found ??
    suspects.find((each) => sourceOfSettings(each) === file && message.includes(each.kind)) ??
    suspects.find((each) => sourceOfSettings(each) === file) ??
    suspects[0] ??
    open.findLast((choice) => isMeant(sourceOf(choice)))?.found;
  return culprit ? [[culprit, failing]] : [];
}

/** Whether an output in a tool's folder has the name that a build would give this source's. */
function isNamedAfter(output: string, { found: { kind }, name }: Choice): boolean {
  const [, folder, ...rest] = output.split("/");
  // Below a skill's folder, the names are its author's.
  const parts = folder === "skills" ? rest.slice(0, 1) : rest;
  return (
    (kind === "agent") === (folder === "agents") && parts.some((part) => slugOf(part.replace(/\..*/, "")) === name)
  );
}
