import type { Entry } from "../run/journal.ts";
import type { Json } from "../run/program.ts";
import { Run } from "../run/run.ts";
import type { Ticket } from "../run/ticket.ts";

/** One entry of a journal, with the ticket that it is for. */
export interface Move {
  readonly ticket: Ticket;
  readonly entry: Extract<Entry, { ticket: string }>;
  /** No ticket of an earlier item or branch was due then. */
  readonly wasFirst: boolean;
  /** The fields that a person changed since the move before, with their new values. */
  readonly edits: readonly (readonly [string, Json])[];
}

export interface Replay {
  readonly run: Run;
  readonly moves: readonly Move[];
  /** How many entries are for tickets that were not due, as those after a lost line are. */
  readonly strays: number;
}

/** Runs a journal again, since a run keeps no ticket once that is settled. */
export function replay({ program, journal }: Run): Replay {
  const run = new Run(program, { ...journal, entries: [] });
  const moves: Move[] = [];
  const edits: [string, Json][] = [];
  let strays = 0;
  for (const entry of journal.entries) {
    if ("edited" in entry) edits.push([entry.edited, entry.value]);
    if ("ticket" in entry) {
      const ticket = run.walk.lanes.find(entry.ticket);
      if (ticket) moves.push({ ticket, entry, wasFirst: ticket === run.walk.lanes.due()[0], edits: edits.splice(0) });
      else strays++;
    }
    run.apply(entry);
  }
  return { run, moves, strays };
}
