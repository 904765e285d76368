// On Node 20, V8 would spend a fifth of a large build optimizing code that is about to finish, on the core that we
// need. Later versions have a cheap middle tier, and no such flag.
const DEFAULT_BUDGET = 66 * 1024;
const LARGE_BUDGET = 1_000_000;
// In a smaller build the second thread is still starting, and the flag would cost it Node's own stored bytecode.
const FEWEST_AGENTS_OR_STEPS = 300;

let isChanged = false;

function setBudget(budget: number): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(`--interrupt-budget=${budget}`);
}

export function optimizeLessFor(agentsOrSteps: number): void {
  if (agentsOrSteps < FEWEST_AGENTS_OR_STEPS || !process.versions.node.startsWith("20.")) return;
  isChanged = true;
  setBudget(LARGE_BUDGET);
}

/** V8 refuses bytecode that was saved under other flags, so it is always saved and loaded under the default ones. */
export function withDefaultFlags<T>(work: () => T): T {
  if (!isChanged) return work();
  setBudget(DEFAULT_BUDGET);
  try {
    return work();
  } finally {
    setBudget(LARGE_BUDGET);
  }
}
