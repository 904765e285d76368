import type { TeamSection } from "../config/model.ts";
import { runsItemsAtOnce } from "../flow/concurrency.ts";
import { type FlowInput, GENERAL_AGENT } from "../flow/input.ts";
import { inputsOf } from "../flow/inputs.ts";
import { type Flow, type FlowNode, laneOf } from "../flow/model.ts";
import { flowOf } from "../flow/resolve.ts";
import { isStageStatus, verdictsOf } from "../flow/results.ts";
import { livesOutside } from "../flow/state.ts";
import { STAGE_RESULT } from "../flow/value-type.ts";
import { unique } from "../support/collections.ts";
import type { Delegation, ExpandTask } from "./delegation.ts";
import { generalStepOf, invokedAgents } from "./invoked-agents.ts";
import { bullets, code, fenced, numbered, paragraphs, sentences, table, text } from "./markdown.ts";
import { formatRunPlan, runPlan } from "./run-plan.ts";
import { fieldsTable, typesText } from "./state-text.ts";
import { stepsText, withPassesShort } from "./step-text.ts";

const NO_GENERAL_AGENT = "A subagent with no custom agent behind it. If you cannot start one, do the step yourself";
const EXPANDED = /(?<=^|\s|```)!(?=`)|(?<=```)!|\$(?=\d|ARGUMENTS|\{CLAUDE_)/g;

/** The orchestrator's instructions. A rule appears only if the flow has a use for it. */
export function renderPlan(input: FlowInput, delegation: Delegation, expandTask: ExpandTask = (task) => task): string {
  const { team } = input;
  if (!team) return "";
  const flow = flowOf(input);
  const plan = paragraphs(
    openingText(flow, team),
    stateText(flow),
    invocationText(flow, team, delegation),
    rulesText(flow, team),
    "## Execution Plan",
    stepsText(flow, flow.root, { delegation, expandTask }),
    closingText(flow, team),
  );
  return delegation.expandsText ? plan.replace(EXPANDED, "\\$&") : plan;
}

function openingText(flow: Flow, { invocation, settingsFile }: TeamSection): string {
  const manual = invocation === "manual";
  const inputs = [...inputsOf(flow)];
  const steps = numbered([
    manual && "Start only when a user invokes you by name. Never start this run on your own.",
    settingsFile &&
      `Read ${code(settingsFile)} in the project root, if it exists. Read it afresh on every run. Its settings win over your defaults, but they cannot remove a gate or raise a cap of this plan.`,
    inputs.length > 0 &&
      `Get a value for each input under State: from the user's request, else from its location${inputs.some(({ initial }) => initial !== undefined) ? ", else its default" : ""}. If one is missing, ask for it, unless every read of it ends in \`?\`.`,
    manual &&
      "Show the run plan below. Then stop and wait for the user to reply `go`, unless they passed `go` when they invoked you.",
  ]);
  if (steps === "") return "";
  return paragraphs(
    "## Before You Start",
    steps,
    manual && fenced(`${formatRunPlan(runPlan(flow.input))}\nReply \`go\` to start, or name stages to drop.`),
    manual &&
      "A stage that the user drops is held: skip it, and report it as held. If it branches on its own status, go where `pass` leads. Refuse the drop, and say why, if the stage is a gate or has one inside it, or if a remaining step or condition needs a value that only it writes.",
  );
}

function stateText(flow: Flow): string {
  const { fields } = flow;
  if (fields.length + flow.records.length === 0) return "";
  return paragraphs(
    "## State",
    sentences(
      `You keep the state of the run. A field has no value until it is written${fields.some(({ initial }) => initial !== undefined) ? ", unless it has a default" : ""}, and a later write replaces an earlier one.`,
      fields.some(livesOutside) &&
        "A field with a location lives there: fetch it from there when a step or condition needs it, and see that each write is stored there.",
      fields.some(({ declared }) => declared.location?.value.form === "file") &&
        "Save each write of a field that has a file to that file, relative to the project root, before the next step starts: text as it is, and any other value as JSON. Give a reader the file's path only if it has this run's value. If a person edits it then, go on with what it holds. Never replace a file that no run of this flow wrote: ask the user to move it, and wait.",
    ),
    fieldsTable(flow, fields),
    typesText(flow.records),
  );
}

function invocationText(flow: Flow, team: TeamSection, delegation: Delegation): string {
  const agents = invokedAgents(flow.input);
  if (flow.active.every(({ invoked }) => invoked.length === 0)) return "";
  const concurrent = flow.active.some(
    (node) => runsItemsAtOnce(node) || node.step.kind === "parallel" || node.step.kind === "discussion",
  );
  const isolated = unique(
    flow.active.flatMap(({ invoked }) => invoked.filter(({ isolation }) => isolation === "worktree")),
  );
  const general = generalStepOf(flow.input) !== undefined;
  const names = agents.flatMap((name) =>
    delegation.locate(name) === name ? [] : [[`**${text(name)}**`, code(delegation.locate(name))]],
  );
  const byName = delegation.generalAgent ? code(delegation.generalAgent) : NO_GENERAL_AGENT;
  const writes = flow.active.flatMap((node) => (node.invoked.length > 0 ? node.writes : []));
  return paragraphs(
    "## Agent Invocation",
    delegation.howToInvoke.trim(),
    concurrent && delegation.howToRunAtOnce?.trim(),
    table(["Agent", "Reach it as"], general ? [...names, [`**${GENERAL_AGENT}**`, byName]] : names),
    bullets([
      sentences(
        "An agent knows nothing of this flow, so brief it in full: the user's request, the step's Task word for word if it has one, and the value of each path under Reads, with what State notes of it.",
        flow.active.some(({ step }) => step.kind === "map") && "Inside a map, say which list the item is from.",
      ),
      flow.active.some(({ reads }) => reads.some(({ optional }) => optional)) &&
        "A read that ends in `?` may have no value yet. If so, say that it is absent.",
      writes.length > 0 &&
        sentences(
          "Give it each path under Writes with its type, the members of that type and its notes. Tell it to end its reply with one JSON object whose keys are those paths, without `state.`.",
          writes.some(({ place }) => livesOutside(place.field)) &&
            "Tell it to store a value that has a location there too, or to say that it could not.",
          writes.some((write) => verdictsOf(write).some(isStageStatus)) &&
            "Tell it what each `status` means, and to return its `StageResult` even when the work failed.",
        ),
      "Check what it returns against the types under State. If a value is missing or malformed, ask the same agent once more. That second try is part of the same invocation, and counts against no cap. If it fails too, stop the run as blocked. Never make up a value.",
      isolated.length > 0 &&
        delegation.lacksWorktrees &&
        `This tool gives no agent a worktree. Before each invocation of ${isolated.map(({ name }) => `**${text(name)}**`).join(" or ")}, create one yourself with \`git worktree add -b <new branch> <new path>\`. Pass the agent that path, and tell it to work only there. If you cannot create one, run that agent in the main checkout while no other agent runs, even where a step says "at once".`,
      isolated.length > 0 &&
        "Work done in a worktree is not in the main checkout, so tell later steps where it is. Bring it into the main checkout at the join of the map or parallel step around it, in order, or at once if there is none. If it conflicts, stop the run as blocked.",
      team.delegation === "flat" &&
        "Start every agent yourself. Tell each to do the work itself and start no other agent, and to say what stopped it if it cannot finish.",
    ]),
  );
}

function rulesText(flow: Flow, { agentCap, statusFile }: TeamSection): string {
  const edges = flow.lists.flatMap(({ order }) => order.flatMap((node) => node.edges));
  const lanes = flow.active.filter(laneOf);
  return paragraphs(
    "## Rules",
    bullets([
      "Start at step 1. When a step is over, its Then line says where to go. `end` outside any map, branch or sub-flow finishes the run.",
      edges.some(({ branch }) => branch) && "Try the lines under Then from the top, and take the first that matches.",
      edges.some(({ wording = "" }) => withPassesShort(wording) !== wording) &&
        "A result `passes` if its status is `pass` or `pass-with-gap`.",
      edges.some(({ max }) => max !== undefined) &&
        'Count each use of a line that says "at most". Going round a loop never resets that count. Only a fresh start of the map item, branch or sub-flow that holds the step does.',
      sentences(
        "To stop the run as blocked, start no further step and go to the closing report.",
        flow.active.some(hasJoin) && "Inside a map or branch, first do what its Join line says.",
        "A blocked run is a correct result: never report it as a success.",
      ),
      lanes.some((node) => node.writes.some((write) => verdictsOf(write).some(isStageStatus))) &&
        "When a step in a map item or a branch returns `halt`, start no further step in any other item or branch. Let the agents that are at work finish. Follow that one item's or branch's Then lines until it is over, and then stop the run as halted, without going past the join.",
      lanes.some(({ step }) => step.kind === "gate") &&
        "When a person refuses a gate, start no further step in any item or branch. Let the agents that are at work finish, and stop the run as blocked.",
      agentCap &&
        `Invoke agents at most ${agentCap.value} times in one run. If you would need more, stop the run as blocked.`,
      statusFile &&
        `At every transition, append one line to ${code(statusFile)}: \`step <number> <label>: <result> -> <next step, end or blocked>\`. Never change its earlier lines.`,
    ]),
  );
}

function hasJoin({ step }: FlowNode): boolean {
  return step.kind === "map" || step.kind === "parallel";
}

function closingText(flow: Flow, { agentCap }: TeamSection): string {
  const staged = flow.records.includes(STAGE_RESULT);
  const held = flow.nodes.filter(({ step }) => step.held !== undefined).map(({ step }) => text(step.label));
  return paragraphs(
    "## Closing Report",
    "However the run ends, report:",
    bullets([
      `Status: finished or blocked${staged ? ", or halted if it stopped while a stage's status was `halt`" : ""}. If it did not finish, say at which step and why.`,
      `Steps: one line for each step that ran, with its ${staged ? "status" : "result"}.`,
      `Gaps: ${staged ? "every entry of `gaps` that any stage returned, and anything else" : "anything"} left unproven or undone.`,
      `Held stages: ${held.length > 0 ? `${held.join(", ")}, and ` : ""}any that were dropped or not reached. None of them has passed.`,
      `Agent count: how many invocations you made${agentCap ? `, against the cap of ${agentCap.value}` : ""}.`,
    ]),
  );
}
