// Nx loads this with require(), so nothing that it imports may use top-level await.
import type { ExecutorContext } from "@nx/devkit";
import type { TaskOptions } from "../options.ts";
import { batchExecutor } from "./batch.ts";
import { type Kind, Runner } from "./run.ts";

function executor(kind: Kind) {
  return async (options: TaskOptions, context: ExecutorContext) => {
    const task = { project: context.projectName as string, target: context.targetName as string, options };
    const { success, terminalOutput } = await new Runner(kind, context).run(task);
    process.stdout.write(terminalOutput);
    return { success };
  };
}

export const compile = executor("compile");
export const compileBatch = batchExecutor("compile");
export const check = executor("check");
export const checkBatch = batchExecutor("check");
export const bundle = executor("bundle");
export const bundleBatch = batchExecutor("bundle");
export { watch } from "./watch.ts";
