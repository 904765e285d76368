import type { Agent } from "../../artifacts/agent.ts";
import type { AgentLosses } from "./agent-losses.ts";

/** `alias` is a short name of Claude Code's, such as `sonnet`. */
type ModelFamily = "alias" | "anthropic" | "openai" | "google" | "other";

export const FULL_IDS: readonly ModelFamily[] = ["anthropic", "openai", "google", "other"];

function familyOf(model: string): ModelFamily {
  if (/^(?:sonnet|opus|opusplan|haiku|fable)(?:\[1m\])?$/.test(model)) return "alias";
  if (model.startsWith("claude-")) return "anthropic";
  if (/^(?:gpt-|o\d)/.test(model)) return "openai";
  return model.startsWith("gemini-") ? "google" : "other";
}

/** As provider/id. Undefined if the name does not tell its provider. */
export function providerModelOf(model: string): string | undefined {
  if (model.includes("/")) return model;
  const provider = familyOf(model);
  return provider === "alias" || provider === "other" ? undefined : `${provider}/${model}`;
}

/** The agent's model, if the tool can run it. A name that it does not know would fail only when the agent starts. */
export function modelFor(agent: Agent, losses: AgentLosses, families: readonly ModelFamily[]): string | undefined {
  const { model } = agent.settings;
  if (model === undefined || model === "inherit") return undefined;
  if (families.includes(familyOf(model))) return model;
  losses.lose("model", "it knows no model by that name");
  return undefined;
}
