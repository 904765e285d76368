import { describe, expect, test } from "vitest";
import { memoryFiles } from "../files/testing/memory-files.ts";
import { locatorFor } from "../yaml/locate.ts";
import { checkCompositions } from "./compositions.ts";
import { leavesOf } from "./declarations.ts";
import { loadConfig } from "./load.ts";
import { resolveDeclarations } from "./resolve-declarations.ts";
import { readRole } from "./roles.ts";

function load(yaml, others = {}, file = "skillkiln.yaml") {
  const texts = { ...others, [file]: yaml };
  const files = memoryFiles(texts);
  const findings = [];
  const report = (finding) => findings.push(finding);
  const config = loadConfig(files, file, report);
  const declarations =
    config && resolveDeclarations(config, files, (category, path) => readRole(files, category, path, report), report);
  if (declarations) checkCompositions(declarations, report);
  const places = findings.map(({ code, at }) => {
    const { file, line, column } = at.path ? locatorFor(texts[at.file])(at) : at;
    return `${code} ${file}:${line}:${column}`;
  });
  return { config, declarations, findings, places };
}

const agents = (entries) => `name: t\nskills:\n  atomic: { a: ./a, b: ./b }\n  composed:\n${entries}`;
const withFlow = (flow) => `name: t\nskills: { atomic: { a: ./a } }\nteam:\n  flow:\n${flow}`;

describe("shape", () => {
  test("every independent error comes at once, each at its own place", () => {
    const { places, findings } = load(`nmae: x
name: t
skills:
  atomic: { Bad_Name: ./a }
  composed:
    one: { compose: [tow], description: One. }
    two: { compose: one, description: Two. }
    three: { compse: [two], description: Three. }
`);
    expect(places).toEqual([
      "unknown-key skillkiln.yaml:1:1",
      "invalid-name skillkiln.yaml:4:13",
      "invalid-value skillkiln.yaml:7:21",
      "unknown-key skillkiln.yaml:8:14",
      "unknown-skill skillkiln.yaml:6:22",
    ]);
    expect(findings.map(({ help }) => help)).toEqual(
      expect.arrayContaining(['Did you mean "compose"?', "Write it as a list: [one]"]),
    );
  });

  test("x- keys are free, can hold anchors, and can still name a skill or a step", () => {
    const { config, places } = load(`name: t
x-shared: &shared { model: opus }
skills:
  atomic: { a: ./a }
  composed:
    x-ray: { <<: *shared, compose: [a], description: Looks., x-owner: me }
team:
  flow:
    - x-ray:
    - a:
      x-note: hello
`);
    expect(places).toEqual([]);
    expect(config.skills[1].settings).toEqual({ model: "opus" });
    expect(config.flows[0].flow.map(({ label }) => label)).toEqual(["x-ray", "a"]);
  });

  test.each([
    ["a tab", "name: t\nskills:\n\tatomic: {}\n", "yaml-syntax skillkiln.yaml:3:1"],
    ["a repeated key", "name: t\nname: u\n", "yaml-syntax skillkiln.yaml:2:1"],
    ["two documents", "name: t\n---\nname: u\n", "yaml-syntax skillkiln.yaml:1:1"],
    ["an empty file", "", "missing-key skillkiln.yaml:1:1"],
    ["an endless number", "name: t\nx-n: .inf\n", "invalid-value skillkiln.yaml:1:1"],
    [
      "a bare !",
      withFlow("    - a:\n      then:\n        - when: ! ok\n          to: end"),
      "yaml-syntax skillkiln.yaml:7:17",
    ],
    ["a placeholder", "name: t\ndescription: {{ text }}", "yaml-syntax skillkiln.yaml:2:15"],
    [
      "an x- step without a dash after it",
      withFlow("    - x-ray: { agent: a }\n      a:"),
      "invalid-step skillkiln.yaml:6:7",
    ],
    ["a list", "- a\n", "invalid-value skillkiln.yaml:1:1"],
    ["a newer format", "format: 2\nname: t\n", "invalid-value skillkiln.yaml:1:9"],
    ["an alias of itself", "name: t\nx-a: &a [*a]\n", "too-large skillkiln.yaml:1:1"],
    ["`then` in the body", withFlow("    - a: { then: end }\n"), "unknown-key skillkiln.yaml:5:12"],
    ["two labels", withFlow("    - a:\n      b:\n"), "invalid-step skillkiln.yaml:6:7"],
    ["an async gate", withFlow("    - a: { async: true, gate: Go }\n"), "invalid-step skillkiln.yaml:5:25"],
    [
      "half a location",
      "name: t\nstate:\n  f: { type: string, location: { skill: a } }",
      "invalid-location skillkiln.yaml:3:22",
    ],
  ])("%s is one located error", (_, yaml, place) => {
    expect(load(yaml).places).toEqual([place]);
  });

  test("an alias bomb is refused", () => {
    const levels = Array.from({ length: 40 }, (_, i) => `x-${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);
    expect(load(`name: t\nx-0: &a0 [x]\n${levels.join("\n")}`).places).toEqual(["too-large skillkiln.yaml:1:1"]);
  });

  test("a skillfold 2 manifest says to run adopt", () => {
    const { findings } = load("skills:\n  testing: ./skills/testing\n", {}, "skillfold.yaml");
    expect(findings).toMatchObject([{ code: "skillfold-2-manifest", help: expect.stringContaining("adopt") }]);
  });
});

describe("compositions", () => {
  test("a name that looks like a number stays as it is written", () => {
    const { declarations, places } = load(
      agents("    007: { compose: [c], description: D. }\n    1e3: { compose: [a], description: D. }"),
    );
    expect(declarations.map(({ name }) => name)).toEqual(["a", "b", "007", "1e3"]);
    expect(places).toEqual(["unknown-skill skillkiln.yaml:5:22"]);
  });

  test("a skill reached twice appears once, in its first place", () => {
    const { declarations } = load(
      agents("    x: { compose: [b, a], description: X. }\n    y: { compose: [x, a, b], description: Y. }"),
    );
    expect(leavesOf(declarations, declarations.at(-1)).map(({ name }) => name)).toEqual(["b", "a"]);
  });

  test("a cycle is shown as a path", () => {
    const { findings } = load(
      agents("    x: { compose: [y], description: X. }\n    y: { compose: [x], description: Y. }"),
    );
    expect(findings).toMatchObject([{ code: "compose-cycle", message: expect.stringContaining("x → y → x") }]);
  });

  const ladder = (levels) =>
    agents(
      Array.from({ length: levels }, (_, i) => {
        const parts = i === levels - 1 ? "a, b" : `l${i + 1}, r${i + 1}`;
        return ["l", "r"].map((side) => `    ${side}${i}: { compose: [${parts}], description: D. }`).join("\n");
      }).join("\n"),
    );

  test("80 stacked diamonds resolve", () => {
    const { declarations, places } = load(ladder(80));
    expect(places).toEqual([]);
    expect(leavesOf(declarations, declarations[2])).toHaveLength(2);
  });

  test("depth past the limit is refused once", () => {
    expect(load(ladder(5000)).findings.map(({ code }) => code)).toEqual(["too-large"]);
  });
});

describe("merging", () => {
  test("imports are transitive, and the importer wins", () => {
    const { declarations } = load("name: t\nimports: [lib/one.yaml]\nskills: { atomic: { b: ./mine } }", {
      "lib/one.yaml": "name: one\nimports: [deep/two.yaml]\nskills: { atomic: { b: ./b } }",
      "lib/deep/two.yaml": "name: two\nskills: { atomic: { a: ./a } }",
    });
    expect(declarations.map(({ name, folder }) => [name, folder])).toEqual([
      ["a", "lib/deep/a"],
      ["b", "mine"],
    ]);
  });

  test("stacked diamonds of imports resolve, and a cycle is shown as a path", () => {
    const others = { "l60.yaml": "name: x", "r60.yaml": "name: x" };
    for (let i = 0; i < 60; i++)
      others[`l${i}.yaml`] = others[`r${i}.yaml`] = `imports: [l${i + 1}.yaml, r${i + 1}.yaml]`;
    expect(load("name: t\nimports: [l0.yaml]", others).places).toEqual([]);
    const { findings } = load("name: t\nimports: [a.yaml]", { "a.yaml": "imports: [skillkiln.yaml]" });
    expect(findings[0].message).toContain("skillkiln.yaml → a.yaml → skillkiln.yaml");
  });

  test("sub-flows that double at each level are refused", () => {
    const others = { "f40.yaml": withFlow("    - a:") };
    for (let i = 0; i < 40; i++)
      others[`f${i}.yaml`] = withFlow(`    - x: { flow: f${i + 1}.yaml }\n    - y: { flow: f${i + 1}.yaml }`);
    expect(load(withFlow("    - s: { flow: f0.yaml }"), others).findings[0].code).toBe("too-large");
  });

  test("a sub-flow may repeat its parent's definition, but not change it", () => {
    const parent = `${withFlow("    - s: { flow: sub/flow.yaml }")}\nstate: { f: { type: string } }`;
    const sub = (path, type) => ({
      "sub/flow.yaml": `name: s\nskills: { atomic: { a: ${path} } }\nstate: { f: { type: ${type} } }\nteam: { flow: [a: {}] }`,
    });
    expect(load(parent, sub("../a", "string")).places).toEqual([]);
    expect(load(parent, sub("./a", "bool")).places).toEqual([
      "subflow-conflict sub/flow.yaml:3:10",
      "subflow-conflict sub/flow.yaml:2:21",
    ]);
  });

  test("the local override replaces entries and can hold a step", () => {
    const { config, declarations } = load(withFlow("    - a:"), {
      "skillkiln.local.yaml": "skills: { atomic: { a: ./other } }\nteam: { held: { a: No browser here } }",
    });
    expect(declarations[0].folder).toBe("other");
    expect(config.flows[0].flow[0].held).toBe("No browser here");
  });

  test("an imported package gets hooks only when the root config trusts it by name", () => {
    const others = {
      "node_modules/lib/package.json": "{}",
      "node_modules/lib/skillkiln.yaml":
        "skills:\n  composed:\n    x: { compose: [], description: X., hooks: { Stop: [] } }",
    };
    expect(load("name: t\nimports: [npm:lib]", others).places).toEqual([
      "untrusted-setting node_modules/lib/skillkiln.yaml:3:40",
    ]);
    expect(load("name: t\nimports: [npm:lib]\ntrust: { x: [hooks] }", others).findings).toMatchObject([
      { severity: "hint" },
    ]);
  });
});

describe("roles", () => {
  const role = (name) =>
    `name: ${name}\ndisplay_name: R\ndescription: D.\ntriggers: [t]\nrules: Do.\nconvergence_criteria: [Done]\n`;

  test("they load alphabetically, and take their category's name only where names clash", () => {
    const { declarations, places } = load("name: t\nskills: { roles: { one: ./one, two: ./two } }", {
      "one/Zed.YAML": role("zed"),
      "one/filter.yaml": role("filter"),
      "one/notes.md": "",
      "two/filter.yaml": role("filter"),
      "two/old.yaml": role("new"),
    });
    expect(declarations.map(({ name }) => name)).toEqual(["one-filter", "zed", "two-filter", "new"]);
    expect(places).toEqual(["role-name two/old.yaml:1:7"]);
  });

  test("a fault is placed in the role's file", () => {
    const { places } = load("name: t\nskills: { roles: { one: ./one } }", {
      "one/a.yaml": role("a").replace("[t]", "t"),
    });
    expect(places).toEqual(["invalid-value one/a.yaml:4:11"]);
  });
});

test.each([
  ["a fence", "```yaml\nname: t\n```\n", "Remove the ``` lines"],
  ["a no-break space", "name:\u00a0t\nversion: a\n", "Line 1 has a no-break space"],
  ["a quoted number", 'name: t\nteam: { caps: { agents: "3" }, flow: [a: {}] }', "Remove the quotes"],
  ["an unquoted comma", agents("    x: { compose: [a], description: Reads, writes }"), "put that text in quotes"],
  ["a misspelled type", "name: t\nstate:\n  plan: { tpye: string, input: true }", "check its `type` key"],
])("the hint for %s names the cause", (_, yaml, help) => {
  expect(load(yaml).findings).toMatchObject([{ help: expect.stringContaining(help) }]);
});
