// Lets a flow's lanes each go at their own pace, and decides which of their tickets are due.
import type { Checkpoint } from "./position.ts";
import type { Outcome, Ticket } from "./ticket.ts";

/** The run's own steps, an item's or a branch's. A sub-flow runs in the lane of its step. */
export interface Lane {
  readonly outer?: Lane;
  /** Its position among the lanes beside it, after those of the lanes around it. */
  readonly order: readonly number[];
}

type Starter = (lane: Lane) => Work;

/**
 * Yields a ticket to wait for its outcome, or starters to wait for new lanes and learn whether all of them ended.
 * By default it returns whether it reached its own end.
 */
export type Work<Result = boolean> = Generator<Ticket | readonly Starter[], Result, Outcome | boolean>;

export function* ask(ticket: Ticket): Work<Outcome> {
  return (yield ticket) as Outcome;
}

export function* atOnce(starters: readonly Starter[]): Work {
  return (yield starters) as boolean;
}

class Thread implements Lane {
  readonly work: Work;
  readonly order: readonly number[];
  readonly outer?: Thread;
  ticket?: Ticket;
  /** How many of its inner lanes are not over, and whether all that are reached their ends. */
  open = 0;
  allEnded = true;

  constructor(start: Starter, order: readonly number[], outer?: Thread) {
    this.order = order;
    this.outer = outer;
    this.work = start(this);
  }
}

function isBefore({ order: a }: Lane, { order: b }: Lane): boolean {
  const depth = a.findIndex((position, index) => position !== b[index]);
  return a[depth]! < b[depth]!;
}

export class Lanes {
  /** Whether the run's own list reached its end. Undefined while the run goes on. */
  hasEnded?: boolean;
  /** How many tickets of agents have come due. */
  agents = 0;
  readonly #due = new Map<string, Thread>();
  /** Those whose tickets have no room yet. The earliest lane goes first. */
  #waiting: Thread[] = [];
  readonly #mostAtOnce: number;
  /** Once this is set, only the lane in it starts any step. */
  #stop?: { readonly free?: Lane };

  constructor(mostAtOnce: number) {
    this.#mostAtOnce = mostAtOnce;
  }

  start(starter: Starter, checkpoint?: Checkpoint): void {
    this.#resume(new Thread(starter, []));
    if (!checkpoint) return this.#admit();
    const due = new Set(checkpoint.due);
    for (const thread of this.#waiting) if (due.has(thread.ticket!.id)) this.#due.set(thread.ticket!.id, thread);
    this.#waiting = this.#waiting.filter(({ ticket }) => !due.has(ticket!.id));
    this.agents = checkpoint.agents;
  }

  /** Whether every lane stands at the start of a step, so that starting that step afresh would bring it here again. */
  isBetweenSteps(): boolean {
    const isUntouched = ({ ticket }: Thread) => !ticket!.part && !ticket!.fault;
    return !this.#stop && this.hasEnded === undefined && [...this.#due.values(), ...this.#waiting].every(isUntouched);
  }

  /** In the order of their lanes. */
  due(): Ticket[] {
    return [...this.#due.values()].sort((a, b) => (isBefore(a, b) ? -1 : 1)).map(({ ticket }) => ticket!);
  }

  /** Those that have no room yet. */
  waiting(): Ticket[] {
    return this.#waiting.map(({ ticket }) => ticket!);
  }

  find(id: string): Ticket | undefined {
    return this.#due.get(id)?.ticket;
  }

  settle(id: string, outcome: Outcome): void {
    const thread = this.#due.get(id)!;
    this.#due.delete(id);
    this.#resume(thread, outcome);
    // A stopped run waits for the agents that are at work, but for no person.
    if (this.#stop) this.#withdraw(({ kind }) => kind === "gate" || kind === "outside");
    this.#admit();
  }

  isFree(lane: Lane | undefined): boolean {
    return !this.#stop || (lane !== undefined && (lane === this.#stop.free || this.isFree(lane.outer)));
  }

  /** No lane starts a further step, but for this one and those inside it. */
  stopAllBut(free?: Lane): void {
    this.#stop = { free };
  }

  /** Ends the run without waiting for anyone. */
  abandon(): void {
    this.stopAllBut();
    this.#withdraw(() => true);
    this.hasEnded = false;
  }

  #withdraw(evenIfDue: (ticket: Ticket) => boolean): void {
    const stopped = [...this.#due.values()].filter((each) => !this.isFree(each) && evenIfDue(each.ticket!));
    for (const { ticket } of stopped) this.#due.delete(ticket!.id);
    const unstarted = this.#waiting.filter((each) => !this.isFree(each));
    this.#waiting = this.#waiting.filter((each) => this.isFree(each));
    for (const thread of [...stopped, ...unstarted]) this.#resume(thread);
  }

  #admit(): void {
    while (this.#waiting.length > 0 && this.#due.size < this.#mostAtOnce) {
      const thread = this.#waiting.shift()!;
      this.#due.set(thread.ticket!.id, thread);
      if (thread.ticket!.kind === "agent") this.agents++;
    }
  }

  #resume(thread: Thread, outcome?: Outcome | boolean): void {
    let next = thread.work.next(outcome);
    while (!next.done && Array.isArray(next.value)) {
      // The extra one keeps a lane that ends at once from resuming this thread while it is still starting the others.
      thread.open = next.value.length + 1;
      thread.allEnded = true;
      next.value.forEach((start, index) => this.#resume(new Thread(start, [...thread.order, index], thread)));
      if (--thread.open > 0) return;
      next = thread.work.next(thread.allEnded);
    }
    if (!next.done) return this.#queue(thread, next.value as Ticket);
    const { outer } = thread;
    if (!outer) return void (this.hasEnded = next.value);
    outer.allEnded &&= next.value;
    if (--outer.open === 0) this.#resume(outer, outer.allEnded);
  }

  #queue(thread: Thread, ticket: Ticket): void {
    thread.ticket = ticket;
    const last = this.#waiting.at(-1);
    if (!last || isBefore(last, thread)) this.#waiting.push(thread);
    else
      this.#waiting.splice(
        this.#waiting.findIndex((other) => isBefore(thread, other)),
        0,
        thread,
      );
  }
}
