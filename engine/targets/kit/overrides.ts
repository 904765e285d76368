import type { Agent } from "../../artifacts/agent.ts";
import type { Fields } from "./yaml.ts";

/** An agent's overrides for a target. `emit` is the one key among them that is ours, and not the tool's. */
export function overridesOf(
  target: { readonly name: string; readonly inherits?: string },
  { settings }: Agent,
): Fields {
  const all = new Map(Object.entries(settings.overrides ?? {}));
  return { ...all.get(target.inherits ?? ""), ...all.get(target.name) };
}
