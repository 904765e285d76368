// The emitted hook, given events as Claude Code words them. e2e/tools/runs/ has it in the real tools.

import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { localEnvironment } from "./testing/repository.ts";
import { Rig } from "./testing/rig.ts";

const STEPPER = ".claude/skills/build/run.mjs";
const GUARD = ".claude/skills/skillkiln-runs/guard/runs.mjs";
const CONFIG = `name: shop
targets: [claude-code]
agents: ./agents
flows:
  build:
    state:
      Part: { name: string, made: bool }
      parts: { type: list<Part>, input: true }
    flow:
      - map: { id: make, over: parts, as: part, flow: [{ maker: { reads: [part.name], writes: [part.made] } }] }
      - look: { agent: general-purpose, task: Look. }
      - ship: { gate: Ship the parts }
      - pay: { gate: Pay for them }
`;
const FILES = { "skillkiln.yaml": CONFIG, "agents/maker.md": "---\nname: maker\ndescription: Makes.\n---\nMake it.\n" };

/** A session that has started a run with these parts. */
function session(names = ["roof"]) {
  const rig = new Rig(FILES);
  expect(rig.run()).toMatchObject({ status: 0 });
  const eventOf = (event) => JSON.stringify({ session_id: "one", cwd: rig.root, ...event });
  const hook = (moment, event, { script = GUARD, attended = "0" } = {}) => {
    const options = { input: eventOf(event), encoding: "utf8", env: { CLAUDE_CODE_SESSION_ATTENDED: attended } };
    const { status, stdout, stderr } = spawnSync(process.execPath, [rig.path(script), "claude", moment], options);
    expect(status).toBe(0);
    return stdout ? JSON.parse(stdout).hookSpecificOutput : stderr || undefined;
  };
  const step = (args, input, event) => {
    const options = { cwd: rig.root, input: JSON.stringify(input), encoding: "utf8", env: localEnvironment() };
    const { stdout } = spawnSync(process.execPath, [STEPPER, ...args.split(" ")], options);
    hook("after", { tool_input: { command: `node "${STEPPER}" ${args}` }, tool_response: { stdout }, ...event });
    return JSON.parse(stdout);
  };
  const { run, due } = step("start", { parts: names.map((name) => ({ name, made: false })) });
  return {
    rig,
    run,
    due,
    hook,
    step,
    eventOf,
    start: (agent, event, options) => hook("before", { tool_input: { subagent_type: agent }, ...event }, options),
    shell: (command, event, options) => hook("before", { tool_input: { command }, ...event }, options),
    toGate: () => {
      step(`submit ${run} ${due[0].ticket}`, { "part.made": true });
      step(`submit ${run} look-2-v1`, {});
    },
  };
}

const DENIED = { permissionDecision: "deny" };
const ASKED = { permissionDecision: "ask" };

test("agents that start at once get one start for each ticket", async () => {
  const { rig, eventOf } = session(["roof", "wall", "door"]);
  const replies = await Promise.all(
    Array.from({ length: 5 }, () => {
      const call = promisify(execFile)(process.execPath, [rig.path(GUARD), "claude", "before"]);
      call.child.stdin.end(eventOf({ tool_input: { subagent_type: "maker" } }));
      return call;
    }),
  );
  expect(replies.filter(({ stdout }) => stdout === "")).toHaveLength(3);
  expect(replies.filter(({ stdout }) => stdout.includes("started already"))).toHaveLength(2);
});

test("tickets may be done in any order, and a person's message lets an agent start anew", () => {
  const { run, due, start, step, hook } = session(["roof", "wall"]);
  expect(start("maker")).toBeUndefined();
  step(`submit ${run} ${due[1].ticket}`, { "part.made": true });
  expect(start("maker")).toBeUndefined();
  step("next");
  expect(start("Maker")).toMatchObject(DENIED);
  hook("message", { prompt: "I stopped it. Try again." });
  expect(start("maker")).toBeUndefined();
});

test("other agents, other sessions and a step's own helpers are left alone", () => {
  const { start, shell, step, run, hook, toGate } = session();
  toGate();
  expect(start("maker")).toMatchObject(DENIED);
  expect([start("general-purpose"), start("Explore"), start("maker", { agent_id: "a" })]).toEqual(
    Array(3).fill(undefined),
  );

  const other = { session_id: "../two" };
  step(`report ${run}`, undefined, other);
  expect(start("maker", other)).toBeUndefined();
  expect(shell(`node ${STEPPER} answer another-run ship-3-v1 yes`, other)).toBeUndefined();
  expect(hook("compaction", other)).toBeUndefined();

  step("next", undefined, { agent_id: "a" });
  expect(start("maker", { agent_id: "a" }), "an agent that leads the run").toMatchObject(DENIED);
});

test("only the person's own message, once the gate is due, lets it be answered", () => {
  const { run, shell, hook, toGate } = session();
  const answer = (gate) => `node "${STEPPER}" answer ${run} ${gate} yes`;
  hook("message", { prompt: "Ship it when it is ready." });
  expect(shell(`node ${STEPPER} submit ${run} look-2-v1 < a.json && ${answer("ship-3-v1")}`)).toMatchObject(ASKED);
  toGate();
  hook("message", { prompt: "<task-notification>\n<status>completed</status>" });
  hook("message", { prompt: "Yes.", agent_id: "a" });
  hook("message", { prompt: "Yes.", session_id: "two" });
  const spellings = [
    answer("ship-3-v1"),
    `cd x; node run.mjs 'answer' \\\n "${run}" ship-3-v1 --decline`,
    `RUN="node ${STEPPER}"; $RUN answer "$id" "$gate" yes`,
  ];
  for (const command of spellings) expect(shell(command), command).toMatchObject(ASKED);
  expect(shell(answer("ship-3-v1"), { agent_id: "a" })).toMatchObject(ASKED);
  expect(shell(`echo '{"text": "the answer is 42"}' | node ${STEPPER} submit ${run} a`)).toBeUndefined();

  hook("message", { prompt: "Yes." });
  expect(shell(answer("ship-3-v1"))).toBeUndefined();
  expect(shell(`${answer("ship-3-v1")}; ${answer("pay-4-v1")}`)).toMatchObject(ASKED);
  expect(shell(answer("ship-3-v1"), {}, { attended: "1" }), "a person who is there is always asked").toMatchObject({
    ...ASKED,
    permissionDecisionReason: expect.stringContaining("Ship the parts"),
  });
});

test("a session cannot answer a gate before it has taken up the run", () => {
  const { run, shell, step, hook, toGate } = session();
  const other = { session_id: "two" };
  const answer = `node ${STEPPER} answer ${run} ship-3-v1 yes`;
  toGate();
  hook("message", { prompt: "Go on with the run.", ...other });
  for (const command of [answer, `node ${STEPPER} next ${run} && ${answer}`])
    expect(shell(command, other), command).toMatchObject(ASKED);
  step(`next ${run}`, undefined, other);
  hook("message", { prompt: "Yes.", ...other });
  expect(shell(answer, other)).toBeUndefined();
  step(`stop ${run} enough`);
  expect(shell(answer, { session_id: "three" }), "once the run is over").toBeUndefined();
});

test("of two copies of the guard, one acts", () => {
  const { rig, hook, start } = session();
  const copy = { script: "plugin/guard/runs.mjs" };
  rig.write({ [copy.script]: rig.read(GUARD) });
  expect([start("maker", {}, copy), start("maker")]).toEqual([undefined, undefined]);
  expect(hook("compaction", {}, copy)).toBeUndefined();
  expect(hook("compaction").additionalContext).toContain(`node "${rig.path(STEPPER)}" next`);
});

test("a damaged run does not stop the session", () => {
  const { rig, run, start } = session();
  rig.write({ [`.skillkiln-runs/${run}/program.json`]: "{" });
  expect(start("maker")).toMatch(/could not check.*damaged/);
});

test("the hooks join a project's own, and go with the last flow that has a run.mjs", () => {
  const own = `${JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "lint" }] }] } }, null, 2)}\n`;
  const rig = new Rig({ ...FILES, ".codex/hooks.json": own });
  const second = "  check: { flow: [maker: { task: Check. }] }\n";
  const config = CONFIG.replace("[claude-code]", "[claude-code, codex, gemini, copilot, opencode]");
  const guards = () =>
    Object.keys(rig.tree()).filter((file) => /runs\.\w+$|skillkiln-runs|\.gemini(ignore|\/settings)/.test(file));

  rig.write({ "skillkiln.yaml": config + second });
  expect(rig.run()).toMatchObject({ status: 0 });
  expect(JSON.parse(rig.read(".codex/hooks.json")).hooks.PreToolUse).toHaveLength(2);
  expect(guards()).toHaveLength(9);

  rig.write({ "skillkiln.yaml": config.replace("  build:\n", "  build:\n    enforce: false\n") });
  expect(rig.run()).toMatchObject({ status: 0 });
  expect(rig.read(".codex/hooks.json")).toBe(own);
  expect(guards()).toEqual([]);
});
