// What the Vite plugin does with sources that git ignores.
import { build } from "vite";
import { expect, test } from "vitest";
import { GitRig } from "./testing/git-rig.ts";
import { skill } from "./testing/rig.ts";
import { startVite, viteConfig } from "./testing/vite.ts";

const TYPES = "skillkiln-env.d.ts";
const agent = (text, fields = "") => `---\ndescription: About ${text}.\n${fields}---\nPrompt of ${text}.\n`;
const importing = (...ids) =>
  ids.map((id, at) => `import m${at} from "virtual:skillkiln${id}"; console.log(m${at});`).join("\n");

/** Every private name and text has "globex" in it. */
const appWith = (main) =>
  new GitRig({
    ".gitignore": ".claude\nserver\n*-private*\n",
    "package.json": "{}",
    "vite.config.js": 'import skillkiln from "skillkiln/vite";\nexport default { plugins: [skillkiln()] };\n',
    "index.html": '<script type="module" src="/main.js"></script>',
    "main.js": main,
    "skillkiln.yaml":
      "name: web\ntargets: [claude-code]\nagents: ./agents\nrules: ./rules\ncommands: ./commands\nskills: { standalone: ./skills }\n",
    "agents/open.md": agent("everyone"),
    "agents/globex-private.md": agent("globex"),
    "rules/style.md": "Be brief.\n",
    "rules/globex-private.md": "Mind globex.\n",
    "commands/globex-command-private.md": "Buy globex.\n",
    "skills/globex-skill-private/SKILL.md": skill("globex-skill-private"),
  });

async function viteBuild(rig, options = {}, settings = {}) {
  const { inline, log } = await viteConfig(rig, options, { build: settings });
  await build(inline);
  return log.join("\n");
}

test.each([{}, { ssr: "main.js" }])("the build %j leaves them out of its lists and types, and warns", async (how) => {
  const rig = appWith(importing("", "/agents", "/rules", "/commands", "/skills"));
  const log = await viteBuild(rig, { assets: true }, how);
  expect(rig.addableWith("globex")).toEqual([]);
  expect(JSON.stringify(rig.tree("dist"))).toMatch(/^(?!.*globex)(?=.*Prompt of everyone)(?=.*Be brief)/);
  expect(log.match(/Git ignores the source of/g)).toHaveLength(4);
});

test("the CLI and the plugin write the same types, which name them only if git ignores the types too", async () => {
  const rig = appWith("");
  for (const isIgnored of [false, true]) {
    if (isIgnored) rig.append(".gitignore", TYPES);
    expect(rig.json().files.written).toContain(TYPES);
    const types = rig.read(TYPES);
    expect([types.includes("agents/open"), types.includes("globex")]).toEqual([true, isIgnored]);
    await viteBuild(rig);
    expect(rig.read(TYPES)).toBe(types);
  }
});

test("one that is named fails the build, unless that is the server's and git ignores it", async () => {
  const refusal = /private-file: Git ignores this file, and it would be published/;
  await expect(viteBuild(appWith(""), { assets: ["globex-private"] })).rejects.toThrow(refusal);
  const rig = appWith(importing("/rules/globex-private"));
  await expect(viteBuild(rig)).rejects.toThrow(refusal);
  await expect(viteBuild(rig, {}, { ssr: "main.js" })).rejects.toThrow(refusal);
  await viteBuild(rig, {}, { ssr: "main.js", outDir: "server" });
  expect(JSON.stringify(rig.tree("server"))).toContain("Mind globex.");
});

test("an agent that composes one is published with a warning", async () => {
  const rig = appWith(importing("/agents/open"));
  rig.write({ "agents/open.md": agent("everyone", "compose: [globex-skill-private]\n") });
  expect(await viteBuild(rig)).toContain("Git ignores this skill, and its text is published in agents/open");
});

test("the dev server has them, and so does the build of a project that git ignores as a whole", async () => {
  const rig = appWith(importing("/agents"));
  const { server } = await startVite(rig);
  const { default: agents } = await server.environments.ssr.runner.import("virtual:skillkiln/agents");
  expect(agents.map(({ name }) => name).sort()).toEqual(["globex-private", "open"]);
  await server.close();
  rig.write({ ".gitignore": "*\n" });
  await viteBuild(rig);
  expect(JSON.stringify(rig.tree("dist"))).toMatch(/^(?=.*Prompt of everyone)(?=.*Prompt of globex)/);
});
