import type { TargetAgent } from "../target.ts";
import type { Format } from "./format.ts";
import type { Fields } from "./yaml.ts";

export function standardFields({ terms }: TargetAgent): Fields {
  return { license: terms.license, "allowed-tools": terms.allowedTools?.join(" ") || undefined };
}

/** A skill of the Agent Skills standard, under `skills/`. */
export const standardSkill = {
  path: (name) => `skills/${name}/SKILL.md`,
  keeps: ["license", "allowed-tools"],
  lacks: "the orchestrator is a skill, which runs with the settings of the session that invokes it",
  fields: standardFields,
} satisfies Format;

/** The same, for tools that honour `disable-model-invocation`. */
export const guardedSkill = {
  ...standardSkill,
  keeps: [...standardSkill.keeps, "invocation"],
  fields: (agent) => ({ ...standardFields(agent), "disable-model-invocation": agent.terms.userOnly || undefined }),
} satisfies Format;
