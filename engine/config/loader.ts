import type { Files } from "../files/files.ts";
import { resolveSource } from "../sources/resolve.ts";
import {
  atKey,
  error,
  type Finding,
  located,
  type Origin,
  type Report,
  startOf,
  within,
} from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { type ConfigFile, readConfigFile } from "./config-file.ts";
import { type Definitions, layered, ownDefinitions } from "./definitions.ts";
import { withHeld } from "./held.ts";
import { listsIn } from "./lists-in.ts";
import type { Located, Step, SubflowStep } from "./model.ts";
import type { RawTeam } from "./raw.ts";
import { stepsOf } from "./steps.ts";
import { isThirdParty } from "./trust.ts";

type Relation = "import" | "sub-flow";

/** Follows imports and sub-flows. Each file is read once, so diamonds of either stay linear. */
export class Loader {
  /** False once a file is missing or unusable, so that its names would be reported as unknown. */
  complete = true;
  flowIntact = true;
  hasPassword = false;
  /** Each sub-flow's file with the place that first refers to it, outermost first. */
  readonly subflows = new Map<ConfigFile, Origin>();
  /** Files from a git repository or an npm package, and those that they refer to. */
  readonly remote = new Set<string>();

  readonly #files: Files;
  readonly #report: Report;
  readonly #read = new Map<string, ConfigFile | undefined>();
  readonly #definitions = new Map<ConfigFile, Definitions>();
  /** The steps of each sub-flow, by its file. */
  readonly #flows = new Map<string, readonly Step[]>();
  readonly #sizes = new WeakMap<readonly Step[], number>();

  constructor(files: Files, report: Report) {
    this.#files = files;
    this.#report = report;
  }

  read(file: string, referredAt: Finding["at"] = startOf(file)): ConfigFile | undefined {
    if (!this.#read.has(file)) this.#read.set(file, readConfigFile(this.#files, file, referredAt, this.#report));
    const config = this.#read.get(file);
    if (!config) this.complete = false;
    else this.flowIntact &&= config.flowIntact;
    this.hasPassword ||= config?.hasPassword === true;
    return config;
  }

  /** A file's definitions over those of its imports. */
  definitions(config: ConfigFile, importers: readonly string[] = []): Definitions {
    let definitions = this.#definitions.get(config);
    if (!definitions) {
      const chain = [...importers, config.file];
      const imported = (config.raw.imports ?? []).flatMap((source, index) => {
        const other = this.#follow(located(source, { file: config.file, path: ["imports", index] }), chain, "import");
        return other ? [this.definitions(other, chain)] : [];
      });
      definitions = layered([...imported, ownDefinitions(config, this.#report)]);
      this.#definitions.set(config, definitions);
    }
    return definitions;
  }

  /** A section's flow with its sub-flows written out. */
  flow(raw: RawTeam, section: Origin, parents: readonly string[] = []): readonly Step[] {
    const at = within(section, "flow");
    // An entry of `flows` may use its own file's `team` as a sub-flow.
    const chain = section.path[0] === "team" ? [...parents, section.file] : parents;
    let flow: readonly Step[] = stepsOf(raw.flow ?? [], at, {
      reportBroken: (finding) => this.#breakFlow(finding),
      subflow: (source) => this.#subflow(source, chain),
    });
    if (this.#sizeOf(flow) > limits.steps) {
      const message = `With its sub-flows written out, this flow has over ${limits.steps} steps`;
      this.#breakFlow(error(atKey(at), { code: "too-large", message, help: "Split the team into several." }));
      flow = [];
    }
    return this.flowIntact ? withHeld(flow, raw.held, within(section, "held"), this.#report) : flow;
  }

  /** The configs whose flows run inside these steps, outermost first. */
  subflowsIn(steps: readonly Step[]): ConfigFile[] {
    const found = new Set<ConfigFile>();
    const visit = (step: Step): void => {
      const config = step.kind === "subflow" && step.file !== undefined && this.#read.get(step.file);
      if (config && found.has(config)) return;
      if (config) found.add(config);
      for (const list of listsIn(step)) list.forEach(visit);
    };
    steps.forEach(visit);
    return [...found];
  }

  #subflow(source: Located, chain: readonly string[]): Pick<SubflowStep, "file" | "steps"> {
    const config = this.#follow(source, chain, "sub-flow");
    if (!config) return { steps: [] };
    if (!this.subflows.has(config)) this.subflows.set(config, source.at);
    if (config.flowIntact && !config.raw.team?.flow) {
      const help = "A sub-flow is a config with a `team.flow`.";
      this.#breakFlow(error(source.at, { code: "missing-key", message: `${config.file} has no flow`, help }));
    }
    const { file, raw } = config;
    const steps = this.#flows.get(file) ?? this.flow(raw.team ?? {}, { file, path: ["team"] }, chain);
    this.#flows.set(file, steps);
    return { file, steps };
  }

  #follow({ value, at }: Located, chain: readonly string[], relation: Relation): ConfigFile | undefined {
    const fail = (code: string, message: string, help?: string) => {
      this.complete = false;
      return void this.#report(error(at, { code, message, help }));
    };
    const resolved = resolveSource(this.#files, value, at.file, "config");
    if ("problem" in resolved) return fail(resolved.problem.code, resolved.problem.message, resolved.problem.help);
    const { path } = resolved;
    if (chain.includes(path)) {
      const cycle = [...chain.slice(chain.indexOf(path)), path].join(" → ");
      return fail(
        "config-cycle",
        `This ${relation} leads back to itself: ${cycle}`,
        "Move what both need into a third file.",
      );
    }
    if (chain.length > limits.configDepth) {
      return fail("too-large", `This ${relation} is over ${limits.configDepth} levels deep`, "Flatten the chain.");
    }
    if (isThirdParty(value, path) || this.remote.has(at.file)) {
      this.remote.add(path);
    }
    return this.read(path, at);
  }

  #breakFlow(finding: Finding): void {
    this.flowIntact = false;
    this.#report(finding);
  }

  #sizeOf(steps: readonly Step[]): number {
    let size = this.#sizes.get(steps);
    if (size === undefined) {
      size = steps.flatMap(listsIn).reduce((sum, list) => sum + this.#sizeOf(list), steps.length);
      this.#sizes.set(steps, size);
    }
    return size;
  }
}
