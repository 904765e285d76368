// A record that was deleted must not turn our hooks and servers into the user's.
import { describe, expect, test } from "vitest";
import { GitRig } from "./testing/git-rig.ts";
import { Rig } from "./testing/rig.ts";

const BASE = "name: team\ntargets: [claude-code, codex]\nrules: ./rule.md\n";
const OURS = `mcpServers: { docs: { command: our-server } }
hooks: { Stop: [{ hooks: [{ type: command, command: our-hook }] }] }
`;
const FILES = { "skillkiln.yaml": BASE + OURS, "rule.md": "Be brief.\n" };
const MINE = '{ "mcpServers": { "mine": { "command": "my-server" } } }\n';

function withoutRecords(rig) {
  expect(rig.json().codes).toEqual([]);
  for (const folder of [".claude", ".codex"]) rig.remove(`${folder}/.skillkiln`);
  return rig;
}

const holding = (rig, pattern) =>
  Object.entries(rig.tree()).flatMap(([path, text]) => (!path.startsWith(".git/") && pattern.test(text) ? path : []));
const TRACES = /our-server|our-hook|guard\/hook\.mjs/;

describe("after its records are deleted", () => {
  test("--check fails, and a build owns again what it wrote", () => {
    const rig = withoutRecords(new GitRig({ ...FILES, ".mcp.json": MINE }));
    const before = rig.tree();
    expect([rig.json(["--check"]).status, rig.tree()]).toEqual([1, before]);
    expect([rig.json().codes, rig.json(["--check"]).codes]).toEqual([[], []]);
    rig.write({ "skillkiln.yaml": BASE });
    expect([rig.json().codes, holding(rig, TRACES), rig.read(".mcp.json")]).toEqual([[], [], MINE]);
  });

  test("an equal entry that was there first stays the user's", () => {
    const first = MINE.replace("mine", "docs").replace("my-", "our-");
    const rig = withoutRecords(new GitRig({ ...FILES, ".mcp.json": first }));
    rig.run();
    rig.write({ "skillkiln.yaml": BASE });
    expect([rig.json().codes, holding(rig, TRACES)]).toEqual([[], [".mcp.json"]]);
  });

  test("what is no longer planned stops the build, until --force removes it", () => {
    const rig = withoutRecords(new GitRig(FILES));
    rig.write({ "skillkiln.yaml": BASE });
    const before = rig.tree();
    expect([rig.json().codes, rig.tree()]).toEqual([["missing-record", "missing-record"], before]);
    expect([rig.json(["--force"]).codes, holding(rig, TRACES)]).toEqual([[], []]);
  });

  test("what is no longer planned can be kept, as the error says", () => {
    const rig = withoutRecords(new GitRig(FILES));
    rig.write({ "skillkiln.yaml": BASE });
    const { diagnostics } = rig.json();
    expect(diagnostics).toHaveLength(2);
    for (const { help } of diagnostics) rig.remove(/delete (\S+)\.$/.exec(help)[1]);
    expect([rig.json().codes, rig.read(".mcp.json")]).toEqual([[], expect.stringContaining("our-server")]);
  });

  test("our entries in a source are not read back as the user's", () => {
    const config = (ours) => `${BASE}mcpServers: [./.mcp.json${ours}]\n`;
    const files = { ...FILES, "skillkiln.yaml": config(", { docs: { command: our-server } }"), ".mcp.json": MINE };
    const rig = withoutRecords(new GitRig(files));
    expect(rig.json().codes).toEqual(["missing-record"]);
    expect([rig.json(["--force"]).codes, rig.json(["--check"]).codes]).toEqual([[], []]);
    expect(rig.read(".mcp.json")).toContain("our-server");
    rig.write({ "skillkiln.yaml": config("") });
    expect([rig.json().codes, holding(rig, TRACES)]).toEqual([[], []]);
  });

  test("outside git, a hook that runs a script of ours is still known as ours", () => {
    const rig = withoutRecords(new Rig(FILES));
    rig.run();
    rig.write({ "skillkiln.yaml": BASE });
    expect([rig.json().codes, holding(rig, /guard\/hook\.mjs/)]).toEqual([[], []]);
  });
});

test("a record that a build removed claims nothing that the user writes later", () => {
  const rig = new GitRig(FILES);
  rig.run();
  const servers = rig.read(".mcp.json");
  rig.replace("skillkiln.yaml", "claude-code, ", "");
  rig.run();
  rig.write({ ".mcp.json": servers, "skillkiln.yaml": BASE });
  expect([rig.json().codes, rig.read(".mcp.json")]).toEqual([[], servers]);
});

describe("beside a branch that had a record", () => {
  const EQUAL = MINE.replace("mine", "docs").replace("my-", "our-");
  function backOnOwnBranch() {
    const rig = new GitRig({ ".mcp.json": EQUAL });
    rig.commit();
    rig.git("checkout", "-qb", "trial");
    rig.remove(".mcp.json");
    rig.write(FILES);
    expect(rig.json().codes).toEqual([]);
    rig.commit();
    rig.git("checkout", "-q", "-");
    return rig;
  }

  test("an equal entry that the user has committed stays theirs", () => {
    const rig = backOnOwnBranch();
    rig.write(FILES);
    expect(rig.json().codes).toEqual([]);
    rig.write({ "skillkiln.yaml": BASE });
    expect([rig.json().codes, rig.read(".mcp.json")]).toEqual([[], EQUAL]);
  });

  test("that entry can be a source, and --force leaves it", () => {
    const rig = backOnOwnBranch();
    rig.write({ ...FILES, "skillkiln.yaml": `${BASE}mcpServers: ./.mcp.json\n` });
    expect([rig.json().codes, rig.json(["--force"]).codes, rig.read(".mcp.json")]).toEqual([[], [], EQUAL]);
  });
});

test("a dropped target's server does not stay unseen when its folder is deleted with it", () => {
  const rig = new GitRig(FILES);
  rig.run();
  rig.commit();
  rig.git("rm", "-rq", ".claude");
  rig.replace("skillkiln.yaml", "claude-code, ", "");
  expect([rig.json().codes, rig.json(["--check"]).status]).toEqual([["missing-record"], 1]);
  expect([rig.json(["--force"]).codes, rig.exists(".mcp.json"), rig.json().codes]).toEqual([[], false, []]);
});
