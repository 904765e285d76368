// Times the Vite plugin from outside: the real `vite` command runs in a process of its own.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { median, percentile, printTable } from "./measure.ts";

// Longer than the watcher's quiet time, so that each save finds the server idle, as a person's does.
const BETWEEN_SAVES_MS = 500;
const PATIENCE_MS = 120_000;
const SAVES_PER_ROUND = 4;

export async function vite({ sizes, rounds, workload }) {
  const rows = [];
  for (const size of sizes) {
    const root = workload(size);
    addApp(root);
    const cases = { ...timeBuilds(root, rounds), ...(await timeDevServer(root, rounds * SAVES_PER_ROUND)) };
    for (const [name, times] of Object.entries(cases))
      rows.push([size, name, median(times), percentile(times, 0.95), String(times.length)]);
  }
  printTable("Vite", ["Size", "Case", "Median (ms)", "95th percentile (ms)", "Runs"], rows);
}

/** An app of one line, so that the plugin's share shows. */
function addApp(root: string): void {
  fs.mkdirSync(join(root, "node_modules"));
  fs.symlinkSync(resolve("."), join(root, "node_modules/skillkiln"), "junction");
  const options = JSON.stringify({ cache: { dir: "node_modules/.cache", remote: false } });
  const files = {
    "index.html": '<script type="module">console.log(1)</script>',
    "plain.config.mjs": "export default {};",
    "vite.config.mjs": `import skillkiln from "skillkiln/vite";
export default { plugins: [skillkiln(${options})] };`,
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(root, name), text);
}

const command = (...args: string[]) => [resolve("node_modules/vite/bin/vite.js"), ...args];

function timeBuilds(root: string, runs: number): Record<string, number[]> {
  const timed = (...args: string[]) => {
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, command("build", ...args), { cwd: root, encoding: "utf8" });
    if (status !== 0) throw new Error(`vite build failed: ${stderr}`);
    return performance.now() - started;
  };
  const rounds = Array.from({ length: runs }, () => {
    for (const folder of ["build", "node_modules/.cache"])
      fs.rmSync(join(root, folder), { recursive: true, force: true });
    return { cold: timed(), unchanged: timed(), withoutPlugin: timed("--config", "plain.config.mjs") };
  });
  return {
    "vite build, empty cache": rounds.map(({ cold }) => cold),
    "vite build, nothing changed": rounds.map(({ unchanged }) => unchanged),
    "vite build, without the plugin": rounds.map(({ withoutPlugin }) => withoutPlugin),
  };
}

async function timeDevServer(root: string, saves: number): Promise<Record<string, number[]>> {
  const server = spawn(process.execPath, command("--host", "127.0.0.1"), {
    cwd: root,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  try {
    await new Promise((ready, fail) => {
      server.stdout.on("data", (chunk) => String(chunk).includes("__skillkiln") && ready(undefined));
      void exited.then(() => fail(new Error("The dev server stopped")));
    });
    // Vite's own watcher scans the project after it says that it is ready.
    await pause(2000);
    const everyAgent = fs.readdirSync(join(root, "build")).filter((name) => name.startsWith("agent-"));
    return {
      "Save to updated file, one agent's skill": await timeSaves(root, "leaf", ["agent-0"], saves),
      "Save to last updated file, every agent's skill": await timeSaves(root, "common", everyAgent, saves / 2),
    };
  } finally {
    server.kill();
    await exited;
  }
}

async function timeSaves(root: string, skill: string, agents: readonly string[], saves: number): Promise<number[]> {
  const source = join(root, "skills", skill, "SKILL.md");
  const original = fs.readFileSync(source, "utf8");
  const outputs = agents.map((agent) => join(root, "build", agent, "SKILL.md"));
  const sizeOf = (path: string) => fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  const times: number[] = [];
  for (let save = 1; save <= saves; save++) {
    // Each edit is longer than the last, so a file's size tells when it has arrived.
    const marker = `Edit of ${skill} ${"x".repeat(save)}.`;
    const sizes = outputs.map(sizeOf);
    const started = performance.now();
    fs.writeFileSync(source, `${original}\n${marker}\n`);
    outputs.forEach((output, index) => {
      while (sizeOf(output) <= (sizes[index] as number)) {
        if (performance.now() - started > PATIENCE_MS) throw new Error(`${output} was not updated`);
        Atomics.wait(sleeper, 0, 0, 0.1);
      }
    });
    times.push(performance.now() - started);
    await pause(BETWEEN_SAVES_MS + outputs.length);
    const stale = outputs.find((output) => !fs.readFileSync(output, "utf8").includes(marker));
    if (stale) throw new Error(`${stale} lacks the edit`);
  }
  return times;
}
