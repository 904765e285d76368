// The config's `vars` and `models`, and the expansion of a text for one target.

import type { Recipient } from "../artifacts/kind.ts";
import type { Variable } from "../config/setup-model.ts";
import { type Audience, expand, variablesIn } from "../markdown/variation.ts";
import { error, positionAt, type Report } from "../support/diagnostic.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import type { TargetNodes } from "./target-nodes.ts";

/** All that the expansion of one text depends on, as JSON. */
export interface Variant {
  readonly names: readonly string[];
  readonly values: readonly (readonly [name: string, value: string])[];
}

/** An agent's own variables, which beat the team's. */
export interface AgentScope {
  readonly name: string;
  readonly variables?: readonly Variable[];
}

/** What `skillkiln.target` is in a prompt that is for no tool in particular. */
const NO_TARGET = "sdk";

export type VariationNodes = ReturnType<typeof defineVariationNodes>;

export function defineVariationNodes({ graph }: NodeContext, { config }: ConfigNodes, targets: TargetNodes) {
  const teamVariables = graph.view("variables", () => config()?.setup.variables ?? []);
  const models = graph.view("models", () =>
    (config()?.setup.models ?? []).map(({ model, target, value }) => ({ model, target, value })),
  );

  /** `used` are the variables that the text has. One that is unknown brings the others' names, for a suggestion. */
  function variantOf(
    used: readonly string[],
    target: string | undefined,
    agent?: AgentScope,
    recipient?: Recipient,
  ): Variant {
    const names = target === undefined ? [NO_TARGET] : targets.namesOf(target);
    const all = new Map<string, Omit<Variable, "name">>([
      ...[...(used.length > 0 ? teamVariables() : []), ...(agent?.variables ?? [])].map(
        (each) => [each.name, each] as const,
      ),
      ["target", { value: names.at(-1) as string }],
    ]);
    if (agent) all.set("agent", { value: agent.name });
    const wanted = used.every((name) => all.has(name)) ? used : [...all.keys()];
    for (const name of used) {
      const value = all.get(name)?.privateAt;
      if (value) recipient?.markPrivate({ value });
    }
    return { names, values: wanted.map((name) => [name, used.includes(name) ? (all.get(name)?.value ?? "") : ""]) };
  }

  /** `file` is where `text` comes from, and `whole` is that file's text. */
  function expandAs({ names, values }: Variant, text: string, file: string, whole: string, report: Report): string {
    const audience: Audience = { names, knownTargets: targets.targetNames(), variables: new Map(values) };
    return expand(text, audience, (offset, problem) => {
      const start = whole.indexOf(text);
      const at = start === -1 ? whole.indexOf(text.slice(offset, offset + 14)) : start + offset;
      report(error(positionAt(file, whole, at), problem));
    });
  }

  function expandFor(
    text: string,
    from: { file: string; whole: string },
    recipient: Recipient,
    target?: string,
    agent?: AgentScope,
  ) {
    const variant = variantOf(variablesIn(text), target, agent, recipient);
    return expandAs(variant, text, from.file, from.whole, recipient.report);
  }

  /** What `models` calls a model on a target, which by default is its own name. */
  function modelOn(target: string, model: string): string {
    const named = models().filter((each) => each.model === model);
    const own = named.length === 0 ? [] : targets.namesOf(target);
    return own.map((name) => named.findLast((each) => each.target === name)?.value).find(Boolean) ?? model;
  }

  return { variantOf, expandAs, expandFor, modelOn };
}

/** Changes each text in a value of JSON. */
export function withTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => withTexts(item, change)) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withTexts(each, change)])) as Value;
}
