import { describe, expect, test } from "vitest";
import { builtInTargets } from "../targets/index.ts";
import { checkFlows } from "./index.ts";
import { RESERVED_NAMES } from "./run-files.ts";
import { flowInputsOf } from "./testing/flow-input.ts";
import { codesOf, teamOf } from "./testing/team.ts";
import { each, map, parallel, routed, sound, steps, twins } from "./testing/twins.ts";

describe("shared-checkout goes by the tools that an agent really has", () => {
  test.each([
    ["tools: [Read, Edit]", "shared-checkout"],
    ["tools: [read, write]", "shared-checkout"],
    ["tools: [MultiEdit]", "shared-checkout"],
    ["frontmatter: { tools: 'Read, Write' }", "shared-checkout"],
    ["access: write", "shared-checkout"],
    ["access: write, tools: [Bash]", "shared-checkout"],
    ["tools: [Edit, Write], disallowedTools: [Edit]", "shared-checkout"],
    ["model: opus", "shared-checkout?"],
    ["tools: ['*']", "shared-checkout?"],
    ["tools: [Read, Bash]", "shared-checkout?"],
    ["tools: ['Edit(docs/**)']", "shared-checkout?"],
    ["disallowedTools: [Edit]", "shared-checkout?"],
    ["tools: [Read, Grep]", undefined],
    ["tools: [Read, 'Bash(npm test:*)']", undefined],
    ["tools: [Read, Edit], disallowedTools: [Edit]", undefined],
    ["tools: [Edit], access: read-only", undefined],
    ["access: write, tools: [Read]", undefined],
    ["disallowedTools: [Edit, Write]", undefined],
    ["permissionMode: plan", undefined],
    ["tools: [Edit], isolation: worktree", undefined],
  ])("%s gives %s", (settings, code) => {
    const agents = `z: { compose: [a], description: Works., ${settings} }`;
    expect(codesOf(teamOf(steps(each("", "z: {}")), { agents }))).toEqual(code ? [code] : []);
  });
  twins(
    "an editor beside an agent that may edit",
    "shared-checkout?",
    steps(parallel("editor: {}", "«free¦a»: {}")),
    {},
    "keeps free from it",
  );
  twins("the general agent", "shared-checkout?", steps(each("«¦, serial: true»", "general-purpose: {}")));
  sound("roles without settings, beside an editor", steps(parallel("editor: {}", "discussion: { roles: panel }")));
});

describe("resources", () => {
  twins(
    "a discussion's and a step's",
    "resource-conflict",
    steps(parallel("discussion: { roles: panel, holds: [db] }", "a: { holds: [«db¦port»] }")),
  );
  twins(
    "a discussion's, for each item",
    "resource-conflict",
    steps(each("«¦, serial: true»", "discussion: { roles: panel, holds: [db] }")),
  );
});

describe("two fields at one location", () => {
  const code = "shared-location?";
  const pages = {
    top: "resources: { a: { pages: https://wiki.example/p } }",
    state: `p: { type: string, location: { skill: a, path: pages/z } }
q: { type: string, input: true, location: { skill: a, path: pages/«z/¦other» } }`,
  };
  const together = { ...pages, state: pages.state.replace(/«.*»/, "z") };
  twins("written and read at once", code, steps(parallel("a: { writes: [p] }", "b: { reads: [q] }")), pages, "at once");
  twins("written in turn", code, steps("a: { writes: [p] }", "b: { writes: [q] }"), pages, "replaces");
  twins("written by one step", code, "- a: { writes: [p, q] }", pages);
  twins(
    "one read after the other is written",
    code,
    steps("a: { writes: [p] }", "b: { reads: [q] }"),
    pages,
    "gets the p",
  );
  sound("an input that is read before it is replaced", "- a: { reads: [q], writes: [p] }", together);
  sound(
    "written on different routes",
    steps(
      routed("a: { writes: [ok] }", "when: ok, to: b", "else: c"),
      "{ b: { writes: [p] }, then: end }",
      "c: { writes: [q] }",
    ),
    together,
  );
  twins("one file, however it is spelt", "shared-location", steps("a: { writes: [p] }", "b: { writes: [q] }"), {
    state: "p: { type: string, location: { file: out/a.md } }\nq: { type: string, location: { file: ./out/«A¦b».md } }",
  });
});

describe("the files of runs", () => {
  const codesAt = (file) => codesOf(teamOf("- a:", { team: `status_file: ${file}\nsettings_file: settings.md` }));
  test.each([
    "../out.md",
    "/out.md",
    "skillkiln.yaml",
    "./skillkiln.local.yaml",
    "skillkiln.lock",
    "CLAUDE.md",
    ".git/log",
    "logs/",
    "settings.md",
  ])("a status_file cannot be %s", (file) => expect(codesAt(file)).toEqual(["invalid-location"]));
  test.each(["STATUS.md", ".claude/status.md"])("a status_file can be %s", (file) => expect(codesAt(file)).toEqual([]));
  twins("the config can be read, but not written", "invalid-location", "- a: { «writes¦reads»: [z] }", {
    state: "z: { type: string, input: true, location: { file: skillkiln.yaml } }",
  });
  twins(
    "one cannot lie inside another",
    "invalid-location",
    "- a: { writes: [p, q] }",
    {
      state: "p: { type: string, location: { file: «Out¦ou» } }\nq: { type: string, location: { file: out/q.md } }",
    },
    "the file of p",
  );
  test.each([
    ["out", "out/a.md"],
    ["out/log.md", "out"],
    ["log.md", "log.md"],
  ])("one flow's status_file %s clashes with another's location %s", (log, file) => {
    const flow = [{ work: { agent: "general-purpose" } }];
    const flows = {
      one: { status_file: log, flow },
      two: { state: { z: { type: "string", location: { file } } }, flow },
    };
    expect(checkFlows(flowInputsOf(JSON.stringify({ name: "team", flows }), {}))).toMatchObject([
      { code: "invalid-location" },
    ]);
  });
});

describe("a file location", () => {
  const codesAt = (file) =>
    codesOf(
      teamOf("- a:", {
        state: `z: ${JSON.stringify({ type: "string", location: { file } })}`,
        team: "status_file: STATUS.md",
      }),
    );
  test.each([
    "../a.md",
    "a/../../b",
    "/etc/a",
    "~/a",
    "C:/a",
    "a\\b.md",
    ".git/config",
    "sub/.GIT/hooks/x",
    ".git./config",
    ".claude/agents/a.md",
    "AGENTS.md",
    "out/",
    ".",
    "status.md",
  ])("cannot be %s", (file) => expect(codesAt(file)).toEqual(["invalid-location"]));
  test.each([".work/spec.md", "./spec.md", "docs/a b/é.json", ".gitlab/x.md"])("can be %s", (file) =>
    expect(codesAt(file)).toEqual([]),
  );
  test("cannot be in the hidden folder of any built-in tool", () => {
    const hidden = builtInTargets
      .map(({ folder }) => folder)
      .filter((folder) => folder?.startsWith(".") && folder !== ".");
    expect(hidden.filter((folder) => !RESERVED_NAMES.has(folder))).toEqual([]);
  });
  twins("is saved by an orchestrator that can write", "read-only-orchestrator", "- a: { writes: [z] }", {
    state: "z: { type: string, location: { file: z.md } }",
    agents: "lead: { compose: [a], description: Leads.«, access: read-only¦» }",
    team: "orchestrator: lead",
  });
  twins("holds nothing until it is written", "read-before-write", "- a: { reads: [z] }", {
    state: "z: { type: string, «¦input: true, »location: { file: z.md } }",
  });
});

describe("a value of the previous item", () => {
  const code = "stale-value?";
  const retry = routed(
    "b: { writes: [review] }",
    "when: review.verdict == pass, to: end",
    "when: review.score > 1, to: a, max: 2",
    "else: blocked",
  );
  const own = ", serial: true«¦, state: { review: Review }»";
  twins(
    "in the first round of a loop",
    code,
    steps(each(own, "a: { reads: [review?] }", retry)),
    {},
    "under the `state` of map",
  );
  twins(
    "after a step that is not always run",
    code,
    steps(
      each(
        own,
        routed("c: {}", "when: t.done, to: b", "else: a"),
        "b: { writes: [review] }",
        "a: { reads: [review?] }",
      ),
    ),
  );
  twins("in a sub-flow", code, steps(each(own, "inner: { flow: sub.yaml }")), {
    sub: steps("a: { reads: [review?] }", retry),
  });
  twins(
    "in place of the default",
    code,
    steps(
      each(
        ", serial: true«¦, state: { z: { type: bool, default: false } }»",
        "o: { async: true, policy: use-latest, writes: [z] }",
        routed("a: {}", "when: z, to: end", "else: blocked"),
      ),
    ),
    { state: "z: { type: bool, default: false }" },
  );
  sound(
    "that can only be the previous item's",
    steps(each(", serial: true", "a: { reads: [x?] }", "b: { writes: [x] }")),
  );
  sound(
    "that a step builds on",
    steps(each(", serial: true", routed("a: { reads: [x?], writes: [x, ok] }", "when: ok, to: end", "else: a"))),
  );
  sound(
    "that is revised now and then",
    steps(
      "d: { writes: [x] }",
      each(
        ", serial: true",
        routed("c: {}", "when: t.done, to: b", "else: a"),
        "b: { reads: [x], writes: [x] }",
        "a: { reads: [x] }",
      ),
    ),
  );
  sound("that each item writes first", steps(each(", serial: true", "b: { writes: [x] }", "a: { reads: [x] }")));
});

describe("an item's own state", () => {
  const own = ", state: { z: string }";
  twins("does not race", "write-race", steps(each(own, "a: { writes: [«x¦z»] }", "b: { reads: [«x¦state.z»] }")));
  twins(
    "but does among an inner map's items",
    "write-race",
    steps(each(own, map("over: t.tags, as: tag«¦, serial: true»", "a: { writes: [z] }"))),
  );
  twins(
    "starts without a value",
    "read-before-write",
    steps(
      each(
        ", serial: true, state: { z: { type: string«¦, default: none» } }",
        "a: { reads: [z] }",
        "b: { writes: [z] }",
      ),
    ),
  );
  twins(
    "hides a field of the same name",
    "read-before-write",
    steps("a: { writes: [x] }", each("«, state: { x: string }¦»", "b: { reads: [x] }")),
  );
  twins("is gone after its map", "unknown-field", steps(each(own, "a: { writes: [z] }"), "b: { reads: [«z¦queue»] }"));
  twins("has known types", "unknown-type", steps(each(", state: { z: «Reveiw¦Review» }", "a: {}")));
  twins("is not named like the item", "invalid-path", steps(each(", state: { «t¦z»: string }", "a: {}")));
});

describe("an item's members", () => {
  const code = "read-before-write?";
  const plan = "d: { writes: [tasks] }";
  const over = (...body) => map("over: tasks, as: t", ...body);
  twins(
    "read before their writer",
    code,
    steps(plan, over("a: { «reads¦writes»: [t.done] }", "b: { «writes¦reads»: [t.done] }")),
    {},
    "invent",
  );
  twins(
    "unless it revises them",
    code,
    steps(plan, over("a: { reads: [t.title] }", "b: { «¦reads: [t.title], »writes: [t.title] }")),
  );
  twins(
    "on a route round their writer",
    code,
    steps(
      plan,
      over(
        routed("a: {}", "when: limit > 1, to: b", "else: «c¦end»"),
        "b: { writes: [t.done] }",
        "c: { reads: [t.done] }",
      ),
    ),
  );
  twins("in an earlier map", code, steps(plan, over("a: { reads: [t.done«¦?»] }"), over("b: { writes: [t.done] }")));
  twins(
    "of another item, whose turn has not come",
    code,
    steps(
      plan,
      map(
        "over: tasks, as: t, serial: true",
        "b: { writes: [t.done] }",
        map("over: tasks, as: u", "c: { reads: [«u¦t».done] }"),
      ),
    ),
    {},
    "turn has not come",
  );
  sound(
    "written and read under one condition, in two maps",
    steps(
      plan,
      over(routed("a: {}", "when: t.title == big, to: b", "else: end"), "b: { writes: [t.done] }"),
      over(routed("a: {}", "when: t.title == big, to: c", "else: end"), "c: { reads: [t.done] }"),
    ),
  );
  sound(
    "of an input, tested to pass over what is done",
    steps(each("", routed("a: {}", "when: t.done, to: end", "else: b"), "b: { writes: [t.done] }")),
  );
});

describe("the list that a map is going through", () => {
  const code = "list-replaced";
  twins(
    "is not replaced",
    code,
    steps("a: { writes: [tasks] }", map("over: tasks, as: t, serial: true", "b: { writes: [«tasks¦queue»] }")),
  );
  twins("nor from a sub-flow", code, steps(each(", serial: true", "inner: { flow: sub.yaml }")), {
    sub: "- b: { writes: [«queue¦tasks»] }",
  });
  twins(
    "nor with the item that holds it",
    code,
    steps(each("", map("over: t.tags, as: tag, serial: true", "b: { writes: [«t¦tag»] }"))),
  );
  sound(
    "may be replaced afterwards",
    steps(
      "a: { writes: [tasks] }",
      map("id: m, over: tasks, as: t", "b: {}"),
      routed("c: { writes: [tasks] }", "when: tasks.length > 0, to: m", "else: end"),
    ),
  );
});

describe("a sub-flow's input", () => {
  const sub = { subState: "{ spec: { type: string, input: true } }", sub: "- b: { reads: [spec] }" };
  const [inner, write] = ["inner: { flow: sub.yaml }", "a: { writes: [spec] }"];
  twins(
    "that its parent writes too late",
    "read-before-write",
    `«${steps(inner, write)}¦${steps(write, inner)}»`,
    sub,
    "not of the run",
  );
  twins("or with a held step", "read-before-write", steps("a: { writes: [spec]«, held: x¦» }", inner), sub);
  sound("that nothing writes is the run's", steps(inner), sub);
  sound("that its parent only revises is the run's", steps(inner, "a: { reads: [spec], writes: [spec] }"), sub);
  sound("that its parent declares too", steps(inner, write), { ...sub, state: "spec: { type: string, input: true }" });
});
