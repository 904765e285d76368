import { expect, test } from "vitest";
import { adopted, built, configOf, FOUR_TOOLS, markdown } from "./testing/adopting.ts";
import { Rig } from "./testing/rig.ts";

const json = (value) => JSON.stringify(value, undefined, 2);
const jsonIn = (rig, file) => JSON.parse(rig.read(file));
const hook = (command) => ({ SessionStart: [{ hooks: [{ type: "command", command }] }] });
const DOCS = { command: "npx", args: ["docs-mcp"], env: { TOKEN: "${TOKEN}" } };

test("Claude Code's and the adopted plugin's settings are sources in place, and other tools' hooks are left", () => {
  const files = {
    ".mcp.json": json({ mcpServers: { docs: DOCS } }),
    ".claude/settings.json": json({ model: "opus", hooks: hook("echo hi"), permissions: { deny: ["Bash(rm:*)"] } }),
    ".claude/settings.local.json": json({ permissions: { allow: ["Bash(ls:*)"] } }),
    ".github/hooks/own.json": json({ version: 1, hooks: { sessionStart: [{ type: "command", bash: "true" }] } }),
    ".claude-plugin/plugin.json": json({ name: "kit", mcpServers: { kit: { command: "kit" } } }),
    "hooks/hooks.json": json({ hooks: hook("echo kit") }),
  };
  const { rig, adoption } = adopted(files, FOUR_TOOLS);
  expect(adoption.files.written).toEqual(["skillkiln.yaml"]);
  expect(configOf(rig)).toMatchObject({
    mcpServers: ["./.mcp.json", "./.claude-plugin/plugin.json"],
    hooks: ["./.claude/settings.json", "./hooks/hooks.json"],
    permissions: "./.claude/settings.json",
  });
  expect(adoption.left.map(({ file }) => file)).toEqual([".github/hooks", ".claude/settings.local.json"]);
  expect(Object.keys(jsonIn(rig, ".cursor/mcp.json").mcpServers)).toEqual(["docs", "kit"]);
  // What the build wrote is not taken back in.
  expect(rig.json(["adopt"])).toMatchObject({ files: { written: [] }, left: adoption.left });
});

test("one server in five tools' spellings is one source, whose edits reach each tool", () => {
  const { rig, adoption } = adopted({
    ".cursor/mcp.json": json({ mcpServers: { docs: { ...DOCS, env: { TOKEN: "${env:TOKEN}" } } } }),
    ".vscode/mcp.json": json({ servers: { docs: { ...DOCS, type: "stdio", env: { TOKEN: "${env:TOKEN}" } } } }),
    ".codex/config.toml": '# Ours.\n[mcp_servers.docs]\ncommand = "npx"\nargs = ["docs-mcp"]\nenv_vars = ["TOKEN"]\n',
    ".gemini/settings.json": json({ theme: "dark", mcpServers: { docs: { ...DOCS, env: { TOKEN: "$TOKEN" } } } }),
    "opencode.json": json({
      mcp: {
        docs: { type: "local", enabled: true, command: ["npx", "docs-mcp"], environment: { TOKEN: "{env:TOKEN}" } },
      },
    }),
  });
  expect(adoption).toMatchObject({ codes: [] });
  expect(configOf(rig).mcpServers).toBe("./.agent-sources/mcp/docs.json");
  expect(jsonIn(rig, ".agent-sources/mcp/docs.json")).toEqual({ mcpServers: { docs: DOCS } });
  rig.replace(".agent-sources/mcp/docs.json", "docs-mcp", "docs-mcp@2");
  built(rig);
  for (const file of [".cursor/mcp.json", ".codex/config.toml", ".gemini/settings.json", "opencode.json", ".mcp.json"])
    expect(rig.read(file)).toContain("docs-mcp@2");
  expect(rig.read(".codex/config.toml")).toMatch(/^# Ours\./);
});

test("a server that is edited between adopt and build is not replaced", () => {
  const rig = new Rig({ ".cursor/mcp.json": json({ mcpServers: { docs: { command: "docs" } } }) });
  rig.run(["adopt"]);
  rig.replace(".cursor/mcp.json", '"docs"\n', '"later"\n');
  expect(rig.json().codes).toEqual(["edited-output"]);
  expect(rig.read(".cursor/mcp.json")).toContain("later");
});

test("servers of one name that differ are both kept", () => {
  const { rig, adoption } = adopted({
    ".mcp.json": json({ mcpServers: { docs: { command: "a" } } }),
    ".cursor/mcp.json": json({ mcpServers: { docs: { command: "b" } } }),
  });
  expect(adoption.codes).toEqual(["copies-differ"]);
  expect(jsonIn(rig, ".cursor/mcp.json").mcpServers).toMatchObject({
    docs: { command: "a" },
    "docs-cursor": { command: "b" },
  });
});

test("a server's restriction, or a file that does not parse, is left and stops nothing", () => {
  const files = {
    "CLAUDE.md": "Be brief.\n",
    ".mcp.json": json({ mcpServers: { docs: { command: "a" } } }),
    ".gemini/settings.json": json({ mcpServers: { docs: { command: "a", includeTools: ["search"] } } }),
    ".claude/settings.json": json({ hooks: { Stop: "true" }, permissions: { deny: ["WebFetch"] } }),
    ".kiro/settings/mcp.json": "{ broken",
  };
  const { rig, adoption } = adopted(files, ["-t", "gemini"]);
  expect(adoption.adopted.map(({ kind }) => kind)).toEqual(["rule", "permissions"]);
  expect(adoption.left.map(({ file }) => file).sort()).toEqual(Object.keys(files).slice(1).sort());
  expect(jsonIn(rig, ".gemini/settings.json").mcpServers.docs.includeTools).toEqual(["search"]);
});

test("rulesync's settings are converted, but for those that Claude Code has already", () => {
  const { rig, adoption } = adopted({
    ".rulesync/mcp.json": json({ mcpServers: { wiki: { type: "http", url: "https://example.com/mcp", env: {} } } }),
    ".rulesync/hooks.json": json({
      version: 1,
      hooks: {
        sessionStart: [{ command: "echo hi" }],
        preToolUse: [{ matcher: "Bash", command: ".rulesync/check.sh" }],
      },
    }),
    ".rulesync/check.sh": "#!/bin/sh\n",
    ".rulesync/permissions.jsonc": json({
      permission: { bash: { "rm *": "deny" }, read: { "*": "allow" } },
      cursor: {},
    }),
    ".claude/settings.json": json({ hooks: hook("echo hi") }),
  });
  expect(adoption.left).toMatchObject([{ kind: "permissions", reason: expect.stringContaining("`cursor`") }]);
  const { hooks, permissions } = jsonIn(rig, ".claude/settings.json");
  expect(permissions).toEqual({ deny: ["Bash(rm *)"], allow: ["Read"] });
  expect(hooks).toMatchObject({ ...hook("echo hi"), PreToolUse: [{ matcher: "Bash" }] });
  expect(hooks.PreToolUse[0].hooks[0].command).toMatch(/CLAUDE_PROJECT_DIR.*\/\.rulesync\/check\.sh/);
  expect(jsonIn(rig, ".mcp.json").mcpServers.wiki.url).toBe("https://example.com/mcp");
  expect(rig.json(["adopt"])).toMatchObject({ files: { written: [] }, left: adoption.left });
});

test("a hook that another tool's file runs already is not made to fire twice", () => {
  const cursor = json({ version: 1, hooks: { sessionStart: [{ command: "./scripts/start.sh" }] } });
  const { rig, adoption } = adopted(
    {
      "CLAUDE.md": "Be brief.\n",
      "scripts/start.sh": "#!/bin/sh\n",
      ".claude/settings.json": json({ hooks: hook('"$CLAUDE_PROJECT_DIR"/scripts/start.sh') }),
      ".cursor/hooks.json": cursor,
    },
    FOUR_TOOLS,
  );
  expect(adoption.left.map(({ file }) => file)).toEqual([".cursor/hooks.json", ".claude/settings.json"]);
  expect(rig.read(".cursor/hooks.json")).toBe(cursor);
  rig.remove(".cursor/hooks.json");
  rig.run(["adopt"]);
  expect(configOf(rig).hooks).toEqual(["./.claude/settings.json"]);
});

test("a server that a tool's settings limit is left, and so is a list of files that a tool must not read", () => {
  const rig = new Rig({
    "CLAUDE.md": "Test first.\n",
    ".mcp.json": json({ mcpServers: { db: { command: "db" } } }),
    ".claude/settings.json": json({ disabledMcpjsonServers: ["db"] }),
    "opencode.json": json({ mcp: { gh: { type: "local", command: ["gh"] } }, tools: { "gh_delete*": false } }),
    ".cursorignore": ".env\n",
  });
  const { left } = rig.json(["adopt"]);
  expect(left.map(({ file }) => file).sort()).toEqual([".cursorignore", ".mcp.json", "opencode.json"]);
  expect(configOf(rig).mcpServers).toBeUndefined();
});

test("a marketplace's plugins turn on no hook or server until the config lists it", () => {
  const { rig, adoption } = adopted(
    {
      ".claude-plugin/marketplace.json": json({ name: "acme", plugins: [{ name: "kit", source: "./kit" }] }),
      "kit/commands/fix.md": "Fix it.\n",
      "kit/.mcp.json": json({ mcpServers: { docs: DOCS } }),
      "kit/hooks/hooks.json": json({ hooks: hook("echo kit") }),
    },
    FOUR_TOOLS,
  );
  expect(adoption.left.map(({ file }) => file)).toEqual(["kit/.mcp.json", "kit/hooks/hooks.json"]);
  const mentions = Object.entries(rig.tree()).filter(([, text]) => /docs-mcp|echo kit/.test(text));
  expect(mentions.map(([file]) => file)).toEqual(["kit/.mcp.json", "kit/hooks/hooks.json"]);

  rig.append("skillkiln.yaml", "hooks: ./kit\nmcpServers: ./kit/.mcp.json\n");
  expect(rig.json(["adopt"])).toMatchObject({ left: [], files: { written: [] } });
  built(rig);
  expect(rig.read(".claude/settings.json")).toContain("echo kit");
});

test("of a plugin that the project enables, the servers are taken, and the hooks left since they would fire twice", () => {
  const rig = new Rig({
    "CLAUDE.md": "Test first.\n",
    ".claude/settings.json": json({ enabledPlugins: { "kit@acme": true } }),
    "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
    "kit/.mcp.json": json({ mcpServers: { docs: DOCS } }),
    "kit/hooks/hooks.json": json({ hooks: hook("echo kit") }),
  });
  expect(rig.json(["adopt"]).left.map(({ file }) => file)).toEqual(["kit/hooks/hooks.json"]);
  expect(configOf(rig).hooks).toBeUndefined();
  expect(configOf(rig).mcpServers).toBe("./kit/.mcp.json");
});

test("Gemini CLI's $NAME is a reference in every field of a server", () => {
  const mcpServers = {
    far: { httpUrl: "https://$HOST/mcp", headers: { Authorization: "Bearer $TOKEN" } },
    near: { command: "$BIN/x", args: ["$HOME/a", "${MODE:-$5}", "$1"], env: { A: "$A:${B}" } },
  };
  const { rig } = adopted({ ".gemini/settings.json": json({ mcpServers }) }, ["-t", "claude-code"]);
  expect(jsonIn(rig, ".mcp.json").mcpServers).toEqual({
    far: { type: "http", url: "https://${HOST}/mcp", headers: { Authorization: "Bearer ${TOKEN}" } },
    near: { command: "${BIN}/x", args: ["${HOME}/a", "${MODE:-$5}", "$1"], env: { A: "${A}:${B}" } },
  });
});

test("in a Gemini CLI agent's server, $NAME is a reference in a variable and not in an argument", () => {
  const servers = "mcp_servers: { db: { command: db, args: [$A], env: { HOST: $DB_HOST } } }";
  const files = { ".gemini/agents/dba.md": markdown(`name: dba\ndescription: Tunes.\n${servers}`) };
  const { rig } = adopted(files, ["-t", "copilot"]);
  expect(rig.read(".github/agents/dba.agent.md")).toMatch(/HOST: .?\$\{DB_HOST\}/);
  expect(rig.read(".github/agents/dba.agent.md")).not.toContain("${A}");
});

const serverWith = (word) => json({ mcpServers: { own: { command: "node", args: [word] } } });

test.each([
  [
    ".cursor/mcp.json",
    "${workspaceFolder}",
    (word) => json({ mcpServers: { own: { url: `https://a.example/${word}` } } }),
  ],
  [".kiro/settings/mcp.json", "${workspaceFolder}", serverWith],
  [".cursor/mcp.json", "${userHome}", serverWith],
  [".cursor/mcp.json", "${workspaceFolderBasename}", serverWith],
  [".cursor/mcp.json", "{env:A}", serverWith],
  [".gemini/settings.json", "${env:A}", serverWith],
  [".junie/mcp/mcp.json", "${A}", serverWith],
  [".codex/config.toml", "${A}", (word) => `[mcp_servers.own]\ncommand = "node"\nargs = ["${word}"]\n`],
  ["opencode.json", "${A}", (word) => json({ mcp: { own: { type: "local", command: ["node", word] } } })],
])("a server in %s keeps the meaning of %s", (file, word, textWith) => {
  const text = textWith(`${word}/s.js`);
  const { rig, adoption } = adopted({ "CLAUDE.md": "Be brief.\n", ".mcp.json": "{}", [file]: text });
  expect(adoption.left).toMatchObject([{ file, reason: expect.stringContaining(word) }]);
  expect(rig.read(file)).toBe(text);
});

test.each([".cursor/mcp.json", ".roo/mcp.json"])(
  "${workspaceFolder} in %s stays for the tools that fill it in, and is the working directory for the others",
  (file) => {
    const own = (root, variable) => ({ command: "node", args: [`${root}/s.js`], env: { ROOT: root, KEY: variable } });
    const inEditor = own("${workspaceFolder}", "${env:KEY}");
    const files = { [file]: json({ mcpServers: { own: inEditor } }), "s.js": "" };
    const { rig, adoption } = adopted(files, ["-t", "claude-code,cursor,roo-code,windsurf,gemini,plugin"]);
    expect(adoption.left).toEqual([]);
    const serverIn = (path) => jsonIn(rig, path).mcpServers.own;
    expect(serverIn(".cursor/mcp.json")).toEqual({ ...inEditor, type: "stdio" });
    expect(serverIn(".roo/mcp.json")).toEqual(inEditor);
    expect(serverIn(".devin/mcp_config.json")).toEqual(own(".", "${env:KEY}"));
    expect(serverIn(".mcp.json")).toEqual(own(".", "${KEY}"));
    expect(serverIn(".gemini/settings.json")).toEqual(own(".", "${KEY}"));
    const script = serverIn("plugin/.mcp.json").args[0].replace("${CLAUDE_PLUGIN_ROOT}", "plugin");
    expect([script.startsWith("plugin/"), rig.exists(script)]).toEqual([true, true]);
    expect(rig.json(["adopt"])).toMatchObject({ files: { written: [] }, left: [] });
  },
);

test("other tools' copies of Cursor's server with ${workspaceFolder} have one source", () => {
  const { rig, adoption } = adopted({
    ".cursor/mcp.json": serverWith("${workspaceFolder}/s.js"),
    ".vscode/mcp.json": serverWith("${workspaceFolder}/s.js").replace("mcpServers", "servers"),
    ".gemini/settings.json": serverWith("./s.js"),
  });
  expect(adoption.left).toEqual([]);
  expect(configOf(rig).mcpServers).toBe("./.agent-sources/mcp/own.json");
  expect(jsonIn(rig, ".cursor/mcp.json").mcpServers.own.args).toEqual(["${workspaceFolder}/s.js"]);
  expect(jsonIn(rig, ".gemini/settings.json").mcpServers.own.args).toEqual(["./s.js"]);
});

const HOOK_FILES = {
  ".devin/hooks.v1.json": hook,
  ".agents/plugins/my own/hooks/hooks.json": (command) => ({ hooks: hook(command) }),
  ".kiro/hooks/own.json": (command) => ({ version: "v1", hooks: [{ trigger: "SessionStart", action: { command } }] }),
};

test.each([
  ['"$CLAUDE_PROJECT_DIR"/g.sh', "./g.sh", true],
  ["lint", "lint", true],
  ["./g.sh", "./log.sh", false],
  ["lint", "npm run lint", false],
])("Claude Code's hook %s and the %s of Windsurf, Goose and Kiro are the same: %s", (ours, theirs, isSame) => {
  const rig = new Rig({
    "CLAUDE.md": "Be brief.\n",
    "g.sh": "#!/bin/sh\n",
    ".claude/settings.json": json({ hooks: hook(ours) }),
    ...Object.fromEntries(Object.entries(HOOK_FILES).map(([file, fileWith]) => [file, json(fileWith(theirs))])),
  });
  const { left } = rig.json(["adopt"]);
  const [windsurf, goose] = Object.keys(HOOK_FILES);
  expect(left.map(({ file }) => file)).toEqual(expect.arrayContaining([windsurf, goose, ".kiro/hooks"]));
  const { reason = "" } = left.find(({ file }) => file === ".claude/settings.json") ?? {};
  expect(Object.keys(HOOK_FILES).map((file) => reason.includes(file))).toEqual([isSame, isSame, isSame]);
  expect(configOf(rig).hooks).toBe(isSame ? undefined : "./.claude/settings.json");
});

test("the hooks that a build gives Windsurf, Goose and Kiro are not listed as the user's", () => {
  const { rig } = adopted({ ".claude/settings.json": json({ hooks: hook("echo hi") }) }, ["-t", "windsurf,goose,kiro"]);
  expect(rig.exists(".devin/hooks.v1.json") && rig.exists(".agents/plugins/skillkiln/hooks/hooks.json")).toBe(true);
  expect(rig.json(["adopt"]).left).toEqual([]);
});

test("agents, commands and rules that stand in a tool's settings are listed as left", () => {
  const rig = new Rig({
    "AGENTS.md": "Be brief.\n",
    ".codex/config.toml": 'developer_instructions = "Test first."\n',
    "opencode.json": json({
      agent: { critic: { description: "Finds faults.", prompt: "Look." } },
      mode: {},
      command: { fix: { template: "Fix it." } },
      instructions: ["docs/style.md"],
    }),
  });
  expect(rig.json(["adopt"]).left).toMatchObject([
    { kind: "agent", file: "opencode.json", reason: expect.stringContaining('"critic"') },
    { kind: "command", file: "opencode.json", reason: expect.stringContaining('"fix"') },
    { kind: "rule", file: "opencode.json", reason: expect.stringContaining('"docs/style.md"') },
    { kind: "rule", file: ".codex/config.toml", reason: expect.stringContaining("developer_instructions") },
  ]);
});

const TWO_SERVERS = { ".mcp.json": json({ mcpServers: { prod: { command: "a" }, docs: { command: "b" } } }) };

test("a server beside one that is turned off is taken, and the other reaches no tool", () => {
  const { rig, adoption } = adopted(
    { ...TWO_SERVERS, ".claude/settings.json": json({ disabledMcpjsonServers: ["prod"] }) },
    ["--target", "gemini"],
  );
  expect(adoption.adopted).toMatchObject([{ name: "docs", file: ".mcp.json" }]);
  expect(adoption.left).toMatchObject([{ reason: expect.stringContaining('"prod"') }]);
  expect(Object.keys(JSON.parse(rig.read(".gemini/settings.json")).mcpServers)).toEqual(["docs"]);
});

test("each server of a file that is left is named", () => {
  const rig = new Rig({ ...TWO_SERVERS, ".gemini/settings.json": json({ mcp: { excluded: ["prod"] } }) });
  expect(rig.json(["adopt"]).left.map(({ reason }) => /"(\w+)"/.exec(reason)[1])).toEqual(["prod", "docs"]);
});
