// node --expose-gc vite-memory.mjs PLUGIN_URL ROOT SKILL_FILE AGENT CACHE_DIR
// Saves a skill 5,000 times under a dev server that has the agent imported, and prints the memory that stays in use
// after every 1,000. It runs in a process of its own, so that nothing else is counted.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createLogger, createServer } from "vite";

const [plugin, root, skill, agent, dir] = process.argv.slice(2);
const EDITS = 5000;
const { default: skillkiln } = await import(plugin);

let onLine = () => {};
const server = await createServer({
  root,
  configFile: false,
  customLogger: { ...createLogger("error"), info: (line) => onLine(line) },
  server: { middlewareMode: true, ws: false },
  plugins: [skillkiln({ cache: { dir, remote: false }, dts: false })],
});
const original = readFileSync(join(root, skill), "utf8");
const retainedBytes = [];
const residentBytes = [];
for (let edit = 1; edit <= EDITS; edit++) {
  await server.environments.client.transformRequest(`virtual:skillkiln/agents/${agent}`);
  await new Promise((resolve) => {
    onLine = (line) => line.includes("written") && setImmediate(resolve);
    writeFileSync(join(root, skill), `${original}\n## Edit ${edit}\n\n${`Sentence of edit ${edit}. `.repeat(180)}\n`);
  });
  if (edit % 1000 !== 0) continue;
  globalThis.gc();
  await new Promise((resolve) => setTimeout(resolve, 200));
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  retainedBytes.push(heapUsed + external);
  residentBytes.push(rss);
}
await server.close();
writeFileSync(join(root, skill), original);
console.log(JSON.stringify({ edits: EDITS, retainedBytes, residentBytes }));
