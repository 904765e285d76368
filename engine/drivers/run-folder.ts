// A run on disk, in .skillkiln-runs/<run>/. The journal is only ever added to, so a kill loses no accepted result.

import type { Entry, Journal } from "../run/journal.ts";
import type { Checkpoint } from "../run/position.ts";
import type { Program } from "../run/program.ts";
import { Refusal, Run } from "../run/run.ts";
import { pause, retryWhileHeld } from "./held-files.ts";
import { fs, path, readIfThere, writeWhole } from "./node.ts";

export const RUNS_FOLDER = ".skillkiln-runs";
const JOURNAL = "journal.jsonl";
const PROGRAM = "program.json";
const CHECKPOINT = "checkpoint.json";
/** Replaying about this many entries costs as much as writing a checkpoint. */
const MOST_REPLAYED = 16;
/** A call takes milliseconds, so a lock this old is that of a killed one. Sandboxes hide processes, so a pid would not tell. */
const STALE_LOCK_MS = 5000;

/** The first line of the journal. */
interface Header extends Omit<Journal, "entries"> {
  readonly flow: string;
  readonly started: string;
}

/** Each line starts with a line break, so one that a kill cut short stays apart from the next. */
const linesOf = (values: readonly unknown[]) => values.map((value) => `\n${JSON.stringify(value)}`).join("");

function parsed(text: string | undefined): unknown {
  try {
    return text && JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One parse of all the lines is much quicker than one of each, so that is left for a journal that lacks some. */
function parseLines(text: string): { values: unknown[]; lacksLines: boolean } {
  const whole = parsed(`[${text.replaceAll("\n", ",")}]`);
  if (whole) return { values: whole as unknown[], lacksLines: false };
  const lines = text.trim().split("\n");
  const values = lines.flatMap((line) => (parsed(`[${line}]`) ?? []) as unknown[]);
  return { values, lacksLines: values.length < lines.length };
}

/** Oldest first. */
export function runsIn(root: string): string[] {
  const folder = path.join(root, RUNS_FOLDER);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith(".") && fs.existsSync(path.join(folder, name, JOURNAL))).sort();
}

export class RunFolder {
  readonly root: string;
  readonly id: string;
  readonly header: Header;
  readonly run: Run;
  #saved: number;
  readonly #checkpointed: number;

  /** `files` are further files for the run's folder, by name. Returns the run's id. */
  static create(root: string, program: Program, { entries, ...start }: Journal, files: Record<string, string>): string {
    const started = new Date().toISOString();
    const time = started.replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
    const id = time + Math.random().toString(36).slice(2, 5);
    const draft = path.join(root, RUNS_FOLDER, `.new-${id}`);
    fs.mkdirSync(draft, { recursive: true });
    fs.writeFileSync(path.join(root, RUNS_FOLDER, ".gitignore"), "*\n");
    const journal = linesOf([{ ...start, flow: program.name, started }, ...entries]).slice(1);
    for (const [name, text] of Object.entries({ ...files, [PROGRAM]: JSON.stringify(program), [JOURNAL]: journal }))
      fs.writeFileSync(path.join(draft, name), text);
    retryWhileHeld(() => fs.renameSync(draft, path.join(root, RUNS_FOLDER, id)));
    return id;
  }

  /** Opens a run while no other call can change it, nor any other run, since runs share the project's files. */
  static change<Result>(root: string, id: string, use: (folder: RunFolder) => Result): Result {
    const lock = path.join(folderOf(root, id), "..", ".lock");
    // With `recursive`, it says whether it made the folder, and does not throw if it is there.
    while (fs.mkdirSync(lock, { recursive: true }) === undefined) {
      const age = Date.now() - (fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      if (Math.abs(age) > STALE_LOCK_MS) unlock(lock);
      else pause(10);
    }
    try {
      return use(new RunFolder(root, id, { fromCheckpoint: true }));
    } finally {
      unlock(lock);
    }
  }

  /** From a checkpoint it is quicker, but knows too little for a report. */
  constructor(root: string, id: string, { fromCheckpoint = false } = {}) {
    this.root = root;
    this.id = id;
    const folder = folderOf(root, id);
    const { values, lacksLines } = parseLines(fs.readFileSync(path.join(folder, JOURNAL), "utf8"));
    const [header, entries] = [values[0] as Header | undefined, values.slice(1) as Entry[]];
    const program = parsed(readIfThere(path.join(folder, PROGRAM))) as Program | undefined;
    const damage = () => new Refusal(`The files of the run ${id} are damaged`);
    if (!header?.inputs || !program) throw damage();
    this.header = header;
    const stored = fromCheckpoint && !lacksLines ? readIfThere(this.file(CHECKPOINT)) : undefined;
    const checkpoint = parsed(stored) as Checkpoint | undefined;
    this.run = new Run(program, { ...header, entries }, checkpoint);
    // A line that a kill cut short was never accepted, so nothing after it depends on it. Any other is damage.
    if (lacksLines && this.run.hasStrayEntry) throw damage();
    this.#checkpointed = checkpoint?.entries ?? 0;
    this.#saved = entries.length;
  }

  file(name: string): string {
    return path.join(this.root, RUNS_FOLDER, this.id, name);
  }

  /** Adds the run's new entries to the journal. */
  save(): void {
    const { entries } = this.run.journal;
    if (entries.length > this.#saved) fs.appendFileSync(this.file(JOURNAL), linesOf(entries.slice(this.#saved)));
    this.#saved = entries.length;
  }

  /** Call it last, since the next call will not see the visits that it covers. */
  keepCheckpoint(): void {
    const checkpoint = this.#saved - this.#checkpointed > MOST_REPLAYED && this.run.checkpoint();
    if (checkpoint) writeWhole(this.file(CHECKPOINT), JSON.stringify(checkpoint));
  }
}

function folderOf(root: string, id: string): string {
  const folder = path.join(root, RUNS_FOLDER, id);
  if (/^\w[\w-]*$/.test(id) && fs.existsSync(path.join(folder, JOURNAL))) return folder;
  throw new Refusal(`There is no run "${id}" in ${path.join(root, RUNS_FOLDER)}`);
}

function unlock(lock: string): void {
  try {
    fs.rmdirSync(lock);
  } catch {
    // Another call has taken it for stale.
  }
}
