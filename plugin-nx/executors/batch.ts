import { createRequire } from "node:module";
import type { ExecutorContext, TaskGraph } from "@nx/devkit";
import pLimit from "p-limit";
import type { TaskOptions } from "../options.ts";
import { type Kind, type Outcome, Runner } from "./run.ts";

// Compiling is synchronous, so this only overlaps the waits for git and for the remote cache.
const AT_ONCE = 4;

export interface Timed extends Outcome {
  readonly status?: "skipped";
  readonly startTime?: number;
  readonly endTime?: number;
}

/** Nx leaves the order within a batch to us: a task waits for those it depends on, and is skipped if one fails. */
export function batchExecutor(kind: Kind) {
  return async function* (
    graph: TaskGraph,
    options: Record<string, TaskOptions>,
    _: unknown,
    context: ExecutorContext,
  ) {
    const runner = new Runner(kind, context);
    const limit = pLimit(AT_ONCE);
    const started = new Map<string, Promise<Timed>>();
    const start = (id: string): Promise<Timed> => {
      if (!started.has(id)) started.set(id, run(id));
      return started.get(id) as Promise<Timed>;
    };

    async function run(id: string): Promise<Timed> {
      const needed = (graph.dependencies[id] ?? []).map((each) => (typeof each === "string" ? each : each.id));
      const before = await Promise.all(needed.filter((each) => graph.tasks[each]).map(start));
      if (before.some(({ success }) => !success)) return { success: false, status: "skipped", terminalOutput: "" };
      const { project, target } = (graph.tasks[id] as TaskGraph["tasks"][string]).target;
      return limit(async () => {
        const startTime = Date.now();
        const outcome = await runner.run({ project, target, options: options[id] as TaskOptions });
        return { ...outcome, startTime, endTime: Date.now() };
      });
    }

    for (const id of Object.keys(graph.tasks)) void start(id);
    const mustPrint = !printsResults();
    for (const [task, running] of started) {
      const result = await running;
      if (mustPrint) process.stdout.write(`> ${task}\n${result.terminalOutput}\n`);
      yield { task, result };
    }
  };
}

/** Before 22.4, Nx stores what a batch reports, but shows none of it. */
function printsResults(): boolean {
  const { version } = createRequire(import.meta.url)("nx/package.json");
  return version.localeCompare("22.4", "en", { numeric: true }) >= 0;
}
