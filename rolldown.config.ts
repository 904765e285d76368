import { readFileSync, rmSync } from "node:fs";
import { defineConfig, type RolldownOptions } from "rolldown";
import { chunkGroups } from "./scripts/chunk-groups.ts";
import { embedded } from "./scripts/embedded.ts";
import { licenses } from "./scripts/licenses.ts";
import {
  buildInfo,
  bundledSatteri,
  emittedScripts,
  precompiledValidators,
  rawText,
  slimCacache,
} from "./scripts/plugins.ts";
import { templates } from "./scripts/templates.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => name !== "unified" && name !== "satteri",
);

rmSync("dist", { recursive: true, force: true });

// The proxy agents name it, for an option that we never set.
const UNUSED = "kerberos";

const shared = {
  platform: "node",
  external: (id) => id === UNUSED || installed.some((name) => id === name || id.startsWith(`${name}/`)),
  transform: { define: { ...buildInfo(), ...templates() } },
  // Its main file is UMD, whose require calls no bundler can follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  treeshake: { moduleSideEffects: false },
} satisfies RolldownOptions;

const credits = licenses("dist/THIRD-PARTY-LICENSES.txt");
const plugins = () => [
  precompiledValidators(),
  rawText(),
  emittedScripts(),
  bundledSatteri(),
  slimCacache(),
  embedded(credits),
  credits,
];

// Parsing is a fifth of a small build. Names stay, so that a trace or a profile can be read.
const minify = { compress: true, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } };

const cli = () => ({
  ...shared,
  input: { skillkiln: "cli/skillkiln.ts" },
  preserveEntrySignatures: false as const,
  plugins: plugins(),
});

/** In the order in which builds come to need them: a skill edit needs the first three, and a config edit the others. */
const cliChunks = await chunkGroups(cli(), {
  "cli/main.ts": "main",
  "engine/workspace/build-entry.ts": "build",
  // It throws as it loads where satteri has no binary, so what it shares with its stand-in must stay apart.
  "engine/markdown/index.ts": null,
  "engine/compile/config-entry.ts": "config",
  "engine/flow/index.ts": "flow",
  "engine/plan/index.ts": "plan",
  "cache/local-store.ts": "store",
});

export default defineConfig([
  {
    ...shared,
    input: {
      index: "engine/index.ts",
      run: "engine/run/index.ts",
      remark: "engine/markdown/remark.ts",
      vite: "plugin-vite/index.ts",
      "vite-scratch": "plugin-vite/scratch-worker.ts",
      nx: "plugin-nx/index.ts",
      "nx-executors": "plugin-nx/executors/index.ts",
      "nx-generators": "plugin-nx/generators/index.ts",
      "nx-fingerprint": "plugin-nx/fingerprint.ts",
    },
    plugins: [
      ...plugins(),
      {
        name: "schema",
        generateBundle() {
          this.emitFile({ type: "asset", fileName: "schema.json", source: readFileSync("engine/config/schema.json") });
        },
      },
    ],
    output: { dir: "dist", format: "esm", chunkFileNames: "chunks/[name]-[hash].js" },
  },
  {
    // CommonJS, because starting Node's module loader would add half again to a build that has nothing to do.
    ...cli(),
    output: {
      codeSplitting: cliChunks,
      dir: "dist/cli",
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      dynamicImportInCjs: false,
      minify,
    },
  },
  {
    ...shared,
    input: "engine/compile/analysis-worker.ts",
    plugins: plugins(),
    output: { file: "dist/cli/analysis-worker.cjs", format: "cjs", minify },
  },
]);
