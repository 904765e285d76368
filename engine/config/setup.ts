// The keys that describe a project's whole set-up: its sources in Claude Code's formats, and how they vary.
import { withoutCredentials } from "../support/credentials.ts";
import { error, type Report } from "../support/diagnostic.ts";
import type { ConfigFile } from "./config-file.ts";
import type { RawConfig } from "./raw.ts";
import { settingsSourcesOf } from "./settings-sources.ts";
import type { RawSources, Setup, SourceEntry } from "./setup-model.ts";
import { variablesOf } from "./variables.ts";

const NOT_RELATIVE = /^(?:[\\/~]|[a-z]:)|(?:^|[\\/])\.git(?:[\\/]|$)|\p{Cc}/iu;

interface SetupFiles {
  readonly root: ConfigFile;
  readonly override: ConfigFile | undefined;
  /** Every config that lends to the team. Later ones win. */
  readonly layers: readonly ConfigFile[];
  /** Those of them that come from git or npm. */
  readonly remote: ReadonlySet<string>;
  /** Those of them that are kept out of git. */
  readonly privateFiles: readonly string[];
}

/** Lists of sources add up. A variable or a model's name in a later layer replaces that of an earlier one. */
export function setupOf({ root, override, layers, remote, privateFiles }: SetupFiles, report: Report): Setup {
  const settingOf = <Key extends "outDir" | "budget">(key: Key) => {
    const { file, raw } = override?.raw[key] === undefined ? root : override;
    const value = raw[key] as RawConfig[Key];
    return value === undefined ? undefined : { value, at: { file, path: [key] } };
  };
  const outDir = settingOf("outDir");
  const isOutDirValid = !outDir || !NOT_RELATIVE.test(outDir.value);
  if (outDir && !isOutDirValid) {
    const message = "`outDir` must be a path from the config's folder, outside .git";
    report(error(outDir.at, { code: "invalid-value", message, help: "For any other folder, pass --out-dir." }));
  }
  const variables = layers.flatMap(({ file, raw }) => variablesOf(raw.vars, { file, path: [] }, privateFiles));
  return {
    sources: layers.flatMap((layer) => sourcesOf(layer, remote.has(layer.file))),
    settings: layers.flatMap((layer) =>
      settingsSourcesOf(layer, { isRemote: remote.has(layer.file), isPersonal: privateFiles.includes(layer.file) }),
    ),
    variables: [...new Map(variables.map((variable) => [variable.name, variable])).values()],
    models: layers.flatMap(({ file, raw }) =>
      Object.entries(raw.models ?? {}).flatMap(([model, byTarget]) =>
        Object.entries(byTarget).map(([target, value]) => ({
          model,
          target,
          value,
          at: { file, path: ["models", model, target] },
        })),
      ),
    ),
    outDir: isOutDirValid ? outDir?.value.replaceAll("\\", "/") : undefined,
    budget: settingOf("budget"),
    trust: root.raw.trust,
  };
}

function sourcesOf({ file, raw }: ConfigFile, isRemote: boolean): SourceEntry[] {
  const entriesOf = (kind: SourceEntry["kind"], listed: RawSources | undefined, ...key: string[]) =>
    [listed ?? []].flat().map((entry, index): SourceEntry => {
      const { path, prefix, exclude } = typeof entry === "string" ? { path: entry } : entry;
      const at = { file, path: Array.isArray(listed) ? [...key, index] : key };
      return { kind, source: withoutCredentials(path), prefix, exclude, isRemote, at };
    });
  return [
    ...entriesOf("skill", raw.skills?.standalone, "skills", "standalone"),
    ...entriesOf("agent", raw.agents, "agents"),
    ...entriesOf("command", raw.commands, "commands"),
    ...entriesOf("rule", raw.rules, "rules"),
  ];
}
