// Drives a run with a scenario's results in place of agents and people.

import { withDropped } from "../../flow/drops.ts";
import type { FlowInput } from "../../flow/input.ts";
import { inputsOf } from "../../flow/inputs.ts";
import type { FlowNode } from "../../flow/model.ts";
import { stepNumbered } from "../../flow/resolve.ts";
import { describeRoute, nameOf } from "../../flow/routes.ts";
import { livesOutside } from "../../flow/state.ts";
import type { Entry } from "../../run/journal.ts";
import type { DiscussionStep, Json, Path, Program, Values, WorkStep } from "../../run/program.ts";
import { Refusal, Run } from "../../run/run.ts";
import { isIncomplete } from "../../run/schema.ts";
import type { Ticket, Visit } from "../../run/ticket.ts";
import { MOST_STEPS } from "../../run/walk.ts";
import { memoized, unique } from "../../support/collections.ts";
import { error, type Finding, type Origin, type Problem, within } from "../../support/diagnostic.ts";
import { programOf } from "../program/compile.ts";
import type { Ending, Result, Results, Scenario } from "./script.ts";
import { completed, valuesAt } from "./scripted-values.ts";

/** Ends a run that the script cannot carry further. */
class Stalled extends Error {}

const programFor = memoized((input: FlowInput) => programOf(input));

export class Player {
  readonly run: Run;
  /** How many of the results under each key have been used. */
  readonly used = new Map<Results, number>();
  readonly findings: Finding[] = [];
  /** The tickets under `edited` that have not come yet. */
  readonly unusedEdits: Set<string>;
  readonly #scenario: Scenario;
  readonly #resultsOf = new Map<FlowNode, Results>();

  constructor(scenario: Scenario) {
    const { flow, results, drop, atOnce } = scenario;
    this.#scenario = scenario;
    this.unusedEdits = new Set(scenario.edited.keys());
    // A key that names one step wins over a label that several share.
    for (const each of results.toSorted((a, b) => b.byStep.size - a.byStep.size))
      for (const node of each.byStep.keys()) this.#resultsOf.set(node, each);
    const program = programFor(drop.length > 0 ? withDropped(flow.input, drop) : flow.input);
    const limited = { ...program, mostAtOnce: atOnce ?? program.mostAtOnce };
    this.run = new Run(limited, { version: 1, inputs: this.#inputsFor(program), entries: [] });
  }

  /** The steps that have run, each with the paths that it read and that lacked a value. */
  route(): { node: FlowNode; absent: string[] }[] {
    return this.run.walk.visits.flatMap((visit) => {
      if (!visit.hasRun) return [];
      const node = this.#nodeOf(visit);
      const lacks = (index: number) => isIncomplete(visit.reads![index], (visit.step as WorkStep).reads[index]!.schema);
      return { node, absent: node.reads.flatMap(({ path }, index) => (lacks(index) ? path : [])) };
    });
  }

  /** Takes the tickets in the scenario's `order`, and after that each lane to its end before the next. */
  play(): Ending | "stalled" {
    const { run } = this;
    const { order, at } = this.#scenario;
    const ordered = new Set(order);
    try {
      for (let position = 0; this.#goesOn(); ) {
        const due = run.walk.lanes.due();
        const fetch = due.find(({ id, part }) => part?.kind === "fetch" && !ordered.has(id));
        if (fetch) {
          this.#fetch(fetch);
          continue;
        }
        const wanted = order[position++];
        const names = due.map(({ id, part, visit }) => (part?.kind === "fetch" ? id : visit.id));
        const ticket = due[wanted === undefined ? 0 : names.indexOf(wanted)];
        const message = `${wanted} is not due then, but ${names.join(", ")}`;
        if (!ticket)
          this.#stall(within(at, "order", position - 1), {
            code: "unexpected-route",
            message,
            help: "Correct the order, or remove it.",
          });
        else if (ticket.part?.kind === "fetch") this.#fetch(ticket);
        else if (ticket.visit.step.kind === "discussion") this.#discuss(ticket.visit, ticket.visit.step);
        else this.#settle(ticket);
      }
    } catch (thrown) {
      if (thrown instanceof Stalled) return "stalled";
      throw thrown;
    }
    return run.status === "finished" ? "end" : (run.status as Ending);
  }

  #goesOn(): boolean {
    const { missing, isEndless } = this.run.walk;
    if (missing) this.#missing(missing.visit, missing.path);
    if (!isEndless) return this.run.status === "running";
    const message = `The run is still going after ${MOST_STEPS} steps: ${this.#describeRoute()}`;
    return this.#stall(this.#scenario.at, {
      code: "endless-run",
      message,
      help: "Script a result that leaves the loop.",
    });
  }

  #inputsFor(program: Program): Values {
    const { flow, input } = this.#scenario;
    const names = flow.fields.flatMap((field) =>
      inputsOf(flow).has(field) || livesOutside(field) || input.some(({ place }) => place.field === field)
        ? field.declared.name
        : [],
    );
    const paths = names.map((name) => ({ name, field: name, members: [] }));
    const defaults = Object.fromEntries(program.fields.map((field) => [field.name, field.default as Json]));
    return completed(valuesAt(flow, paths, input, defaults), { ...program.state, required: names }) as Values;
  }

  #editBefore(ticket: string): void {
    if (!this.unusedEdits.delete(ticket)) return;
    const { flow, edited, at } = this.#scenario;
    const assignments = edited.get(ticket)!;
    const names = unique(assignments.map(({ place }) => place.field.declared.name));
    const paths = names.map((name) => ({ name, field: name, members: [] }));
    const values = valuesAt(flow, paths, assignments, this.run.walk.scope.values);
    try {
      for (const name of names) this.run.edit(name, values[name]);
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      this.#stall(within(at, "edited", ticket), {
        code: "invalid-script",
        message: `A run would refuse this edit: ${thrown.message}`,
        help: "Correct the edit, or remove it.",
      });
    }
  }

  /** A value that lives outside the run is what `fetched` says, or else whatever the script last gave it. */
  #fetch({ id, visit, schema }: Ticket): void {
    this.#editBefore(id);
    const { step, scope } = visit;
    const fetches = [...step.routes, ...(step.kind === "map" ? [step] : [])].flatMap((each) => each.fetches ?? []);
    const { path } = fetches.find((each) => each.schema === schema)!;
    const given = this.#scenario.fetched.get(id) ?? [];
    if (given === "fails") return this.run.decline(id);
    const value = valuesAt(this.#scenario.flow, [path], given)[path.name] ?? scope.read(path);
    this.run.apply({ ticket: id, result: { [path.name]: value ?? null } });
  }

  #settle({ id, visit, schema }: Ticket): void {
    this.#editBefore(visit.id);
    const step = visit.step as WorkStep;
    const result = this.#resultOf(visit);
    if (typeof result === "object")
      this.run.apply({
        ticket: id,
        result: completed(valuesAt(this.#scenario.flow, step.writes, result), schema) as Values,
      });
    else if (step.kind === "agent") this.run.apply({ ticket: id, malformed: "as scripted" });
    else this.run.decline(id);
  }

  /** Plays the worst case: every role takes part, and they agree no sooner than in the last round. */
  #discuss(visit: Visit, step: DiscussionStep): void {
    this.#editBefore(visit.id);
    const scripted = this.#resultOf(visit);
    const paths = [...step.writes, ...(step.converged ? [step.converged] : [])];
    const values = valuesAt(this.#scenario.flow, paths, typeof scripted === "string" ? [] : scripted);
    const agrees = scripted !== "fails" && (!step.converged || values[step.converged.name] !== false);
    const entryFor = ({ id, part, schema }: Ticket): Entry => {
      if (scripted === "role-fails") return { ticket: id, malformed: "as scripted" };
      if (part!.kind === "triage")
        return { ticket: id, result: { signals: step.roles.flatMap(({ triggers }) => triggers ?? []) } };
      if (part!.kind !== "turn") return { ticket: id, result: completed(values, schema) as Values };
      const objections = agrees && part!.round === step.mostRounds ? [] : ["as scripted"];
      return { ticket: id, result: { view: "", objections, unmet: [] } };
    };
    const nextPart = () =>
      this.run.walk.lanes.due().find((each) => each.visit === visit && each.part!.kind !== "fetch");
    for (let ticket = nextPart(); ticket; ticket = nextPart()) this.run.apply(entryFor(ticket));
  }

  #nodeOf({ step }: Visit): FlowNode {
    return stepNumbered(this.#scenario.flow, step.number)!;
  }

  #resultOf(visit: Visit): Result {
    const node = this.#nodeOf(visit);
    const results = this.#resultsOf.get(node);
    if (!results) return [];
    const used = this.used.get(results) ?? 0;
    this.used.set(results, used + 1);
    const result = results.byStep.get(node)![results.repeats ? 0 : used];
    if (result) return result;
    const message = `${nameOf(node)} runs a further time after its ${results.length} scripted, on the route ${this.#describeRoute(node)}`;
    return this.#stall(results.at, { code: "missing-result", message, help: "Add a result to the list." });
  }

  #missing(visit: Visit, path: Path): never {
    const { at, results } = this.#scenario;
    const lack = visit.scope.read(path) === undefined ? "has no value" : "the script leaves unspecified";
    const message = `${nameOf(this.#nodeOf(visit))} needs ${path.name}, which ${lack} on the route ${this.#describeRoute()}`;
    const help = "Give it in the result of the step that last writes it, or under `input`.";
    return this.#stall(results.length > 0 ? within(at, "results") : at, { code: "missing-result", message, help });
  }

  #describeRoute(...further: FlowNode[]): string {
    return describeRoute([...this.route().map(({ node }) => node), ...further]);
  }

  #stall(at: Origin, problem: Problem): never {
    this.findings.push(error(at, problem));
    throw new Stalled();
  }
}
