import type { Reader } from "../files/reader.ts";
import type { Stamps } from "../files/stamps.ts";
import { agentComposer } from "./agent-composer.ts";
import { defineAgentNodes } from "./agent-nodes.ts";
import type { Analyzer } from "./analyzer.ts";
import { defineBudgetNode, defineSizesNode } from "./budget.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import { defineConfigNodes } from "./config-nodes.ts";
import { defineDiagnostics } from "./diagnostics.ts";
import { defineEmitNodes } from "./emit-nodes.ts";
import { defineFlowNodes, type FlowAgents } from "./flow-nodes.ts";
import { defineIgnoreNodes } from "./ignore-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputFolders } from "./output-folders.ts";
import { defineOutputSurvey } from "./output-survey.ts";
import { ownPlacesOf } from "./own-places.ts";
import { definePrompts } from "./prompts.ts";
import { defineSettingsNodes } from "./settings-nodes.ts";
import { defineShadowedCommands } from "./shadowed-commands.ts";
import { defineSkillNodes } from "./skill-nodes.ts";
import { defineSourceNodes } from "./source-nodes.ts";
import { defineSourceReader } from "./source-reader.ts";
import { defineSupportCopies } from "./support-copies.ts";
import { defineSupportNodes } from "./support-nodes.ts";
import { defineTargetKeysNode } from "./target-keys-node.ts";
import { defineTargetNodes } from "./target-nodes.ts";
import { defineUseNodes } from "./use-nodes.ts";
import { defineVariationNodes } from "./variation-nodes.ts";

interface NodeOptions {
  readonly team: CompilerOptions;
  readonly stamps: Stamps;
  /** Reads files without making them inputs. */
  readonly reader: Reader;
  readonly outputFolders: () => OutputFolders;
  readonly outputFoldersFor: (outDir: string | undefined) => OutputFolders;
  readonly analyzer: Analyzer;
  readonly fetchAll: (requests: string[]) => void;
}

export type Nodes = ReturnType<typeof defineNodes>;

/** Wires the compiler: files → config and sources → artifacts → outputs. */
export function defineNodes(context: NodeContext, options: NodeOptions) {
  const { team, outputFolders } = options;
  const survey = defineOutputSurvey(context, { ...options, root: team.root });
  const ignores = defineIgnoreNodes(context, team, options.stamps);
  const documents = defineSourceNodes(context, survey, ignores.ignoreRules);
  const config = defineConfigNodes(
    context,
    team.configName,
    options.fetchAll,
    (): FlowAgents => flows.flowAgents(),
    documents,
  );
  const targets = defineTargetNodes(context, config, survey, team, outputFolders, ignores);
  const variation = defineVariationNodes(context, config, targets);
  const support = defineSupportNodes(context, config, ignores, () => ownPlacesOf(team, outputFolders()));
  const sources = defineSourceReader(context, {
    ...config,
    ...documents,
    ...support,
    ...targets,
    ...variation,
    ...survey,
  });
  const skills = defineSkillNodes(context, config, support, variation, options.analyzer);
  const flows = defineFlowNodes(context, config, skills);
  const agents = defineAgentNodes(context, config, skills, flows, variation, sources);
  const prompts = definePrompts(context, {
    ...config,
    ...flows,
    ...skills,
    ...agents,
    ...sources,
    ...targets,
    ...variation,
  });
  const composer = agentComposer(config, agents, prompts, variation);
  const settings = defineSettingsNodes(context, { ...config, ...survey, ...support, ...targets, ...sources });
  const kinds = {
    ...context,
    config: config.config,
    composer,
    sources: sources.reader,
    settings: settings.reader,
    configFolder: targets.configFolder,
  };
  const emitters = defineEmitNodes(
    kinds,
    targets,
    config,
    defineSupportCopies(context, config, skills, sources, targets),
  );
  return {
    ...config,
    ...targets,
    ...skills,
    ...flows,
    ...agents,
    ...prompts,
    ...emitters,
    ...defineUseNodes(context, config, targets, emitters),
    ...defineDiagnostics(context),
    composer,
    sources: sources.reader,
    isDocument: documents.isDocument,
    isIgnoredFile: documents.isIgnoredFile,
    takesOutput: (file: string, isPart: boolean) =>
      documents.takesOutput(file, isPart) || (isPart && settings.hasRead(file)),
    surveyAgain: survey.surveyAgain,
    budget: defineBudgetNode(context, agents, prompts, targets),
    sizesOf: defineSizesNode(context, prompts),
    targetKeys: defineTargetKeysNode(context, config, targets),
    shadowedCommands: defineShadowedCommands(context, options, { ...config, ...targets, ...survey, ...emitters }),
    wouldAdd: ignores.wouldAdd,
    wouldIgnore: ignores.wouldIgnore,
    files: context.files,
  };
}
