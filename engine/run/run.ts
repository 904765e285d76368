// A run as its drivers see it: what is due, and what it will accept.

import { type BriefOptions, briefOf } from "./brief.ts";
import { faultOfEdit } from "./edits.ts";
import type { Entry, Journal } from "./journal.ts";
import type { Checkpoint } from "./position.ts";
import { type Json, nameOf, type Program, type Values } from "./program.ts";
import { type Report, type RunStatus, reportOf } from "./report.ts";
import { faultOf, isRecord, type Schema, saysHalt } from "./schema.ts";
import type { Ticket, TicketKind } from "./ticket.ts";
import { Walk } from "./walk.ts";

/** The run will not do what it was asked. The message says why. */
export class Refusal extends Error {}

export interface Due {
  readonly ticket: string;
  /** `self` is the orchestrator's own work, and `outside` that of someone outside the team. */
  readonly kind: TicketKind;
  /** The step's label. */
  readonly step: string;
  readonly agent?: string;
  /** The agent must work in a git worktree, which is merged before its result is submitted. */
  readonly worktree?: boolean;
  /** The ticket's whole brief. */
  readonly prompt: string;
  /** Of the result. */
  readonly schema: Schema;
}

export interface StartOptions extends Pick<Journal, "request" | "drop"> {}

const FAILURES = { agent: "returns nothing", self: "has no result", gate: "is refused", outside: "never delivers" };

export class Run<State = Values> {
  /** With the dropped stages held. */
  readonly program: Program<State>;
  readonly walk: Walk;
  /** The journal has an entry for a ticket that was not due. */
  hasStrayEntry = false;
  readonly #start: Omit<Journal, "entries">;
  readonly #entries: Entry[];

  /** Checks the inputs, and starts a run with them. */
  static start<State>(program: Program<State>, inputs: Partial<State>, options: StartOptions = {}): Run<State> {
    const fault = faultOf(inputs, program.inputs, "The input");
    if (fault) throw new Refusal(fault);
    const { request, drop = [] } = options;
    if (!Array.isArray(drop) || (request !== undefined && typeof request !== "string"))
      throw new Refusal("The request must be text, and the stages to drop a list");
    return new Run(program, { version: 1, inputs: copyOf(inputs), request, drop: [...new Set(drop)], entries: [] });
  }

  /** Replays a journal, which is trusted. After a checkpoint, the report lacks the earlier visits. */
  constructor(program: Program<State>, { entries, ...start }: Journal, checkpoint?: Checkpoint) {
    if (program.version !== 1 || start.version !== 1)
      throw new Refusal("This run is in a newer format. Upgrade Skillkiln, and build the team again");
    this.program = without(program, start.drop ?? []);
    this.#start = start;
    const usable = checkpoint?.version === 1 && checkpoint.entries <= entries.length ? checkpoint : undefined;
    this.walk = new Walk(this.program, start.inputs, usable);
    this.#entries = entries.slice(0, usable?.entries ?? 0);
    for (const entry of entries.slice(this.#entries.length)) this.apply(entry);
  }

  /** Undefined in the middle of a step. It shares the run's own objects, so turn it into JSON at once. */
  checkpoint(): Checkpoint | undefined {
    const { lanes, position } = this.walk;
    if (!lanes.isBetweenSteps()) return undefined;
    const due = lanes.due().map(({ id }) => id);
    return { version: 1, entries: this.#entries.length, position, due, agents: lanes.agents };
  }

  /** Save this to go on later. */
  get journal(): Journal {
    return { ...this.#start, entries: this.#entries };
  }

  get state(): Partial<State> {
    return this.walk.scope.values as Partial<State>;
  }

  get status(): RunStatus {
    const { lanes, isHalted, scope } = this.walk;
    if (lanes.hasEnded !== false) return lanes.hasEnded ? "finished" : "running";
    return isHalted || saysHalt(scope.values, this.program.state) ? "halted" : "blocked";
  }

  /** Why it did not finish. */
  get reason(): string | undefined {
    return this.status === "running" ? undefined : this.walk.reason;
  }

  due(): Due[] {
    return this.walk.lanes
      .due()
      .map((ticket) => ({ ...summaryOf(ticket), prompt: this.brief(ticket), schema: ticket.schema }));
  }

  brief(ticket: Ticket, options?: Omit<BriefOptions, "request">): string {
    return briefOf(this.program, ticket, { ...options, request: this.#start.request });
  }

  report(): Report {
    return reportOf(this.program, this.walk.visits, {
      status: this.status,
      reason: this.reason,
      agents: this.walk.lanes.agents,
    });
  }

  /**
   * Takes the result of any ticket but a gate. One that does not fit is refused, and the second blocks the run.
   * `unreadable` says why no result could be made of what the agent gave.
   */
  submit(id: string, result: unknown, unreadable?: string): void {
    const ticket = this.ticket(id);
    if (ticket.kind === "gate") throw new Refusal(`${id} is a gate, which only a person's answer settles`);
    const fault = unreadable ?? faultOf(result, ticket.schema, "The result");
    if (!fault) return this.apply({ ticket: id, result: copyOf(result) });
    // Nobody is asked again for outside values, so a slip in copying them counts against nothing.
    if (ticket.kind === "outside") throw new Refusal(fault);
    const next = ticket.fault ? "That was the second try, so the run is blocked" : "There is one more try";
    this.apply({ ticket: id, malformed: fault });
    throw new Refusal(`${fault}. ${next}`);
  }

  /** Settles a gate. Without writes, the answer is true or false. With one, it is the value, and with more the result. */
  answer(id: string, answer: unknown): void {
    const { kind, schema } = this.ticket(id);
    if (kind !== "gate") throw new Refusal(`${id} is no gate. Submit its result`);
    const [only, ...others] = Object.keys(schema.properties!);
    if (only === undefined) {
      if (typeof answer !== "boolean") throw new Refusal("The answer must be yes or no");
      return answer ? this.apply({ ticket: id, result: {} }) : this.decline(id);
    }
    const isWhole = others.length > 0 || (isRecord(answer) && !faultOf(answer, schema, ""));
    const result = isWhole ? answer : { [only]: answer };
    const fault = faultOf(result, schema, "The answer");
    if (fault) throw new Refusal(`${fault}. Ask again`);
    this.apply({ ticket: id, result: copyOf(result) });
  }

  /** Says that a ticket will have no result: a person will not answer, values have not come, or an agent gave none. */
  decline(id: string, detail?: string): void {
    this.apply({ ticket: id, failure: FAILURES[this.ticket(id).kind] + (detail ? `: ${detail}` : "") });
  }

  /** Takes a person's change to a field, for the steps that have not started. One that the run cannot take is refused. */
  edit(field: string, value: unknown): void {
    if (this.status !== "running") throw new Refusal(`The run is ${this.status} already`);
    // After a checkpoint this run lacks its earlier visits, which a replay has.
    const fault = faultOfEdit(this.program, new Run(this.program, this.journal).walk, field, value as Json);
    if (fault) throw new Refusal(fault);
    this.apply({ edited: field, value: copyOf(value) });
  }

  /** Ends the run as blocked, without waiting for any ticket. */
  stop(reason: string): void {
    if (this.status !== "running") throw new Refusal(`The run is ${this.status} already`);
    this.apply({ stop: reason });
  }

  /** The ticket, if it is due. */
  ticket(id: string): Ticket {
    const ticket = this.walk.lanes.find(id);
    if (ticket) return ticket;
    if (this.status !== "running") throw new Refusal(`The run is ${this.status}, so no ticket is due`);
    const isSettled = this.#entries.some((entry) => "ticket" in entry && entry.ticket === id);
    throw new Refusal(`The ticket ${id} is ${isSettled ? "settled already" : "not due"}`);
  }

  /** Adds an entry without checking its values. One for a ticket that is not due changes nothing. */
  apply(entry: Entry): void {
    const { walk } = this;
    this.#entries.push(entry);
    if ("stop" in entry) return walk.stop(entry.stop);
    if ("edited" in entry) return walk.edit(entry.edited, entry.value);
    const ticket = walk.lanes.find(entry.ticket);
    if (!ticket) this.hasStrayEntry = true;
    else if (!("malformed" in entry)) walk.lanes.settle(ticket.id, entry);
    else if (ticket.fault) walk.lanes.settle(ticket.id, { failure: "returns a malformed result twice" });
    else ticket.fault = entry.malformed;
  }
}

export function summaryOf({ id, kind, visit, agent, worktree }: Ticket): Omit<Due, "prompt" | "schema"> {
  return { ticket: id, kind, step: visit.step.label, agent, worktree };
}

/** So that what the caller does with its object later cannot change the run. */
const copyOf = (value: unknown): { [name: string]: Json } => JSON.parse(JSON.stringify(value));

function without<State>(program: Program<State>, labels: readonly string[]): Program<State> {
  if (labels.length === 0) return program;
  const unknown = labels.find((label) => !Object.values(program.steps).some((step) => step.label === label));
  if (unknown !== undefined) throw new Refusal(`The flow has no stage "${unknown}"`);
  const gated = Object.values(program.steps).find(({ label, hasGate }) => hasGate && labels.includes(label));
  if (gated)
    throw new Refusal(
      `${nameOf(gated)} ${gated.kind === "gate" ? "is a gate" : "has a gate inside it"}, and a run cannot drop a gate. ` +
        "To leave it out, the user can list it under `held` in the config or its local override, and build again",
    );
  const drop = program.drops.find(
    (each) => each.labels.length === labels.length && labels.every((label) => each.labels.includes(label)),
  );
  if (!drop) {
    const singles = program.drops.flatMap((each) => (each.labels.length === 1 ? each.labels : []));
    throw new Refusal(
      `The flow was not proved sound without ${labels.join(" and ")}. Stages that can be dropped alone: ${singles.join(", ") || "none"}. ` +
        "To have another choice checked, hold those stages in the config and build again",
    );
  }
  const changed = Object.entries(drop.steps).map(([number, change]) => [
    number,
    { ...program.steps[number], ...change },
  ]);
  return { ...program, steps: { ...program.steps, ...Object.fromEntries(changed) } };
}
