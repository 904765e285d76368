import { availableParallelism } from "node:os";
import { defaultExclude, defineConfig } from "vitest/config";
import { buildInfo, emittedScripts, precompiledValidators } from "./scripts/plugins.ts";

/** Matrices of processes, installs, watchers and browsers. `npm test` leaves these to `npm run test:slow`. */
const SLOW = [
  "e2e/corpus/*",
  "e2e/{package,faults,random-processes,life-in-git,leftovers,secrets,sources,remote,formatters,init}",
  "e2e/{watch,watch-beside-git,dashboard-states,diagram,graph-html,vite-browser,vite-dashboard,vite-runs}",
  "e2e/{adopt-formats,adopt-instructions,adopt-settings,adopt-undo,settings-scripts,setup-owners,setup-incremental,setup-view}",
  "e2e/{examples,incremental,affected,skill-folders,setup-features,setup-in-place,settings-adapter}",
  "e2e/{runs,runs-command,run-guards,killed-commands,trust-updates,lost-records,ignored-records}",
  "engine/{markdown/generated,sources/fetched-sources}",
].map((name) => `${name}.test.ts`);

export const common = {
  plugins: [precompiledValidators(), emittedScripts()],
  define: buildInfo(),
  // By default one core is left idle, which on two cores is half of them.
  test: { maxWorkers: availableParallelism(), testTimeout: 300_000, hookTimeout: 300_000 },
};

const quick = {
  name: "quick",
  // Loading the engine anew for each file would take a fifth of the time.
  isolate: false,
  include: ["{cache,engine,cli,viewer,plugin-vite,plugin-nx,e2e}/**/*.test.ts"],
  exclude: [...defaultExclude, "e2e/tools/**", "e2e/hosts/**", "e2e/windows/**", ...SLOW],
};

export default defineConfig({
  test: {
    maxWorkers: common.test.maxWorkers,
    // Vitest takes the values out of the `define` that it is given, so each project needs its own.
    projects: [quick, { name: "slow", include: SLOW }].map((files) => ({
      ...common,
      define: buildInfo(),
      test: { ...common.test, ...files },
    })),
  },
});
