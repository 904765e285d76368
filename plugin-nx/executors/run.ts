import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ExecutorContext } from "@nx/devkit";
import { type BuildOptions, CACHE_WARNING, openTeam, type TeamOptions } from "../../engine/index.ts";
import { faultInOptions } from "../../engine/support/option-kinds.ts";
import { BUNDLES, checkTaskOptions, type TaskOptions, teamOptionsOf } from "../options.ts";
import { withoutPrivateWarnings } from "./private-warnings.ts";
import { repairCommand } from "./repair.ts";
import { reportOf } from "./report.ts";

export type Kind = "compile" | "check" | "bundle";

export interface Task {
  readonly project: string;
  readonly target: string;
  readonly options: TaskOptions;
}

export interface Outcome {
  readonly success: boolean;
  readonly terminalOutput: string;
}

/** Runs the tasks of one process. They parse a shared skill once, and wait for a failing remote cache once. */
export class Runner {
  readonly #kind: Kind;
  readonly #context: ExecutorContext;
  readonly #pool = new Map();
  readonly #cacheWarnings = new Set<string>();
  #hasRemoteFailed = false;

  constructor(kind: Kind, context: ExecutorContext) {
    this.#kind = kind;
    this.#context = context;
  }

  /** Never rejects, so that one team cannot take a batch with it. */
  async run(task: Task): Promise<Outcome> {
    try {
      checkTaskOptions(task.options);
      return await (this.#kind === "bundle" ? this.#bundle(task) : this.#inPlace(task));
    } catch (thrown) {
      return {
        success: false,
        terminalOutput: `skillkiln: ${thrown instanceof Error ? thrown.message : String(thrown)}\n`,
      };
    }
  }

  /** Nx stores only what succeeded, so a task that refuses to be cached can never be skipped or restored. */
  #inPlace(task: Task): Promise<Outcome> {
    const { project, target, options } = task;
    const kind = this.#kind;
    if (this.#context.projectsConfigurations.projects[project]?.targets?.[target]?.cache) {
      throw new Error(
        `${project}:${target} has "cache": true, but a cache hit would skip its comparison with the files on disk.\n` +
          `Remove that setting, or add "skillkiln:${kind}": { "cache": false } to targetDefaults in nx.json.`,
      );
    }
    return this.#build(task, {}, { check: kind === "check" || options.check, force: options.force });
  }

  #bundle(task: Task): Promise<Outcome> {
    const { project, target, options } = task;
    const { root, projectsConfigurations } = this.#context;
    const outputs = projectsConfigurations.projects[project]?.targets?.[target]?.outputs ?? [];
    const folder = `${BUNDLES}/${project}`;
    const declared = outputs.join().replace("{projectName}", () => project);
    if (declared !== `{workspaceRoot}/${folder}` || /(^|[/\\])\.*([/\\]|$)/.test(project)) {
      throw new Error(
        `${project}:${target} must have one output, ${folder}, as Nx replaces outputs whole.\n` +
          `Remove its "outputs", or add "skillkiln:bundle": { "cache": true } to targetDefaults in nx.json.`,
      );
    }
    if (options.outDir !== undefined || options.check) {
      throw new Error(`${project}:${target} always writes to ${folder}. "outDir" and "check" are options of compile.`);
    }
    // As on a cache hit. Otherwise, Nx would store and share whatever else lies there.
    rmSync(join(root, folder), { recursive: true, force: true });
    // A lockfile written now would be missing after a hit. Nx's caches take the folder, though git ignores it.
    return this.#build(task, { outDir: join(root, folder), frozen: true, shared: true }, {});
  }

  async #build({ project, options }: Task, fixed: TeamOptions, how: BuildOptions): Promise<Outcome> {
    const { root } = this.#context;
    const team = openTeam({
      ...teamOptionsOf(options, root),
      ...fixed,
      pool: this.#pool,
      cache: this.#hasRemoteFailed ? { remote: false } : undefined,
      onProgress: (message) => console.error(message),
    });
    const result = await team.build(how);
    this.#hasRemoteFailed ||= result.remoteFailed === true;
    // The config itself is the plugin's own choice, so a fault in that is not the options'.
    const fault = faultInOptions(result.diagnostics, { ...options, config: undefined });
    if (fault !== undefined) throw new Error(fault);
    const { result: shown, note } = fixed.shared ? withoutPrivateWarnings(result, team.root) : { result, note: "" };
    const diagnostics = shown.diagnostics.filter(({ code, message }) => code !== CACHE_WARNING || this.#isNew(message));
    const setting = { root: team.root, workspaceRoot: root, repair: repairCommand(project, options, this.#context) };
    return { success: result.ok, terminalOutput: note + reportOf({ ...result, diagnostics }, setting) };
  }

  #isNew(cacheWarning: string): boolean {
    return this.#cacheWarnings.size < this.#cacheWarnings.add(cacheWarning).size;
  }
}
