import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { Suspended } from "../graph/suspend.ts";
import type { SkillAnalysis, SkillInput } from "../markdown/compose-entry.ts";
import type { Reply, Request } from "./analysis-worker.ts";
import { markdownModule } from "./modules.ts";

/** Analyses by what they were made from. Teams that share one parse a shared skill once. */
export type SkillPool = Map<string, unknown>;

export interface AnalysisJob {
  readonly input: Omit<SkillInput, "source">;
  /** Of the source. */
  readonly digest: string;
}

export interface Analyzed {
  readonly analysis: SkillAnalysis;
  /** The skill's section in any agent that leaves it unchanged, if it has been rendered already. */
  readonly section?: Buffer;
}

interface Batch {
  readonly keys: readonly string[];
  readonly done: Promise<void>;
  readonly finish: () => void;
}

const BATCH = 32;

/** Parses skills: on the spot, or ahead of need on a second thread. Either way the result is the same. */
export class Analyzer {
  readonly #pool: SkillPool | undefined;
  /** What the thread was given, and what it has made of it. */
  readonly #ahead = new Map<string, Batch | Analyzed | undefined>();
  readonly #sent: Batch[] = [];
  #worker: Worker | undefined;
  readonly #unsent = new Map<string, Request[number]>();

  constructor(pool: SkillPool | undefined) {
    this.#pool = pool;
  }

  /** Undefined if `source` gives no text. Suspends while the second thread has yet to get to this skill. */
  analyze(job: AnalysisJob, source: () => string | undefined): Analyzed | undefined {
    const key = this.#pool || this.#worker ? analysisKeyOf(job) : "";
    let analyzed = this.#ahead.get(key);
    if (analyzed && "done" in analyzed) throw new Suspended(analyzed.done);
    const pooled = this.#pool?.get(key) as SkillAnalysis | undefined;
    if (pooled) return { analysis: pooled };
    const text = analyzed ? undefined : source();
    if (text !== undefined) analyzed = { analysis: markdownModule().analyzeSkill({ ...job.input, source: text }) };
    if (analyzed) this.#pool?.set(key, analyzed.analysis);
    return analyzed;
  }

  /** The thread takes a while to start, so call this before the config is read. If it fails, its work is done here. */
  async startThread(): Promise<boolean> {
    if (availableParallelism() < 2) return false;
    const { Worker } = await import("node:worker_threads");
    // Nothing that it makes lives long, so a larger young generation would only take memory.
    const options = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 6 } };
    this.#worker = new Worker(new URL("../cli/analysis-worker.cjs", import.meta.url), options)
      .on("error", () => this.stopThread())
      .on("message", (reply: Reply) => this.#receive(reply));
    return true;
  }

  /** Hands the thread a skill to parse. They go in batches, so call `finish` after the last. */
  enqueue(job: AnalysisJob & { readonly bytes: Buffer }): void {
    const key = analysisKeyOf(job);
    if (this.#pool?.has(key) || this.#ahead.has(key)) return;
    if (this.#unsent.set(key, { input: job.input, bytes: job.bytes }).size === BATCH) this.#flush();
  }

  finish(): void {
    this.#flush();
    this.#worker?.postMessage(null);
  }

  #flush(): void {
    const keys = [...this.#unsent.keys()];
    if (this.#worker && keys.length > 0) {
      let finish = () => {};
      const batch = { keys, done: new Promise<void>((resolve) => (finish = resolve)), finish: () => finish() };
      for (const key of keys) this.#ahead.set(key, batch);
      this.#sent.push(batch);
      this.#worker.postMessage([...this.#unsent.values()]);
    }
    this.#unsent.clear();
  }

  stopThread(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
    this.#ahead.clear();
    for (const batch of this.#sent.splice(0)) batch.finish();
  }

  #receive({ analyses, sections, ends }: Reply): void {
    const batch = this.#sent.shift();
    const parsed = JSON.parse(analyses) as (SkillAnalysis | null)[];
    batch?.keys.forEach((key, index) => {
      const [analysis, start = 0, end = 0] = [parsed[index], ends[index - 1], ends[index]];
      const section = end > start ? Buffer.from(sections, start, end - start) : undefined;
      this.#ahead.set(key, analysis ? { analysis, section } : undefined);
    });
    batch?.finish();
  }
}

function analysisKeyOf({ input, digest }: AnalysisJob): string {
  return `${digest} ${input.name} ${input.folderName}\0${input.supportFiles.join("\0")}`;
}
