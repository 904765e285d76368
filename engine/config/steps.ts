import { atKey, error, located, type Origin, type Report, within } from "../support/diagnostic.ts";
import type { Branch, Located, Step, SubflowStep } from "./model.ts";
import type { RawBody, RawStep } from "./raw.ts";
import { stateOf } from "./state-entries.ts";

interface StepContext {
  /** Reports a fault that leaves the flow incomplete. */
  readonly reportBroken: Report;
  subflow(source: Located): Pick<SubflowStep, "file" | "steps">;
}

const EXCLUSIVE_KEYS = ["agent", "async", "gate", "flow"] as const;

export function stepsOf(list: readonly RawStep[], at: Origin, context: StepContext): Step[] {
  return list.flatMap((raw, index) => stepOf(raw, within(at, index), context) ?? []);
}

function stepOf(raw: RawStep, element: Origin, context: StepContext): Step | undefined {
  const invalid = (at: Origin, message: string, help: string) =>
    void context.reportBroken(error(at, { code: "invalid-step", message, help }));
  const keys = Object.keys(raw).filter((key) => key !== "then");
  // An x- key is the user's own note, unless it looks like a step: then a dash is missing.
  const labels = keys.filter((key) => !key.startsWith("x-") || looksLikeBody(raw[key]));
  const [key, second] = labels.length > 0 ? labels : keys;
  if (key === undefined)
    return invalid(element, "This step has no label", "Start it with an agent's name: `- engineer:`.");
  if (second !== undefined) {
    const help = `Only \`then\` goes beside a label. Indent \`${second}\` under \`${key}\`, or start a new step with a dash.`;
    return invalid(atKey(within(element, second)), `This step has two labels, "${key}" and "${second}"`, help);
  }

  const at = within(element, key);
  const body: RawBody = raw[key] ?? {};
  const list = (name: "reads" | "writes" | "holds" | "checks" | "roles"): Located[] => {
    const value = body[name] ?? [];
    return typeof value === "string"
      ? [located(value, at, name)]
      : value.map((item, index) => located(item, at, name, index));
  };
  const base = {
    label: body.id ?? key,
    at,
    next: nextOf(raw.then, within(element, "then")),
    held: body.held,
    task: body.task,
    reads: list("reads"),
    writes: list("writes"),
    holds: list("holds"),
    checks: list("checks"),
  };

  if (body.over !== undefined && body.as !== undefined) {
    if ((body.flow === undefined) === (body.graph === undefined)) {
      return invalid(atKey(at), "A map needs exactly one list of steps", "Put the steps for each item under `flow`.");
    }
    const listKey = body.graph ? "graph" : "flow";
    const steps = stepsOf(body[listKey] as readonly RawStep[], within(at, listKey), context);
    const [over, as] = [located(body.over, at, "over"), located(body.as, at, "as")];
    const entries = [...stateOf(body.state, within(at, "state"), context.reportBroken).values()];
    const state = entries.filter((entry) => entry.kind === "field");
    return { ...base, kind: "map", over, as, state, serial: body.serial ?? false, maxItems: body.max_items, steps };
  }
  if (body.branches) {
    const branches = body.branches.map((branch, index) => stepsOf(branch, within(at, "branches", index), context));
    return { ...base, kind: "parallel", branches };
  }
  if (body.roles !== undefined) {
    return {
      ...base,
      kind: "discussion",
      roles: typeof body.roles === "string" ? located(body.roles, at, "roles") : list("roles"),
      maxRounds: body.max_rounds ?? 3,
      maxTotalCommands: body.max_total_commands ?? 50,
      convergenceThreshold: body.convergence_threshold ?? 0,
      converged: body.converged === undefined ? undefined : located(body.converged, at, "converged"),
    };
  }

  const [kind, other] = EXCLUSIVE_KEYS.filter((each) => body[each]);
  if (other)
    return invalid(
      atKey(within(at, other)),
      `A step cannot have both \`${kind}\` and \`${other}\``,
      "Make them two steps.",
    );
  if (typeof body.flow === "string") {
    if (body.task !== undefined)
      return invalid(atKey(within(at, "task")), "A sub-flow has no `task`", "Give it to a step inside the sub-flow.");
    const source = located(body.flow, at, "flow");
    return { ...base, kind: "subflow", source, ...context.subflow(source) };
  }
  if (body.async) return { ...base, kind: "async", policy: body.policy ?? "block" };
  if (body.gate !== undefined) return { ...base, kind: "gate", action: body.gate };
  const agent = body.agent === undefined ? { value: key, at: atKey(at) } : located(body.agent, at, "agent");
  return { ...base, kind: "agent", agent };
}

function looksLikeBody(value: unknown): boolean {
  return (
    typeof value === "object" &&
    (value === null || [...EXCLUSIVE_KEYS, "task", "reads", "writes"].some((key) => key in value))
  );
}

function nextOf(then: RawStep["then"], at: Origin): Located | Branch[] | undefined {
  if (typeof then === "string") return { value: then, at };
  return then?.map(({ when, to, max, else: otherwise }, index) => {
    const branch = within(at, index);
    return when === undefined
      ? { to: located(otherwise as string, branch, "else"), at: branch }
      : { when: located(when, branch, "when"), to: located(to as string, branch, "to"), max, at: branch };
  });
}
