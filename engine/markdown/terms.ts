import type { Finding } from "../support/diagnostic.ts";
import { hint, startOf } from "../support/diagnostic.ts";
import { mergeHooks } from "../support/hooks.ts";
import type { SkillTerms } from "./skill-terms.ts";
import type { AgentInput, AgentPart } from "./types.ts";

/** `Bash` covers `Bash(git:*)`. Patterns are not compared with each other, since tools read them differently. */
function approves(allowed: ReadonlySet<string>, tool: string): boolean {
  return allowed.has(tool) || allowed.has(tool.split("(", 1)[0]!);
}

function sharedTools({ name, parts }: AgentInput, findings: Finding[]): string[] {
  if (!parts.some(({ analysis }) => analysis.terms.allowedTools)) return [];
  const allowedByEach = parts.map(({ analysis }) => new Set(analysis.terms.allowedTools));
  const shared = new Set<string>();
  for (const part of parts) {
    const lost: string[] = [];
    for (const tool of part.analysis.terms.allowedTools ?? []) {
      if (shared.has(tool) || allowedByEach.every((allowed) => approves(allowed, tool))) shared.add(tool);
      else lost.push(tool);
    }
    if (lost.length === 0) continue;
    findings.push(
      hint(startOf(part.file), {
        code: "allowed-tools-narrowed",
        message: `${name} does not pre-approve ${lost.join(", ")}, because only some of its skills do`,
        help: "The tool will ask before using them. To pre-approve one, list it under allowed-tools in every skill.",
      }),
    );
  }
  return [...shared];
}

/** One skill's licence is never claimed for another's text. */
function licenseOf(parts: readonly AgentPart[]): string | undefined {
  const first = parts[0]?.analysis.terms.license;
  if (parts.every(({ analysis }) => analysis.terms.license === first)) return first;
  return parts
    .flatMap(({ name, analysis: { terms } }) => (terms.license ? `${name}: ${terms.license}` : []))
    .join("; ");
}

/** A restriction that any one skill has holds for the whole agent. */
function restrictionsOf(parts: readonly AgentPart[]): SkillTerms {
  const isRestricted = ({ analysis: { terms } }: AgentPart) =>
    terms.userOnly || terms.modelOnly || terms.disallowedTools || terms.hooks || terms.strandedHooks;
  if (!parts.some(isRestricted)) return { userOnly: false };
  const having = (...keys: (keyof SkillTerms)[]) =>
    parts.filter(({ analysis }) => keys.some((key) => analysis.terms[key])).map(({ name }) => name);
  const [userOnly, modelOnly, denying] = [having("userOnly"), having("modelOnly"), having("disallowedTools")];
  const hooked = having("hooks", "strandedHooks");
  const hooks = mergeHooks(...parts.map(({ analysis }) => analysis.terms.hooks));
  const strandedHooks = parts.flatMap(({ analysis }) => analysis.terms.strandedHooks ?? []);
  const disallowedTools = [...new Set(parts.flatMap(({ analysis }) => analysis.terms.disallowedTools ?? []))];
  return {
    userOnly: userOnly.length > 0,
    ...(modelOnly.length > 0 && { modelOnly: true }),
    ...(denying.length > 0 && { disallowedTools }),
    ...(hooks && { hooks }),
    ...(strandedHooks.length > 0 && { strandedHooks }),
    sources: { invocation: userOnly, "user-invocable": modelOnly, disallowedTools: denying, hooks: hooked },
  };
}

export function combineTerms(agent: AgentInput, findings: Finding[]): SkillTerms {
  const allowedTools = sharedTools(agent, findings);
  const license = licenseOf(agent.parts);
  return {
    ...(allowedTools.length > 0 && { allowedTools }),
    ...(license && { license }),
    ...(agent.parts.some(({ analysis }) => analysis.namesFolder) && { hasSupportFiles: true }),
    ...restrictionsOf(agent.parts),
  };
}
