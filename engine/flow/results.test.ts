import { describe, expect, test } from "vitest";
import { checkFlows } from "./index.ts";
import { teamOf } from "./testing/team.ts";
import { branching, each, judged, map, parallel, routed, sound, steps, twins } from "./testing/twins.ts";

const code = "unchecked-result?";
const stage = (label, path = "result") => `${label}: { writes: [${path}] }`;
const state = `Job: { title: string, res: StageResult }
Report: { text: string, inner: Job }
report: { type: Report }
results: { type: list<StageResult> }
jobs: { type: list<Job> }
second: { type: StageResult }`;

describe("every result is tested", () => {
  twins("one that nothing tests", code, steps(`«${stage("a")}¦${judged(stage("a"), "end")}»`));
  twins(
    "one that is replaced first",
    code,
    steps(`«${stage("a")}¦${judged(stage("a"), "b")}»`, judged(stage("b"), "end")),
    {},
    "until b (step 2) replaces it",
  );
  twins(
    "on one route only",
    code,
    steps(routed(stage("a", "result, ok"), "when: ok, to: «end¦b»", "else: b"), judged("b: {}", "end")),
  );
  twins(
    "after a branch that leaves first",
    code,
    branching(
      "result, ok",
      "when: ok«¦ && result.status == pass», to: end",
      "when: result.status == pass, to: end",
      "else: blocked",
    ),
  );
  twins(
    "after a retry that comes first",
    code,
    branching(
      "result, ok",
      "when: «ok¦result.status == blocked», to: a, max: 2",
      "when: result.status == pass, to: end",
      "else: blocked",
    ),
  );
  twins(
    "by its reason alone",
    code,
    branching("result", `when: 'result.«reason == ""¦status == pass»', to: end`, "else: blocked"),
  );
  twins(
    "in a record",
    code,
    steps(`«${stage("a", "report")}¦${judged(stage("a", "report"), "end", "report.inner.res")}»`),
    { state },
    "report.inner.res",
  );
  twins(
    "in a list",
    code,
    steps(
      stage("a", "results"),
      map("over: results, as: r", `«b: { reads: [r] }¦${judged("b: {}", "end", "r")}»`)
        .replace("{ «b: { reads: [r] }¦", "«{ b: { reads: [r] } }¦")
        .replace("» }]", "»]"),
    ),
    { state },
    "results[]",
  );
  twins(
    "in a list whose length alone is tested",
    code,
    branching("«results¦tasks»", "when: «results¦tasks».length > 0, to: end", "else: blocked"),
    { state },
  );
  twins(
    "in each item",
    code,
    steps(
      stage("a", "jobs"),
      map("over: jobs, as: j", stage("b", "j.res")),
      map("id: m, over: jobs, as: j", routed("c: {}", "when: j.res.status == pass, to: end", "else: «end¦blocked»")),
    ),
    { state },
  );
  twins(
    "in an item's own state",
    code,
    steps(
      each(
        ", state: { own: StageResult }",
        routed(stage("a", "own"), "when: own.status == pass, to: end", "else: «end¦blocked»"),
      ),
    ),
  );
  twins(
    "before the next item replaces it",
    code,
    steps(judged(stage("a"), "m"), judged(each(", id: m, serial: true«¦, max_items: 1»", stage("b")), "end")),
  );
  twins(
    "in a branch, after the join",
    code,
    steps(
      routed(
        parallel(stage("a"), stage("b", "second")),
        "when: result.status == pass«¦ && second.status == pass», to: end",
        "else: blocked",
      ),
    ),
    { state },
  );
  twins(
    "in a sub-flow, by its parent",
    code,
    steps(routed("inner: { flow: sub.yaml }", "when: result.status == pass, to: end", "else: «end¦blocked»")),
    { sub: steps(stage("a")) },
  );
  twins(
    "one whose status alone is replaced",
    code,
    steps(`«${stage("a")}¦${judged(stage("a"), "b")}»`, judged(stage("b", "result.status"), "end")),
  );
  twins("agreement that nothing tests", code, "- discussion: { roles: panel«, converged: ok¦» }");
  twins(
    "agreement that changes nothing",
    code,
    steps(routed("discussion: { roles: panel, converged: ok }", "when: ok, to: a", "else: «a¦blocked»"), "a:"),
  );

  sound("a test after some cleaning up", steps(stage("a"), "b:", judged("c: {}", "end")));
  sound(
    "a route that is bound for blocked",
    steps(routed(stage("a", "ok"), "when: ok, to: end", "else: b"), `{ ${stage("b")}, then: blocked }`),
  );
  sound(
    "a write and its test under one condition",
    steps(
      routed(stage("a", "ok"), "when: ok, to: b", "else: c"),
      stage("b"),
      routed("c: {}", "when: ok, to: d", "else: end"),
      judged("d: {}", "end"),
    ),
  );
  sound(
    "a list whose items get their results later",
    steps(stage("a", "jobs"), map("over: jobs, as: j", judged("b: { reads: [j], writes: [j.res] }", "end", "j.res"))),
    { state },
  );
});

describe("a failure does not take the route of pass", () => {
  const onward = (...branches) => steps(routed(stage("a", "result, ok"), ...branches), "b:");
  twins("halt", code, onward("when: result.status «== blocked¦!= pass», to: blocked", "else: b"), {}, "says halt in");
  twins(
    "blocked",
    code,
    onward("when: result.status «== halt¦!= pass», to: blocked", "else: b"),
    {},
    "says blocked in",
  );
  twins("by a second branch to the same step", code, onward("when: result.status == pass, to: b", "else: «b¦blocked»"));
  twins("straight to the end", code, onward("when: result.status == pass, to: b", "else: «end¦blocked»"));
  const skipping = (path, end) => [
    routed(stage("a", path), `when: ${path}.status == pass, to: b`, `else: ${end}`),
    "b: {}",
  ];
  twins(
    "to the end of its item",
    code,
    steps(each(", state: { own: StageResult }", ...skipping("own", "«end¦blocked»"))),
  );
  twins("to the end of its branch", code, steps(parallel(skipping("result", "«end¦blocked»"), "c: {}")));
  sound(
    "to the end of its item, where a later map tests it",
    steps(
      stage("c", "jobs"),
      map("over: jobs, as: j", ...skipping("j.res", "end")),
      map("id: m, over: jobs, as: j", judged("d: {}", "end", "j.res")),
    ),
    { state },
  );
  twins(
    "out of a sub-flow whose parent goes on",
    code,
    steps(`«inner: { flow: sub.yaml }¦${judged("inner: { flow: sub.yaml }", "c")}»`, "c:"),
    {
      sub: onward("when: result.status == pass, to: b", "else: end"),
    },
  );
  twins("by an alternative", code, onward("when: ok «||¦&&» result.status == pass, to: b", "else: blocked"));
  twins(
    "once the retries are used up",
    code,
    onward(
      "when: result.status == halt, to: blocked",
      "when: result.status == blocked, to: a, max: 2",
      "«else¦when: result.status != blocked, to»: b«¦ }, { else: blocked»",
    ),
  );
  twins(
    "halt with pass-with-gap",
    code,
    onward(
      "when: result.status == pass, to: end",
      "when: result.status «== blocked¦!= pass-with-gap», to: blocked",
      "else: b",
    ),
  );
  twins(
    "through a held step",
    code,
    steps(routed(stage("a"), "when: result.status == pass, to: c", "else: b"), "b: {« held: x ¦»}", "c:"),
  );
  twins(
    "halt, on to more work in its item",
    code,
    steps(
      each(
        ", serial: true",
        routed(stage("a"), "when: result.status «== blocked¦!= pass», to: blocked", "else: b"),
        "b: {}",
      ),
    ),
  );

  sound(
    "a halt that ends its item, and so the run",
    steps(each(", serial: true", routed(stage("a"), "when: result.status == blocked, to: blocked", "else: end"))),
  );
  sound(
    "a failure with a step of its own",
    steps(routed(stage("a"), "when: result.status == pass, to: end", "else: b"), "b:"),
  );
  sound(
    "a retry for a failure or another reason",
    branching("result, ok", "when: result.status == pass && ok, to: end", "else: a"),
  );
  sound(
    "two results, of which either can ask for a fix",
    steps(
      routed(
        stage("a", "result, second"),
        "when: result.status == blocked, to: b, max: 2",
        "when: second.status == blocked, to: b, max: 2",
        "when: result.status == pass && second.status == pass, to: end",
        "else: blocked",
      ),
      "{ b: {}, then: a }",
    ),
    { state },
  );
  sound(
    "a test in two parts",
    steps(
      routed(stage("a"), "when: result.status == halt, to: blocked", "else: b"),
      routed(
        "b: {}",
        "when: result.status == pass || result.status == pass-with-gap, to: end",
        "when: result.status == blocked, to: blocked",
      ),
    ),
  );
  twins(
    "a branch for a halt that never gets past the join",
    "shadowed-branch?",
    steps(
      routed(
        parallel(stage("a"), "b: {}"),
        "when: result.status == pass, to: end",
        "when: result.status == «halt¦blocked», to: c",
        "else: blocked",
      ),
      "c:",
    ),
    {},
    "before the join",
  );
});

describe("a bare word in a condition", () => {
  const state = ["protected_branch", "baseline", "reviewer", "selected", "text", "release"]
    .map((name) => `${name}: { type: string, input: true }`)
    .join("\n");
  const flowWith = (word) =>
    steps(routed("a: { writes: [x, review] }", `when: x != ${word}, to: end`, "else: blocked"));
  for (const [word, path] of [
    ["protected_brnch", "protected_branch"],
    ["protectedBranch", "protected_branch"],
    ["basline", "baseline"],
    ["baselien", "baseline"],
    ["reveiw.verdict", "review.verdict"],
  ])
    twins(`${word} is a slip, unless it is quoted`, "misspelt-path?", flowWith(`«${word}¦"${word}"»`), { state }, path);
  for (const word of ["reviewed", "rejected", "test", "released", "Release", "limits", "main"])
    sound(`${word} is text`, flowWith(word), { state });
});

describe("a gate's answer", () => {
  twins(
    "is not ignored",
    "ignored-answer?",
    steps(
      `«ask: { gate: Go on, writes: [ok] }¦${routed("ask: { gate: Go on, writes: [ok] }", "when: ok, to: a", "else: end")}»`,
      "a:",
    ),
  );
  twins(
    "is routed for every value",
    "non-exhaustive-branch",
    steps(
      "a:",
      routed(
        "ask: { gate: Choose, writes: [z] }",
        "when: z == yes, to: end",
        "when: z == again, to: a«¦ }, { else: blocked»",
      ),
    ),
    { state: "z: enum<yes|again|no>" },
  );
  const answer = { state: "Answer: { ok: bool, urgent: bool, why: string }\nOuter: { inner: Answer }\nz: Outer" };
  twins(
    "is not ignored inside a record",
    "ignored-answer?",
    steps("ask: { gate: Go on, writes: [z] }", "a: { reads: [z.inner«.why¦»] }"),
    answer,
    "z.inner.ok",
  );
  sound(
    "may have one member that decides",
    steps(routed("ask: { gate: Go on, writes: [z] }", "when: z.inner.ok, to: a", "else: blocked"), "a:"),
    answer,
  );
  test.each([
    ["only picks the ending", 1, [routed("a: {}", "when: ok, to: end", "else: blocked")]],
    ["guards a later step", 0, [routed("a: {}", "when: ok, to: b", "else: end"), "b:"]],
    ["is read by the step", 0, [routed("a: { reads: [ok] }", "when: ok, to: end", "else: blocked")]],
    ["waits for a second gate", 0, [routed("too: { gate: Sure }", "when: ok, to: end", "else: blocked")]],
  ])("that %s gets %i hints that it is late", (_, count, rest) => {
    const findings = checkFlows([teamOf(steps("ask: { gate: Go on, writes: [ok] }", ...rest))]);
    expect(findings.filter(({ code }) => code === "late-answer")).toHaveLength(count);
  });
  sound("may be text, or be read", steps("ask: { gate: Rule, writes: [x, ok] }", "a: { reads: [ok] }"));
});

describe("work does not avoid its checker", () => {
  const skipped = "skipped-check?";
  const check = (checks) =>
    routed(
      `b: { checks: ${checks}, writes: [ok] }`,
      "when: ok, to: end",
      "when: ok == false, to: c, max: 2",
      "else: blocked",
    );
  twins(
    "a fix that can end the run",
    skipped,
    steps("a:", check("[a, c]"), routed(stage("c", "more"), "when: more, to: «end¦b»", "else: b")),
    {},
    "c → end",
  );
  twins(
    "a short cut",
    skipped,
    steps(routed(stage("a", "more"), "when: more, to: b", "else: «c¦blocked»"), "b: { checks: a }", "c:"),
  );
  twins(
    "an item that ends early",
    skipped,
    steps(each("", routed("a: {}", "when: t.done, to: «end¦blocked»", "else: b"), "b: { checks: a }")),
  );
  twins(
    "a whole map",
    skipped,
    steps(routed(each(", id: m", "a: {}"), "when: limit > 1, to: b", "else: «end¦blocked»"), "b: { checks: m }"),
  );
  twins(
    "the last item of a map that checks the one before",
    skipped,
    steps(each(", serial: true", "b: { checks: a }", "a: {}"), "c: {«¦ checks: a »}"),
  );
  sound(
    "one of two checkers",
    steps(
      routed(stage("a", "ok"), "when: ok, to: b", "else: c"),
      "{ b: { checks: a }, then: end }",
      "c: { checks: a }",
    ),
  );
  sound("a held checker", steps("a:", "b: { checks: a, held: x }"));
  sound("a checker in a later map", steps(each("", "a: {}"), each(", id: m", "b: { checks: a }")));
  sound(
    "a stage that failed",
    steps(
      routed(stage("a"), "when: result.status == pass || result.status == pass-with-gap, to: b", "else: c"),
      "{ b: { checks: a }, then: end }",
      "c:",
    ),
  );
  sound(
    "work and its check under one condition",
    steps(
      routed(stage("d", "ok"), "when: ok, to: a", "else: c"),
      "a:",
      routed("c: {}", "when: ok, to: b", "else: end"),
      "b: { checks: a }",
    ),
  );

  twins("the orchestrator as checker", "self-review?", steps("a:", "«b¦c»: { checks: a }"), {
    team: "orchestrator: b",
  });
  twins("a generated one too", "self-review?", steps("a:", "look: { agent: «team-orchestrator¦c», checks: a }"));
  sound("the orchestrator as checker of a person", steps("owner: { async: true }", "b: { checks: owner }"), {
    team: "orchestrator: b",
  });
  sound(
    "one general agent as checker of another",
    steps("make: { agent: general-purpose }", "look: { agent: general-purpose, checks: make }"),
  );
});
