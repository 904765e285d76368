import { defineConfig } from "rolldown";

// Node 20 cannot run TypeScript.
export default defineConfig({
  input: "e2e/bench/run.ts",
  platform: "node",
  external: (id) => /^[\w@]/.test(id) && !id.startsWith("e2e/"),
  output: { dir: "e2e/bench/.built", cleanDir: true },
});
