// How each tool comes by each artifact, and what that puts into every conversation.
import type { KindName } from "../artifacts/index.ts";
import type { Budget } from "../config/setup-model.ts";
import { error, type Finding, type Severity } from "../support/diagnostic.ts";
import { CLAUDE_AGENTS } from "../targets/overlap.ts";
import { placeIn } from "../targets/setup/in-place-agents.ts";
import type { Use } from "../targets/target.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { EmitNodes } from "./emit-nodes.ts";
import { emitArgument } from "./node-arguments.ts";
import type { NodeContext } from "./node-context.ts";
import type { TargetNodes } from "./target-nodes.ts";
import { tokensIn } from "./tokens.ts";

export interface ArtifactUse {
  /** The file that the artifact is declared in. */
  readonly source: string;
  /** What the tool loads, from the output root. Undefined if it gets nothing. */
  readonly file?: string;
  readonly isInPlace: boolean;
  readonly tokens: number;
  /** Also those that the config accepts. */
  readonly losses: readonly { readonly name: string; readonly severity: Severity; readonly message: string }[];
}

const MOST_NAMED = 5;

export function defineUseNodes(
  { graph, report }: NodeContext,
  { config }: ConfigNodes,
  targets: TargetNodes,
  emitters: EmitNodes,
) {
  const use = graph.rule("use", (argument): ArtifactUse => {
    const findings: Finding[] = [];
    let told: Use | undefined;
    const { artifact, outputs } = emitters.emitAfresh(
      argument,
      (finding) => findings.push(finding),
      (context) => ({ ...context, team: { ...context.team, acceptLoss: {} }, onUse: (each) => (told = each) }),
    );
    const summary = outputs.length > 0 ? emitters.kindOf(emitArgument.read(argument).kind).summaryOf?.(artifact) : "";
    const file = told?.file ?? outputs[0]?.path;
    const text = told?.alwaysLoaded ?? summary;
    return {
      source: artifact.at.file,
      file,
      isInPlace: file !== undefined && !outputs.some(({ path }) => path === file),
      tokens: text ? tokensIn(text) : 0,
      losses: findings.flatMap(({ loss, severity, message }) => (loss ? { name: loss.name, severity, message } : [])),
    };
  });

  function usesOf(target: string): (ArtifactUse & { kind: KindName; name: string })[] {
    return emitters
      .artifactsFor(target)
      .flatMap(({ kind, names }) =>
        kind === "team" ? [] : names.map((name) => ({ kind, name, ...use(emitArgument.of(target, kind, name)) })),
      );
  }

  const budget = graph.view("team-budget", () => config()?.setup.budget);

  /** The most tokens that a target's tool may load into every conversation. */
  function budgetOf(target: string): number | undefined {
    const value: Budget | undefined = budget()?.value;
    if (typeof value !== "object") return value;
    const byTarget = new Map(Object.entries(value));
    return targets
      .namesOf(target)
      .map((name) => byTarget.get(name))
      .find(Boolean);
  }

  const checkBudget = graph.view("always-loaded", (target) => {
    const most = budgetOf(target);
    const uses = most === undefined ? [] : usesOf(target);
    const total = uses.reduce((sum, { tokens }) => sum + tokens, 0);
    if (most === undefined || total <= most) return;
    const largest = uses
      .sort((a, b) => b.tokens - a.tokens)
      .slice(0, MOST_NAMED)
      .filter(({ tokens }) => tokens > 0);
    report(
      error(budget()?.at as Finding["at"], {
        code: "over-budget",
        message: `${target} loads about ${total} tokens into every conversation, over the budget of ${most}. Largest: ${largest.map(({ kind, name, tokens }) => `${kind} ${name} (${tokens})`).join(", ")}`,
        help: "Scope rules with `paths`, shorten descriptions, or raise the budget. `skillkiln stats` shows every source.",
      }),
    );
  });

  const agentsInPlace = graph.view("agents-in-place", () => {
    const project = targets.projectFor("claude-code");
    return (config()?.declarations ?? []).flatMap((declared) =>
      declared.kind === "composed" && placeIn(CLAUDE_AGENTS, declared, { project }) !== undefined ? declared.name : [],
    );
  });

  return { usesOf, budgetOf, checkBudget, agentsInPlace };
}
