// Chooses the folders for one skill, or for one command, which is a skill to the tools that have no commands.
import { digestOf } from "../../../cache/digest.ts";
import type { Invocable } from "../../artifacts/invocable.ts";
import { textFieldOf } from "../../markdown/document-types.ts";
import type { EmitContext } from "../target.ts";
import { type Neighbours, survey, type Tool } from "./neighbours.ts";
import { COSTS, type Copy, place, type Seeker, type Surplus, surplusOf } from "./placement.ts";
import type { SkillFault } from "./setup-spec.ts";
import { PREFERRED_FOLDER } from "./skill-tools.ts";

export const LONGEST_DESCRIPTION = 1024;

/** All that the choice depends on. */
interface Shape {
  readonly isCommand: boolean;
  /** For each tool, something that is equal where the text is. It is empty if the tool is to get nothing. */
  readonly texts?: readonly string[];
  readonly userOnly: boolean;
  /** It has syntax or placeholders that only Claude Code expands. */
  readonly needsWords: boolean;
  /** The locations where its source lies. */
  readonly inPlace: readonly string[];
  /** Those of a source in place. A copy is repaired. */
  readonly faults: readonly SkillFault[];
}

interface SkillCopy extends Copy {
  readonly form: "none" | "source" | "as-written" | "in-words" | "command";
  readonly text: string;
}

export interface SkillPlacement {
  readonly tool: Tool;
  readonly copy: SkillCopy;
  readonly surplus: readonly Surplus<SkillCopy>[];
  /** Every chosen tool that loads the skills at the copy's location. */
  readonly readers: readonly Tool[];
  readonly present: readonly SkillCopy[];
}

export function planSkills(_: unknown, context: EmitContext) {
  return survey(context, ({ skills, commands, loadsCommands = [] }) => [
    ...(skills?.folders ?? []),
    ...(commands ? [commands.folder] : []),
    ...loadsCommands,
  ]);
}

export function faultsOf({ name, document }: Invocable): SkillFault[] {
  const description = textFieldOf(document, "description");
  const faults: SkillFault[] = [...document.faults];
  if (textFieldOf(document, "name") !== name) faults.push("name");
  if (description === undefined) faults.push("description");
  else if (description.length > LONGEST_DESCRIPTION) faults.push("length");
  return faults;
}

export function refuses({ skills }: Tool, fault: SkillFault): boolean {
  return skills?.refuses?.includes(fault) ?? true;
}

/** `others` are the further texts that go with it. */
export function textsOf(
  source: Invocable,
  tools: readonly Tool[],
  others: (tool: string) => readonly string[] = () => [],
) {
  return tools.map(({ name }) => {
    const { fields, body } = source.versionFor(name);
    const isLeftOut = body === "" && source.document.body[1] > source.document.body[0];
    return isLeftOut ? "" : digestOf(JSON.stringify([fields, body, others(name)]));
  });
}

export function placeSkill(target: string, neighbours: Neighbours, shape: Shape): SkillPlacement {
  // Only which texts are equal matters, so that all the skills that vary alike share one search.
  const texts = shape.texts?.map((text) => text && String(shape.texts?.indexOf(text)));
  return neighbours.once([target, { ...shape, texts }], () => {
    const { tools } = neighbours;
    const sources = shape.inPlace.map(
      (location): SkillCopy => ({ location, content: "source", form: "source", text: "0" }),
    );
    const seekers = tools.map((tool, index) =>
      seekerOf(tool, neighbours, shape, sources.length > 0 ? "0" : (texts?.[index] ?? "0")),
    );
    const placement = place(seekers, sources);
    const index = tools.findIndex(({ name }) => name === target);
    const copy = placement.chosen[index] as SkillCopy;
    return {
      tool: tools[index] as Tool,
      copy,
      surplus: surplusOf(seekers[index] as Seeker<SkillCopy>, copy, placement),
      readers: tools.filter((tool) => skillLocationsOf(tool, neighbours).includes(copy.location)),
      present: placement.present,
    };
  });
}

function skillLocationsOf(tool: Tool, neighbours: Neighbours): string[] {
  return (tool.skills?.folders ?? []).map((folder) => neighbours.siteOf(tool, folder).location);
}

function seekerOf(tool: Tool, neighbours: Neighbours, shape: Shape, text: string): Seeker<SkillCopy> {
  const { skills, commands, loadsCommands = [] } = tool;
  const { isCommand, inPlace } = shape;
  const locationOf = (folder: string) => neighbours.siteOf(tool, folder).location;
  const skillLocations = skillLocationsOf(tool, neighbours);
  const commandLocations = isCommand ? [...(commands ? [commands.folder] : []), ...loadsCommands].map(locationOf) : [];
  const loaded = [...skillLocations, ...commandLocations];
  const copy = (location: string, form: SkillCopy["form"], penalty = 0): SkillCopy => {
    // Two commands are one only if they keep Claude Code's format.
    const own = form === "command" && commands?.serialize ? tool.name : "";
    return { location, form, text, penalty, content: form === "source" ? form : `${form} ${text} ${own}` };
  };
  const isExposed = shape.userOnly && !skills?.userOnly;
  const isRefused = shape.faults.some((fault) => refuses(tool, fault));
  const lacksWords = shape.needsWords && !skills?.isNative ? COSTS.detour : 0;

  function asSkill(location: string): SkillCopy[] {
    if (isCommand) return [copy(location, skills?.isNative ? "as-written" : "in-words", commands ? COSTS.detour : 0)];
    if (inPlace.includes(location)) return [copy(location, "source", isRefused ? COSTS.wrong * 2 : lacksWords)];
    return [...(lacksWords ? [copy(location, "in-words")] : []), copy(location, "as-written", lacksWords)];
  }

  function options(): SkillCopy[] {
    if (text === "") return [copy("", "none")];
    const own = commands && locationOf(commands.folder);
    const asCommand = own === undefined ? [] : [copy(own, isCommand && inPlace.includes(own) ? "source" : "command")];
    const preferred = skills?.folders.includes(PREFERRED_FOLDER) ? [locationOf(PREFERRED_FOLDER)] : [];
    const asSkills = [...new Set([...preferred, ...skillLocations])].flatMap(asSkill);
    if (isCommand)
      return commands && (!commands.serialize || !skills?.userOnly) ? asCommand : [...asCommand, ...asSkills];
    if (!isExposed || !commands) return asSkills;
    // Where the tool loads the source anyway, a command beside it would hide nothing.
    return [...asSkills.filter(({ form }) => form === "source"), ...asCommand];
  }

  return {
    options: options(),
    sightOf(other, chosen) {
      const isLoaded = (other.form === "command" ? commandLocations : loaded).includes(other.location);
      if (!isLoaded || (other.form === "source" && !isCommand && isRefused)) return "unseen";
      const isSkill = skillLocations.includes(other.location);
      if (other.text !== text && (skills?.takes !== "first" || chosen.form === "none")) return "wrong";
      if (isExposed && isSkill && chosen.form === "command") return "wrong";
      if (!skills?.takes || (chosen.form === "command" && isSkill)) return "twice";
      const isFirst = skills.takes === "first" && loaded.indexOf(chosen.location) < loaded.indexOf(other.location);
      if (isFirst || other.content === chosen.content) return "shadowed";
      return other.text === text ? "twice" : "wrong";
    },
  };
}
