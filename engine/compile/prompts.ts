import type { Prompt, PromptOptions } from "../artifacts/agent.ts";
import { NOBODY, type Recipient } from "../artifacts/kind.ts";
import type { MarkdownSource, Reference } from "../artifacts/markdown-source.ts";
import { relocate } from "../artifacts/relocate.ts";
import type { ComposedPart } from "../markdown/compose-entry.ts";
import { textFieldOf } from "../markdown/document-types.ts";
import { fromAnyFolder } from "../markdown/from-any-folder.ts";
import { mayVary } from "../markdown/variation.ts";
import type { Delegation, ExpandTask } from "../plan/delegation.ts";
import { type Finding, type Origin, startOf, warning, within } from "../support/diagnostic.ts";
import { childOf } from "../support/paths.ts";
import { applyEdits, oneLine, type TextEdit } from "../support/text.ts";
import type { AgentNodes } from "./agent-nodes.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { FlowNodes } from "./flow-nodes.ts";
import { lostLinks } from "./lost-links.ts";
import type { NodeContext } from "./node-context.ts";
import type { SkillNodes } from "./skill-nodes.ts";
import type { Sources } from "./source-reader.ts";
import { homeInSupport } from "./support-copies.ts";
import type { TargetNodes } from "./target-nodes.ts";
import type { AgentScope, VariationNodes } from "./variation-nodes.ts";

const LONGEST_DESCRIPTION = 1024;

/** One stretch of an agent's prompt, and where it came from. */
export interface Section {
  /** A skill's name, or one of `(heading)`, `(protocol)`, `(body)` and `(plan)`. */
  readonly name: string;
  readonly file?: string;
  /** A skill's section is one buffer for all the agents that have it unchanged. */
  readonly content: string | Buffer;
  readonly removedBytes: number;
}

/** For a prompt that is for no tool in particular. */
export const NEUTRAL: PromptOptions = {
  supportFolder: ".",
  supportPrefix: ".",
  delegation: {
    howToInvoke: "Start the named agent, give it the values that its step reads, and wait for its result.",
    howToRunAtOnce: "Start all of the agents before you wait for any of them.",
    generalAgent: "general-purpose",
    locate: (agent) => agent,
  },
};

export type Prompts = ReturnType<typeof definePrompts>;

export function definePrompts(
  { report }: NodeContext,
  nodes: ConfigNodes & FlowNodes & SkillNodes & AgentNodes & Sources & TargetNodes & VariationNodes,
) {
  /** The file of a Markdown agent. */
  function sourceOfAgent(name: string, recipient: Recipient): MarkdownSource | undefined {
    const { markdown, variables } = nodes.agentDefinition(name);
    return markdown && nodes.openSource("agent", markdown, recipient, { name, variables });
  }

  /** Fills in the variables of a text in the config. */
  function expandValue(text: string, at: Origin, recipient: Recipient, agent: AgentScope): string {
    if (!mayVary(text)) return text;
    const atValue = { ...recipient, report: (finding: Finding) => recipient.report({ ...finding, at }) };
    return nodes.expandFor(text, { file: at.file, whole: text }, atValue, recipient.target, agent);
  }

  function descriptionOf(name: string, recipient = NOBODY): string {
    const { description, markdown, variables, at } = nodes.agentDefinition(name);
    if (description !== undefined)
      return expandValue(description, within(at, "description"), recipient, { name, variables });
    const source = markdown && sourceOfAgent(name, recipient);
    if (source) return source.expand(textFieldOf(source.document, "description") ?? "", recipient.target);
    const skill = nodes.skillsOf(name, recipient)[0]?.skill;
    const characters = Array.from(skill?.analysis.description?.trim() || `The ${name} skill.`);
    if (skill && characters.length > LONGEST_DESCRIPTION) {
      const message = `The description of "${name}" is cut to ${LONGEST_DESCRIPTION} characters`;
      report(
        warning(startOf(skill.file), {
          code: "long-description",
          message,
          help: "Shorten it: tools refuse longer ones.",
        }),
      );
    }
    return characters.slice(0, LONGEST_DESCRIPTION).join("");
  }

  /** Points paths at what they led to, and plans the copies that this takes. */
  function moved(
    name: string,
    references: readonly Reference[],
    options: PromptOptions,
    recipient: Recipient,
    skill?: string,
  ): TextEdit[] {
    const { target } = recipient;
    const isSelfContained = target !== undefined && Boolean(nodes.placedOf(target).target.movable);
    const { edits, copies, dead } = relocate(references, {
      ...homeInSupport(options.supportFolder, options.supportPrefix, isSelfContained),
      skillFolder: skill && childOf(options.supportFolder, skill),
    });
    for (const [path, file] of copies) recipient.copyFile(path, file);
    const accepted = () => [nodes.teamInfo().acceptLoss, nodes.agentDefinition(name).settings.acceptLoss];
    for (const finding of lostLinks(dead, target, { kind: "agent", name, accepted })) recipient.report(finding);
    return edits;
  }

  /** A Markdown agent opens with its body, and any other with its name and description. */
  function openingOf(name: string, options: PromptOptions, recipient: Recipient): Section[] {
    const source = sourceOfAgent(name, recipient);
    if (!source) {
      const content = `# ${name}\n\n${asParagraph(descriptionOf(name, recipient))}\n`;
      return [{ name: "(heading)", content, removedBytes: 0 }];
    }
    const { body } = source.versionFor(recipient.target);
    const text = source.document.namesPaths
      ? applyEdits(
          body,
          fromAnyFolder(
            body,
            moved(name, source.referencesIn(body), options, recipient),
            options.supportPrefix,
            options.isSkill,
          ),
        )
      : body;
    return text === "" ? [] : [{ name: "(body)", file: source.file, content: `${text}\n`, removedBytes: 0 }];
  }

  function sectionsOf(name: string, options: PromptOptions = NEUTRAL, recipient = NOBODY): Section[] {
    const { supportFolder, supportPrefix, delegation, isSkill, protocol } = options;
    const definition = nodes.agentDefinition(name);
    const { parts } = nodes.compositionFor(name, recipient.target);
    const sections = openingOf(name, options, recipient);
    nodes.skillsOf(name, recipient).forEach(({ argument, skill }, index) => {
      let part = parts[index] as ComposedPart;
      if (skill.supportFiles.length > 0)
        recipient.copySupport(argument, childOf(supportFolder, skill.analysis.name), supportPrefix);
      if (part.outside) {
        const references = part.outside.flatMap((mention) => nodes.referenceIn(skill, mention) ?? []);
        part = { ...part, edits: [...part.edits, ...moved(name, references, options, recipient, skill.analysis.name)] };
      }
      const content = nodes.sectionOf(skill, part, supportPrefix, isSkill);
      sections.push({ name: skill.analysis.name, file: skill.file, content, removedBytes: part.removedBytes });
    });
    const plan =
      definition.orchestrates &&
      nodes.planOf(name, delegation ?? (NEUTRAL.delegation as Delegation), tasksOf(name, recipient));
    if (plan) sections.push({ name: "(plan)", content: `${plan.trimEnd()}\n`, removedBytes: 0 });
    if (plan && protocol)
      sections.splice(sections[0]?.name === "(heading)" ? 1 : 0, 0, {
        name: "(protocol)",
        content: protocol,
        removedBytes: 0,
      });
    return sections;
  }

  function tasksOf(orchestrator: string, recipient: Recipient): ExpandTask {
    return (task, at, agent = orchestrator) =>
      mayVary(task)
        ? expandValue(task, at, recipient, { name: agent, variables: nodes.agentDefinition(agent).variables })
        : task;
  }

  /** The plan reports a task's faults, so they are not reported here again. */
  const programFor = (name: string, delegation?: Delegation, { target }: Recipient = NOBODY) =>
    nodes.programOf(name, delegation, tasksOf(name, { ...NOBODY, target }));

  return { sourceOfAgent, descriptionOf, sectionsOf, programFor };
}

const BLANK_LINE = Buffer.from("\n");

export function promptFrom(sections: readonly Section[]): Prompt {
  const chunks = sections.flatMap(({ content }, index) => (index === 0 ? content : [BLANK_LINE, content]));
  return { chunks, isVerbatim: sections[0]?.name === "(body)", text: () => chunks.join("") };
}

/** One line that cannot open a heading, a fence or any other block. */
function asParagraph(text: string): string {
  return oneLine(text).replace(/^(?=[#>~<[=_|]|```|[-+*]+( |$))|(?<=^\d+)(?=[.)] )/, "\\");
}
