// What a tool's hooks enforce during a run, in no one tool's words. A session that has called run.mjs gets a note in
// that run's folder. Without a note it is left alone, unless it answers a gate. Once the run is over, it always is.
import { nameOf, workersOf } from "../run/program.ts";
import type { Run } from "../run/run.ts";
import { singleLine } from "../run/text.ts";
import type { Ticket } from "../run/ticket.ts";
import { answersIn, stepIn } from "./guard-commands.ts";
import { fs, path, readIfThere, writeWhole } from "./node.ts";
import { RUNS_FOLDER, RunFolder, runsIn } from "./run-folder.ts";

export interface Caller {
  /** The main conversation's id, also for a call from one of its agents. */
  readonly session: string;
  /** The agent's id, if the call is an agent's. */
  readonly agent?: string;
  /** The runs lie in one of these folders, or above it. */
  readonly folders: readonly string[];
  /** Names this copy of the guard. A project and a plugin may each bring one, and only one of them must act. */
  readonly guard: string;
}

interface Starts {
  /** The agent's tickets that were due at its last start. A second try counts as another. */
  readonly tries: readonly string[];
  readonly left: number;
}

interface Note {
  readonly version: 1;
  guard: string;
  /** The path of run.mjs. */
  script: string;
  /** The agents that have called run.mjs, as an orchestrator that is an agent does. */
  leads: string[];
  /** The gates that were due when the person last wrote. */
  heard: string[];
  starts: [agent: string, starts: Starts][];
  /** The conversation was compacted, and has not called run.mjs since. */
  isCompacted?: boolean;
}

/** Tools pass on the news of a background task as if the person had written it. */
const NOT_A_PERSONS = /^\s*<[\w-]*(?:notification|message|reminder)[\s>]/;

/** Claude Code finds an agent whatever the case and the punctuation. */
const folded = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}:]/gu, "");

export class Guard {
  readonly #caller: Caller;
  readonly #noteName: string;

  constructor(caller: Caller) {
    this.#caller = caller;
    this.#noteName = `session-${encodeURIComponent(caller.session)}.json`;
  }

  /** After a shell command. If that stepped a run, the session now takes part in it. */
  noteCommand(command: string, output: string): void {
    const { agent, guard, folders } = this.#caller;
    const step = stepIn(command, output);
    const root = step && this.#roots().find((each) => fs.existsSync(path.join(each, RUNS_FOLDER, step.run)));
    if (!root) return;
    const script = folders.map((folder) => path.resolve(folder, step.script)).find(fs.existsSync) ?? step.script;
    RunFolder.change(root, step.run, (folder) => {
      const file = folder.file(this.#noteName);
      if (folder.run.status !== "running") return fs.rmSync(file, { force: true });
      const { leads = [], heard = [], starts = [] } = noteIn(file) ?? {};
      if (agent !== undefined && !leads.includes(agent)) leads.push(agent);
      writeWhole(file, JSON.stringify({ version: 1, guard, script, leads, heard, starts } satisfies Note));
    });
  }

  /** The person has seen what was due. They may also have cut an agent short, so each ticket can be started anew. */
  noteMessage(text: string): void {
    if (this.#caller.agent !== undefined || NOT_A_PERSONS.test(text)) return;
    this.#inOpenRuns(({ run }, note) => {
      note.heard = gatesOf(run).map(({ id }) => id);
      note.starts = [];
    });
  }

  noteCompaction(): void {
    this.#inOpenRuns((_, note) => {
      if (this.#leads(note)) note.isCompacted = true;
    });
  }

  /** Shows each run that the conversation may have lost to a compaction. */
  reminder(): string | undefined {
    const texts = this.#inOpenRuns(({ id, run }, note) => {
      if (!note.isCompacted || !this.#leads(note)) return undefined;
      const call = `node "${note.script}"`;
      return (
        `You are leading the run ${id} of the flow ${run.program.name}, which is still open. ${dueText(run)} ` +
        `Call \`${call} next ${id}\` for the briefs, do only what is due, and pass each result to \`${call} submit ${id} <ticket>\` on stdin. ` +
        "Wait for any agent that is still at work. A gate is the user's to answer."
      );
    });
    return texts.join("\n\n") || undefined;
  }

  /** Why this agent may not start now. If it may, its start is counted. */
  refusalToStart(name: string): string | undefined {
    let isAllowed = false;
    const refusals = this.#inOpenRuns(({ id, run }, note) => {
      const agent = agentsOf(run).find((each) => folded(each) === folded(name));
      if (isAllowed || agent === undefined || !this.#leads(note)) return undefined;
      const tickets = run.walk.lanes.due().filter((ticket) => ticket.agent === agent);
      if (tickets.length === 0) return `The run ${id} has no ticket due for ${agent}. ${dueText(run)}`;
      isAllowed = countStart(note, agent, tickets);
      return (
        `${agent} was started already for each of its tickets in the run ${id}. Submit its result. ` +
        "If it gave none, submit `null`, and the ticket gets its second try."
      );
    });
    return isAllowed ? undefined : refusals[0];
  }

  /**
   * Why this command must wait for the person, if it answers a gate.
   * `takesMessage`: it need not wait if the person has written since the gate came due.
   */
  needForApproval(command: string, takesMessage: boolean): string | undefined {
    if (!command.includes("answer")) return undefined;
    const inOwnRuns = this.#inOpenRuns(({ id, run }, { heard }) => {
      const reasons = answersIn(command, id).map((named) => {
        const ticket = named === undefined ? undefined : run.walk.lanes.find(named);
        if (ticket && ticket.kind !== "gate") return undefined;
        const gates = gatesOf(run).filter((gate) => named === undefined || gate === ticket);
        // The gate may come due earlier in the same command, so this cannot be left to run.mjs.
        if (gates.length === 0) return `That gate of the run ${id} is not due. ${dueText(run)}`;
        const waiting = gates.find((gate) => !takesMessage || !heard.includes(gate.id));
        return waiting && gateText(waiting, takesMessage);
      });
      return reasons.find(Boolean);
    });
    return [...inOwnRuns, ...this.#strangersAnswers(command)][0];
  }

  /** Of a session that has not taken up a run, nothing says whether the person has seen its gate. */
  #strangersAnswers(command: string): string[] {
    return this.#roots().flatMap((root) =>
      runsIn(root).flatMap((id) => {
        const isTakenUp = () => fs.existsSync(path.join(root, RUNS_FOLDER, id, this.#noteName));
        const tickets = command.includes(id) && !isTakenUp() ? answersIn(command, id) : [];
        if (tickets.length === 0) return [];
        const { run } = new RunFolder(root, id, { fromCheckpoint: true });
        const mayBeGate = (named?: string) => (run.walk.lanes.find(named ?? "")?.kind ?? "gate") === "gate";
        if (run.status !== "running" || !tickets.some(mayBeGate)) return [];
        return `This answers a gate of the run ${id}, which this session has not taken up. Call \`next ${id}\` alone first, and put the gate to the user.`;
      }),
    );
  }

  /** An agent that only does a step may start what it likes, and needs no reminder. */
  #leads({ leads }: Note): boolean {
    return this.#caller.agent === undefined || leads.includes(this.#caller.agent);
  }

  #roots(): string[] {
    const above = (folder: string): string[] =>
      folder === path.dirname(folder) ? [folder] : [folder, ...above(path.dirname(folder))];
    return [...new Set(this.#caller.folders.flatMap(above))].filter((root) =>
      fs.existsSync(path.join(root, RUNS_FOLDER)),
    );
  }

  /** Gives the texts that `use` returns, and saves what it changes in a note. Hooks run at once, so it holds the lock. */
  #inOpenRuns(use: (folder: RunFolder, note: Note) => string | undefined | void): string[] {
    return this.#roots().flatMap((root) =>
      fs.readdirSync(path.join(root, RUNS_FOLDER)).flatMap((id) => {
        const file = path.join(root, RUNS_FOLDER, id, this.#noteName);
        if (!fs.existsSync(file)) return [];
        return RunFolder.change(root, id, (folder) => {
          const note = noteIn(file);
          if (note?.guard !== this.#caller.guard || folder.run.status !== "running") return [];
          const before = JSON.stringify(note);
          const text = use(folder, note);
          if (JSON.stringify(note) !== before) writeWhole(file, JSON.stringify(note));
          return text ?? [];
        });
      }),
    );
  }
}

function noteIn(file: string): Note | undefined {
  const note = JSON.parse(readIfThere(file) ?? "null");
  return note?.version === 1 ? note : undefined;
}

/** A hook cannot tell which ticket a start is for, so each try that comes due adds one start to its agent's count. */
function countStart(note: Note, agent: string, tickets: readonly Ticket[]): boolean {
  const starts = new Map(note.starts);
  const before = starts.get(agent) ?? { tries: [], left: 0 };
  const tries = tickets.map(({ id, fault }) => (fault ? `${id} again` : id));
  const left = Math.min(tries.length, before.left + tries.filter((each) => !before.tries.includes(each)).length);
  if (left > 0) note.starts = [...starts.set(agent, { tries, left: left - 1 })];
  return left > 0;
}

const agentsOf = ({ program }: Run) => workersOf(program).flatMap(({ agent }) => agent ?? []);

const gatesOf = (run: Run) => run.walk.lanes.due().filter(({ kind }) => kind === "gate");

function dueText(run: Run): string {
  const tickets = run.walk.lanes.due().map(({ id, kind, agent }) => `${id} (${agent ?? kind})`);
  return `Due now: ${tickets.join(", ")}.`;
}

function gateText({ visit: { step } }: Ticket, takesMessage: boolean): string {
  const gate = `the gate ${nameOf(step)}${step.kind === "gate" ? `: "${singleLine(step.action)}"` : ""}`;
  return takesMessage
    ? `Only the user can answer ${gate}. They have not written since it came due. Put it to them, end your turn, and wait for their message.`
    : `This answers ${gate}. Allow it only if the answer is your own.`;
}
