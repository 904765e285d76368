import { describe, expect, test } from "vitest";
import { dropsOf } from "../flow/index.ts";
import { teamOf } from "../flow/testing/team.ts";
import { programOf } from "../plan/index.ts";
import { drive, formatReport, Refusal, Run } from "./index.ts";

function start(flow, inputs = {}, { drop, delegation, ...options } = {}) {
  const input = teamOf(flow, options);
  const program = JSON.parse(JSON.stringify(programOf(input, { delegation, drops: dropsOf(input) })));
  return Run.start(program, inputs, { drop, request: "Mend the shed." });
}

const tickets = (run) => run.due().map(({ ticket }) => ticket);
const stage = (status, gaps = [], reason = "") => ({ status, gaps, reason });
const queueOf = (length) => ({
  queue: Array.from({ length }, (_, index) => ({ title: `t${index}`, done: false, tags: [] })),
});

describe("a result", () => {
  const flow = "- a: { writes: [review] }\n- b: { reads: [review] }";

  test.each([
    [{}, 'The result lacks "review"'],
    [{ review: { verdict: "pass", score: 1 }, x: "" }, 'may not have "x". Its keys are: review'],
    [{ review: { verdict: "maybe", score: 1 } }, "review.verdict must be one of: pass, fail"],
    [{ review: { verdict: "pass", score: "1" } }, "review.score must be of type number, not string"],
    [{ review: { verdict: "pass", score: null } }, "not null"],
    [{ review: { verdict: "pass", score: Number.NaN } }, "finite"],
    [[], "must be of type object, not array"],
  ])("%j is refused, and the second try blocks the run", (result, message) => {
    const run = start(flow);
    expect(() => run.submit("a-1-v1", result)).toThrow(message);
    expect(run.due()[0].prompt).toContain("second and last try");
    expect(() => run.submit("a-1-v1", result)).toThrow("the run is blocked");
    expect(run.report()).toMatchObject({ status: "blocked", agents: 1 });
    expect(run.state).toEqual({});
  });

  test("is taken once, and only when it is due", () => {
    const run = start(flow);
    const review = { verdict: "pass", score: 1 };
    expect(() => run.submit("b-2-v1", {})).toThrow("not due");
    run.submit("a-1-v1", { review });
    review.score = 2;
    expect(() => run.submit("a-1-v1", { review })).toThrow("settled already");
    expect(new Run(run.program, run.journal).state).toEqual({ review: { verdict: "pass", score: 1 } });
  });

  test("may have members with any name, and a type that contains itself", () => {
    const state = "Tree: { __proto__: string, constructor: bool, below: list<Tree> }\ntree: Tree";
    const run = start("- a: { writes: [tree] }\n- b: { reads: [tree.__proto__] }", {}, { state });
    const tree = (below) => `{"__proto__":"own","constructor":true,"below":[${below}]}`;
    expect(() => run.submit("a-1-v1", JSON.parse(`{"tree":${tree('{"__proto__":"x","below":[]}')}}`))).toThrow(
      'tree.below[0] lacks "constructor"',
    );
    run.submit("a-1-v1", JSON.parse(`{"tree":${tree(tree(""))}}`));
    expect(run.due()[0].prompt).toContain("```text\nown\n```");
  });
});

test("an input may leave out what a later step fills in, and nothing else", () => {
  const flow = "- map: { over: queue, as: t, flow: [{ a: { reads: [t.title], writes: [t.done] } }] }";
  expect(tickets(start(flow, { queue: [{ title: "one", tags: [] }] }))).toEqual(["a-1.1-i1-v1"]);
  expect(() => start(flow, { queue: [{ tags: [] }] })).toThrow('queue[0] lacks "title"');
  expect(() => start(flow, {})).toThrow('lacks "queue"');
});

test.each([
  [undefined, 16],
  [{ howToRunAtOnce: "So.", mostAtOnce: 3 }, 3],
  [{}, 1],
])("with the tool %j, %i tickets are due at once, and a halt starts none of the others", (tool, most) => {
  const flow = "- map: { over: queue, as: t, state: { own: StageResult }, flow: [{ a: { writes: [own] } }] }";
  const run = start(flow, queueOf(40), { delegation: tool && { ...tool, locate: (name) => name } });
  run.submit(tickets(run)[0], { own: stage("pass") });
  expect(tickets(run)).toHaveLength(most);
  run.submit(tickets(run)[0], { own: stage("halt") });
  for (const ticket of tickets(run)) run.submit(ticket, { own: stage("pass") });
  expect(run.report()).toMatchObject({ status: "halted", agents: most + 1 });
});

describe("a gate", () => {
  test("takes no result, asks again without limit, and blocks the run when it is refused", () => {
    const run = start("- pick: { gate: Choose, writes: [review.verdict] }\n- ship: { gate: Ship }");
    expect(() => run.submit("pick-1-v1", { "review.verdict": "pass" })).toThrow("only a person's answer");
    for (const answer of ["maybe", 3, true]) expect(() => run.answer("pick-1-v1", answer)).toThrow("Ask again");
    run.answer("pick-1-v1", "fail");
    run.answer("ship-2-v1", false);
    expect([run.status, run.reason, run.state]).toEqual([
      "blocked",
      "ship (step 2) is refused",
      { review: { verdict: "fail" } },
    ]);
  });
});

test("a value that lives outside the run is fetched each time that a condition needs it", () => {
  const run = start("- { a: {}, then: [{ when: merged, to: end }, { else: a }] }");
  run.submit("a-1-v1", {});
  expect(run.due()).toMatchObject([
    { kind: "self", prompt: expect.stringContaining("https://github.com/acme/app/pulls") },
  ]);
  run.submit(tickets(run)[0], { merged: false });
  run.submit("a-1-v2", {});
  run.submit(tickets(run)[0], { merged: true });
  expect(run.status).toBe("finished");
});

test("a checker's brief has the work, but not its author's reasons", () => {
  const run = start("- a: { writes: [x, result] }\n- b: { checks: a, reads: [x, result] }\n- c: { reads: [result] }");
  run.submit("a-1-v1", { x: "the ``` patch", result: stage("pass-with-gap", ["No load test"], "I am sure") });
  const [{ prompt }] = run.due();
  for (const text of ["Mend the shed.", "````text\nthe ``` patch\n````", "No load test"])
    expect(prompt).toContain(text);
  expect(prompt).not.toContain("I am sure");
  run.submit("b-2-v1", {});
  expect(run.due()[0].prompt).toContain("I am sure");
});

test("the report has every gap of every visit, the held stages and the agent count", () => {
  const flow = `
    - { a: { writes: [result] }, then: [{ when: result.status == blocked, to: a, max: 1 }, { when: result.status == halt, to: blocked }, { else: b }] }
    - b: { held: no time }
    - { c: {}, then: end }`;
  const run = start(flow, {}, { drop: ["c"], team: "caps: { agents: 5 }" });
  run.submit("a-1-v1", { result: stage("blocked", ["first"], "No database") });
  run.submit("a-1-v2", { result: stage("pass-with-gap", ["second\nline"]) });
  expect(formatReport(run.report())).toBe(`Status: finished

Steps:
- a-1-v1: blocked (No database)
- a-1-v2: pass-with-gap

Gaps:
- a-1-v1: first
- a-1-v2: second line

Held stages:
- b (step 2): no time
- c (step 3): dropped by the user

Not reached: none

Agents: 2 of a cap of 5`);
});

test("only a stage that the flow is sound without can be dropped", () => {
  const flow = "- a: { writes: [x] }\n- b: { reads: [x] }\n- c:\n- ship: { gate: Ship }";
  for (const drop of [["a"], ["a", "c"]])
    expect(() => start(flow, {}, { drop })).toThrow(/not proved sound without .* alone: b, c\./);
  expect(() => start(flow, {}, { drop: ["nobody"] })).toThrow('no stage "nobody"');
  expect(tickets(start(flow, {}, { drop: ["b", "a"] }))).toEqual(["c-3-v1"]);
});

test("a stage with a gate can be held but not dropped, and the refusal says so", () => {
  const flow = "- a:\n- map: { id: rollout, over: queue, as: t, flow: [{ ask: { gate: Go } }] }";
  expect(() => start(flow, queueOf(1), { drop: ["rollout"] })).toThrow(/has a gate inside it.* under `held`/);
  const run = start(flow, queueOf(1), { team: "held: { rollout: not today }" });
  run.submit("a-1-v1", {});
  expect(run.status).toBe("finished");
});

test.each([
  ["tasks", ["title", "done", "tags"]],
  ["tasks?", ["title", "done", "tags"]],
  ["", ["title", "tags"]],
])("if a gate reads [%s] before a map fills a member in, the list's writer must give %j", (reads, required) => {
  const run = start(`- a: { writes: [tasks] }
- ask: { gate: Go, reads: [${reads}] }
- map: { over: tasks, as: t, flow: [{ b: { writes: [t.done] } }] }`);
  expect(run.due()[0].schema.properties.tasks.items.required).toEqual(required);
});

describe("a person's edit", () => {
  const task = (title) => ({ title, tags: [] });
  const flow = `- a: { writes: [tasks] }
  then: [{ when: tasks.length == 0, to: end }, { else: ask }]
- ask: { gate: Go on, writes: [ok] }
  then: [{ when: ok, to: each }, { else: a }]
- map: { id: each, over: tasks, as: t, flow: [{ b: { reads: [t.title], writes: [t.done] } }] }`;
  const atGate = () => {
    const run = start(flow);
    run.submit("a-1-v1", { tasks: [task("one"), task("two")] });
    return run;
  };

  test("is replayed, and may lack a member that a later step fills in", () => {
    const run = atGate();
    run.edit("tasks", [task("two")]);
    run.answer("ask-2-v1", true);
    const replayed = new Run(run.program, JSON.parse(JSON.stringify(run.journal)));
    expect(replayed.due()).toEqual(run.due());
    expect(run.due().map(({ prompt }) => prompt)).toEqual([expect.stringContaining("```text\ntwo\n")]);
    expect(() => run.edit("tasks", [task("one")])).toThrow("each (step 3) is going through tasks");
  });

  test.each([
    ["tasks", [{ tags: [] }], 'tasks[0] lacks "title"'],
    ["tasks", [], "a (step 1) has already gone by tasks.length"],
    ["x", "text", "x has no value yet"],
  ])("of %s to %j is refused, and changes nothing", (field, value, message) => {
    const run = atGate();
    expect(() => run.edit(field, value)).toThrow(message);
    expect([run.state, run.journal]).toEqual([atGate().state, atGate().journal]);
  });

  test("is routed on, even if a branch tested the value of an earlier round", () => {
    const run = start("- a: { writes: [n] }\n- ask: { gate: Go on }\n  then: [{ when: n > 5, to: end }, { else: a }]");
    run.submit("a-1-v1", { n: 1 });
    run.answer("ask-2-v1", true);
    run.submit("a-1-v2", { n: 2 });
    run.edit("n", 9);
    run.answer("ask-2-v2", true);
    expect(run.status).toBe("finished");
  });

  test("reaches the items that still wait for room", () => {
    const run = start("- map: { over: queue, as: t, flow: [{ a: { reads: [limit] } }] }", { ...queueOf(17), limit: 1 });
    run.edit("limit", 7);
    run.submit(tickets(run)[0], {});
    expect(run.due().map(({ prompt }) => prompt.includes("```json\n7\n"))).toEqual([...Array(15).fill(false), true]);
  });
});

describe("a discussion", () => {
  const discussion = (keys = "") =>
    `- discussion: { roles: panel, max_rounds: 2, max_total_commands: 1, writes: [tasks]${keys} }`;
  const agree = { view: "Fine.", objections: [], unmet: [] };
  const round = (run, last = agree) =>
    run.due().forEach(({ ticket }, index, all) => run.submit(ticket, index === all.length - 1 ? last : agree));

  test("invokes the roles that the signals select, until they agree, and caps the commands", () => {
    const run = start(discussion(", converged: ok"));
    expect(() => run.submit("discussion-1-v1-triage", { signals: ["storage"] })).toThrow("one of: api, layout, schema");
    run.submit("discussion-1-v1-triage", { signals: ["schema"] });
    expect(run.due().map(({ agent }) => agent)).toEqual(["risk", "storage"]);
    round(run, { view: "Add an index.", objections: [], unmet: ["No open storage concern"] });
    expect(run.due()[0].prompt).toMatch(/round 2[^]*No open risk concern[^]*Add an index/);
    round(run);
    const { queue } = queueOf(2);
    expect(() => run.submit("discussion-1-v1-result", { tasks: queue })).toThrow("may have 1 at most");
    run.submit("discussion-1-v1-result", { tasks: queue.slice(1), _gaps: ["t0"] });
    expect(run.report().gaps).toMatchObject([{ gap: "t0" }]);
    expect([run.status, run.state.ok, run.report().agents]).toEqual(["finished", true, 4]);
  });

  test.each([
    ["", 1],
    [", convergence_threshold: 2", 2],
  ])("with%s counts agreement after round %i", (keys, rounds) => {
    const run = start(discussion(keys));
    run.submit(tickets(run)[0], { signals: [] });
    for (let held = 0; held < rounds; held++) round(run);
    expect(tickets(run)).toEqual(["discussion-1-v1-result"]);
  });

  test("without agreement blocks the run, and reports the objections", () => {
    const run = start(discussion(", holds: [browser]"));
    run.submit(tickets(run)[0], { signals: ["api"] });
    for (let turn = 0; turn < 6; turn++) {
      expect(tickets(run)).toHaveLength(1);
      round(
        run,
        turn === 5 ? { ...agree, objections: ["No way back"] } : turn === 0 ? { ...agree, unmet: ["One"] } : agree,
      );
    }
    expect(run.report()).toMatchObject({ status: "blocked", gaps: [{ gap: "storage: No way back" }] });
  });
});

describe("drive", () => {
  const flow = "- map: { over: queue, as: t, flow: [{ a: { writes: [t.done] } }] }\n- ship: { gate: Ship }";

  test("keeps the others' results when a performer throws, and goes on from the journal", async () => {
    const run = start(flow, queueOf(3));
    const agent = async ({ ticket }) => {
      if (ticket.includes("i2")) throw new Error("Overloaded");
      return { "t.done": true };
    };
    await expect(drive(run, { agent })).rejects.toThrow("Overloaded");
    const later = new Run(run.program, JSON.parse(JSON.stringify(run.journal)));
    expect(tickets(later)).toEqual(["a-1.1-i2-v1"]);
    await drive(later, { agent: () => ({ "t.done": true }) });
    expect(tickets(later)).toEqual(["ship-2-v1"]);
    await expect(drive(later, { gate: () => "perhaps" })).rejects.toThrow(Refusal);
  });

  test("blocks the run if an agent returns nothing, even for a step that writes nothing", async () => {
    const run = start("- a:");
    await drive(run, { agent: () => null });
    expect([run.status, run.reason]).toEqual(["blocked", "a (step 1) returns nothing"]);
  });
});

test("a journal in a newer format is refused", () => {
  const run = start("- a:");
  expect(() => new Run(run.program, { ...run.journal, version: 2 })).toThrow("newer format");
});
