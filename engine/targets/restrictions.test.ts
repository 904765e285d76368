import { describe, expect, test } from "vitest";
import { agentOf, skill } from "../markdown/testing/agents.ts";
import { roomodes } from "../output/formats/roomodes.ts";
import { renderOutput } from "../output/render-output.ts";
import { builtInTargets } from "./index.ts";
import { emitWith } from "./testing/emit.ts";

describe("a tool's name", () => {
  test("in another case is that tool", () => {
    const { fields, findings } = emitWith("plugin", { tools: ["bash", "web_fetch(domain:a.example)"] });
    expect(fields.tools).toEqual(["Bash", "WebFetch(domain:a.example)"]);
    expect(findings).toEqual([]);
    expect(emitWith("claude-code", { access: "read-only", tools: ["read", "bash"] }).fields.tools).toEqual(["Read"]);
  });

  test.each([
    [{ disallowedTools: ["edit", "Wirte"] }, "disallowedTools.1", "Write"],
    [{ disallowedTools: ["Web Search"] }, "disallowedTools.0", "WebSearch"],
    [{ tools: ["Reed"] }, "tools.0", "Read"],
    [{ tools: ["Bsah(git *)"] }, "tools.0", "Bash(git *)"],
    [{ frontmatter: { disallowedTools: "Edit, WebSerch" } }, "frontmatter.disallowedTools", "WebSearch"],
  ])("that is a slip warns: %j", (settings, place, meant) => {
    const at = {
      path: ["skills", "composed", "helper", ...place.split(".").map((key) => (/^\d/.test(key) ? Number(key) : key))],
    };
    expect(emitWith("plugin", settings).findings.filter(({ loss }) => !loss)).toMatchObject([
      { severity: "warning", code: "unknown-tool", at, help: `Did you mean "${meant}"?` },
    ]);
  });

  test("is split from the next at a space, and is an error where it cannot be read", () => {
    expect(emitWith("claude-code", { access: "read-only", tools: ["Read Grep Write"] }).fields.tools).toEqual([
      "Read",
      "Grep",
    ]);
    expect(emitWith("claude-code", { disallowedTools: ["Write", "Bash(rm *"] }).reports).toEqual(["error 1"]);
    expect(emitWith("claude-code", { frontmatter: { tools: { Write: false } } }).reports).toEqual(["error tools"]);
  });

  test("that is merely unknown is quiet", () => {
    const tools =
      "* Read* mcp__docs__read TodoRead NotebookRead ToolSearch BashOutput TaskGet Sleep shell list exec web todo search Git Test".split(
        " ",
      );
    expect(emitWith("claude-code", { disallowedTools: tools })).toMatchObject({
      findings: [],
      fields: { disallowedTools: [...tools, "Agent"] },
    });
  });
});

function composing(frontmatter) {
  const { terms, codes } = agentOf([skill("plain", "Text.\n"), skill("guard", `---\n${frontmatter}\n---\nText.\n`)]);
  expect(codes).toEqual([]);
  return { terms };
}

describe("a skill's disallowed-tools", () => {
  const guarded = composing("disallowed-tools: Write, Bash(rm *)");

  test("joins the agent's own", () => {
    const { fields, findings } = emitWith("plugin", { disallowedTools: ["Edit", "Write"] }, guarded);
    expect([fields.disallowedTools, findings]).toEqual([
      ["Edit", "Write", "Agent", "NotebookEdit", "PowerShell", "Skill"],
      [],
    ]);
    expect(emitWith("claude-code", { tools: ["Read", "Write"] }, guarded).fields.tools).toEqual(["Read"]);
  });

  test.each([
    "description: 'open\n  disallowed-tools: Write # no edits",
    "a: b: c\ndisallowed-tools:\n  - Write",
    "disallowed-tools: [Write",
  ])("is found in faulty YAML: %j", (frontmatter) => {
    expect(composing(frontmatter).terms.disallowedTools).toEqual(["Write"]);
  });

  test.each([
    ["disallowed-tools:\n  - Bash(git commit: amend)", ["Bash(git commit: amend)"]],
    ["disallowed-tools:\n  Bash: true", ["Bash"]],
    ["x: &b\n  disallowed-tools: Bash\n<<: *b", ["Bash"]],
    ["x: &b [Bash]\ndisallowedTools: *b", ["Bash"]],
    ["disallowed-tools: Bash\ndisallowed_tools: Write", ["Bash", "Write"]],
    ["disallowed-tools: Bash\ndisallowed-tools: Write", ["Bash", "Write"]],
    ["? disallowed-tools\n: !!seq [Bash]", ["Bash"]],
  ])("is found in any valid spelling: %j", (frontmatter, denied) => {
    expect(composing(frontmatter).terms.disallowedTools).toEqual(denied);
  });

  test.each(["disallowed-tools: Bash(rm *", "disallowed-tools: { Bash: ask }", "a: b: c\ndisallowed-tools: *other"])(
    "is an error where it cannot be read: %j",
    (frontmatter) => {
      const { codes } = agentOf([skill("guard", `---\n${frontmatter}\n---\nText.\n`)]);
      expect(codes).toEqual(["unreadable-restriction"]);
    },
  );

  test("fails a target that cannot enforce it, until the loss is accepted", () => {
    expect(emitWith("goose", {}, guarded).findings).toMatchObject([
      { severity: "error", code: "lost-restriction", message: expect.stringContaining("its skill guard") },
    ]);
    expect(emitWith("goose", { acceptLoss: { goose: ["disallowedTools"] } }, guarded).findings).toEqual([]);
  });

  test("is not undone by an override", () => {
    const overriding = (disallowedTools) =>
      emitWith("plugin", { overrides: { "claude-code": { disallowedTools } } }, guarded);
    expect(overriding(["Edit"]).findings).toMatchObject([{ severity: "error" }]);
    expect(overriding(["Edit", "Write", "Bash(rm *)"]).findings).toEqual([]);
  });

  test("stays in a skill", () => {
    expect(emitWith("skill", {}, guarded).fields["disallowed-tools"]).toEqual(["Write", "Bash(rm *)"]);
  });
});

describe("who may invoke", () => {
  const [modelOnly, userOnly] = ["user-invocable: false", "disable-model-invocation: true"].map(composing);
  const orchestrates = { agents: ["a"], generated: true };

  test.each(builtInTargets.map(({ name }) => name))("is written or reported with its skill on %s", (target) => {
    for (const role of [{}, { orchestrates }]) {
      for (const terms of [modelOnly, userOnly]) {
        const { files, findings } = emitWith(target, {}, { ...role, ...terms });
        const code = terms === userOnly ? "lost-restriction" : "lost-setting";
        if (findings.length > 0)
          expect(findings).toMatchObject([{ code, message: expect.stringContaining("its skill guard") }]);
        // A plugin says it in its manifest.
        else if (target !== "plugin") expect(files).not.toEqual(emitWith(target, {}, role).files);
      }
    }
  });

  test("is kept by skills and by Copilot's agents, and by Claude Code's only through a hook", () => {
    for (const target of ["skill", "copilot"]) {
      expect(emitWith(target, {}, modelOnly).fields["user-invocable"]).toBe(false);
      expect(emitWith(target, {}, userOnly).fields["disable-model-invocation"]).toBe(true);
    }
    expect(emitWith("claude-code", {}, userOnly).findings[0].code).toBe("lost-restriction");
    expect(emitWith("copilot", {}, { ...userOnly, inFlow: true }).findings[0].message).toContain("the flow");
  });

  test("warns when it is nobody", () => {
    const both = composing("user-invocable: false\ndisable-model-invocation: true");
    expect(emitWith("skill", {}, both).findings).toMatchObject([{ code: "not-invocable" }]);
    expect(emitWith("skill", { overrides: { skill: { "user-invocable": true } } }, both).findings).toEqual([]);
  });
});

describe("a skill's hooks", () => {
  const running = (command, event = "PreToolUse") =>
    `hooks:\n  ${event}:\n    - hooks: [{ type: command, command: ${JSON.stringify(command)}, timeout: 5 }]`;
  const composed = (frontmatter) =>
    agentOf([{ ...skill("guard", `---\n${frontmatter}\n---\nText.\n`), supportFiles: ["bin/check.sh"] }]);

  test("join the agent's own, and fail each target that cannot run them", () => {
    const { terms } = composed(running("exit 2"));
    const own = { hooks: [{ type: "command", command: "date" }] };
    const { fields, findings } = emitWith("claude-code", { hooks: { PreToolUse: [own] } }, { terms });
    expect(fields.hooks.PreToolUse).toEqual([own, { hooks: [{ type: "command", command: "exit 2", timeout: 5 }] }]);
    expect(findings).toEqual([]);
    for (const { name } of builtInTargets.filter(({ name }) => !["claude-code", "plugin"].includes(name)))
      expect(emitWith(name, {}, { terms }).findings, name).toContainEqual(
        expect.objectContaining({ code: "lost-restriction", message: expect.stringContaining("its skill guard") }),
      );
    const overrides = { "claude-code": { hooks: null } };
    expect(emitWith("claude-code", { overrides }, { terms }).findings).toMatchObject([{ severity: "error" }]);
  });

  test.each([
    ["bash ${CLAUDE_SKILL_DIR}/bin/check.sh", 'bash "${SKILLKILN_SUPPORT}"/guard/bin/check.sh'],
    ['bash "$CLAUDE_PLUGIN_ROOT/skills/guard/bin/check.sh" -x', 'bash "${SKILLKILN_SUPPORT}/guard/bin/check.sh" -x'],
    ['"$CLAUDE_PROJECT_DIR"/.claude/skills/guard/bin/check.sh', '"${SKILLKILN_SUPPORT}"/guard/bin/check.sh'],
    ["bash $HOME/.claude/skills/kit/guard/bin/check.sh", 'bash "${SKILLKILN_SUPPORT}"/guard/bin/check.sh'],
    ["./bin/check.sh && ./bin/other.sh", '"${SKILLKILN_SUPPORT}"/guard/bin/check.sh && ./bin/other.sh'],
  ])("find their script: %s", (written, command) => {
    expect(composed(running(written)).terms.hooks.PreToolUse[0].hooks[0].command).toBe(command);
  });

  test("an agent's own are lost if they look for a plugin that is not there", () => {
    const command = "node ${CLAUDE_PLUGIN_ROOT}/check.js";
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command }] }] };
    expect(emitWith("claude-code", { hooks }).findings).toContainEqual(
      expect.objectContaining({ code: "lost-restriction", message: expect.stringContaining("CLAUDE_PLUGIN_ROOT") }),
    );
    expect(emitWith("claude-code", { mcpServers: { db: { command } } }).findings).toMatchObject([
      { severity: "warning", loss: { name: "mcpServers" } },
    ]);
  });

  test.each(["${CLAUDE_SKILL_DIR}/../other/check.sh", "bash $HOME/.claude/skills/kit/other/check.sh"])(
    "are lost if their script is not the skill's: %s",
    (command) => {
      const { terms } = composed(running(command));
      expect(emitWith("claude-code", {}, { terms }).findings).toMatchObject([
        { severity: "error", loss: { name: "hooks" } },
      ]);
    },
  );

  test.each(["hooks:\n  PreToolUse: ./check.sh", "hooks:\n  PreToolUse:\n   - a: [\n"])(
    "are an error if unreadable: %j",
    (frontmatter) => {
      expect(composed(frontmatter).codes).toEqual(["unreadable-restriction"]);
    },
  );

  test("that cannot block are not carried, with a warning", () => {
    expect(composed(running("date", "PostToolUse"))).toMatchObject({
      codes: ["frontmatter-dropped"],
      terms: { userOnly: false },
    });
  });
});

describe("the free-form frontmatter", () => {
  test("adds its denials to the agent's own", () => {
    const settings = { disallowedTools: ["Bash"], frontmatter: { disallowedTools: "Write" } };
    expect(emitWith("claude-code", settings).fields.disallowedTools).toEqual(expect.arrayContaining(["Bash", "Write"]));
  });

  test.each([
    [{ tools: ["Read", "Bash"], frontmatter: { tools: "Read" } }, ["error tools"]],
    [{ tools: ["Read"], frontmatter: { tools: "Read, Bash" } }, []],
    [{ permissionMode: "acceptEdits", frontmatter: { permissionMode: "plan" } }, ["error permissionMode"]],
    [{ permissionMode: "plan", frontmatter: { permissionMode: "plan" } }, []],
  ])("is not widened in silence: %j", (settings, reports) => {
    expect(emitWith("claude-code", settings).reports).toEqual(reports);
  });

  test("gives a read-only agent no memory, which could write", () => {
    const { fields, reports } = emitWith("claude-code", { access: "read-only", frontmatter: { memory: "project" } });
    expect([fields.memory, reports]).toEqual([undefined, ["warning memory"]]);
  });
});

describe("an override", () => {
  const overriding = (target, own, more, settings) =>
    emitWith(target, { ...settings, overrides: { [target]: own } }, more);

  test.each([
    ["claude-code", { disallowedTools: ["Bash"] }, { disallowedTools: ["Bash", "Agent"] }],
    ["copilot", { tools: ["*"] }, { tools: ["read"] }],
    ["kiro", { tools: ["read", "subagent"] }, { tools: ["read"] }],
    ["opencode", { permission: { edit: "ask" } }, { permission: { edit: "ask", task: "deny" } }],
    ["windsurf", { "max-nesting": 2 }, { model: "x" }],
  ])("that lets an agent of a flat team delegate on %s is reported", (target, undoing, keeping) => {
    const undone = (own) =>
      overriding(target, own, { leaf: true }).findings.filter(({ message }) => /undo/.test(message));
    expect(undone(undoing)).toMatchObject([{ code: "lost-restriction", message: expect.stringContaining("flat") }]);
    expect(undone(keeping)).toEqual([]);
  });

  test("that gives a read-only agent memory loses the restriction", () => {
    expect(overriding("claude-code", { memory: "user" }, {}, { access: "read-only" }).reports).toEqual([
      "error access",
    ]);
  });

  test.each([
    ["codex", "name", ["error name"]],
    ["roo-code", "slug", ["error slug"]],
    ["roo-code", "name", []],
    ["copilot", "name", []],
  ])("on %s of %s must leave the flow able to start the agent", (target, key, reports) => {
    expect(overriding(target, { [key]: "other" }, { inFlow: true }).reports).toEqual(reports);
    expect(overriding(target, { [key]: "other" }).reports).toEqual([]);
  });

  test.each([{ nested: { list: ["a", null] } }, { developer_instructions: { a: 1 } }])(
    "that TOML cannot hold is an error: %j",
    (own) => expect(overriding("codex", own).reports).toEqual([`error ${Object.keys(own)[0]}`]),
  );

  test("leaves a mode that is read back as it was written", () => {
    const [mode] = overriding("roo-code", { slug: "other", source: "project" }).files;
    const { content, part } = renderOutput(mode);
    const parts = new Map([[part.id, content.join("")]]);
    expect(roomodes.read(roomodes.write(undefined, parts))).toEqual(parts);
  });
});

test.each(["gemini", "opencode", "copilot"])(
  "on %s, a denied path is lost while another tool can reach it",
  (target) => {
    const errorsOf = (...disallowedTools) =>
      emitWith(target, { disallowedTools }).findings.flatMap(({ severity, message }) =>
        severity === "error" ? message : [],
      );
    expect(errorsOf("Read(secrets/**)")).toEqual([expect.stringMatching(/Grep, Bash can reach those paths/)]);
    expect(errorsOf("Edit(frozen/**)")).toEqual([expect.stringMatching(/Bash can reach those paths/)]);
    expect(errorsOf("Read(secrets/**)", "Grep", "Bash")).toEqual([]);
  },
);

describe("on Roo Code, where every mode can start a task in another", () => {
  test.each([
    [{ access: "read-only" }, ["error access"], ["read"]],
    [{ permissionMode: "plan" }, ["error permissionMode"], ["read"]],
    [{ tools: ["Read"] }, ["error tools"], ["read"]],
    [{ tools: ["Read", "Agent(scout)"] }, ["error tools"], ["read"]],
    [{ disallowedTools: ["Bash"] }, ["error disallowedTools"], ["read", "edit", "mcp"]],
    [{ tools: ["Read", "Agent"], disallowedTools: ["Agent(scout)"] }, ["error disallowedTools"], ["read"]],
  ])("%j is lost, and the mode keeps its groups", (settings, reports, groups) => {
    expect(emitWith("roo-code", settings)).toMatchObject({ reports, fields: { groups } });
  });

  test("an agent that lists Agent loses nothing", () => {
    const { findings, fields } = emitWith("roo-code", { access: "read-only", tools: ["Read", "Agent"] });
    expect([findings, fields.groups]).toEqual([[], ["read"]]);
  });
});

test.each(["codex", "cursor", "goose", "roo-code", "junie"])("on %s, a denial of Agent is lost", (target) => {
  expect(emitWith(target, { disallowedTools: ["Agent"] }).reports).toEqual(["error disallowedTools"]);
});
