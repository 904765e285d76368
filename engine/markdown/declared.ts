import type { Finding } from "../support/diagnostic.ts";
import { warning } from "../support/diagnostic.ts";
import { readToolList } from "../support/tool-list.ts";
import { trimmedTextOf } from "./document-types.ts";
import { type Frontmatter, unclosedFrontmatter } from "./frontmatter.ts";
import { deniedToolsIn, isOn, positionOf, switchesOf } from "./restrictions.ts";
import { hooksIn } from "./skill-hooks.ts";
import type { SkillTerms } from "./skill-terms.ts";
import type { SkillInput } from "./types.ts";
import { misspeltKeysIn } from "./unread-keys.ts";

/** Fields that change how a tool runs a skill, and that a composed agent does not carry. Others only describe it. */
const NOT_CARRIED = new Map([
  ["hooks", "Only hooks that can block are carried. Set these in the agent's hooks in the config."],
  ["tools", "Set the agent's tools in the config to limit it to these, or write allowed-tools to pre-approve them."],
  ["model", "Set the agent's model in the config."],
  ["effort", "Set the agent's effort in the config."],
  ["context", "Give the skill an agent of its own to run it in a separate context."],
  ["agent", "Compose the skill into the agent that should run it."],
  ["paths", "Say in the agent's description which files it is for."],
  ["arguments", "Say in the skill's text what it needs to be told."],
  ["shell", "Name the shell in the skill's text."],
]);

/** What a skill's frontmatter means for composing it. */
export function declaredIn(
  frontmatter: Frontmatter | undefined,
  skill: SkillInput,
  findings: Finding[],
): { description?: string; terms: SkillTerms } {
  if (!frontmatter) return { terms: { userOnly: false } };
  const { fields, unclosed } = frontmatter;
  if (unclosed) findings.push(unclosedFrontmatter(skill.file));
  const description = trimmedTextOf(fields.get("description"));
  // Most skills say no more than this.
  if (
    frontmatter.faultyText === undefined &&
    frontmatter.entries.every(([key]) => key === "name" || key === "description")
  )
    return { description, terms: { userOnly: false } };
  findings.push(...misspeltKeysIn(frontmatter, "skill", skill));
  const hooks = hooksIn(frontmatter, skill, findings);
  for (const [key, value] of fields) {
    const help = NOT_CARRIED.get(key);
    if (!help || !isOn(value) || (key === "hooks" && hooks)) continue;
    const message = `The ${key} field of ${skill.name} does not carry over into a compiled agent`;
    findings.push(warning(positionOf(key, skill), { code: "frontmatter-dropped", message, help }));
  }
  const allowedTools = readToolList(fields.get("allowed-tools")).tools;
  const license = trimmedTextOf(fields.get("license"));
  const disallowedTools = deniedToolsIn(frontmatter, skill, findings);
  const modelOnly = switchesOf(frontmatter, "user-invocable").includes(false);
  return {
    description,
    terms: {
      ...(allowedTools.length > 0 && { allowedTools }),
      ...(license && { license }),
      ...(disallowedTools.length > 0 && { disallowedTools }),
      ...(modelOnly && { modelOnly }),
      ...hooks,
      userOnly: switchesOf(frontmatter, "disable-model-invocation").includes(true),
    },
  };
}
