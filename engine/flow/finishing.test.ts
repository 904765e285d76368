import { describe } from "vitest";
import { branching, each, judged, map, parallel, routed, sound, steps, twins } from "./testing/twins.ts";

const stage = (label) => `${label}: { writes: [result] }`;

describe("a flow must be able to end", () => {
  twins(
    "a loop that only a failure leaves",
    "no-exit",
    steps(judged(stage("a"), "b"), judged(stage("b"), "«a¦end»")),
    {},
    "only stop as blocked",
  );
  twins(
    "the same with a cap",
    "no-exit",
    steps(
      judged(stage("a"), "b"),
      routed(stage("b"), "when: result.status == pass, to: «a, max: 3¦end»", "else: blocked"),
    ),
  );
  twins(
    "a straight line to blocked",
    "no-exit",
    steps("a:", "{ b: {}, then: «blocked¦end» }"),
    {},
    "never reach its end",
  );
  twins(
    "a retry whose success is blocked too",
    "no-exit",
    branching("ok", "when: ok == false, to: a, max: 2", "else: «blocked¦end»"),
  );
  twins("a last sub-flow that always blocks", "no-exit", steps("a:", "inner: { flow: sub.yaml }"), {
    sub: "- { b: {}, then: «blocked¦end» }",
  });
  twins(
    "a last parallel step with such a branch",
    "no-exit",
    steps(parallel("a: {}", "{ b: {}, then: «blocked¦end» }")),
  );
  twins(
    "conditions that rule each other out",
    "shadowed-branch? no-exit",
    steps(
      routed("a: { writes: [ok] }", "when: ok, to: b", "else: blocked"),
      routed("b: {«¦ writes: [ok] »}", "when: ok, to: blocked", "else: c"),
      "c:",
    ),
  );
  twins(
    "a repair loop whose success goes round again",
    "no-exit",
    steps(
      routed(
        stage("a"),
        "when: result.status == pass, to: end",
        "when: result.status == blocked, to: b",
        "else: blocked",
      ),
      judged(stage("b"), "c"),
      routed(
        stage("c"),
        "when: result.status == pass, to: «b, max: 2¦end»",
        "when: result.status == halt, to: blocked",
        "else: blocked",
      ),
    ),
  );
  twins(
    "a held step does not hide it",
    "no-exit",
    steps("a:", "{ ship: { gate: Merge, held: x }, then: «blocked¦end» }"),
  );
  twins(
    "a loop in an item",
    "no-exit",
    steps(each(", serial: true", judged(stage("a"), "b"), judged(stage("b"), "«a¦end»"))),
  );

  const failing = routed("a: { writes: [ok] }", "when: ok, to: end", "else: b");
  sound("a report on the way to blocked", steps(failing, "b:", "{ c: {}, then: blocked }"));
  sound(
    "a report that is tried again",
    steps(failing, routed("b: { writes: [more] }", "when: more, to: b, max: 2", "else: blocked")),
  );
  sound(
    "a roll-back that is repaired until it passes",
    steps(
      failing,
      routed(
        stage("b"),
        "when: result.status == pass, to: blocked",
        "when: result.status == blocked, to: c, max: 2",
        "else: blocked",
      ),
      "{ c: {}, then: b }",
    ),
  );
  sound("a sub-flow that escalates", steps(failing, "b: { flow: sub.yaml }"), { sub: "- { c: {}, then: blocked }" });
  sound("a held gate, with the rest held too", steps("a:", "ship: { gate: Merge, held: x }", "b: { held: x }"));
});

describe("a way to blocked is no way out of a loop", () => {
  const loop = (writes, ...last) =>
    steps("a: { writes: [ok] }", judged(`b: { writes: [result${writes}] }`, "c"), routed("c: {}", ...last));
  twins("at another step", "stuck-loop", loop("«¦, ok»", "when: ok, to: end", "else: b"));
  twins(
    "with a cap, where every round is in vain",
    "stuck-loop?",
    loop("«¦, ok»", "when: ok, to: end", "when: ok == false, to: b, max: 3", "else: blocked"),
    {},
    "in vain",
  );
  twins(
    "at the same step",
    "stuck-loop",
    steps(
      "a: { writes: [ok] }",
      routed(
        "b: { writes: [result«¦, ok»] }",
        "when: result.status != pass, to: blocked",
        "when: ok == false, to: b",
        "else: end",
      ),
    ),
  );
  twins(
    "inside a sub-flow of the loop",
    "stuck-loop",
    steps("a: { writes: [ok] }", routed("inner: { flow: sub.yaml }", "when: ok, to: end", "else: inner")),
    { sub: steps(judged("b: { writes: [result«¦, ok»] }", "end")) },
  );
  twins(
    "a list that nothing empties",
    "stuck-loop",
    steps(
      "a: { writes: [tasks] }",
      routed("b: { writes: [«x¦tasks»] }", "when: tasks.length == 0, to: end", "else: b"),
    ),
  );
  twins(
    "a file, which only the run changes",
    "stuck-loop",
    steps("a: { writes: [z] }", routed("b: {«¦ writes: [z] »}", "when: z, to: end", "else: b")),
    { state: "z: { type: bool, location: { file: z.json } }" },
  );
  twins(
    "a writer that is held",
    "stuck-loop",
    steps(
      "a: { writes: [ok] }",
      "b: { writes: [ok]«, held: x¦» }",
      routed(stage("c"), "when: result.status != pass, to: blocked", "when: ok, to: end", "else: b"),
    ),
  );
  twins(
    "an exit that one value of an input shuts",
    "stuck-loop?",
    branching("ok", "when: ok == false || ok == z«¦ && n > 1», to: a", "else: end").replace("[ok]", "[ok, n]"),
    { state: "z: { type: bool, input: true }" },
  );
  const pairs = (...body) => steps(each(", serial: true", map("over: queue, as: u, serial: true", ...body)));
  const until = (step, path) => routed(step, `when: ${path}, to: end`, "else: a");
  twins(
    "the outer item of the same list",
    "stuck-loop",
    pairs(until("a: { writes: [«u¦t».done] }", "t.done")),
    {},
    "t.done",
  );
  twins("the inner item of the same list", "stuck-loop", pairs(until("a: { writes: [«t¦u».done] }", "u.done")));
  sound(
    "an item that a map in the loop writes with all the others",
    steps(
      each(
        ", serial: true",
        until(map("id: a, over: queue, as: u, serial: true", "b: { writes: [u.done] }"), "t.done"),
      ),
    ),
  );
  sound(
    "a fixed number of rounds",
    steps("a: { writes: [ok] }", routed("b: {}", "when: ok, to: b, max: 2", "else: end")),
  );
  sound(
    "two exits, of which one is always open",
    steps(
      "a: { writes: [ok] }",
      routed("b: {}", "when: ok, to: end", "else: c"),
      routed("c: {}", "when: ok == false, to: end", "else: b"),
    ),
  );
  sound(
    "a retry on a route that a later test blocks",
    steps(
      routed("a: { writes: [ok] }", "when: ok, to: c", "else: b"),
      routed("b: { writes: [more] }", "when: more, to: b, max: 2", "else: c"),
      routed("c: {}", "when: ok, to: end", "else: blocked"),
    ),
  );
});

describe("what can never happen", () => {
  twins(
    "a map that only an empty list gets past",
    "impassable-map?",
    steps(each("", "{ a: {}, then: «blocked¦end» }"), "b:"),
  );
  twins(
    "the same, by its conditions",
    "impassable-map?",
    steps(
      each(
        "",
        routed("a: {}", "when: t.done, to: b", "else: blocked"),
        routed("b: {«¦ writes: [t.done], reads: [t.done] »}", "when: t.done, to: blocked", "else: end"),
      ),
    ),
  );
  twins(
    "a cap in no loop",
    "idle-max?",
    steps(routed("a: { writes: [ok] }", "when: ok, to: b«, max: 2¦»", "else: end"), "b:"),
  );
  twins("a cap on the way out of a loop", "idle-max?", branching("ok", "when: ok, to: end«, max: 2¦»", "else: a"));
  twins(
    "a cap in a sub-flow, on a loop around it",
    "idle-max?",
    steps(routed("inner: { flow: sub.yaml }", "when: ok, to: end", "else: inner")),
    { sub: branching("ok", "when: ok == false, to: end«, max: 2¦»", "when: ok, to: end", "else: blocked") },
    "starts afresh",
  );
  sound(
    "a cap on a loop that a hold cuts",
    steps(
      routed("a: { writes: [ok] }", "when: ok, to: end", "when: ok == false, to: b, max: 2", "else: blocked"),
      routed("b: { held: x, writes: [result] }", "when: result.status == pass, to: end", "else: a"),
    ),
  );
  twins(
    "an optional read that nothing writes",
    "never-written?",
    steps("a: { writes: [«y¦x»] }", "b: { reads: [x?] }"),
  );
  twins(
    "or only a later step",
    "never-written?",
    steps("a: { reads: [ok?] }", routed("b: { writes: [ok] }", "when: ok, to: end", "else: «blocked¦a»")),
    {},
    "no route leads here",
  );
  twins(
    "or only another member",
    "never-written?",
    steps("a: { writes: [review.«verdict¦score»] }", "b: { reads: [review.score?] }"),
  );
  twins(
    "or only the previous item, into its own state",
    "never-written?",
    steps(each(", serial: true«, state: { x: string }¦»", "a: { reads: [x?] }", "b: { writes: [x] }")),
  );
  sound("an optional read of a held step's write", steps("a: { writes: [x], held: x }", "b: { reads: [x?] }"));
  sound(
    "an optional read in a sub-flow that runs twice",
    steps("one: { flow: sub.yaml }", "a: { writes: [x] }", "two: { flow: sub.yaml }"),
    { sub: "- b: { reads: [x?] }" },
  );
  sound(
    "an optional read of an item's member",
    steps("a: { writes: [tasks] }", map("over: tasks, as: t", "b: { reads: [t.done?] }")),
  );
});
