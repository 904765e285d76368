import type { Located, MapStep, Step } from "../config/model.ts";
import { append, memoized, unique } from "../support/collections.ts";
import { error, type Finding, type Origin, type Problem } from "../support/diagnostic.ts";
import { AgentFinder, builtInAgents } from "./agent-finder.ts";
import { Cells } from "./cell-set.ts";
import { type FlowAgent, type FlowInput, GENERAL_AGENT } from "./input.ts";
import { type Access, activeIn, type Flow, type FlowNode, isStep, type StepList } from "./model.ts";
import { itemOf, lengthOf, Places, type Scope } from "./places.ts";
import { addStatusPlaces } from "./results.ts";
import { type Field, resolveState, stateFindings } from "./state.ts";
import { rationedSuggestions } from "./suggestions.ts";
import { connect } from "./transitions.ts";
import { recordsIn, typeName } from "./value-type.ts";

/** Resolves every name in a flow. What does not resolve is reported and left out, so any input yields a flow. */
export const flowOf = memoized((input: FlowInput): Flow => new Resolver(input, true).flow());

/** The same flow with no step held. Its steps have the same numbers, and its places the same cells. */
export const asWritten = memoized(
  (flow: Flow): Flow =>
    flow.nodes.some(({ held }) => held !== undefined) ? new Resolver(flow.input, false).flow() : flow,
);

const byNumber = memoized((flow: Flow) => new Map(flow.nodes.map((node) => [node.number, node])));

export function stepNumbered(flow: Flow, number: string): FlowNode | undefined {
  return byNumber(flow).get(number);
}

/** The same step, in another resolution of its flow. */
export function twinIn(flow: Flow, { number }: FlowNode): FlowNode {
  return stepNumbered(flow, number)!;
}

/** The flow as it runs, and also as it is written if any step is held. */
export function withAndWithoutHolds(flow: Flow): Flow[] {
  return unique([flow, asWritten(flow)]);
}

class Resolver {
  readonly #input;
  readonly #obeysHolds;
  readonly #itemFields: Field[] = [];
  readonly #state;
  readonly #agentFinder;
  readonly #places;
  readonly #findings: Finding[] = [];
  readonly #nodes: FlowNode[] = [];
  #orchestrator?: FlowAgent;
  readonly #suggest = rationedSuggestions();

  constructor(input: FlowInput, obeysHolds: boolean) {
    this.#input = input;
    this.#obeysHolds = obeysHolds;
    this.#state = resolveState(input.state);
    this.#agentFinder = new AgentFinder([...input.agents, ...builtInAgents(input)]);
    this.#places = new Places(this.#state);
  }

  flow(): Flow {
    const { team, orchestrator, sharesState } = this.#input;
    if (team) [this.#orchestrator] = this.#agent(team.orchestrator ?? { value: orchestrator!, at: team.at });
    if (team?.orchestrator && this.#orchestrator?.kind === "built-in") {
      const message = `${GENERAL_AGENT} is the tool's own agent, and has no file to hold the plan`;
      const help = "Leave out `orchestrator` to have one generated, or name an agent of the config.";
      this.#findings.push(error(team.orchestrator.at, { code: "unknown-skill", message, help }));
    }
    const root = this.#list(team?.flow ?? [], "", undefined, undefined);
    const lists = [root];
    for (const list of lists) {
      for (const node of list.order) if (node.held === undefined) for (const inner of node.lists) lists.push(inner);
    }
    const fields = [...this.#state.fields.values()].filter(
      (field) => !sharesState || field.declared.at.path[0] === "flows" || this.#places.mentions(field),
    );
    const ownTypes = sharesState ? [] : this.#state.records;
    return {
      input: this.#input,
      state: this.#state,
      fields,
      records: recordsIn([...ownTypes, ...[...fields, ...this.#itemFields].map(({ type }) => type)]),
      agents: this.#agentFinder,
      places: this.#places,
      cells: new Cells(this.#places.number()),
      root,
      nodes: this.#nodes,
      active: activeIn([root]),
      lists,
      findings: [...stateFindings(this.#state, this.#places.misspeltFields), ...this.#findings],
    };
  }

  #list(steps: readonly Step[], prefix: string, owner: FlowNode | undefined, scope: Scope | undefined): StepList {
    const list: StepList = { prefix, owner, scope, nodes: [], byLabel: new Map(), order: [] };
    for (const step of steps) {
      const node = this.#node(step, list);
      list.nodes.push(node);
      append(list.byLabel, step.label, node);
    }
    for (const node of list.nodes) this.#fill(node);
    const context = {
      places: this.#places,
      skillfold: this.#input.skillfold,
      findings: this.#findings,
      suggest: this.#suggest,
    };
    list.nodes.forEach((node, index) => connect(node, list.nodes[index + 1] ?? "end", context));
    rank(list);
    return list;
  }

  #node(step: Step, list: StepList): FlowNode {
    const agents = this.#agents(step);
    return {
      step,
      number: `${list.prefix}${list.nodes.length + 1}`,
      list,
      held: this.#obeysHolds ? (step.held ?? list.owner?.held) : undefined,
      agents,
      invoked: agents.filter((agent) => agent !== this.#orchestrator),
      lists: [],
      reads: [],
      writes: [],
      converged: undefined,
      over: undefined,
      transitions: [],
      edges: [],
      incoming: [],
      coverage: undefined,
      rank: -1,
    };
  }

  #fill(node: FlowNode): void {
    const { step, list } = node;
    this.#nodes.push(node);
    node.reads = step.reads.flatMap((path) => this.#access(node, path, "read") ?? []);
    node.writes = step.writes.flatMap((path) => this.#access(node, path, "write") ?? []);

    for (const { place } of node.writes) addStatusPlaces(place);

    const prefix = `${node.number}.`;
    if (step.kind === "map") node.lists = [this.#list(step.steps, prefix, node, this.#itemScope(node, step))];
    if (step.kind === "subflow") node.lists = [this.#list(step.steps, prefix, node, list.scope)];
    if (step.kind === "parallel") {
      node.lists = step.branches.map((steps, index) => this.#list(steps, `${prefix}${index + 1}.`, node, list.scope));
    }
    if (step.kind === "discussion" && step.converged) {
      const converged = this.#typed(node, step.converged, "write", "bool", "Give `converged` a bool field.");
      if (converged) node.writes = [...node.writes.filter(({ place }) => place !== converged.place), converged];
      node.converged = converged;
    }
  }

  #agents(step: Step): readonly FlowAgent[] {
    if (step.kind === "agent") return this.#agent(step.agent);
    if (step.kind !== "discussion") return [];
    if ("value" in step.roles) return this.#reported(this.#agentFinder.category(step.roles.value), step.roles.at) ?? [];
    return unique(step.roles.flatMap((role) => this.#agent(role)));
  }

  #agent({ value, at }: Located): FlowAgent[] {
    const member = this.#reported(this.#agentFinder.agent(value), at);
    return member ? [member] : [];
  }

  #access(node: FlowNode, { value, at }: Located, use: Access["use"]): Access | undefined {
    const written = value.trim();
    const optional = written.endsWith("?");
    const path = optional ? written.slice(0, -1) : written;
    if (optional && use !== "read") {
      const problem = {
        code: "invalid-path",
        message: `${written}: only a read can be optional`,
        help: 'Remove the "?".',
      };
      this.#findings.push(error(at, problem));
    }
    const resolved = this.#reported(this.#places.resolve(path, node.list.scope), at);
    return resolved && { path, place: resolved.place, scope: resolved.scope, node, use, optional, at };
  }

  #typed(node: FlowNode, path: Located, use: Access["use"], kind: "list" | "bool", help: string): Access | undefined {
    const access = this.#access(node, path, use);
    const type = access?.place.type;
    if (!type || type.kind === "unknown") return undefined;
    if (type.kind === kind) return access;
    const message = `${access.path} is ${typeName(type)}, not a ${kind}`;
    return this.#reported<never>({ code: "type-mismatch", message, help }, path.at);
  }

  #itemScope(node: FlowNode, step: MapStep): Scope {
    node.over = this.#typed(node, step.over, "map", "list", "A map runs over a list<T>.");
    const name = step.as.value;
    let taken = name === "state" || this.#state.fields.has(name);
    for (let outer = node.list.scope; outer; outer = outer.outer)
      taken ||= outer.name === name || outer.fields.has(name);
    taken ||= step.state.some((field) => field.name === name);
    if (taken || !/^[^\s.?]+$/.test(name)) {
      const message = taken
        ? `"${name}" already names the state, a field or an outer item`
        : `"${name}" cannot start a path`;
      this.#findings.push(
        error(step.as.at, { code: "invalid-path", message, help: "Give the item a one-word name of its own." }),
      );
    }
    const { over, list } = node;
    // The flow's routes depend on whether the list is empty.
    if (over) lengthOf(over.place);
    const item = over && itemOf(over.place);
    let isAlias = over?.scope?.isAlias ?? false;
    for (let outer = list.scope; outer; outer = outer.outer) isAlias ||= outer.item === item;
    const scope: Scope = { name, item, source: over?.scope, outer: list.scope, isAlias, fields: new Map() };
    for (const declared of step.state) {
      const field = this.#state.itemField(declared, scope);
      scope.fields.set(declared.name, field);
      this.#itemFields.push(field);
    }
    return scope;
  }

  #reported<T extends object>(result: T | Problem | undefined, at: Origin): T | undefined {
    if (!result || !("code" in result)) return result;
    this.#findings.push(error(at, result));
    return undefined;
  }
}

function rank(list: StepList): void {
  const finished: FlowNode[] = [];
  const path = list.nodes.slice(0, 1).map((node) => ({ node, cursor: 0 }));
  for (let visit = path.at(-1); visit; visit = path.at(-1)) {
    visit.node.rank = 0;
    const edge = visit.node.edges[visit.cursor++];
    if (!edge) finished.push(path.pop()!.node);
    else if (isStep(edge.to) && edge.to.rank < 0) path.push({ node: edge.to, cursor: 0 });
  }
  list.order = finished.reverse();
  list.order.forEach((node, index) => {
    node.rank = index;
    for (const edge of node.edges) if (isStep(edge.to)) edge.to.incoming.push(edge);
  });
}
