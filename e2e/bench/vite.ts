// Times the Vite plugin from outside: the real `vite` command runs in a process of its own, on a copy of a workload.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { median, percentile } from "./measure.ts";

// Longer than the watcher's quiet time, so that each save finds the server idle, as a person's does.
const BETWEEN_SAVES_MS = 300;
const PATIENCE_MS = 120_000;

/** In milliseconds. */
export interface Timing {
  readonly median: number;
  readonly p95: number;
  readonly runs: number;
}

export interface ViteTimings {
  /** From saving the skill that one agent uses, to that agent's file being updated. */
  readonly leaf: Timing;
  /** From saving the skill that every agent uses, to the last of their files being updated. */
  readonly common: Timing;
  /** The whole `vite build` process for a one-line app: with an empty cache, with no change, and without the plugin. */
  readonly build: { readonly cold: Timing; readonly unchanged: Timing; readonly withoutPlugin: Timing };
}

/** Call it from the repository's root, after `npm run bundle`. The workload's own folder is left as it is. */
export async function measureVite(workload: string, { saves = 40, builds = 5 } = {}): Promise<ViteTimings> {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillkiln-bench-")));
  try {
    fs.cpSync(workload, root, { recursive: true, filter: (path) => resolve(path) !== resolve(workload, "build") });
    fs.mkdirSync(join(root, "node_modules"), { recursive: true });
    fs.symlinkSync(resolve("."), join(root, "node_modules/skillkiln"), "junction");
    const options = JSON.stringify({ cache: { dir: "node_modules/.cache", remote: false } });
    const files = {
      "index.html": '<script type="module">console.log(1)</script>',
      "plain.config.mjs": "export default {};",
      "vite.config.mjs": `import skillkiln from "skillkiln/vite";
export default { plugins: [skillkiln(${options})] };`,
    };
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(root, name), text);
    const build = measureBuilds(root, builds);
    return { ...(await measureSaves(root, saves)), build };
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

const vite = (...args: string[]) => [resolve("node_modules/vite/bin/vite.js"), ...args];

function measureBuilds(root: string, runs: number): ViteTimings["build"] {
  const timed = (...args: string[]) => {
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, vite("build", ...args), { cwd: root, encoding: "utf8" });
    if (status !== 0) throw new Error(`vite build failed: ${stderr}`);
    return performance.now() - started;
  };
  const rounds = Array.from({ length: runs }, () => {
    for (const folder of ["build", "node_modules/.cache"])
      fs.rmSync(join(root, folder), { recursive: true, force: true });
    return { cold: timed(), unchanged: timed(), withoutPlugin: timed("--config", "plain.config.mjs") };
  });
  const of = (key: keyof ViteTimings["build"]) => timingOf(rounds.map((round) => round[key]));
  return { cold: of("cold"), unchanged: of("unchanged"), withoutPlugin: of("withoutPlugin") };
}

async function measureSaves(root: string, saves: number): Promise<Omit<ViteTimings, "build">> {
  const server = spawn(process.execPath, vite("--host", "127.0.0.1"), { cwd: root, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(server, "exit");
  try {
    await new Promise((ready, fail) => {
      server.stdout.on("data", (chunk) => String(chunk).includes("__skillkiln") && ready(undefined));
      void exited.then(() => fail(new Error("The dev server stopped")));
    });
    // Vite's own watcher scans the project after it says that it is ready.
    await pause(2000);
    const everyAgent = fs.readdirSync(join(root, "build")).filter((name) => name.startsWith("agent-"));
    const leaf = await timeSaves(root, "leaf", ["agent-0"], saves);
    return { leaf, common: await timeSaves(root, "common", everyAgent, Math.ceil(saves / 2)) };
  } finally {
    server.kill();
    await exited;
  }
}

async function timeSaves(root: string, skill: string, agents: readonly string[], saves: number): Promise<Timing> {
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
  return timingOf(times);
}

function timingOf(times: readonly number[]): Timing {
  return { median: median(times), p95: percentile(times, 0.95), runs: times.length };
}
