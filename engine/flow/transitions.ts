import type { Branch, Located } from "../config/model.ts";
import { compare, evaluate } from "../run/conditions.ts";
import { error, type Finding, warning } from "../support/diagnostic.ts";
import { type Test, typeCondition } from "./condition.ts";
import { coverageOf } from "./coverage.ts";
import { endsRun, holdsGate } from "./gates.ts";
import { type Access, type Destination, type Edge, type FlowNode, type StepList, withInner } from "./model.ts";
import { lineage, type Places } from "./places.ts";
import { isStageStatus } from "./results.ts";
import type { Suggest } from "./suggestions.ts";

interface Context {
  readonly places: Places;
  readonly skillfold: boolean;
  readonly findings: Finding[];
  readonly suggest: Suggest;
}

/** Gives a step its transitions. `following` is where it falls through to. */
export function connect(node: FlowNode, following: Destination, context: Context): void {
  connectAsWritten(node, following, context);
  const onward = node.held === undefined ? deadEnd(node) : routeWhenHeld(node);
  if (onward) node.edges = [plainEdge(node, onward)];
}

/** No run gets past a sub-flow or branch that never reaches its end. A map is passed when its list is empty. */
function deadEnd({ step, lists }: FlowNode): Destination | undefined {
  const finishes = ({ order }: StepList): boolean =>
    order.length === 0 || order.some(({ edges }) => edges.some(({ to }) => to === "end" || to === "unknown"));
  return step.kind === "map" || lists.every(finishes) ? undefined : "blocked";
}

function connectAsWritten(node: FlowNode, following: Destination, context: Context): void {
  const { next } = node.step;
  if (!next || "value" in next) {
    node.transitions = node.edges = [plainEdge(node, next ? destinationOf(next, node.list, context) : following)];
    return;
  }
  node.transitions = node.edges = next.map((branch) => branchEdge(node, branch, context));
  if (node.transitions.some(({ branch, condition }) => branch?.when && !condition)) return;

  const coverage = (node.coverage = coverageOf(node.transitions));
  node.edges = node.transitions.filter((_, index) => coverage.taken[index]);
}

/** Every edge has the same keys in the same order, since the checks are much slower on objects of many shapes. */
function plainEdge(from: FlowNode, to: Destination, branch?: Branch): Edge {
  return { from, to, branch, condition: undefined, wording: undefined, tests: [], max: branch?.max };
}

function branchEdge(node: FlowNode, branch: Branch, context: Context): Edge {
  const to = destinationOf(branch.to, node.list, context);
  if (!branch.when) return plainEdge(node, to, branch);
  const { value, at } = branch.when;
  const { places, skillfold } = context;
  const { scope: innermost } = node.list;
  const { condition, subjects, problems, doubts, wording } = typeCondition(
    value,
    {
      resolve: (path) => places.resolve(path, innermost, true),
      typeNamed: (name) => places.typeNamed(name, innermost),
      pathNear: (word) => places.pathNear(word, innermost),
    },
    skillfold,
  );
  for (const doubt of doubts) context.findings.push(warning(at, doubt));
  for (const problem of problems) context.findings.push(error(at, problem));
  const tests = subjects.map(
    ({ path, place, scope }): Access => ({ path, place, scope, node, use: "condition", optional: false, at }),
  );
  return { from: node, to, branch, condition, wording, tests, max: branch.max };
}

function destinationOf({ value, at }: Located, list: StepList, { skillfold, findings, suggest }: Context): Destination {
  const matches = list.byLabel.get(value) ?? [];
  const reserved = value === "end" || value === "blocked" ? value : undefined;
  const [first] = matches;
  if (!first) {
    if (!reserved)
      findings.push(
        error(at, {
          code: "unknown-step",
          message: `No step in this list is labelled "${value}"`,
          help: helpFor(value, list, suggest),
        }),
      );
    return reserved ?? "unknown";
  }
  // skillfold has no `blocked`, and sends a jump to the first step with its label.
  if (matches.length === 1 && (!reserved || (skillfold && reserved === "blocked"))) return first;
  const meanings = matches.map(({ number }) => `step ${number}`).concat(reserved ? [`the built-in ${reserved}`] : []);
  const lenient = skillfold && !reserved;
  findings.push(
    (lenient ? warning : error)(at, {
      code: "ambiguous-step",
      message: `"${value}" could mean ${meanings.slice(0, 5).join(" or ")}${lenient ? "; the first is taken" : ""}`,
      help: "Give each step a label of its own, with `agent:` to name its agent, or `id:` on a map, parallel or discussion.",
    }),
  );
  return lenient ? first : "unknown";
}

function helpFor(label: string, list: StepList, suggest: Suggest): string {
  for (let outer = list.owner?.list; outer; outer = outer.owner?.list) {
    if (outer.byLabel.has(label))
      return `A jump cannot leave its list. Go to end, and route from step ${list.owner?.number}.`;
  }
  return suggest(label, targetsIn(list)) ?? "Name a step of the same list, end or blocked.";
}

function* targetsIn(list: StepList): Iterable<string> {
  yield* list.byLabel.keys();
  yield* ["end", "blocked"];
}

function routeWhenHeld(node: FlowNode): Destination | undefined {
  if (!holdsGate(node)) return routeOfPass(node);
  return endsRun(node) ? "end" : "blocked";
}

/** A held stage has no status to branch on, so the run goes on along the route that its pass would take. */
function routeOfPass(node: FlowNode): Destination | undefined {
  const written = new Set(withInner(node).flatMap(({ writes }) => writes.map(({ place }) => place)));
  let ownStatus = false;
  const decide = ({ subject, operator, against }: Test): boolean | undefined => {
    if (typeof against === "object" || !isStageStatus(subject.place)) return undefined;
    if (!lineage(subject.place).some((place) => written.has(place))) return undefined;
    ownStatus = true;
    return compare("pass", operator, against);
  };
  for (const { condition, max, to } of node.transitions) {
    const outcome = condition ? evaluate(condition, decide) : true;
    if (outcome !== false) return outcome === true && max === undefined && ownStatus ? to : undefined;
  }
  return undefined;
}
