// Turns a checked flow into the program that engine/run/ interprets.
import { runsRolesAtOnce } from "../../flow/concurrency.ts";
import type { Condition, Subject } from "../../flow/condition.ts";
import { withDropped } from "../../flow/drops.ts";
import { gateIn } from "../../flow/gates.ts";
import type { FlowAgent, FlowInput } from "../../flow/input.ts";
import { checkedSteps } from "../../flow/labels.ts";
import { filledLater, writtenBelow } from "../../flow/members.ts";
import {
  type Access,
  type Destination,
  type Flow,
  type FlowNode,
  isStep,
  type StepList,
  withInner,
} from "../../flow/model.ts";
import { overlap } from "../../flow/places.ts";
import { flowOf } from "../../flow/resolve.ts";
import { nameOf } from "../../flow/routes.ts";
import type { Field } from "../../flow/state.ts";
import { show } from "../../flow/values.ts";
import type * as Run from "../../run/program.ts";
import { memoized } from "../../support/collections.ts";
import { within } from "../../support/diagnostic.ts";
import type { Delegation, ExpandTask } from "../delegation.ts";
import { checklistOf } from "../discussion-text.ts";
import { foldedSignal, isAlwaysIncluded } from "../triage.ts";
import { inputSchemaOf } from "./inputs.ts";
import { pathFor } from "./paths.ts";
import { keysBelow, schemaOfObject, schemaOfType } from "./schemas.ts";

const MOST_AT_ONCE = 16;

interface ProgramOptions {
  /** Absent for no tool in particular. */
  readonly delegation?: Delegation;
  readonly expandTask?: ExpandTask;
  /** The sets of labels that the flow is sound without. */
  readonly drops?: readonly (readonly string[])[];
}

const readSchemaOf = memoized(schemaOfType);

export function programOf(input: FlowInput, options: ProgramOptions = {}): Run.Program {
  const flow = flowOf(input);
  const { delegation, drops = [] } = options;
  const { agentCap, statusFile, delegation: nesting } = input.team!;
  return {
    version: 1,
    name: input.name,
    start: startOf(flow.root),
    steps: Object.fromEntries(flow.nodes.map((node) => [node.number, stepOf(flow, node, options)])),
    fields: flow.fields.map(fieldOf),
    inputs: inputSchemaOf(flow),
    state: schemaOfObject(flow.fields.map(({ declared, type }) => ({ name: declared.name, type }))),
    drops: drops.map((labels) => dropOf(flow, labels)),
    mostAtOnce: delegation && !delegation.howToRunAtOnce ? 1 : (delegation?.mostAtOnce ?? MOST_AT_ONCE),
    agentCap: agentCap?.value,
    statusFile,
    isFlat: nesting === "flat" || undefined,
  };
}

const startOf = ({ nodes }: StepList): Run.Destination => nodes[0]?.number ?? "end";
const destinationOf = (to: Destination): Run.Destination => (isStep(to) ? to.number : to === "end" ? to : "blocked");

function fieldOf({ declared: { name, location }, initial }: Field): Run.Field {
  const file = location?.value.form === "file" ? location.value.file : undefined;
  return { name, default: initial === undefined ? undefined : JSON.parse(show(initial)), file };
}

function dropOf(flow: Flow, labels: readonly string[]): Run.Drop {
  const without = flowOf(withDropped(flow.input, labels));
  const changed = without.nodes.flatMap((node, index) => {
    const [before, after] = [routingOf(flow, flow.nodes[index]!), routingOf(without, node)];
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [[node.number, after]];
  });
  return { labels, steps: Object.fromEntries(changed) };
}

function routingOf(flow: Flow, node: FlowNode): Pick<Run.Step, "held" | "routes"> {
  const conditionOf = (condition: Condition): NonNullable<Run.Route["when"]> => {
    if (condition.kind !== "test") return { kind: condition.kind, parts: condition.parts.map(conditionOf) };
    const { subject, operator, against } = condition.test;
    const other = typeof against === "object" ? pathFor(flow, against) : against;
    return { kind: "test", test: { subject: pathFor(flow, subject), operator, against: other } };
  };
  // Conditions see the step's own writes, so those need no fetching.
  const isOwn = ({ place }: Subject) =>
    node.held === undefined && node.writes.some((write) => overlap(write.place, place));
  const routes = node.edges.map(({ to, condition, max, tests }) => ({
    to: destinationOf(to),
    when: condition && conditionOf(condition),
    max,
    fetches: fetchesOf(
      flow,
      tests.filter((test) => !isOwn(test)),
    ),
  }));
  return { held: node.step.held, routes };
}

function fetchesOf(flow: Flow, subjects: readonly Subject[]): Run.Fetch[] | undefined {
  const fetches = subjects.flatMap((subject) => {
    const path = pathFor(flow, subject);
    const { place } = subject;
    if (!path.outside) return [];
    const leftOut = [...(writtenBelow(flow).get(place) ?? [])].map((member) => keysBelow(place, member));
    return { path, schema: schemaOfObject([{ name: path.name, type: place.type, leftOut }]) };
  });
  return unlessEmpty(fetches);
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

function stepOf(flow: Flow, node: FlowNode, { delegation, expandTask }: ProgramOptions): Run.Step {
  const { step, number, lists } = node;
  const common = { number, label: step.label, hasGate: gateIn(node) && true, ...routingOf(flow, node) };
  if (step.kind === "parallel" || step.kind === "subflow")
    return { kind: step.kind, ...common, starts: lists.map(startOf) };
  if (step.kind === "map") {
    return {
      kind: "map",
      ...common,
      over: pathFor(flow, node.over!),
      fetches: fetchesOf(flow, [node.over!]),
      isSerial: step.serial,
      mostItems: step.maxItems,
      fields: [...lists[0]!.scope!.fields.values()].map(fieldOf),
      start: startOf(lists[0]!),
    };
  }

  const doer = step.kind === "agent" ? node.agents[0] : undefined;
  const task = step.task && (expandTask?.(step.task, within(step.at, "task"), doer?.name) ?? step.task).trimEnd();
  // Spreading is several times slower on Node 20, which shows in a flow of thousands of steps.
  const work = Object.assign(common, { task }, dutiesOf(flow, node));
  const workerOf = (agent: FlowAgent | undefined): Run.Worker => {
    if (!agent || !node.invoked.includes(agent)) return {};
    const name = agent.kind === "built-in" ? delegation?.generalAgent : delegation?.locate(agent.name);
    return { agent: name ?? agent.name, worktree: agent.isolation === "worktree" || undefined };
  };
  if (step.kind === "agent") return Object.assign({ kind: step.kind }, work, workerOf(doer));
  if (step.kind === "gate") return { kind: "gate", ...work, action: step.action };
  if (step.kind === "async") return { kind: "async", ...work, policy: step.policy };
  return {
    kind: "discussion",
    ...work,
    roles: node.agents.map((agent) => ({
      ...workerOf(agent),
      name: agent.name,
      description: agent.description ?? "",
      triggers: agent.role && !isAlwaysIncluded(agent.role) ? agent.role.triggers.map(foldedSignal) : undefined,
      checklist: checklistOf(agent),
    })),
    takesTurns: !runsRolesAtOnce(node),
    mostRounds: step.maxRounds,
    leastRounds: step.convergenceThreshold,
    mostCommands: step.maxTotalCommands,
    converged: node.converged && pathFor(flow, node.converged),
  };
}

/** What a step reads, returns, holds and checks. */
function dutiesOf(flow: Flow, node: FlowNode) {
  const { step } = node;
  const checked = step.checks.flatMap(({ value }) => checkedSteps(flow, node, value));
  const theirWrites = checked.flatMap((author) => withInner(author).flatMap(({ writes }) => writes));
  const readOf = (read: Access): Run.Read =>
    Object.assign(pathFor(flow, read), {
      schema: readSchemaOf(read.place.type),
      hidesReasons: theirWrites.some(({ place }) => overlap(place, read.place)) || undefined,
    });
  const writes = node.writes.filter((write) => write !== node.converged);
  const paths = writes.map((write) => pathFor(flow, write));
  const results = writes.map((write, index) => ({
    name: paths[index]!.name,
    type: write.place.type,
    leftOut: filledLater(flow, write).map((member) => keysBelow(write.place, member)),
  }));
  return {
    reads: node.reads.map(readOf),
    writes: paths,
    schema: schemaOfObject(results),
    holds: unlessEmpty(step.holds.map(({ value }) => value)),
    checks: unlessEmpty(checked.map(nameOf)),
  };
}
