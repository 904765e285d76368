// The emitted run.mjs, in real processes and with no Skillkiln near it.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { runInNewContext } from "node:vm";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { builtInTargets } from "../engine/targets/index.ts";
import { localEnvironment } from "./testing/repository.ts";
import { REPOSITORY, Rig, skill, temporaryFolder } from "./testing/rig.ts";

const SCRIPT = ".claude/skills/work/run.mjs";
const page = fs.readFileSync(join(REPOSITORY, "docs/guides/runs.md"), "utf8");
const blocksOf = (language) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, "gm"))].map(([, block]) => block);
const general = (body = {}) => ({ agent: "general-purpose", ...body });

class Project extends Rig {
  constructor(flow, more = {}, files = {}) {
    super({
      "skillkiln.yaml": JSON.stringify({ name: "shop", targets: ["claude-code"], flows: { work: flow }, ...more }),
      ...files,
    });
    const built = this.run();
    expect(built.status, built.stderr).toBe(0);
  }

  call(args, input?, { script = SCRIPT, cwd = "." } = {}) {
    const given = typeof input === "string" ? input : JSON.stringify(input);
    const { status, stdout, stderr } = spawnSync(process.execPath, [this.path(script), ...args], {
      input: given,
      encoding: "utf8",
      cwd: this.path(cwd),
      env: localEnvironment(),
    });
    expect(stderr).toBe("");
    const reply = JSON.parse(stdout);
    expect(status).toBe(reply.ok ? 0 : 1);
    return { ...reply, tickets: reply.due?.map(({ ticket }) => ticket) };
  }

  async callBeside(args, input) {
    const child = spawn(process.execPath, [this.path(SCRIPT), ...args], { env: localEnvironment() });
    child.stdin.end(JSON.stringify(input));
    const [reply] = await Promise.all([text(child.stdout), once(child, "close")]);
    return JSON.parse(reply);
  }

  /** Runs a workflow script as Claude Code does, and puts what it returns in a file. */
  async workflow(file, args, agent) {
    const result = await runInNewContext(`(async () => {${this.read(file).replace("export const", "const")}})()`, {
      args,
      agent,
    });
    this.write({ output: JSON.stringify({ result }) });
    return JSON.parse(JSON.stringify(result));
  }
}

const MAP = {
  status_file: "STATUS.md",
  state: { Item: { size: "number" }, items: { type: "list<Item>", input: true } },
  flow: [
    { map: { over: "items", as: "item", flow: [{ measure: general({ writes: ["item.size"] }) }] } },
    { ship: { gate: "Ship", reads: ["items"] } },
  ],
};

test("runs.md can be followed", () => {
  const rig = new Rig({ "skillkiln.yaml": blocksOf("yaml")[0] });
  expect(rig.json(["--strict"]).codes).toEqual([]);
  const shell = spawnSync("bash", ["-e"], { input: blocksOf("sh")[0], cwd: rig.root, encoding: "utf8" });
  expect(shell.status, shell.stdout + shell.stderr).toBe(0);
  const replies = shell.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replies.at(-1)).toMatchObject({ status: "finished", gaps: [{ gap: "No test on Safari" }], agents: 1 });

  rig.link("node_modules/skillkiln", REPOSITORY);
  rig.write({ "example.mjs": blocksOf("js")[0] });
  const library = spawnSync(process.execPath, ["example.mjs"], { cwd: rig.root, encoding: "utf8" });
  expect(library.stdout, library.stderr).toContain("Status: finished");
});

test("every target gets a run.mjs where its protocol says, and the protocol comes first in under 600 tokens", () => {
  const flow = [
    { build: { agent: "builder", writes: ["built"] } },
    { wait: { async: true, writes: ["built"] } },
    { extra: { agent: "builder" } },
    { ship: { gate: "Ship" } },
  ];
  for (const { name } of builtInTargets.filter(({ emit }) => emit.flow)) {
    const rig = new Rig({
      "a/SKILL.md": skill("a"),
      "skillkiln.yaml": JSON.stringify({
        name: "shop",
        skills: {
          atomic: { a: "./a" },
          composed: { builder: { compose: ["a"], description: "Builds.", isolation: "worktree" } },
        },
        flows: {
          work: { settings_file: "settings.md", state: { built: "bool", goal: { type: "string", input: true } }, flow },
        },
      }),
    });
    const { written } = rig.json(["--target", name]).files;
    const file = written.find((each) => rig.read(each).includes("## Protocol"));
    const [, before, protocol, path] = /^([^]*?)(## Protocol[^]*?`node "(.*?)"`[^]*?)\n## /.exec(rig.read(file));
    expect([name, before.includes("## "), countTokens(protocol) < 600]).toEqual([name, false, true]);
    const script = name === "skill" ? join(file, "..", path) : path.replace("${CLAUDE_PLUGIN_ROOT}", "plugin");
    const reply = Project.prototype.call.call(rig, ["start"], {}, { script });
    expect(reply.due, name).toMatchObject([
      { kind: "agent", worktree: true, prompt: expect.stringContaining(rig.path(".skillkiln-runs")) },
    ]);
  }
});

test("with `enforce: false`, or an orchestrator that has no shell, there is only the plan", () => {
  const project = new Project({ flow: [{ look: general() }] });
  expect(project.exists(".claude/workflows/work-run.js")).toBe(true);
  project.replace("skillkiln.yaml", '"flow"', '"enforce":false,"flow"');
  project.run();
  expect(Object.keys(project.tree(".claude")).filter((file) => !file.startsWith(".skillkiln/"))).toEqual([
    "skills/work/SKILL.md",
  ]);
  expect(project.read(".claude/skills/work/SKILL.md")).not.toContain("Protocol");

  project.write({ "lead.md": "---\nname: lead\ndescription: Leads.\ntools: Read, Agent\n---\nLead.\n" });
  project.replace(
    "skillkiln.yaml",
    '"flows":{"work":{"enforce":false',
    '"agents":"./lead.md","flows":{"work":{"orchestrator":"lead"',
  );
  const { status, stderr, stdout } = project.run();
  expect([status, stdout + stderr]).toEqual([0, expect.stringContaining('"lead" has no shell')]);
  expect(project.exists(".claude/skills/lead/run.mjs")).toBe(false);
  project.replace("lead.md", "tools: Read, Agent", "access: read-only");
  expect(JSON.stringify(project.run())).toContain("has no shell");
  expect(project.exists(".claude/skills/lead/run.mjs")).toBe(false);
});

test("a run lives at the project's root, out of git's sight, and survives a rebuild", () => {
  const project = new Project(MAP, {}, { "src/file": "" });
  spawnSync("git", ["init", "-q"], { cwd: project.root });
  const { run, tickets } = project.call(["start"], '\uFEFF{"items":[{}]}\r\n', { cwd: "src" });
  expect(spawnSync("git", ["status", "--short"], { cwd: project.root, encoding: "utf8" }).stdout).not.toContain("runs");
  project.write({
    "skillkiln.yaml": JSON.stringify({
      name: "shop",
      targets: ["claude-code"],
      flows: { work: { flow: [{ other: general() }] } },
    }),
  });
  expect(project.run().status).toBe(0);
  expect(project.call(["next"]).tickets).toEqual(tickets);
  expect(project.call(["submit", run, tickets[0]], { "item.size": 3 }).tickets).toEqual(["ship-2-v1"]);
  expect(project.call(["start"]).tickets).toEqual(["other-1-v1"]);
  expect(project.call(["next"]).error).toContain("Several runs are open");
  expect(project.call(["stop", run, "no", "time"])).toMatchObject({
    status: "blocked",
    reason: "it was stopped: no time",
  });
  expect(project.call(["next"]).tickets).toEqual(["other-1-v1"]);
});

test("a call that makes no sense is refused with a message, and costs no try", () => {
  const project = new Project(MAP);
  expect(project.call(["next"]).error).toContain("no run yet");
  expect(project.call(["start"], "{oops").error).toContain("is not JSON");
  expect(project.call(["start"], { items: [], other: 1 }).error).toContain('may not have "other"');
  expect(project.call(["start", "--drop=ship"], { items: [] }).error).toContain("ship (step 2) is a gate");
  expect(project.exists(".skillkiln-runs")).toBe(false);
  const { run, tickets } = project.call(["start"], { items: [{}] });
  for (const [args, input, message] of [
    [[], "", "Usage"],
    [["submit", run], "", "Usage"],
    [["next", "../.claude"], "", "There is no run"],
    [["submit", run, tickets[0]], "", "on stdin"],
    [["submit", run, tickets[0]], `"${"x".repeat(2 ** 24)}"`, "over 16 MB"],
    [["submit", run, "ship-2-v1"], {}, "not due"],
    [["answer", run, tickets[0], "yes"], "", "no gate"],
    [["save", "skillkiln.yaml"], "", "not the output"],
    [["submit", run, tickets[0]], "I am done.", "one more try"],
  ])
    expect(project.call(args, input).error).toContain(message);
  expect(project.call(["submit", run, tickets[0]], { "item.size": 1 }).tickets).toEqual(["ship-2-v1"]);
  expect(project.call(["submit", run, "ship-2-v1"], {}).error).toContain("only a person's answer");
  expect(project.call(["answer", run, "ship-2-v1", "No"]).status).toBe("blocked");
});

test("a result may come in a fence, after words, or in the file that its brief names", () => {
  const project = new Project(MAP);
  const { run, due } = project.call(["start"], { items: [{}, {}, {}, {}] });
  const file = /write it to (.*) instead/.exec(fs.readFileSync(due[2].prompt, "utf8"))[1];
  fs.writeFileSync(file, '{ "item.size": 3 }');
  const replies = ['```json\n{\n  "item.size": 1\n}\n```', 'I tried {this}.\n{"item.size": 2}', `It is in ${file}.`];
  for (const [index, reply] of replies.entries())
    expect(project.call(["submit", run, due[index].ticket], reply).ok).toBe(true);
  const refused = project.call(["submit", run, due[3].ticket], '{"item.size": 4,}');
  expect(fs.readFileSync(refused.due[0].prompt, "utf8")).toContain("The result is not JSON");
  const gate = project.call(["submit", run, due[3].ticket], { "item.size": 4 }).due[0];
  expect(fs.readFileSync(gate.prompt, "utf8").match(/(?<="size": )\d/g)).toEqual(["1", "2", "3", "4"]);
});

test.each(["Hello", '{"note":"Hello"}'])("a gate that writes text takes %s as Hello", (answer) => {
  const flow = [{ ask: { gate: "Say", writes: ["note"] } }, { use: general({ reads: ["note"] }) }];
  const project = new Project({ state: { note: "string" }, flow });
  const { due } = project.call(["answer", project.call(["start"]).run, "ask-1-v1", answer]);
  expect(fs.readFileSync(due[0].prompt, "utf8")).toContain("```text\nHello\n```");
});

test("a damaged run says so, and keeps no other from going on", () => {
  const project = new Project({ flow: [{ one: general() }, { two: general() }, { three: general() }] });
  const [first, second, third] = [1, 2, 3].map(() => project.call(["start"]).run);
  for (const ticket of ["one-1-v1", "two-2-v1"]) project.call(["submit", first, ticket], {});
  project.replace(`.skillkiln-runs/${first}/journal.jsonl`, '{"ticket":"one', "{oops");
  project.remove(`.skillkiln-runs/${second}/program.json`);
  for (const run of [first, second]) expect(project.call(["next", run]).error).toContain("damaged");
  expect(project.call(["next"]).run).toBe(third);
});

test("calls at once each count once", async () => {
  const project = new Project(MAP);
  const { run, tickets } = project.call(["start"], { items: Array.from({ length: 8 }, () => ({})) });
  const replies = await Promise.all(
    [...tickets, ...tickets].map((ticket, size) => project.callBeside(["submit", run, ticket], { "item.size": size })),
  );
  const accepted = tickets.map((_, index) => [index, index + 8].filter((size) => replies[size].ok));
  expect(accepted.map(({ length }) => length)).toEqual(tickets.map(() => 1));
  const brief = fs.readFileSync(project.call(["next", run]).due[0].prompt, "utf8");
  expect(brief.match(/(?<="size": )\d+/g).map(Number)).toEqual(accepted.flat());
  expect(project.read("STATUS.md").match(/measure \(item \d\): done -> end$/gm)).toHaveLength(8);
});

test("a kill at any file operation loses no accepted result, and the next call repairs the rest", () => {
  const project = new Project({
    status_file: "STATUS.md",
    state: { spec: { type: "string", location: { file: "spec.md" } } },
    flow: [{ design: general({ writes: ["spec"] }), then: "build" }, { build: general({ reads: ["spec"] }) }],
  });
  project.write({
    "kill.cjs": `const fs = require("node:fs");
let left = Number(process.env.AFTER);
for (const name of ["appendFileSync", "writeFileSync", "renameSync"]) {
  const real = fs[name];
  fs[name] = (path, data, ...rest) => {
    if (left-- > 0) return real(path, data, ...rest);
    if (name !== "renameSync" && path !== 1) real(path, data.slice(0, data.length / 2), ...rest);
    process.kill(process.pid, "SIGKILL");
  };
}`,
  });
  let accepted = 0;
  for (let after = 0, signal = "SIGKILL"; signal; after++) {
    const { run } = project.call(["start"]);
    const submit = ["submit", run, "design-1-v1"];
    const result = { spec: `Spec ${after}.` };
    const options = { input: JSON.stringify(result), cwd: project.root, env: { AFTER: String(after) } };
    ({ signal } = spawnSync(process.execPath, ["-r", "./kill.cjs", SCRIPT, ...submit], options));
    const lock = project.path(`.skillkiln-runs/.lock`);
    if (fs.existsSync(lock)) fs.utimesSync(lock, 0, 0);
    let reply = project.call(["next", run]);
    if (reply.tickets[0] === "design-1-v1") reply = project.call(submit, result);
    else accepted++;
    expect(fs.readFileSync(reply.due[0].prompt, "utf8")).toContain(result.spec);
    expect(project.read("spec.md")).toBe(result.spec);
    expect(project.read("STATUS.md")).toMatch(/(?:^|\n)step 1 design: done -> 2\n$/);
    project.call(["stop", run, "done"]);
  }
  expect(accepted).toBeGreaterThan(5);
});

test("a long run goes the same way with its checkpoint, with a damaged one and with none", () => {
  const project = new Project(MAP);
  let reply = project.call(["start"], { items: Array.from({ length: 20 }, () => ({})) });
  const { run } = reply;
  const checkpoint = `.skillkiln-runs/${run}/checkpoint.json`;
  while (reply.tickets.length > 1) reply = project.call(["submit", run, reply.tickets.at(-1)], { "item.size": 1 });
  project.write({ [checkpoint]: project.read(checkpoint).slice(0, 100) });
  expect(project.call(["next"]).due).toEqual(reply.due);
  expect(project.call(["submit", run, reply.tickets[0]], { "item.size": 1 }).tickets).toEqual(["ship-2-v1"]);
  expect(project.read("STATUS.md").match(/measure/g)).toHaveLength(20);
  expect(project.call(["report", run]).steps).toHaveLength(20);
});

describe("a file location", () => {
  const flow = {
    state: { spec: { type: "string", location: { file: "work/spec.md" } }, again: "bool" },
    flow: [
      { design: general({ writes: ["spec"] }) },
      {
        ask: { gate: "Again?", reads: ["spec"], writes: ["again"] },
        then: [{ when: "again", to: "design" }, { else: "end" }],
      },
    ],
  };
  const design = (project, spec) => project.call(["submit", project.call(["start"]).run, "design-1-v1"], { spec });

  test("replaces what a run wrote, and keeps a copy of what a person made of it meanwhile", () => {
    const project = new Project(flow);
    expect(project.exists(".claude/workflows")).toBe(false);
    project.call(["answer", design(project, "First run.").run, "ask-2-v1", "no"]);
    const { run } = design(project, "Second run.");
    project.append("work/spec.md", " Mine.");
    project.call(["answer", run, "ask-2-v1", "yes"]);
    expect(project.read("work/spec.md")).toBe("Second run. Mine.");
    project.call(["submit", run, "design-1-v2"], { spec: "Revised." });
    expect(project.read("work/spec.md")).toBe("Revised.");
    expect(Object.values(project.tree(`.skillkiln-runs/${run}`))).toContain("Second run. Mine.");
  });

  test("never replaces a file that no run wrote, nor follows a link out of the project", () => {
    const project = new Project(flow, {}, { "work/spec.md": "Mine." });
    expect(project.call(["start"]).warning).toContain("A step will write work/spec.md");
    const held = design(project, "Theirs.");
    expect(held).toMatchObject({ status: "running", error: expect.stringContaining("never replaces"), due: [] });
    expect(project.call(["report", held.run]).ok).toBe(false);
    expect(project.tree("work")).toEqual({ "spec.md": "Mine." });
    project.remove("work/spec.md");
    expect(project.call(["next", held.run]).tickets).toEqual(["ask-2-v1"]);
    expect(project.read("work/spec.md")).toBe("Theirs.");
    project.call(["stop", held.run, "done"]);
    project.write({ "work/spec.md": "Saved by the agent.\n" });
    expect(design(project, "Saved by the agent.").ok).toBe(true);
    const elsewhere = temporaryFolder();
    project.remove("work");
    project.link("work", elsewhere);
    expect(design(project, "Theirs.").error).toContain("leads out of the project");
    expect(fs.readdirSync(elsewhere)).toEqual([]);
  });

  const briefOf = ({ due }) => fs.readFileSync(due[0].prompt, "utf8");
  const building = {
    ...flow,
    flow: [
      { design: general({ reads: ["spec?"], writes: ["spec"] }) },
      { ask: { gate: "Approve", reads: ["spec"] } },
      { build: general({ reads: ["spec"] }) },
    ],
  };

  test("is one open run's at a time, so an edit goes to that run alone", () => {
    const project = new Project(building);
    const first = design(project, "Search.");
    expect(briefOf(first)).toContain("may edit that");
    const started = project.call(["start"]);
    expect(started.warning).toContain(`the run ${first.run}, which is still open`);
    expect(briefOf(started)).toContain("work/spec.md does not hold this run's value");
    const second = project.call(["submit", started.run, "design-1-v1"], { spec: "Billing." });
    expect(second).toMatchObject({ ok: false, due: [], error: expect.stringContaining(first.run) });
    project.append("work/spec.md", " Mine.\n");
    expect(briefOf(project.call(["answer", first.run, "ask-2-v1", "yes"]))).toContain("```text\nSearch. Mine.\n```");
    project.call(["submit", first.run, "build-3-v1"], {});
    expect(project.call(["next", second.run]).error).toContain("never replaces");
    expect(project.read("work/spec.md")).toBe("Search. Mine.\n");
    project.remove("work/spec.md");
    expect(briefOf(project.call(["next", second.run]))).toContain("```text\nBilling.\n```");
  });

  test.each([
    ["string", "One.\nTwo.", "One.\nTwo.\n", "Next."],
    ["string", "One.\nTwo.\n", "\uFEFFOne.\r\nTwo.\r\n", "Next."],
    ["string", "One.\r\nTwo.", "One.\nTwo.\n", "Next."],
    ["enum<pass|fail>", "pass", "pass\r\n\r\n", "fail"],
    ["Size", { wide: 1, high: 2 }, '{"high":2,"wide":1}', { wide: 3, high: 4 }],
  ])("with the %s %j is still the run's when it is saved as %j", (type, value, saved, next) => {
    const project = new Project({
      state: { Size: { wide: "number", high: "number" }, spec: { ...flow.state.spec, type } },
      flow: [{ design: general({ writes: ["spec"] }) }, { ask: { gate: "Approve", reads: ["spec"] } }],
    });
    const { run } = design(project, value);
    project.write({ "work/spec.md": saved });
    const answered = project.call(["answer", run, "ask-2-v1", "yes"]);
    expect([answered.status, answered.warning]).toEqual(["finished", undefined]);
    expect(project.read(`.skillkiln-runs/${run}/journal.jsonl`)).not.toContain("edited");
    expect(project.call(["start"]).warning).toBeUndefined();
    expect(design(project, next).tickets).toEqual(["ask-2-v1"]);
    const text = project.read("work/spec.md");
    expect(type === "Size" ? JSON.parse(text) : text).toEqual(next);
  });

  test("is not a later run's until that writes it, and a run that was stopped as it waited never does", () => {
    const project = new Project(building);
    const [first, second] = [design(project, "First."), design(project, "Second.")];
    for (const { run } of [first, second]) project.call(["stop", run, "no time"]);
    project.call(["report", second.run]);
    expect(project.read("work/spec.md")).toBe("First.");
    const brief = briefOf(project.call(["start"]));
    expect(brief).toContain("does not hold this run's value");
    expect(brief).not.toContain("counts");
  });

  test("goes to just one of the runs that save at once", async () => {
    const project = new Project(building);
    const runs = [1, 2, 3, 4].map(() => project.call(["start"]).run);
    const replies = await Promise.all(
      runs.map((run) => project.callBeside(["submit", run, "design-1-v1"], { spec: run })),
    );
    expect(replies.flatMap(({ ok, run }) => (ok ? run : []))).toEqual([project.read("work/spec.md")]);
  });

  test("gives the map the list as a person left it, or refuses the answer and says why", () => {
    const project = new Project({
      state: { tasks: { type: "list<string>", location: { file: "tasks.json" } } },
      flow: [
        { split: general({ writes: ["tasks"] }) },
        { ask: { gate: "Approve", reads: ["tasks"] } },
        { map: { over: "tasks", as: "task", serial: true, flow: [{ do: general({ reads: ["task"] }) }] } },
      ],
    });
    const split = () => project.call(["submit", project.call(["start"]).run, "split-1-v1"], { tasks: ["drop", "add"] });
    const { run } = split();
    const approve = (text) => {
      project.write({ "tasks.json": text });
      return project.call(["answer", run, "ask-2-v1", "yes"]);
    };
    expect(approve('["add",]')).toMatchObject({ error: expect.stringContaining("not JSON"), tickets: ["ask-2-v1"] });
    expect(approve("[1]").error).toContain("tasks[0] must be of type string");
    const taken = approve('["add"]');
    expect(taken.warning).toBe("tasks.json was edited, and the run has taken it as tasks");
    expect(briefOf(taken)).toContain("```text\nadd\n```");
    project.write({ "tasks.json": '["add", "more"]' });
    for (let time = 0; time < 2; time++)
      expect(project.call(["submit", run, taken.tickets[0]], {}).error).toContain("is going through tasks");
    project.remove("tasks.json");
    expect(project.call(["submit", run, taken.tickets[0]], {}).status).toBe("finished");
    project.write({ "scenario.yaml": project.run(["runs", run, "--scenario"]).stdout });
    expect(project.json(["simulate", "scenario.yaml"])).toMatchObject({ status: 0, codes: [] });

    const next = split();
    project.write({ "tasks.json": "oops" });
    expect(project.call(["answer", next.run, "ask-2-v1", "no"]).status).toBe("blocked");
  });

  test("with an input counts only for the run that read it last", () => {
    const state = { goal: { type: "string", input: true, location: { file: "goal.md" } } };
    const steps = [{ ask: { gate: "Go", reads: ["goal"] } }, { work: general({ reads: ["goal"] }) }];
    const project = new Project({ state, flow: steps });
    const [first, second] = ["One.", "Two."].map((goal) => {
      project.write({ "goal.md": goal });
      return project.call(["start"]).run;
    });
    const given = project.call(["start"], { goal: "Three." }).run;
    project.append("goal.md", " Mine.");
    const replies = [first, second, given].map((run) => project.call(["answer", run, "ask-1-v1", "yes"]));
    expect(replies.map((reply) => /```text\n(.*)/.exec(briefOf(reply))[1])).toEqual(["One.", "Two. Mine.", "Three."]);
    expect(replies[0].warning).toContain("goal.md is not this run's");
  });

  test("that someone outside has written anew is their result, and no edit of the last one", () => {
    const project = new Project({
      state: { done: { type: "bool", location: { file: "done.json" } } },
      flow: [{ wait: { async: true, writes: ["done"] }, then: [{ when: "done", to: "end" }, { else: "wait" }] }],
    });
    const { run } = project.call(["submit", project.call(["start"]).run, "wait-1-v1"], { done: false });
    project.write({ "done.json": "true" });
    expect(project.call(["submit", run, "wait-1-v2"], { done: true }).status).toBe("finished");
  });

  test.each([
    ["next", "finished", { "spec.md": "Spec." }],
    ["stop", "blocked", {}],
  ])("keeps a run open after its last step, until `%s` leaves it %s", (command, status, files) => {
    const project = new Project({ ...flow, flow: [flow.flow[0]] }, {}, { "work/spec.md": "Mine." });
    const { run, error } = design(project, "Spec.");
    expect(error).toMatch(/^This call took effect/);
    expect(project.call(["next"]).error).toMatch(/^spec cannot be saved/);
    expect(project.json(["runs"]).runs).toMatchObject([{ status: "running", unwritten: ["work/spec.md"] }]);
    expect(project.run(["runs"]).stdout).toContain("waits to write work/spec.md");
    expect(project.run(["runs", run]).stdout).toMatch(/Status: running[^]*waits to write work\/spec.md/);
    project.remove("work/spec.md");
    expect(project.call([command, run])).toMatchObject({ ok: true, status });
    expect(project.call(["report", run]).status).toBe(status);
    expect(project.json(["runs"]).runs).toMatchObject([{ status, unwritten: [] }]);
    expect(project.tree("work")).toEqual(files);
  });

  test("waits while a file stands where it needs a folder", () => {
    const project = new Project(flow, {}, { work: "Mine." });
    const held = design(project, "Spec.");
    expect(held.error).toContain("work/spec.md needs a folder where the file work is");
    project.remove("work");
    expect(project.call(["next", held.run]).tickets).toEqual(["ask-2-v1"]);
  });

  test("gives an input its value", () => {
    const state = { sizes: { type: "list<number>", input: true, location: { file: "sizes.json" } } };
    const project = new Project(
      { state, flow: [{ add: general({ reads: ["sizes"] }) }] },
      {},
      { "sizes.json": "\uFEFF[41]\r\n" },
    );
    expect(fs.readFileSync(project.call(["start"]).due[0].prompt, "utf8")).toContain("41");
    project.write({ "sizes.json": "41, 42" });
    expect(project.call(["start"]).error).toContain("sizes.json should hold the input sizes");
  });
});

test("a status_file that no run wrote is left alone, and no line is lost meanwhile", () => {
  const project = new Project(MAP, {}, { "STATUS.md": "# Mine\n" });
  const { run, warning } = project.call(["start"], { items: Array.from({ length: 20 }, () => ({})) });
  expect(warning).toContain("The status_file STATUS.md has no line of any run");
  for (let item = 1; item <= 20; item++)
    expect(project.call(["submit", run, `measure-1.1-i${item}-v1`], { "item.size": 1 }).due).toEqual([]);
  expect(project.read("STATUS.md")).toBe("# Mine\n");
  project.write({ "STATUS.md": "# Log\r\nstep 2 ship: approved -> end\r\n" });
  expect(project.call(["next", run]).tickets).toEqual(["ship-2-v1"]);
  expect(project.read("STATUS.md").match(/measure/g)).toHaveLength(20);
});

test("a run whose status_file is in the way after its last step can be stopped", () => {
  const project = new Project({ status_file: "STATUS.md", flow: [{ work: general() }] }, {}, { "STATUS.md": "Mine." });
  const { run } = project.call(["submit", project.call(["start"]).run, "work-1-v1"], {});
  expect(project.json(["runs"]).runs).toMatchObject([{ status: "running", unwritten: ["STATUS.md"] }]);
  expect(project.call(["stop", run, "no log"])).toMatchObject({ ok: true, reason: "it was stopped: no log" });
  expect(project.read("STATUS.md")).toBe("Mine.");
});

describe("the workflow script", () => {
  const flow = { ...MAP, flow: [...MAP.flow, { tell: general({ task: "Say `${it}` </script> \u2028." }) }] };

  test("takes the inputs as its args, returns at a gate, and then runs no finished agent again", async () => {
    const project = new Project(flow);
    const prompts = [];
    const agent = async (prompt, { schema }) =>
      prompts.push(prompt) && Object.fromEntries(schema.required.map((key) => [key, 1]));
    const atGate = await project.workflow(".claude/workflows/work-run.js", { items: [{}, {}] }, agent);
    expect(atGate).toMatchObject({ ok: true, status: "running", due: [{ kind: "gate" }] });
    const { run } = project.call(["save", "output"]);
    expect(project.call(["save", "output"]).run).toBe(run);
    expect(project.read("STATUS.md")).toContain("step 1 map: over -> 2");
    const { workflow } = project.call(["answer", run, "ship-2-v1", "yes"]);
    expect((await project.workflow(workflow, undefined, agent)).status).toBe("finished");
    for (let time = 0; time < 2; time++)
      expect(project.call(["save", "output"])).toMatchObject({ ok: true, run, status: "finished" });
    expect(prompts).toHaveLength(3);
    expect(prompts[2]).toContain("Say `${it}` </script> \u2028.");
  });

  test("goes on with a value that has a member named __proto__", async () => {
    const state = JSON.parse('{"Odd":{"__proto__":"string"},"odd":{"type":"Odd","input":true}}');
    const project = new Project({ state, flow: [{ look: general({ reads: ["odd"] }) }] });
    const { workflow } = project.call(["start"], '{"odd":{"__proto__":"kept"}}');
    const prompts = [];
    await project.workflow(workflow, undefined, async (prompt) => prompts.push(prompt) && {});
    expect(prompts).toEqual([expect.stringContaining('"__proto__": "kept"')]);
  });

  test("refuses wrong inputs, blocks when an agent fails, and cannot answer a gate", async () => {
    const project = new Project(flow);
    const script = ".claude/workflows/work-run.js";
    expect(await project.workflow(script, {}, undefined)).toEqual({ ok: false, error: 'The input lacks "items"' });
    const failed = await project.workflow(script, { items: [{}] }, () => Promise.reject(new Error("No output")));
    expect(failed).toMatchObject({ status: "blocked", reason: "measure (step 1.1) returns nothing: No output" });
    const { run } = project.call(["start"], { items: [] });
    project.write({
      output: JSON.stringify({ run, flow: "work", journal: { entries: [{ ticket: "ship-2-v1", result: {} }] } }),
    });
    expect(project.call(["save", "output"])).toMatchObject({ ok: false, tickets: ["ship-2-v1"] });
  });

  test("of a flow for users only stays out of the folder that Claude Code offers to the model", () => {
    const project = new Project({ ...flow, invocation: "manual" });
    expect(project.exists(".claude/workflows")).toBe(false);
    expect(project.read(project.call(["start"], { items: [{}] }).workflow)).toContain('const SAVED = {"run":');
  });
});
