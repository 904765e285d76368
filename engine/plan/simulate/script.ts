import type { Subject } from "../../flow/condition.ts";
import type { FlowInput } from "../../flow/input.ts";
import { inputsOf } from "../../flow/inputs.ts";
import { stepsByLabel } from "../../flow/labels.ts";
import type { Flow, FlowNode } from "../../flow/model.ts";
import { lineage } from "../../flow/places.ts";
import { flowOf, stepNumbered } from "../../flow/resolve.ts";
import { nameOf } from "../../flow/routes.ts";
import { type Value, valueOf } from "../../flow/values.ts";
import { isMap } from "../../support/collections.ts";
import { atKey, error, type Finding, type Origin, within } from "../../support/diagnostic.ts";
import { suggest } from "../../support/spelling.ts";
import { unknownFlow } from "../unknown-flow.ts";

const ENDINGS = ["end", "blocked", "halted"] as const;
export type Ending = (typeof ENDINGS)[number];

export interface Assignment extends Subject {
  readonly value: Value;
  readonly at: Origin;
}

/** What a step writes at one visit, or that it fails in the way particular to its kind. */
export type Result = readonly Assignment[] | "fails" | "role-fails";

/** The results under one key of the script. Steps that share a label share its count of visits. */
export interface Results {
  readonly at: Origin;
  /** One result serves every visit. */
  readonly repeats: boolean;
  readonly length: number;
  readonly byStep: ReadonlyMap<FlowNode, readonly Result[]>;
}

export interface Scenario {
  readonly flow: Flow;
  readonly name: string;
  readonly at: Origin;
  readonly input: readonly Assignment[];
  readonly results: readonly Results[];
  /** By ticket, what the orchestrator finds when it looks up a value that lives outside the run. */
  readonly fetched: ReadonlyMap<string, readonly Assignment[] | "fails">;
  /** By ticket, what a person changes just before it is settled. */
  readonly edited: ReadonlyMap<string, readonly Assignment[]>;
  /** The labels of the stages that are left out. */
  readonly drop: readonly string[];
  /** Tickets, in the order in which their results come. */
  readonly order: readonly string[];
  readonly atOnce?: number;
  readonly route?: readonly string[];
  readonly ending: Ending;
  readonly agents?: number;
  readonly state: readonly Assignment[];
  /** The faults in its part of the script. With any, it is not run. */
  readonly findings: readonly Finding[];
}

const SCENARIO_KEYS = ["name", "flow", "input", "results", "fetched", "edited", "drop", "order", "at_once", "expect"];
const FAILURES = new Map([
  ["agent", "malformed"],
  ["gate", "refused"],
  ["discussion", "no-agreement"],
  ["async", "absent"],
]);

/** With `only`, the scenarios for other flows are left out, and those that name none are for that one. */
export function readScript(
  flows: readonly FlowInput[],
  script: unknown,
  file: string,
  only?: string,
): { scenarios: Scenario[]; findings: Finding[] } {
  const root: Origin = { file, path: [] };
  const reader = new Reader(flowOf(flows[0]!));
  const several = isMap(script) && "scenarios" in script;
  const top = reader.keyed(script, root, ["version", "flow", "scenarios", ...(several ? [] : SCENARIO_KEYS)]);
  if (top.version !== undefined && top.version !== 1) {
    reader.invalid(
      within(root, "version"),
      "Only version 1 of the script format is known",
      "Write `version: 1`, or upgrade Skillkiln.",
    );
  }
  const own = Object.entries(top).filter(([key]) => SCENARIO_KEYS.includes(key));
  const listed = several ? top.scenarios : own.length > 0 && [Object.fromEntries(own)];
  if (reader.findings.length === 0 && (!Array.isArray(listed) || listed.length === 0)) {
    reader.invalid(root, "The script has no scenarios", "List at least one under `scenarios`.");
  }
  if (reader.findings.length > 0 || !Array.isArray(listed)) return { scenarios: [], findings: reader.findings };
  const obvious = flows.length === 1 || flows[0]?.team?.name === undefined ? flows[0]?.name : undefined;
  const scenarios = listed.flatMap((raw: unknown, index) => {
    const at = several ? within(root, "scenarios", index) : root;
    const [naming, owner] = isMap(raw) && raw.flow !== undefined ? [raw, at] : [top, root];
    const written = typeof naming.flow === "string" ? naming.flow : JSON.stringify(naming.flow);
    const name = naming.flow === undefined ? (only ?? obvious) : written;
    const input = flows.find((flow) => flow.name === name);
    if (!input) reader.findings.push(error(name === undefined ? at : within(owner, "flow"), unknownFlow(name, flows)));
    return input && name === (only ?? name) ? new Reader(flowOf(input)).scenario(raw, at, index) : [];
  });
  if (scenarios.length + reader.findings.length === 0)
    reader.invalid(root, `The script has no scenario for the flow ${only}`, "Leave out --flow, or add one.");
  return { scenarios, findings: reader.findings };
}

class Reader {
  readonly findings: Finding[] = [];
  readonly #flow: Flow;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  scenario(raw: unknown, at: Origin, index: number): Scenario {
    const keys = this.keyed(raw, at, SCENARIO_KEYS);
    const { name, input, results, fetched, edited, drop = [], order = [], at_once: atOnce, expect } = keys;
    const expectAt = within(at, "expect");
    const {
      route,
      ending = "end",
      agents,
      state,
    } = this.keyed(expect, expectAt, ["route", "ending", "agents", "state"]);
    if (name !== undefined && typeof name !== "string")
      this.invalid(within(at, "name"), "The name is not text", "Put it in quotes.");
    if (!ENDINGS.some((each) => each === ending))
      this.invalid(within(expectAt, "ending"), "There is no such ending", "Write end, blocked or halted.");
    if (agents !== undefined && !Number.isInteger(agents))
      this.invalid(within(expectAt, "agents"), "Expected a whole number", "Count the invocations.");
    if (atOnce !== undefined && !(Number.isInteger(atOnce) && (atOnce as number) > 0))
      this.invalid(within(at, "at_once"), "Expected a whole number above 0", "Give the most tickets that can be due.");
    if (!Array.isArray(order))
      this.invalid(within(at, "order"), "Expected a list of tickets", "List them, or remove the key.");
    const resultsAt = within(at, "results");
    return {
      flow: this.#flow,
      name: typeof name === "string" ? name : `scenario ${index + 1}`,
      at,
      input: this.#inputs(input, within(at, "input")),
      results: Object.entries(this.#mapping(results, resultsAt)).map(([key, value]) =>
        this.#results(key, value, within(resultsAt, key)),
      ),
      fetched: new Map(
        Object.entries(this.#mapping(fetched, within(at, "fetched"))).map(([ticket, values]) => [
          ticket,
          values === "absent" ? "fails" : this.#assignments(values, within(at, "fetched", ticket), "expected"),
        ]),
      ),
      edited: new Map(
        Object.entries(this.#mapping(edited, within(at, "edited"))).map(([ticket, values]) => [
          ticket,
          this.#assignments(values, within(at, "edited", ticket)),
        ]),
      ),
      drop: this.#route(drop, within(at, "drop")).map((key) => stepNumbered(this.#flow, key)?.step.label ?? key),
      order: Array.isArray(order) ? order.map(String) : [],
      atOnce: atOnce as number | undefined,
      route: route === undefined ? undefined : this.#route(route, within(expectAt, "route")),
      ending: ending as Ending,
      agents: typeof agents === "number" ? agents : undefined,
      state: this.#assignments(state, within(expectAt, "state"), "expected"),
      findings: this.findings,
    };
  }

  keyed(raw: unknown, at: Origin, known: readonly string[]): Record<string, unknown> {
    const mapping = this.#mapping(raw, at);
    for (const key of Object.keys(mapping)) {
      if (known.includes(key) || key.startsWith("x-")) continue;
      this.findings.push(
        error(atKey(within(at, key)), {
          code: "unknown-key",
          message: `Unknown key "${key}"`,
          help: suggest(key, known),
        }),
      );
    }
    return mapping;
  }

  invalid(at: Origin, message: string, help: string): void {
    this.findings.push(error(at, { code: "invalid-script", message, help }));
  }

  #mapping(raw: unknown, at: Origin): Record<string, unknown> {
    if (isMap(raw)) return raw;
    if (raw !== undefined && raw !== null) this.invalid(at, "Expected a mapping", "Write it as `key: value` pairs.");
    return {};
  }

  #steps(key: string, at: Origin): readonly FlowNode[] {
    const labels = stepsByLabel(this.#flow);
    const numbered = stepNumbered(this.#flow, key);
    const steps = labels.get(key) ?? (numbered && [numbered]);
    if (steps) return steps;
    const help = suggest(key, labels.keys()) ?? "Use a step's label or number.";
    this.findings.push(error(at, { code: "unknown-step", message: `No step is labelled "${key}"`, help }));
    return [];
  }

  #route(raw: unknown, at: Origin): string[] {
    if (!Array.isArray(raw) || !raw.every((entry) => typeof entry === "string" || typeof entry === "number")) {
      this.invalid(at, "Expected a list of steps", "List their labels or numbers.");
      return [];
    }
    const route = raw.map(String);
    route.forEach((key, index) => this.#steps(key, within(at, index)));
    return route;
  }

  #inputs(raw: unknown, at: Origin): Assignment[] {
    const inputs = this.#assignments(raw, at);
    for (const { path, place, at: inputAt } of inputs) {
      if (place.field.declared.location || inputsOf(this.#flow).has(place.field)) continue;
      this.invalid(atKey(inputAt), `${path} is not an input`, "Give it as the result of the step that writes it.");
    }
    return inputs;
  }

  #results(key: string, raw: unknown, at: Origin): Results {
    const visits = Array.isArray(raw)
      ? raw.map((result: unknown, index) => ({ result, at: within(at, index) }))
      : [{ result: raw, at }];
    const steps = this.#steps(key, atKey(at));
    const byStep = new Map(
      steps.map((node) => [node, visits.map((visit) => this.#result(node, visit.result, visit.at))]),
    );
    return { at, repeats: !Array.isArray(raw), length: visits.length, byStep };
  }

  #result(node: FlowNode, raw: unknown, at: Origin): Result {
    if (node.lists.length > 0) {
      this.invalid(at, `${nameOf(node)} has no result of its own`, "Give results to the steps inside it.");
      return [];
    }
    const failure = FAILURES.get(node.step.kind);
    if (failure && raw === failure) return "fails";
    if (node.step.kind === "discussion" && raw === "malformed") return "role-fails";
    if (failure && typeof raw === "string") {
      this.invalid(
        at,
        `${nameOf(node)} cannot end as "${raw}"`,
        `Write ${failure}, or a mapping of the values that it writes.`,
      );
      return [];
    }
    const assignments = this.#assignments(raw, at, node);
    for (const { path, place, scope, at: pathAt } of assignments) {
      if (node.writes.some((write) => write.scope === scope && lineage(place).includes(write.place))) continue;
      const declared = node.writes.map((write) => write.path).join(", ") || "nothing";
      const shared =
        stepsByLabel(this.#flow).get(node.step.label)!.length > 1
          ? " To script one of the steps with this label, use its number."
          : "";
      this.invalid(atKey(pathAt), `${nameOf(node)} does not write ${path}`, `It writes ${declared}.${shared}`);
    }
    return assignments;
  }

  #assignments(raw: unknown, owner: Origin, source?: FlowNode | "expected"): Assignment[] {
    const { places } = this.#flow;
    return Object.entries(this.#mapping(raw, owner)).flatMap(([path, value]) => {
      const at = within(owner, path);
      const resolved =
        source === "expected" ? places.resolve(path, undefined, true) : places.resolve(path, source?.list.scope);
      if (resolved && "code" in resolved) this.findings.push(error(atKey(at), resolved));
      if (!resolved || "code" in resolved) return [];
      return [{ ...resolved, path, value: valueOf(value, resolved.place.type, at, this.findings), at }];
    });
  }
}
