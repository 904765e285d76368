import { printable, type RunSummary, type Team } from "../../engine/index.ts";
import { counted, oneLine } from "../../engine/support/text.ts";
import { type Outcome, type Run, UsageError } from "../command.ts";
import { columns } from "../terminal.ts";

export const runs: Run = async (invocation) => {
  const [id] = invocation.operands;
  const { scenario } = invocation.flags;
  if (id === undefined && scenario)
    throw new UsageError("--scenario needs a run", "Name one that `skillkiln runs` lists, or `latest`.");
  const team = invocation.team();
  if (id === undefined) return list(team);
  if (!scenario) return show(team, id);
  const { value, ...result } = await team.scenario(id);
  return { ...result, json: { scenario: value }, text: value };
};

async function list(team: Team): Promise<Outcome> {
  const { value = [], ...result } = await team.runs();
  const rows = value.map((run) =>
    [run.id, run.flow, run.status, counted(run.agents, "agent"), counted(run.gaps, "gap"), noteOn(run)].map(oneLine),
  );
  const none = result.diagnostics.length > 0 ? "" : "No runs yet. One is saved here when your tool starts a flow.\n";
  return { ...result, json: { runs: value }, text: printable(columns(rows, "") || none) };
}

function noteOn({ due, unwritten, reason = "" }: RunSummary): string {
  if (unwritten.length > 0) return `waits to write ${unwritten.join(", ")}`;
  return due.length > 0 ? `waits for ${due.join(", ")}` : reason;
}

async function show(team: Team, id: string): Promise<Outcome> {
  const { value, ...result } = await team.run(id);
  if (!value) return result;
  const { diagram: _, text, ...run } = value;
  const due = run.tickets.flatMap(({ state, ticket, kind, agent }) =>
    state === "due" ? `- ${ticket}: ${agent ?? WAITS_FOR[kind]}\n` : [],
  );
  const parts = [
    `Run ${run.id} of ${oneLine(run.flow)}, started ${run.started}\n`,
    run.request && `Request: ${oneLine(run.request)}\n`,
    `\n${text}\n`,
    due.length > 0 && `\nDue:\n${due.join("")}`,
    run.unwritten.length > 0 &&
      `\nIt ${oneLine(noteOn(value))}. \`run.mjs next\` tries again, and says what is in the way.\n`,
  ];
  return { ...result, json: { run }, text: printable(parts.filter(Boolean).join("")) };
}

const WAITS_FOR = {
  agent: "an agent",
  self: "the orchestrator",
  gate: "a person's answer",
  outside: "someone outside the team",
};
