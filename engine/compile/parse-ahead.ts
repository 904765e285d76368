import { leavesOf } from "../config/declarations.ts";
import { untilReady } from "../graph/suspend.ts";
import type { Analyzer } from "./analyzer.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import type { Nodes } from "./nodes.ts";
import { skillArgumentOf } from "./skill-nodes.ts";

// In bytes, as the number of skills is not known until it is too late to start a thread. This is about 150 skills.
const SMALLEST_CONFIG_WORTH_A_THREAD = 12_000;
const FEWEST_AGENTS_OF_A_LARGE_BUILD = 50;
const FEWEST_STEPS_OF_A_LARGE_BUILD = 1000;

/** Before a large team is compiled from nothing, has a second thread parse its skills in the order of their use. */
export async function parseAhead(
  nodes: Nodes,
  analyzer: Analyzer,
  options: CompilerOptions,
  settleOutputFolders: () => void,
): Promise<void> {
  const config = nodes.files.file(options.configName);
  if (config.kind !== "file" || config.size < SMALLEST_CONFIG_WORTH_A_THREAD || !(await analyzer.startThread())) return;
  await untilReady(settleOutputFolders);
  const { declarations = [], flows = [] } = (await untilReady(nodes.config)) ?? {};
  const agents = declarations.filter((declared) => declared.kind === "composed" && declared.emit);
  const steps = flows.reduce((sum, { flow }) => sum + flow.length, 0);
  if (agents.length >= FEWEST_AGENTS_OF_A_LARGE_BUILD || steps >= FEWEST_STEPS_OF_A_LARGE_BUILD)
    options.onLargeBuild?.(agents.length, steps);
  for (const leaf of new Set(agents.flatMap((agent) => leavesOf(declarations, agent)))) {
    const argument = leaf.kind === "role" ? undefined : skillArgumentOf(leaf);
    const job = argument === undefined ? undefined : await untilReady(() => nodes.analysisJobOf(argument));
    if (job) analyzer.enqueue(job);
  }
  analyzer.finish();
}
