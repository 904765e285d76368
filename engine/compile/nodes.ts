import { defineAgentNodes } from "./agent-nodes.ts";
import type { Analyzer } from "./analyzer.ts";
import { defineBudgetNode } from "./budget.ts";
import { defineConfigNodes, type NodeContext } from "./config-nodes.ts";
import { defineDiagnostics } from "./diagnostics.ts";
import { definePrompts } from "./prompts.ts";
import { defineSkillNodes } from "./skill-nodes.ts";
import { defineTargetNodes, type PlacedTarget } from "./target-nodes.ts";

export interface NodeOptions {
  /** The root config's file name. */
  readonly config: string;
  readonly targets: ReadonlyMap<string, PlacedTarget>;
  readonly analyzer: Analyzer;
  readonly fetchAll: (requests: string[]) => void;
}

export type Nodes = ReturnType<typeof defineNodes>;

/** The compiler: files → config and skills → checked flow → agents → planned files. */
export function defineNodes(context: NodeContext, options: NodeOptions) {
  const config = defineConfigNodes(context, options.config, options.fetchAll);
  const skills = defineSkillNodes(context, config, options.analyzer);
  const agents = defineAgentNodes(context, config, skills);
  const prompts = definePrompts(context, config, skills, agents);
  const budget = defineBudgetNode(context, agents, prompts);
  const upstream = { ...config, ...skills, ...agents, ...prompts };
  return {
    ...upstream,
    ...defineTargetNodes(context, options.targets, upstream),
    ...defineDiagnostics(context),
    budget,
    files: context.files,
  };
}
