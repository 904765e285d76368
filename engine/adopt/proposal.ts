// All that adopting would write, given what a build has refused so far.
import { posix } from "node:path";
import type { NewFile } from "../init/new-files.ts";
import { type Claim, instructionsPlace } from "../output/records/adoption-claims.ts";
import { unique } from "../support/collections.ts";
import { everyTarget } from "../targets/index.ts";
import { type Choice, choose, isInstructions } from "./choose.ts";
import { type Config, configText } from "./config-text.ts";
import { copyOf, isWrittenBack, originalsOf, sourceOf } from "./copies.ts";
import { entriesFor, isListedTwin } from "./entries.ts";
import { isInstructionCopy, unwrittenCopy, writerOf } from "./instruction-copies.ts";
import type { Found, Left, Refusal } from "./model.ts";
import { ORIGINALS } from "./originals.ts";
import { entriesOf, isRefusal, type Project } from "./project.ts";
import { chooseSettings, isListed } from "./settings/choose.ts";
import type { Settings } from "./settings/model.ts";
import type { Survey } from "./survey.ts";

export interface Proposal {
  readonly choices: readonly Choice[];
  /** The files that another now stands for, each with that source. */
  readonly succeeded: ReadonlyMap<Found, string>;
  readonly settings: readonly Settings[];
  readonly left: readonly Left[];
  readonly targets: readonly string[];
  readonly copies: readonly NewFile<string | Buffer>[];
  readonly claims: readonly Claim[];
  readonly config: string;
}

export interface Situation extends Survey {
  readonly project: Project;
  readonly config: Config;
  /** The targets that were asked for, or that another tool's config names. */
  readonly targets: readonly string[];
  /** It grows as copies and trial builds fail. */
  readonly refused: Map<Found | Settings, Refusal>;
  /** The copies of instructions that were refused since no target writes them, each with its source. */
  readonly unwritten: Map<Found, string>;
}

export function propose(situation: Situation): Proposal {
  const { project, config, candidates, copied, refused, unwritten } = situation;
  const agents = config.layers.flatMap(({ skills }) =>
    [Object(skills).atomic, Object(skills).composed].flatMap(entriesOf),
  );
  const { choices, left } = choose(project, candidates, refused, new Set(agents.map(([name]) => name)));

  const succeeded = new Map(
    choices.flatMap((choice) =>
      [
        ...(choice.isCopied ? [choice.found] : []),
        ...choice.twins.filter((twin) => !twin.place.listed && !isListedTwin(situation, choice, twin)),
      ].map((found) => [found, sourceOf(choice)] as const),
    ),
  );
  // A build that writes somewhere else replaces nothing here.
  const isBuiltHere = project.outDir === project.root;
  // A config that was deleted took the force of its claims with it.
  const replaced = [...(config.text === undefined ? copied : []), ...succeeded].filter(
    ([found, source]) => isBuiltHere && mayReplace(project, found, posix.basename(source, ".md")),
  );
  const moved = new Map(replaced.map(([{ file }, source]) => [file, source]));
  const refusedBefore = refused.size;
  const copies = choices.flatMap((choice) => {
    const files = choice.isCopied ? copyOf(project, choice, moved) : [];
    if (isRefusal(files)) refused.set(choice.found, files);
    return isRefusal(files) ? [] : files;
  });
  const settings = chooseSettings(config, situation.settings, refused);
  const targets = targetsOf(situation, choices, settings.taken);
  const ownerOf = (found: Found) => (isInstructions(found) ? writerOf(found, targets) : found.place.target);
  for (const choice of choices) {
    const twins = choice.twins.filter((twin) => succeeded.has(twin) && isInstructionCopy(choice, twin));
    for (const twin of twins.filter(({ path }) => !project.isIgnored(path))) {
      if (isBuiltHere && ownerOf(twin) !== undefined) replaced.push([twin, sourceOf(choice)]);
      else {
        refused.set(twin, unwrittenCopy(choice.found, isBuiltHere));
        if (isBuiltHere) unwritten.set(twin, sourceOf(choice));
      }
    }
  }
  if (refused.size > refusedBefore) return propose(situation);

  const claims = [...replaced, ...unwritten].flatMap(([found, copy]): Claim[] => {
    const waits = unwritten.has(found) ? { keptIn: ORIGINALS } : undefined;
    const owner = everyTarget.find(({ name }) => (waits ? targets.includes(name) : name === ownerOf(found)));
    if (!owner) return [];
    const target = isInstructions(found) ? instructionsPlace(owner.folder, found.file) : owner;
    return originalsOf(found).map((path) => ({ target, path, copy, waits }));
  });
  const entries = entriesFor(situation, choices, [...project.left, ...left]);
  return {
    choices,
    succeeded,
    settings: settings.taken,
    left: [...left, ...settings.left],
    targets,
    copies: [...copies, ...settings.taken.flatMap(({ copy }) => (copy ? [copy] : []))],
    claims: [...claims, ...(isBuiltHere ? settings.claims : [])],
    config: configText(config, targets, [...entries, ...settings.entries]),
  };
}

/** Only a file in a tool's own folder has a successor, and Claude Code's rules always stay. */
function mayReplace(project: Project, found: Found, name: string): boolean {
  const { kind, path, place, isNative, isPinned } = found;
  if (place.target === undefined || isInstructions(found) || project.realOf(path) !== path) return false;
  if (kind === "rule" && isNative && place.target === "claude-code") return false;
  return !isPinned || isWrittenBack(found, name);
}

/** Those asked for, and each tool that had some of what is newly taken. */
function targetsOf(
  { project, config, targets, copied }: Situation,
  choices: readonly Choice[],
  settings: readonly Settings[],
): string[] {
  const taken = choices.flatMap(({ found, twins }) => [found, ...twins]).filter(({ place }) => !place.listed);
  const places = taken.flatMap(({ place, aliases }) => [place, ...aliases.map((alias) => alias.place)]);
  const had = new Set(places.map(({ target, plugin }) => target ?? (plugin === undefined ? undefined : "claude-code")));
  if (config.text === undefined) for (const { place } of copied.keys()) had.add(place.target);
  for (const each of settings) if (!isListed(config, each)) had.add(each.target);
  const present = [config.layers[0].targets ?? []].flat().map(String);
  // Both write to Claude Code's folder.
  if (present.includes("agent-teams")) had.delete("claude-code");
  const all = unique([...present, ...targets, ...everyTarget.flatMap(({ name }) => (had.has(name) ? name : []))]);
  if (all.length > 0 || config.text !== undefined) return all;
  return [project.has("AGENTS.md") ? "codex" : "claude-code"];
}
