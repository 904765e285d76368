// The body of Claude Code's workflow script. It has no files, so it hands its journal back for run.mjs to save.
import { drive, NoResult } from "../run/drive.ts";
import type { Journal } from "../run/journal.ts";
import type { Program } from "../run/program.ts";
import { formatReport } from "../run/report.ts";
import { type Due, Refusal, Run } from "../run/run.ts";
import { fitsWorkflow, startWith, stateOf } from "./protocol.ts";

/** Claude Code's function. It checks the result against the schema, and lets the agent try again. */
type StartAgent = (prompt: string, options: { label: string; agentType?: string; schema: unknown }) => Promise<unknown>;

/** A run that has begun. */
interface Saved {
  readonly run: string;
  readonly journal: Journal;
}

export async function runWorkflow(program: Program, saved: Saved | null, args: unknown, agent: StartAgent) {
  let run: Run;
  try {
    run = saved ? new Run(program, saved.journal) : startWith(program, args ?? {});
  } catch (thrown) {
    if (thrown instanceof Refusal) return { ok: false, error: thrown.message };
    throw thrown;
  }
  const known = run.journal.entries.length;
  const perform = ({ ticket, prompt, agent: agentType, schema }: Due) =>
    // It throws if the agent gives no result.
    agent(prompt, { label: ticket, agentType, schema }).catch(
      (thrown) => new NoResult(String(thrown?.message ?? thrown)),
    );
  await drive(run, { agent: perform }, { only: fitsWorkflow });
  const { entries, ...start } = run.journal;
  return {
    ...stateOf(run, saved?.run ?? null, run.due()),
    flow: program.name,
    report: run.status === "running" ? undefined : formatReport(run.report()),
    journal: { ...(!saved && start), entries: entries.slice(known) },
  };
}
