import { remark } from "remark";
import remarkGfm from "remark-gfm";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { hasErrors } from "../diagnostic.ts";
import { checkFlow } from "../flow/index.ts";
import { randomFrom } from "../flow/testing/random.ts";
import { randomFlow } from "../flow/testing/random-flow.ts";
import { problemsOf, teamOf } from "../flow/testing/team.ts";
import {
  agentDuties,
  flowView,
  formatRunPlan,
  invokedAgents,
  mermaid,
  renderPlan,
  runPlan,
  stateDeclarations,
  triage,
} from "./index.ts";
import { delegation, everyKind, HOSTILE, hostile } from "./testing/teams.ts";

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const nodesOf = (markdown) => descendants(remark().use(remarkGfm).parse(markdown));
const textOf = (node) =>
  descendants(node)
    .map(({ value }) => value ?? "")
    .join("");

test("the sample teams are sound", () => {
  expect([everyKind, hostile].flatMap(problemsOf)).toEqual([]);
});

describe("the orchestrator's plan", () => {
  test("covers every kind of step", async () => {
    await expect(`${renderPlan(everyKind, delegation)}\n`).toMatchFileSnapshot("testing/every-kind.plan.txt");
  });

  test("of any sound flow refers only to steps that it has", () => {
    const sound = Array.from({ length: 400 }, (_, seed) => randomFlow(randomFrom(seed)).input).filter(
      (input) => !hasErrors(checkFlow(input)),
    );
    expect(sound.length).toBeGreaterThan(20);
    for (const input of sound) {
      const plan = renderPlan(input, delegation);
      for (const [, number] of plan.matchAll(/\bstep (\d+(?:\.\d+)*)/g)) expect(plan).toContain(`# Step ${number}: `);
    }
  });

  test("says only what a plain flow needs", () => {
    const plan = renderPlan(teamOf("- a: { writes: [x] }\n- b: { reads: [state.x] }"), delegation);
    expect(plan).toContain("### Step 1: a\n\nInvoke **a**.\n\nWrites: `state.x`\n\nThen: proceed to step 2.");
    expect(plan).toContain("Reads: `state.x`\n\nThen: end");
    expect(plan).not.toMatch(/`go`|at most|one message|worktree/);
  });

  test("runs parallel work in turn where the tool cannot do otherwise", () => {
    const plan = renderPlan(everyKind, { ...delegation, howToRunAtOnce: undefined });
    expect(plan).toContain("Run these branches one after another.");
    expect(plan).toContain("Take the items in order");
  });

  test("blocks on text that no branch names, and on a discussion without agreement", () => {
    const plan = renderPlan(
      teamOf("- { discussion: { roles: panel, writes: [x] }, then: [{ when: x == yes, to: end }] }"),
      delegation,
    );
    expect(plan).toContain("- If `x == yes`: end\n- Otherwise: stop the run as blocked");
    expect(plan).toContain("If round 3 ends without agreement, stop the run as blocked");
  });

  test("resolves a location against its resource", () => {
    const input = teamOf("- a:", {
      state: "z: { type: string, location: { skill: a, path: pages/brief, kind: reply } }",
      top: "resources: { a: { pages: https://wiki.example/p/ } }",
    });
    expect(renderPlan(input, delegation)).toContain("<https://wiki.example/p/brief>: through the a skill (reply)");
  });

  test.each([
    ["plan", renderPlan(hostile, delegation)],
    ["worker's file", agentDuties(hostile)[0].markdown],
  ])("hostile text stays text in the %s", (_, markdown) => {
    const nodes = nodesOf(markdown);
    expect(
      nodes.filter(({ type, depth }) => ["html", "image", "emphasis", "delete"].includes(type) || depth === 1),
    ).toEqual([]);
    for (const { children } of nodes.filter(({ type }) => type === "table")) {
      expect(new Set(children.map((row) => row.children.length)).size).toBe(1);
    }
    expect(nodes.filter(({ type }) => type === "tableCell").map(textOf)).toContain(HOSTILE.replace("\n", " "));
    for (const { url } of nodes.filter(({ type }) => type === "link"))
      expect(url).toMatch(/^https:\/\/github.com\/acme\/(my_)?app\//);
  });
});

describe("workers", () => {
  const duties = new Map(agentDuties(everyKind).map(({ agent, markdown }) => [agent, markdown]));

  test("are the agents of the steps that run", () => {
    expect(invokedAgents(everyKind)).toEqual(["design", "risk", "storage", "isolated", "a", "b"]);
  });

  test("are told their paths, types and limits", () => {
    expect(duties.get("a")).toContain("| `state.review` | `Review` | May be absent. |");
    expect(duties.get("a")).toContain("| `Review` | `verdict: enum<pass\\|fail>`, `score: number` |");
    expect(duties.get("isolated")).toContain("| `task.done` | `bool` | `task` is the one item of `state.tasks`");
    expect(duties.get("b")).toContain("`pass-with-gap`:");
    for (const markdown of duties.values()) expect(markdown).toContain("start no other agent");
  });

  test("do not write a discussion's result", () => {
    expect(duties.get("risk")).not.toContain("## Writes");
  });
});

describe("the run plan", () => {
  test("lists stages, held stages, the count and the loop caps", () => {
    expect(formatRunPlan(runPlan(everyKind)).split("\n")).toEqual([
      "Run plan: team",
      "- owner (step 1): done outside the team",
      "- design-talk (step 2): design, risk, storage x6, parallel",
      "- isolated (step 3.1): isolated x6, worktree",
      "- a (step 4.1.1): a x1, parallel, holds database",
      "- b (step 4.2.1.1): b x1, parallel",
      "- c (step 5): held (no browser)",
      "- ship (step 6): waits for a person (Merge the pull request)",
      "Agents: at most 14 of a cap of 20",
      "Loop caps:",
      "- isolated (step 3.1) to isolated: at most 1 time for each item",
    ]);
  });

  test("says when nothing bounds the count, also in JSON", () => {
    const plan = runPlan(teamOf("- b:\n- { a: { writes: [ok] }, then: [{ when: ok, to: end }, { else: a }] }"));
    expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
    expect([plan.agents.total, ...plan.stages.map(({ count }) => count)]).toEqual([null, 1, null]);
    expect(formatRunPlan(plan)).toContain("the loop through a (step 2): no cap");
  });
});

describe("diagrams", () => {
  test("every edge joins two nodes of one container", () => {
    const { nodes, edges } = flowView(everyKind);
    const byId = new Map(nodes.map((node) => [node.id, node]));
    expect(byId.size).toBe(nodes.length);
    for (const { from, to } of edges) expect(byId.get(from).parent).toBe(byId.get(to).parent);
    expect(edges).toContainEqual(expect.objectContaining({ from: "3.1", to: "3.1", max: 1, state: ["task.done"] }));
  });

  test("a flow with errors is still drawn, under the ids of its findings' routes", () => {
    const broken = teamOf(
      "- { nobody: { reads: [x, nothing] }, then: [{ when: '((', to: nowhere }, { else: map }] }\n- map: { over: y, as: t, flow: [{ a: { reads: [y, t.u] } }] }",
    );
    const routes = checkFlow(broken).flatMap(({ route }) => route ?? []);
    expect(routes).toContain("2.1");
    expect(flowView(broken).nodes.map(({ id }) => id)).toEqual(expect.arrayContaining(routes));
  });

  test("Mermaid shows lineage and state", async () => {
    await expect(mermaid(everyKind)).toMatchFileSnapshot("testing/every-kind.mmd");
  });

  test("hostile text stays inside Mermaid's quotes", () => {
    for (const line of mermaid(hostile).trim().split("\n")) {
      expect(line.replace(/"(?:[^"<>`%|#]|#\d+;|<br>)*"/g, "")).toMatch(/^[\w :|>()[\]{}-]+$/);
    }
  });
});

test("triage selects by any trigger in any case, and always_include always", () => {
  expect(triage(everyKind, ["Api", "schema"])).toEqual([
    { name: "design", matched: ["API"] },
    { name: "risk", matched: ["always_include"] },
    { name: "storage", matched: ["schema", "api"] },
  ]);
  expect(triage(everyKind, ["ap"], "panel").map(({ name }) => name)).toEqual(["risk"]);
  expect(triage(everyKind, ["api"], "other")).toEqual([]);
});

test("declarations are valid TypeScript whatever the names", () => {
  const state = "my-type: { a-b: list<enum<x|y>> }\nTeamState: { class: bool }\nodd field: { type: my-type }";
  const declarations = stateDeclarations(teamOf("- a:", { state }));
  expect(ts.transpileModule(declarations, { reportDiagnostics: true }).diagnostics).toEqual([]);
  for (const part of [
    '"a-b": ("x" | "y")[];',
    "interface TeamState_ {",
    '"odd field": My_type;',
    "result: StageResult;",
  ]) {
    expect(declarations).toContain(part);
  }
});
