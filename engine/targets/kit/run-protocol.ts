// What opens an orchestrator's file. A tool may keep only a file's start after it compacts a conversation, so this is short.
import type { Delegation } from "../../plan/delegation.ts";
import { type Program, workersOf } from "../../run/program.ts";

interface ProtocolOptions {
  /** The path of run.mjs, and what it starts from. */
  readonly script: string;
  readonly from?: string;
  readonly hasWorkflow: boolean;
  /** The plan has something to do before the start. */
  readonly hasOpening: boolean;
}

export function protocolText(program: Program, delegation: Delegation, options: ProtocolOptions): string {
  const { script, from, hasWorkflow, hasOpening } = options;
  const steps = Object.values(program.steps);
  const has = (kind: string) => steps.some((step) => step.kind === kind);
  const tickets = [
    `\`agent\`: invoke it, and tell it to read and follow its brief. ${delegation.howToInvoke} The brief is its task and every input: paste it only if the agent cannot read files.`,
    workersOf(program).some(({ worktree }) => worktree) &&
      `With \`worktree\`: ${delegation.lacksWorktrees ? "create a git worktree for it, and tell it to work only there. Merge" : "merge"} its work into the main checkout before you submit. On a conflict, call \`RUN stop <run> <reason>\`.`,
    "`self`: follow the brief yourself.",
    has("gate") &&
      "`gate`: put the brief to the user, and wait. Never answer for them. Then call `RUN answer <run> <ticket> <yes|no|value>`, or `--decline` if they give none.",
    has("async") && "`outside`: follow the brief, which says when to call `RUN answer <run> <ticket> no`.",
  ];
  const lines = [
    `${hasOpening ? 'Do what "Before You Start" says below. Then call' : "Call"} \`RUN start\` with one JSON object on stdin: ${Object.keys(program.inputs.properties!).length > 0 ? "the inputs under State, and " : ""}\`_request\`, the user's words and all else that every agent must know.${program.drops.length > 0 ? " Add `--drop <label>` for each stage that they drop." : ""} To go on with an earlier run, or if you lose track, call \`RUN next\`.`,
    hasWorkflow &&
      "If a reply has `workflow` and you have the Workflow tool, call that with it as `scriptPath`. When it has ended, call `RUN save <its output file>`.",
    `${hasWorkflow ? "Otherwise, do" : "Do"} the tickets under \`due\`, and no other work. They may run at once. Each one's brief is the file \`prompt\`. By \`kind\`:\n${tickets
      .filter(Boolean)
      .map((line) => `   - ${line}`)
      .join("\n")}`,
    "Pass each result, or the path that an agent gave for it, unchanged to `RUN submit <run> <ticket>` on stdin. Never make one up. If `ok` is false, read `error`, and do what is still due.",
    "When `status` is no longer `running`, call `RUN report <run>`, and show the user its `text`. Never call a blocked or halted run a success.",
  ];
  return `## Protocol

A program keeps this run's state, and decides each step. \`RUN\` stands for \`node "${script}"\`${from ? `, a path from ${from}` : ""}. Each call prints one JSON object.

${lines
  .filter(Boolean)
  .map((line, index) => `${index + 1}. ${line}`)
  .join("\n")}

Only if you cannot run Node at all, say so, and follow the Execution Plan below by hand.
`;
}
