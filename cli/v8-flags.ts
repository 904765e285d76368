// On Node 20, V8 would spend up to a fifth of a command optimizing code that is about to finish, on the core that we
// need. Later versions have a cheap middle tier, and no such flag.
const DEFAULT_BUDGET = 66 * 1024;
const LARGE_BUDGET = 1_000_000;

let isChanged = false;

function setBudget(budget: number): void {
  isChanged = budget !== DEFAULT_BUDGET;
  process.getBuiltinModule("node:v8").setFlagsFromString(`--interrupt-budget=${budget}`);
}

export function optimizeLess(): void {
  if (!process.versions.node.startsWith("20.")) return;
  setBudget(LARGE_BUDGET);
}

/** V8 refuses bytecode that was saved under other flags, so ours and Node's own are always saved and loaded under the default ones. */
export function withDefaultFlags<T>(work: () => T): T {
  if (!isChanged) return work();
  setBudget(DEFAULT_BUDGET);
  try {
    return work();
  } finally {
    setBudget(LARGE_BUDGET);
  }
}
