import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

export const CLI = resolve("dist/cli/skillkiln.cjs");
const LONGEST_WAIT_MS = 60_000;

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => percentile(values, 0.5);

/** One program with a copy of the workload, and a cache, of its own. */
export class Contender {
  edits = 0;

  constructor(script, root) {
    this.script = script;
    this.root = root;
    this.cacheDir = `${root}-cache`;
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SKILLKILN_"));
    this.options = { cwd: root, env: { ...Object.fromEntries(inherited), SKILLKILN_CACHE_DIR: this.cacheDir } };
  }

  /** The wall time of one whole process, in milliseconds. */
  run(args = [], nodeArgs = []) {
    const started = performance.now();
    const ended = spawnSync(process.execPath, [...nodeArgs, this.script, ...args], {
      ...this.options,
      maxBuffer: 2 ** 30,
    });
    const elapsed = performance.now() - started;
    if (ended.status !== 0)
      throw new Error(`${this.script} ${args.join(" ")} failed:\n${ended.stderr.toString().slice(0, 2000)}`);
    this.stderr = ended.stderr;
    return elapsed;
  }

  peakMebibytes() {
    this.run([], ["--require", resolve("e2e/bench/peak-memory.cjs")]);
    return Number(/peak (\d+)/.exec(this.stderr.toString())[1]) / 1024;
  }

  remove(...folders) {
    for (const folder of folders) fs.rmSync(resolve(this.root, folder), { recursive: true, force: true });
  }

  /** Adds a line to a skill, and returns it. */
  edit(skill, folder = "skills") {
    const line = `Edit number ${++this.edits}.`;
    fs.appendFileSync(join(this.root, folder, skill, "SKILL.md"), `\n${line}\n`);
    return line;
  }

  /** Milliseconds from saving `skill` until `output` has the change, for each of several saves under `watch`. */
  async watchLatencies(skill, output, saves) {
    const child = spawn(process.execPath, [this.script, "watch"], {
      ...this.options,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const ended = new Promise((done) => child.on("close", done));
    try {
      await new Promise((ready, fail) => {
        for (const stream of [child.stdout, child.stderr])
          stream.on("data", (chunk) => /watching/i.test(chunk) && ready());
        void ended.then(() => fail(new Error(`${this.script} watch ended`)));
      });
      const latencies = [];
      for (let save = 0; save < saves; save++) {
        await pause(Math.max(500, latencies.at(-1) ?? 0));
        const started = performance.now();
        latencies.push(untilFileHas(join(this.root, output), this.edit(skill)) - started);
      }
      return latencies;
    } finally {
      child.kill("SIGINT");
      await ended;
    }
  }
}

function untilFileHas(file, text) {
  const nap = new Int32Array(new SharedArrayBuffer(4));
  for (const started = performance.now(); performance.now() - started < LONGEST_WAIT_MS; Atomics.wait(nap, 0, 0, 0.2)) {
    if (fs.readFileSync(file).includes(text)) return performance.now();
  }
  throw new Error(`${file} was never rebuilt`);
}

/** Median times of several cases, taking turns so that noise falls on all alike. Each case returns its own time. */
export async function inTurns(rounds, cases) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(cases)) if (run) times[name].push(await run());
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export function printTable(title, header, rows) {
  const cell = (value) => (typeof value === "number" ? value.toFixed(value < 20 ? 1 : 0) : (value ?? "–"));
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`\n## ${title}\n\n${lines.join("\n")}`);
}

export const ratio = (a, b) => (a === undefined || b === undefined ? undefined : `${(a / b).toFixed(2)}×`);
