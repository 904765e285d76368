import type { Agent, AgentComposer } from "../artifacts/agent.ts";
import { NOBODY, type Recipient } from "../artifacts/kind.ts";
import type { MarkdownSource } from "../artifacts/markdown-source.ts";
import type { AgentSettings } from "../config/model.ts";
import { withOtherValue } from "../config/private-values.ts";
import { textFieldOf } from "../markdown/document-types.ts";
import { within } from "../support/diagnostic.ts";
import type { AgentDefinition, AgentNodes } from "./agent-nodes.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import { runScriptsModule } from "./modules.ts";
import { type Prompts, promptFrom } from "./prompts.ts";
import { type VariationNodes, withTexts } from "./variation-nodes.ts";

/** Presents the nodes of agents as artifacts. */
export function agentComposer(
  { outline, teamInfo }: ConfigNodes,
  agents: AgentNodes,
  prompts: Prompts,
  { modelOn }: VariationNodes,
): AgentComposer {
  function settingsFor(written: AgentSettings, source: MarkdownSource | undefined, target: string | undefined) {
    const settings = source?.document.varies ? withTexts(written, (text) => source.expand(text, target)) : written;
    const model =
      settings.model === undefined || target === undefined ? settings.model : modelOn(target, settings.model);
    return model === settings.model ? settings : { ...settings, model };
  }

  function load(name: string, recipient: Recipient): Agent {
    const definition = agents.agentDefinition(name);
    const { settings, at, inFlow, leaf, manual, orchestrates } = definition;
    const { terms } = agents.compositionFor(name, recipient.target);
    const source = prompts.sourceOfAgent(name, recipient);
    const { userOnly = manual, modelOnly } = source?.document ?? {};
    return {
      name,
      description: prompts.descriptionOf(name, recipient),
      settings: settingsFor(settings, source, recipient.target),
      terms:
        userOnly || modelOnly ? { ...terms, ...(userOnly && { userOnly }), ...(modelOnly && { modelOnly }) } : terms,
      at,
      inFlow,
      leaf,
      orchestrates,
      markdown: source && {
        places: source.places,
        needsBuild: needsBuild(definition, source),
        writtenName: textFieldOf(source.document, "name"),
        writtenKeys: source.document.fields.map(([, , written]) => written),
      },
      prompt: (options) => promptFrom(prompts.sectionsOf(name, options, recipient)),
      run(delegation) {
        const program = prompts.programFor(name, delegation, recipient);
        return program && { program, scripts: runScriptsModule() };
      },
    };
  }

  return {
    names: () => outline()?.agents ?? [],
    orchestrators: () => outline()?.orchestrators ?? [],
    load,
    withSecretsChanged(name, target) {
      const { privateValues = [], at } = agents.agentDefinition(name);
      return privateValues.map((path) => {
        const agent = load(name, { ...NOBODY, target });
        return { secret: within(at, ...path), artifact: { ...agent, settings: withOtherValue(agent.settings, path) } };
      });
    },
    ingredientsOf(name) {
      const definition = agents.agentDefinition(name);
      return { declaration: [definition, teamInfo()], skills: definition.parts, file: definition.markdown?.file };
    },
  };
}

function needsBuild({ parts, orchestrates }: AgentDefinition, source: MarkdownSource): string | undefined {
  if (parts.length > 0) return "uses `compose`";
  if (source.document.varies) return "has variables or blocks for some targets";
  if (source.isPrefixed) return "gets a prefix";
  return orchestrates ? "orchestrates a flow, whose plan must go into it" : undefined;
}
