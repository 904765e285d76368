import { posix } from "node:path";
import { NOBODY } from "../artifacts/kind.ts";
import type { Reference } from "../artifacts/markdown-source.ts";
import { byReference, leavesOf, originOf, settingsOf } from "../config/declarations.ts";
import type { AgentSettings, ComposedSkill } from "../config/model.ts";
import type { Variable } from "../config/setup-model.ts";
import type { TeamDefinition } from "../config/team-definition.ts";
import { checkPower } from "../config/trust.ts";
import { variablesOf } from "../config/variables.ts";
import { type Composition, composeAgent, dedupeSkills } from "../markdown/compose-entry.ts";
import type { PathMention } from "../markdown/path-mentions.ts";
import { isPublished } from "../sources/support-files.ts";
import { type Origin, positionAt, startOf } from "../support/diagnostic.ts";
import { isWithin } from "../support/paths.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { FlowNodes, FlowPart } from "./flow-nodes.ts";
import { agentArgument } from "./node-arguments.ts";
import type { NodeContext } from "./node-context.ts";
import { placedIn, type Skill, type SkillNodes, skillArgumentOf } from "./skill-nodes.ts";
import type { Sources } from "./source-reader.ts";
import type { Variant, VariationNodes } from "./variation-nodes.ts";

/** All that the config says about one agent. */
export interface AgentDefinition extends Omit<FlowPart, "generated"> {
  /** Undefined for an atomic skill or a Markdown agent, which brings its own. */
  readonly description?: string;
  /** Arguments of skill nodes, in order. */
  readonly parts: readonly string[];
  readonly settings: AgentSettings;
  readonly privateValues?: ComposedSkill["privateValues"];
  readonly dedupe: boolean;
  readonly budget?: number;
  readonly markdown?: ComposedSkill["markdown"];
  readonly variables?: readonly Variable[];
  readonly at: Origin;
}

export type AgentNodes = ReturnType<typeof defineAgentNodes>;

export function defineAgentNodes(
  { graph, report }: NodeContext,
  { config }: ConfigNodes,
  skills: SkillNodes,
  { flowPartOf }: FlowNodes,
  { variantOf }: VariationNodes,
  { resolveReference, trust }: Sources,
) {
  const agentDefinition = graph.view("agent-definition", (name): AgentDefinition => {
    const { declarations, privateFiles } = config() as TeamDefinition;
    const declared = byReference(declarations).get(name);
    const { generated, ...part } = flowPartOf(name);
    const composed = declared?.kind === "composed" ? declared : undefined;
    return {
      description: declared
        ? declared.kind === "role"
          ? declared.role.description
          : composed?.description
        : generated?.description,
      parts: (declared ? leavesOf(declarations, declared) : []).flatMap((leaf) => skillArgumentOf(leaf) ?? []),
      settings: declared ? settingsOf(declared) : {},
      privateValues: composed?.privateValues,
      dedupe: composed?.dedupe ?? true,
      budget: composed?.budget,
      markdown: composed?.markdown,
      variables: composed?.vars && variablesOf(composed.vars, composed.at, privateFiles),
      ...part,
      at: declared ? originOf(declared) : (generated?.at as Origin),
    };
  });

  /** The skills that could be read. The others are reported, and fail the build. */
  function skillsOf(name: string, recipient = NOBODY): { argument: string; skill: Skill }[] {
    const { parts, variables } = agentDefinition(name);
    return parts.flatMap((argument) => {
      const skill = skills.skill(argument);
      const used = skill?.analysis.variables;
      if (!used) return skill ? { argument, skill } : [];
      return {
        argument,
        skill: skills.variantOfSkill(argument, variantOf(used, recipient.target, { name, variables }, recipient)),
      };
    });
  }

  /** Where a path in one of an agent's skills leads. */
  function referenceIn(skill: Skill, mention: PathMention): Reference | undefined {
    const [source, start] = [skills.sourceOf(skill), skill.analysis.body[0]];
    return resolveReference(mention, source.slice(start + mention.start, start + mention.end), {
      file: skill.file,
      skillFolder: skill.folder,
      carries: (path) => skill.supportFiles.some((file) => isWithin(file, path.replace(/\/$/, ""))),
      positionOf: () => positionAt(skill.file, source, start + mention.start),
    });
  }

  /** An agent whose skills do not vary is composed once for all targets. */
  function compositionFor(name: string, target: string | undefined) {
    const varies =
      target !== undefined && agentDefinition(name).parts.some((part) => skills.skill(part)?.analysis.variables);
    return composition(agentArgument.of(name, varies ? target : undefined));
  }

  const partOf = (skill: Skill) => ({
    name: skill.analysis.name,
    file: skill.file,
    folderName: posix.basename(skill.folder),
    supportFiles: skill.supportFiles,
    analysis: skill.analysis,
    source: () => skills.sourceOf(skill),
  });

  /** Dedupe among those skills of an agent that may repeat each other. An edit to any other skill leaves it alone. */
  const repeats = graph.view("repeats", (argument) => {
    const involved = (JSON.parse(argument) as [string, Variant | null][]).map(([base, variant]) =>
      variant ? skills.variantOfSkill(base, variant) : (skills.skill(base) as Skill),
    );
    return dedupeSkills(involved.map(partOf));
  });

  const composition = graph.rule("agent", (argument): Omit<Composition, "findings"> => {
    const { name, target } = agentArgument.read(argument);
    const agent = agentDefinition(name);
    const found = skillsOf(name, target === undefined ? NOBODY : { ...NOBODY, target });
    const parsed = found.map(({ skill }) => skill);
    const leadsElsewhere = (index: number, mention: PathMention) =>
      referenceIn(parsed[index] as Skill, mention) !== undefined;
    const dedupeAmong = (indexes: readonly number[]) =>
      repeats(JSON.stringify(indexes.map((index) => [found[index]?.argument, parsed[index]?.variant])));
    const parts = parsed.map(partOf);
    const { findings, ...composed } = composeAgent({ name, dedupe: agent.dedupe, parts, dedupeAmong, leadsElsewhere });
    for (const { argument, skill } of found) {
      const { name: skillName, terms } = skill.analysis;
      if (!terms.hooks || !isPublished(skill.file)) continue;
      const power = { key: "hooks", what: "has hooks", value: terms.hooks, files: skills.support(argument) };
      checkPower(skillName, power, trust(), startOf(skill.file), report);
    }
    for (const finding of findings) report(placedIn(parsed, finding));
    return composed;
  });

  return { agentDefinition, skillsOf, compositionFor, referenceIn };
}
