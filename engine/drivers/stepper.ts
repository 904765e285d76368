// The commands of run.mjs. Each prints one JSON object, and exits with 1 if it refuses.

import type { Journal } from "../run/journal.ts";
import { formatReport } from "../run/report.ts";
import { type Due, Refusal, Run, summaryOf } from "../run/run.ts";
import { faultOf, isRecord } from "../run/schema.ts";
import type { Ticket } from "../run/ticket.ts";
import { filesLeftToWrite, statusOf } from "./file-progress.ts";
import { claimInputFiles, inputFilesOf, inputsIn, isOwnFile, takeEdits } from "./file-reads.ts";
import { decode, fs, path, readIfThere, writeWhole } from "./node.ts";
import { obstaclesAhead, writeProjectFiles } from "./project-files.ts";
import { fitsWorkflow, type Manifest, NOTHING_SAVED, startWith, stateOf } from "./protocol.ts";
import { parseJson, resultIn, textOf } from "./result-text.ts";
import { RUNS_FOLDER, RunFolder, runsIn } from "./run-folder.ts";

const USAGE =
  "Usage: node run.mjs start [--drop <label>] | next [<run>] | submit <run> <ticket> | answer <run> <ticket> <yes|no|value|--decline> | save <file> | stop <run> <reason> | report <run>";
/** The longest script that Claude Code takes. */
const LONGEST_SCRIPT = 512 * 1024;
const TEMPLATE = "workflow-template.js";
const ORIGIN = "saved-from";

interface Call {
  /** The folder of run.mjs. */
  readonly folder: string;
  readonly cwd: string;
  readonly args: readonly string[];
  readonly stdin: () => Uint8Array;
}

interface Context extends Call {
  readonly manifest: Manifest;
  readonly root: string;
}

/** What the workflow script returns. */
interface Returned {
  readonly run: string | null;
  readonly flow: string;
  readonly journal: Journal;
  readonly error: string;
}

type Reply = { readonly ok: boolean; readonly [key: string]: unknown };

const COMMANDS = new Map<string, (context: Context, ...args: string[]) => Reply>([
  ["start", start],
  ["next", (context, id = onlyOpenRun(context)) => change(context, id, () => {})],
  ["submit", submit],
  ["answer", answer],
  ["save", save],
  ["stop", stop],
  ["report", report],
]);

export function step(call: Call): Reply {
  try {
    const [name = "", ...args] = call.args;
    const command = COMMANDS.get(name) ?? usage();
    const manifest: Manifest = JSON.parse(fs.readFileSync(path.join(call.folder, "flow.json"), "utf8"));
    const root = manifest.root === undefined ? projectAround(call.cwd) : path.join(call.folder, manifest.root);
    return command({ ...call, manifest, root }, ...args);
  } catch (thrown) {
    return { ok: false, error: (thrown as Error).message };
  }
}

function usage(): never {
  throw new Refusal(USAGE);
}

export function projectAround(cwd: string, folder = cwd): string {
  if ([RUNS_FOLDER, ".git"].some((name) => fs.existsSync(path.join(folder, name)))) return folder;
  return folder === path.dirname(folder) ? cwd : projectAround(cwd, path.dirname(folder));
}

const textOnStdin = ({ stdin }: Context): string => textOf(stdin());

function start(context: Context, ...flags: string[]): Reply {
  const { root, manifest } = context;
  const words = flags.flatMap((flag) => flag.split(/(?<=^--drop)=/));
  if (words.length % 2 === 1 || words.some((word, index) => index % 2 === 0 && word !== "--drop")) usage();
  const { value: given, fault } = parseJson(textOnStdin(context) || "{}");
  if (fault) throw new Refusal(`The input ${fault}`);
  const inFiles = isRecord(given) ? inputFilesOf(root, manifest.program, given) : [];
  const inputs = isRecord(given) ? { ...inputsIn(root, manifest.program, inFiles), ...given } : given;
  const run = startWith(
    manifest.program,
    inputs,
    words.filter((_, index) => index % 2 === 1),
  );
  return change(context, create(context, run.journal), (_, folder, warnings) => {
    claimInputFiles(folder, inFiles);
    warnings.push(...obstaclesAhead(folder));
  });
}

function create(
  { root, folder, manifest: { program, workflow } }: Context,
  journal: Journal,
  files: Record<string, string> = {},
): string {
  const script = workflow && readIfThere(path.join(folder, workflow))?.replaceAll("\r\n", "\n");
  return RunFolder.create(root, program, journal, script ? { ...files, [TEMPLATE]: script } : files);
}

function onlyOpenRun({ root, manifest: { program } }: Context): string {
  const ofFlow = runsIn(root).flatMap((id) => {
    try {
      const folder = new RunFolder(root, id, { fromCheckpoint: true });
      return folder.header.flow === program.name ? folder : [];
    } catch (thrown) {
      // A damaged run says so when it is named, and must not keep the others from going on.
      if (thrown instanceof Refusal) return [];
      throw thrown;
    }
  });
  const open = ofFlow.filter((folder) => statusOf(folder) === "running").map(({ id }) => id);
  if (open.length > 1) throw new Refusal(`Several runs are open. Name the one to go on with: ${open.join(", ")}`);
  const id = open[0] ?? ofFlow.at(-1)?.id;
  if (id === undefined) throw new Refusal(`The flow ${program.name} has no run yet. Start one`);
  return id;
}

function submit(context: Context, id: string = usage(), ticket: string = usage()): Reply {
  const text = textOnStdin(context);
  if (text === "") throw new Refusal("Give the result as JSON on stdin");
  return change(context, id, (run, folder, warnings) => {
    const due = run.ticket(ticket);
    warnings.push(...takeEdits(folder, due));
    const { value, fault } = resultIn(text, fileOf(folder, due, "json"));
    run.submit(ticket, value, fault && `The result ${fault}`);
    return { isStepping: fitsWorkflow(due) };
  });
}

function answer(context: Context, id: string = usage(), ticket: string = usage(), ...words: string[]): Reply {
  const text = words.length > 0 ? words.join(" ") : textOnStdin(context) || usage();
  const said = text.trim().toLowerCase();
  return change(context, id, (run, folder, warnings) => {
    const due = run.ticket(ticket);
    const { kind, schema } = due;
    const wanted = Object.values(schema.properties!);
    // No step follows a refusal, so no edit may stand in its way.
    const refuses = text === "--decline" || (wanted.length === 0 && (said === "no" || said === "false"));
    if (kind === "gate" && refuses) return run.decline(ticket);
    const hasNotCome = kind === "outside" && said === "no";
    warnings.push(...takeEdits(folder, due, !hasNotCome));
    if (hasNotCome) return run.decline(ticket);
    const [{ type, enum: choices } = { type: "boolean" }] = wanted.length > 1 ? [schema] : wanted;
    if (type === "boolean" && (said === "yes" || said === "no")) return run.answer(ticket, said === "yes");
    const choice = choices?.includes(text) ? text : choices?.find((each) => each.toLowerCase() === said);
    const { value = text } = parseJson(text);
    const isWholeResult = !faultOf(value, schema, "");
    run.answer(ticket, type === "string" && !isWholeResult ? (choice ?? text) : value);
  });
}

/** Takes the file in which Claude Code has put what the workflow script returned. Its results are checked like any. */
function save(context: Context, file: string = usage()): Reply {
  const { root, cwd, manifest } = context;
  const source = path.resolve(cwd, file);
  const { value: output = {} } = parseJson(decode(fs.readFileSync(source)));
  const returned = (isRecord(output) && isRecord(output.result) ? output.result : (output ?? {})) as Partial<Returned>;
  const { journal, flow, error } = returned;
  if (!journal?.entries || flow !== manifest.program.name)
    throw new Refusal(error ?? `${file} is not the output of this flow's workflow`);
  // A script that started a run knows no id for it, so the file itself tells a second `save` from a second run.
  const origin = `${source} ${fs.statSync(source).mtimeMs}`;
  const id =
    returned.run ??
    runsIn(root).find((each) => readIfThere(path.join(root, RUNS_FOLDER, each, ORIGIN)) === origin) ??
    create(context, Run.start(manifest.program, journal.inputs, journal).journal, { [ORIGIN]: origin });
  return change(context, id, (run) => {
    const known = new Set(run.journal.entries.map((entry) => JSON.stringify(entry)));
    for (const entry of journal.entries) {
      if (known.has(JSON.stringify(entry))) continue;
      if (!("ticket" in entry) || !fitsWorkflow(run.ticket(entry.ticket)))
        throw new Refusal("A workflow gives only its agents' results");
      if ("result" in entry) run.submit(entry.ticket, entry.result);
      else run.apply(entry);
    }
  });
}

function stop(context: Context, id: string = usage(), ...words: string[]): Reply {
  const reason = `it was stopped: ${words.join(" ") || "no reason was given"}`;
  return change(context, id, (run, folder) => {
    // The interpreter knows nothing of files, and would refuse to stop a flow that has finished.
    if (filesLeftToWrite(folder).length > 0) run.apply({ stop: reason });
    else run.stop(reason);
  });
}

function report(context: Context, id: string = usage()): Reply {
  // A run is not over while it has a value that it could not save.
  const state = change(context, id, () => ({ isStepping: true }));
  if (!state.ok) return state;
  const computed = new RunFolder(context.root, id).run.report();
  return { ok: true, run: id, ...computed, text: formatReport(computed), warning: state.warning };
}

/** Changes a run, saves it, and says what is due then. A refusal comes with that too. */
function change(
  { root }: Context,
  id: string,
  act: (run: Run, folder: RunFolder, warnings: string[]) => void | { isStepping: boolean },
): Reply {
  return RunFolder.change(root, id, (folder) => {
    const { run } = folder;
    let refusal: { ok: false; error: string } | undefined;
    let isStepping = false;
    const warnings: string[] = [];
    const entriesBefore = run.journal.entries.length;
    try {
      isStepping = act(run, folder, warnings)?.isStepping ?? false;
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      refusal = { ok: false, error: thrown.message };
    }
    folder.save();
    const { obstacle, warnings: ofFiles } = writeProjectFiles(folder);
    const warning = [...warnings, ...ofFiles].join(". ") || undefined;
    if (obstacle) {
      const error = `${obstacle}, then call \`next\`. Every result is kept`;
      const hasTakenEffect = run.journal.entries.length > entriesBefore;
      const ofCall = refusal?.error ?? (hasTakenEffect && "This call took effect, so do not repeat it");
      return {
        ...stateOf(run, id, []),
        ok: false,
        status: "running",
        error: ofCall ? `${ofCall}. ${error}` : error,
        warning,
      };
    }
    // An obstacle may leave lines for the status_file, whose visits a checkpoint would hide.
    folder.keepCheckpoint();
    const due = run.walk.lanes.due().map((ticket) => withBrief(folder, ticket));
    const workflow = !isStepping && due.some(fitsWorkflow) ? writeScript(folder) : undefined;
    return { ...refusal, ...stateOf(run, id, due), ...refusal, workflow, warning };
  });
}

const fileOf = (folder: RunFolder, { id, fault }: Ticket, extension: string) =>
  folder.file(`${id}${fault ? "-again" : ""}.${extension}`);

function withBrief(folder: RunFolder, ticket: Ticket): Due {
  const prompt = fileOf(folder, ticket, "md");
  if (!fs.existsSync(prompt)) {
    const howToReturn = `End your reply with that object. If it is long and you can write files, write it to ${fileOf(folder, ticket, "json")} instead, and reply with that path.`;
    writeWhole(prompt, folder.run.brief(ticket, { howToReturn, isOwnFile: (field) => isOwnFile(folder, field) }));
  }
  return { ...summaryOf(ticket), prompt, schema: ticket.schema };
}

/** A workflow script that goes on from where the run is now. */
function writeScript(folder: RunFolder): string | undefined {
  const [head, tail] = readIfThere(folder.file(TEMPLATE))?.split(NOTHING_SAVED) ?? [];
  if (tail === undefined) return undefined;
  const saved = JSON.stringify({ run: folder.id, journal: folder.run.journal });
  // As a literal, a member that is named __proto__ would be lost.
  const value = saved.includes("__proto__") ? `JSON.parse(${JSON.stringify(saved)})` : saved;
  const script = Buffer.from(`${head}\nconst SAVED = ${value};\n${tail}`);
  if (script.length > LONGEST_SCRIPT) return undefined;
  writeWhole(folder.file("workflow.js"), script);
  return folder.file("workflow.js");
}
