import { type Origin, within } from "../support/diagnostic.ts";
import type { RawConfig } from "./raw.ts";
import type { Variable } from "./setup-model.ts";

/** `at` is the map that has `vars`. What one of `privateFiles` sets is kept out of git, as that file is. */
export function variablesOf(vars: RawConfig["vars"], at: Origin, privateFiles: readonly string[]): Variable[] {
  return Object.entries(vars ?? {}).map(([name, value]) => ({
    name,
    value: String(value),
    ...(privateFiles.includes(at.file) && { privateAt: within(at, "vars", name) }),
  }));
}

/** YAML reads `3.10` as the number 3.1, so such a value is taken from a second reading, in which all is text. */
export function keepSpellingOfVariables(config: RawConfig, readAsText: () => RawConfig | undefined): void {
  const isTyped = (vars: RawConfig["vars"]) =>
    vars !== undefined && Object.values(vars).some((value) => typeof value !== "string");
  const agents = Object.entries(config.skills?.composed ?? {}).filter(([, agent]) => isTyped(agent.vars));
  const asText = isTyped(config.vars) || agents.length > 0 ? readAsText() : undefined;
  Object.assign(config.vars ?? {}, asText?.vars);
  for (const [name, { vars = {} }] of agents) Object.assign(vars, asText?.skills?.composed?.[name]?.vars);
}
