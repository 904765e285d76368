import { createServer, request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { browserTest, openPage } from "./testing/browser.ts";
import { EVERY_STEP } from "./testing/every-step.ts";
import { Rig, SMALL_TEAM, skill } from "./testing/rig.ts";
import { eventually, startVite } from "./testing/vite.ts";

// So that Vite itself writes nothing while a test compares the disk.
const NO_OPTIMIZER = { optimizeDeps: { noDiscovery: true } };
const CODING = "skills/coding/SKILL.md";
const idsOf = (page, selector) => page.locator(selector).evaluateAll((all) => all.map(({ dataset }) => dataset.id));

function statusOf(url, headers, method = "GET") {
  return new Promise((resolve, reject) => {
    request(url, { headers, method }, (response) => resolve(response.destroy().statusCode))
      .on("error", reject)
      .end();
  });
}

browserTest("shows compiled text with its sources and tokens, and follows edits, errors and restarts", async () => {
  const markup = '<img src=x onerror="window.ran = true"><script>window.ran = true</script>';
  const rig = new Rig({ ...EVERY_STEP, [CODING]: skill("coding", `${markup}\n`) });
  const { dashboard, url, server } = await startVite(rig);
  const page = await openPage(dashboard);
  await page.getByText("Fit", { exact: true }).click();
  await page.click('.node[data-id="3.1"]');
  const part = page.locator(".part", { hasText: CODING });
  expect(await part.locator("pre").textContent()).toContain(markup);
  const { tokens } = rig.json(["stats"]).agents[0].parts.find(({ name }) => name === "coding");
  expect(await part.locator(".tokens").textContent()).toBe(`${tokens} tokens`);

  rig.append(CODING, "\nA live edit.\n");
  await eventually(() => part.textContent()).toContain("A live edit.");
  expect(await page.textContent(".rebuild summary")).toMatch(/coding\/SKILL\.md3 nodes run1 file written[\d.]+ ms/);
  await page.click(".rebuild summary");
  expect(await page.textContent(".rebuild dl")).toContain("agent engineer");

  rig.replace("skillkiln.yaml", "reads: [task.title]", "reads: [task.title, notes]");
  await page.locator(".problem.error", { hasText: "read-before-write" }).waitFor();
  expect(await idsOf(page, ".node.on-route")).toEqual(["1", "2", "3", "3.1"]);
  expect(await page.locator(".edge.on-route").count()).toBe(4);
  rig.write({ "skillkiln.yaml": EVERY_STEP["skillkiln.yaml"] });
  await eventually(() => page.textContent(".status")).toBe("No problems");
  expect(await idsOf(page, ".node.on-route")).toEqual([]);

  await server.restart();
  rig.append(CODING, "\nAfter a restart.\n");
  await eventually(() => part.textContent()).toContain("After a restart.");
  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(page.loads).toBe(1);
  expect(page.requests.filter((each) => !each.startsWith(url))).toEqual([]);
});

browserTest("the scratch editor checks and redraws as you type, writes nothing, and loses no draft", async () => {
  const rig = new Rig(EVERY_STEP);
  const page = await openPage((await startVite(rig, {}, NO_OPTIMIZER)).dashboard);
  await page.getByRole("tab", { name: "Scratch" }).click();
  await eventually(() => page.inputValue("textarea")).toBe(EVERY_STEP["skillkiln.yaml"]);
  const before = rig.tree("..");

  await page.focus("textarea");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("    - party: { gate: Cut the cake");
  await eventually(() => page.textContent(".status")).toContain("error");
  expect(await page.locator('.node[data-id="6"]').count()).toBe(1);
  await page.keyboard.type(" }");
  await page.locator('.node[data-id="7"]', { hasText: "Cut the cake" }).waitFor();
  expect(await page.textContent(".status")).not.toContain("error");
  expect(rig.tree("..")).toEqual(before);

  const seventh = page.locator('.node[data-id="7"]');
  await page.reload();
  await seventh.waitFor();
  await page.getByRole("button", { name: "Reset", exact: true }).click();
  await seventh.waitFor({ state: "detached" });
  await page.reload();
  await page.getByRole("button", { name: "Undo reset" }).click();
  await seventh.waitFor();
  expect(await page.inputValue("textarea")).toContain("Cut the cake");
});

browserTest("works by keyboard at 1,000 agents, in light and dark", async () => {
  const names = Array.from({ length: 1000 }, (_, index) => `agent-${index}`);
  const config = `name: many
skills:
  atomic: { coding: ./skills/coding }
  composed:
${names.map((name) => `    ${name}: { compose: [coding], description: Works. }`).join("\n")}
team:
  flow:
${names.map((name) => `    - ${name}: {}`).join("\n")}
`;
  const rig = new Rig({ "skillkiln.yaml": config, [CODING]: skill("coding") });
  const page = await openPage((await startVite(rig)).dashboard, { colorScheme: "dark" });
  await page.waitForSelector('.node[data-id="1000"]');
  await page.keyboard.press("/");
  await page.keyboard.type("agent-98");
  for (const key of ["ArrowDown", "End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.locator(".part", { hasText: "# agent-988" }).waitFor();
  expect(await idsOf(page, '.node[aria-current="true"]')).toEqual(["989"]);

  // The list, the four tools, and then the whole diagram, are a tab stop each.
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Tab", "Home", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await eventually(() => page.textContent("aside h2")).toBe("agent-1");

  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  expect(await background()).toBe("rgb(19, 20, 23)");
  await page.getByRole("button", { name: "Switch between light and dark" }).press("Enter");
  expect(await background()).toBe("rgb(247, 246, 243)");
  await page.reload();
  expect(await background()).toBe("rgb(247, 246, 243)");
});

test("a draft fetches nothing, and quotes nothing from outside the project or from a denied file", async () => {
  const secret = "name: x\nhunter2: 1\n";
  const rig = new Rig({
    ...SMALL_TEAM,
    "package.json": "{}",
    "../outside.yaml": secret,
    "../far/SKILL.md": skill("far"),
    ".env.yaml": secret,
    "plain.yaml": secret,
  });
  rig.link("link.yaml", rig.path("../outside.yaml"));
  rig.link("alias.yaml", rig.path(".env.yaml"));
  let requests = 0;
  const host = createServer((_, response) => response.end(String(++requests)));
  await new Promise((resolve) => host.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void host.close());
  const { dashboard } = await startVite(rig, {}, NO_OPTIMIZER);
  const check = async (body) => (await fetch(`${dashboard}api/draft`, { method: "POST", body })).text();
  const importing = (path) => check(`name: draft\nimports: [${path}]\nskills: { atomic: {} }\n`);
  const using = (source) =>
    check(`name: draft\nskills:\n  atomic: { a: "${source}" }\n  composed: { b: { compose: [a], description: B. } }\n`);
  const before = rig.tree("..");

  expect(await importing("./plain.yaml")).toContain("hunter2");
  for (const path of ["../outside.yaml", rig.path("../outside.yaml"), "./link.yaml", "./.env.yaml", "./alias.yaml"]) {
    const answer = await importing(path);
    expect(answer, path).not.toContain("hunter2");
    expect(JSON.parse(answer).counts.error, path).toBeGreaterThan(0);
  }
  expect(await using("../far")).toContain("outside the project");
  expect(await using(`git+http://127.0.0.1:${host.address().port}/skills.git`)).toMatch(/offline/i);
  expect(requests).toBe(0);
  expect(rig.tree("..")).toEqual(before);
});

test.each([
  ["192.0.2.7", undefined, 403],
  ["::ffff:192.0.2.7", undefined, 403],
  ["192.0.2.7", true, 200],
  ["::ffff:127.0.0.1", undefined, 200],
  ["::1", undefined, 200],
])("a request from %s, with the option `dashboard` as %s, gets the status %i", async (value, option, status) => {
  const { dashboard, server } = await startVite(new Rig(SMALL_TEAM), { dashboard: option });
  // The server stays on loopback, and only seems to be asked from elsewhere.
  server.httpServer.on("connection", (socket) => Object.defineProperty(socket, "remoteAddress", { value }));
  for (const path of ["", "api/agent?name=engineer", "api/config", "api/runs"])
    expect(await statusOf(dashboard + path, {})).toBe(status);
});

test("the endpoints answer only the dashboard's own page", async () => {
  const { dashboard, url } = await startVite(new Rig(SMALL_TEAM));
  const { origin } = new URL(url);
  for (const route of [
    "GET team",
    "GET agent?name=engineer",
    "GET config",
    "GET events",
    "GET rebuild",
    "POST draft",
  ]) {
    const [method, path] = route.split(" ");
    const status = (headers) => statusOf(`${dashboard}api/${path}`, headers, method);
    expect(await status({ origin, "sec-fetch-site": "same-origin" })).toBe(200);
    const foreign = [
      { origin: "http://localhost:1" },
      { origin: "null" },
      { "sec-fetch-site": "same-site" },
      { "sec-fetch-site": "cross-site" },
      { host: "rebound.example" },
    ];
    for (const headers of foreign) expect(await status(headers)).toBe(403);
  }
  expect(await statusOf(`${dashboard}api/team?team=9`, {})).toBe(404);
  expect(await statusOf(`${dashboard}api/draft`, { "content-length": 2 ** 25 }, "POST")).toBe(413);
});
