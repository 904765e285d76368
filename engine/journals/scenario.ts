// Turns a run that is over into a script for `simulate`. docs/reference/scenarios.md has the keys.
import { Document, isScalar, visit as visitNodes } from "yaml";
import type { Program, Step, Values, WorkStep } from "../run/program.ts";
import type { Visit } from "../run/ticket.ts";
import { groupBy } from "../support/collections.ts";
import type { Move, Replay } from "./replay.ts";

/** What `simulate` takes when a scenario has no `at_once`. */
const USUAL_AT_ONCE = 16;
const NO_LIMIT = 100_000;
const LONGEST_LIST_IN_LINE = 100;

/** What the script gives one visit: values, or a word for a failure. */
type Result = Values | string;

/** One place in the scenario's `order`. */
interface Turn {
  readonly visit: Visit;
  readonly id: string;
  /** Undefined for a fetch, which is no result of its step. */
  readonly result?: Result;
}

/** `flow` is for a config that has several. */
export function scenarioOf({ run, moves }: Replay, name: string, flow?: string): string {
  const { program, journal, status, walk } = run;
  const ran = walk.visits.filter(({ hasRun }) => hasRun);
  const hasDiscussion = moves.some(({ ticket }) => ticket.visit.step.kind === "discussion");
  const isInOrder = moves.every(({ wasFirst }) => wasFirst);
  const isStopped = !walk.lanes.isFree(undefined);
  // A simulated discussion has all its roles and rounds, so under the run's limit it could keep others waiting.
  const atOnce = hasDiscussion && !isInOrder && !isStopped ? NO_LIMIT : program.mostAtOnce;
  const hasLanes = Object.values(program.steps).some(({ kind }) => kind === "map" || kind === "parallel");
  const turns = turnsOf(moves);
  const keyOf = keysOf(program);
  const results = [...groupBy(turns, ({ visit }) => visit.step)].flatMap(([step, own]) => {
    const given = own.flatMap(({ result }) => (result === undefined ? [] : [result]));
    const saysNothing = given.every((each) => typeof each === "object" && Object.keys(each).length === 0);
    return saysNothing ? [] : [[keyOf(step), given.length === 1 ? given[0] : given] as const];
  });
  const fetched = moves.flatMap(({ ticket, entry }) =>
    ticket.part?.kind === "fetch" ? [[ticket.id, "result" in entry ? entry.result : "absent"] as const] : [],
  );
  const edited = [
    ...groupBy(
      moves.filter(({ edits }) => edits.length > 0),
      wholeOf,
    ),
  ].map(([id, own]) => [id, Object.fromEntries(own.flatMap(({ edits }) => edits))] as const);
  const scenario = {
    name,
    flow,
    input: unlessEmpty(new Map(Object.entries(journal.inputs))),
    drop: journal.drop?.length ? journal.drop : undefined,
    at_once: hasLanes && atOnce !== USUAL_AT_ONCE ? atOnce : undefined,
    results: unlessEmpty(new Map(results)),
    fetched: unlessEmpty(new Map(fetched)),
    edited: unlessEmpty(new Map(edited)),
    order: isInOrder && (fetched.length === 0 || !hasLanes) ? undefined : turns.map(({ id }) => id),
    expect: {
      route: ran.map(({ step }) => keyOf(step)),
      ending: status === "finished" ? "end" : status,
      agents: hasDiscussion ? undefined : walk.lanes.agents,
    },
  };
  return yamlOf({ version: 1, scenarios: [scenario] });
}

const unlessEmpty = <Entries extends ReadonlyMap<string, unknown>>(map: Entries) => (map.size > 0 ? map : undefined);

/** A step goes by its label, unless another has that too. */
function keysOf({ steps }: Program): (step: Step) => string {
  const byLabel = groupBy(Object.values(steps), ({ label }) => label);
  return ({ label, number }) => (byLabel.get(label)?.length === 1 ? label : number);
}

/** The name that a scenario has for a move's ticket. */
const wholeOf = ({ ticket: { part, id, visit } }: Move) => (part?.kind === "fetch" ? id : visit.id);

function turnsOf(moves: readonly Move[]): Turn[] {
  const last = new Map(moves.map((move) => [wholeOf(move), move]));
  return moves.flatMap((move): Turn | Turn[] => {
    const { ticket, entry } = move;
    const { visit, part } = ticket;
    const id = wholeOf(move);
    // A fetch or a discussion is played in one go, so it stands where it ended.
    if (part && last.get(id) !== move) return [];
    if (part) return { visit, id, result: part.kind === "fetch" ? undefined : discussionResultOf(visit) };
    if ("result" in entry) return { visit, id, result: inOrderOfWrites(visit, entry.result) };
    if (ticket.kind === "gate" || ticket.kind === "outside")
      return { visit, id, result: ticket.kind === "gate" ? "refused" : "absent" };
    // An agent that returns nothing blocks the run as two malformed results do.
    const turn = { visit, id, result: "malformed" };
    return "failure" in entry && ticket.fault === undefined ? [turn, turn] : turn;
  });
}

function discussionResultOf(visit: Visit): Result {
  const { step, result, failure, objections } = visit;
  const converged = step.kind === "discussion" && step.converged;
  if (failure !== undefined) return objections && !converged ? "no-agreement" : "malformed";
  // Without a result it was cut short, as it will be again.
  return result ? { ...inOrderOfWrites(visit, result), ...(converged && { [converged.name]: !objections }) } : {};
}

/** Where two writes overlap, the later one holds. */
function inOrderOfWrites({ step }: Visit, result: Values): Values {
  return Object.fromEntries((step as WorkStep).writes.map(({ name }) => [name, result[name]])) as Values;
}

function yamlOf(script: object): string {
  const document = new Document(script, { aliasDuplicateObjects: false });
  visitNodes(document, {
    Seq(_, list) {
      const words = list.items.map((item) => (isScalar(item) ? String(item.value) : ""));
      list.flow = words.every((word) => /^[\w.-]+$/.test(word)) && words.join(", ").length < LONGEST_LIST_IN_LINE;
    },
    Scalar(_, scalar) {
      // Only this style keeps every character as it is, and `<<` from meaning a merge.
      if (/[\0-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|^\s|^<<$/.test(String(scalar.value)))
        scalar.type = "QUOTE_DOUBLE";
    },
  });
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
  return text.replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
