import { build } from "vite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { generateKeys } from "../cache/remote/signing.ts";
import { realServers } from "../cache/testing/real-servers.ts";
import { answering, flipLastByte, StorageServer } from "../cache/testing/storage-server.ts";
import skillkiln from "../dist/vite.js";
import { Rig, SMALL_TEAM } from "./testing/rig.ts";
import { GIT_TEAM, Machine, skillsHost } from "./testing/sources-rig.ts";

const keys = generateKeys();
const SIGNER = { SKILLKILN_CACHE_SIGNING_KEY: keys.signingKey };
const reading = (env) => ({ SKILLKILN_CACHE_PUBLIC_KEY: keys.publicKey, SKILLKILN_REMOTE_CACHE_TIMEOUT: "60", ...env });

async function startServer() {
  const server = await new StorageServer().start();
  onTestFinished(() => server.stop());
  server.token = "hunter2";
  return { server, env: reading({ SKILLKILN_REMOTE_CACHE: server.url, SKILLKILN_CACHE_TOKEN: server.token }) };
}

/** A remote that CI has filled, and a way to get new checkouts of the same commit. */
async function filled(remoteEnv) {
  const host = skillsHost();
  const env = { ...host.env, ...remoteEnv };
  const ci = new Machine(GIT_TEAM, { ...env, ...SIGNER });
  expect((await ci.result()).codes).toEqual([]);
  host.takeConnections();
  const fresh = (extra) =>
    new Machine({ ...GIT_TEAM, "skillkiln.lock": ci.read("skillkiln.lock") }, { ...env, ...extra });
  return { host, ci, fresh };
}

const backends = [
  { name: "node:http", isRunning: true, env: async () => (await startServer()).env },
  ...realServers.map((server) => ({ ...server, env: async () => reading(server.env()) })),
];

for (const { name, isRunning, env } of backends) {
  test.runIf(isRunning)(`through ${name}, a fresh machine needs no git and compiles only what it changed`, async () => {
    const { host, ci, fresh } = await filled(await env());
    const same = fresh();
    expect(await same.result(["--strict", "--frozen"])).toMatchObject({ codes: [], nodes: { computed: 0 } });
    expect([same.tree("build"), host.takeConnections()]).toEqual([ci.tree("build"), 0]);

    const [edited, uncached] = [fresh(), fresh()];
    for (const machine of [edited, uncached]) machine.append("skills/common/SKILL.md", "\nBe kind.\n");
    const [{ nodes }, cold] = [await edited.result(), await uncached.result(["--no-cache"])];
    expect(nodes.remote).toBeGreaterThan(0);
    expect(nodes.computed).toBeLessThan(cold.nodes.computed);
    expect(edited.tree("build")).toEqual(uncached.tree("build"));
  });
}

test("a reader takes four requests, uploads nothing, and then leaves the remote alone", async () => {
  const { server, env } = await startServer();
  const machine = (await filled(env)).fresh();
  server.requests.length = 0;
  await machine.result();
  expect(server.requests.splice(0)).toEqual(["GET ac", "GET cas", "GET ac", "GET cas"]);
  await machine.result();
  machine.append("skills/common/SKILL.md", "\nBe kind.\n");
  expect((await machine.result()).files.written).toHaveLength(2);
  expect(server.requests).toEqual([]);
});

test("a watcher's rebuilds make no request, even with a signing key", async () => {
  const { server, env } = await startServer();
  const { ci } = await filled(env);
  server.requests.length = 0;
  const { output } = ci.start(["watch", "--json"], { env: ci.env });
  await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain("\n");
  ci.append("skills/common/SKILL.md", "\nBe kind.\n");
  await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain("build/engineer/SKILL.md");
  expect(server.requests).toEqual([]);
});

test("the Vite plugin reads what the CLI uploaded", async () => {
  const { server, env } = await startServer();
  const { host, ci, fresh } = await filled(env);
  for (const [name, value] of Object.entries(host.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const machine = fresh();
  machine.write({ "index.html": "" });
  server.requests.length = 0;
  const cache = {
    dir: machine.cacheDir,
    remote: server.url,
    token: server.token,
    publicKey: keys.publicKey,
    signingKey: "",
    timeout: 60,
  };
  await build({ root: machine.root, configFile: false, logLevel: "silent", plugins: [skillkiln({ cache })] });
  expect([machine.tree("build"), host.takeConnections(), server.requests.length]).toEqual([ci.tree("build"), 0, 4]);
});

test("a machine that gains the signing key uploads what it had already built and fetched", async () => {
  const { env } = await startServer();
  const host = skillsHost();
  const ci = new Machine(GIT_TEAM, host.env);
  await ci.result();
  await ci.result([], { ...env, ...SIGNER });
  host.takeConnections();
  const reader = new Machine({ ...GIT_TEAM, "skillkiln.lock": ci.read("skillkiln.lock") }, { ...host.env, ...env });
  expect([(await reader.result()).nodes.computed, host.takeConnections()]).toEqual([0, 0]);
});

test("two writers at once leave a remote that gives correct builds", async () => {
  const { env } = await startServer();
  const variants = ["One.", "Two."].map((line) => ({
    ...SMALL_TEAM,
    "skills/review/SKILL.md": SMALL_TEAM["skills/review/SKILL.md"] + line,
  }));
  const writers = variants.map((files) => new Machine(files, { ...env, ...SIGNER }));
  expect((await Promise.all(writers.map((writer) => writer.result()))).flatMap(({ codes }) => codes)).toEqual([]);
  for (const [index, files] of variants.entries()) {
    const reader = new Machine(files, env);
    const { codes, nodes } = await reader.result();
    expect([codes, nodes.remote > 0, reader.tree("build")]).toEqual([[], true, writers[index].tree("build")]);
  }
});

describe("one warning and a correct build, also under --strict", () => {
  const swapRecords = (server) => {
    const records = [...server.objects].filter(([path]) => path.startsWith("/ac/"));
    records.forEach(([path], index) => server.objects.set(path, records.at(index - 1)[1]));
  };
  test.each([
    ["tampered records", (server) => server.tamper("ac", flipLastByte), "was ignored"],
    ["tampered blobs", (server) => server.tamper("cas", flipLastByte), "does not match its digest"],
    [
      "truncated blobs",
      (server) => server.tamper("cas", (bytes) => bytes.subarray(0, 50)),
      "does not match its digest",
    ],
    ["oversized records", (server) => server.tamper("ac", () => Buffer.alloc(17 * 2 ** 20)), "larger than"],
    ["replayed records", swapRecords, "was ignored"],
    ["another signer", (_, env) => (env.SKILLKILN_CACHE_PUBLIC_KEY = generateKeys().publicKey), "not signed"],
    ["no public key", (_, env) => (env.SKILLKILN_CACHE_PUBLIC_KEY = ""), "without SKILLKILN_CACHE_PUBLIC_KEY"],
    ["401", (server) => (server.token = "changed"), "status 401"],
    ["500", (server) => (server.intercept = answering(500)), "status 500"],
    ["a dead server", (server) => server.stop(), "ECONNREFUSED"],
    [
      "silence",
      (server, env) => ((server.intercept = () => true), (env.SKILLKILN_REMOTE_CACHE_TIMEOUT = "")),
      "more than 2.5 s",
    ],
  ])("%s", async (_, breakIt, reason) => {
    const { server, env } = await startServer();
    const { ci, fresh } = await filled(env);
    const extra = {};
    breakIt(server, extra);
    const machine = fresh(extra);
    const result = await machine.result(["--strict"]);
    expect(result).toMatchObject({ status: 0, nodes: { remote: 0 } });
    expect(result.diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining(reason) }]);
    expect(machine.tree("build")).toEqual(ci.tree("build"));
    expect(JSON.stringify([result, machine.tree(machine.cacheDir), ci.tree(ci.cacheDir)])).not.toMatch(
      /hunter2|skillkiln-signing/,
    );
  });
});

describe("skillkiln cache", () => {
  test("keygen prints a pair that works", async () => {
    const { env } = await startServer();
    const printed = Object.fromEntries(
      new Rig()
        .run(["cache", "keygen"])
        .stdout.trim()
        .split("\n")
        .map((line) => line.split("=")),
    );
    await new Machine(SMALL_TEAM, { ...env, ...printed }).result();
    const reader = new Machine(SMALL_TEAM, { ...env, ...printed, SKILLKILN_CACHE_SIGNING_KEY: "" });
    expect(await reader.result()).toMatchObject({ codes: [], nodes: { computed: 0 } });
    expect(new Rig().json(["cache", "keygen"])).toMatchObject({
      publicKey: expect.any(String),
      signingKey: expect.any(String),
    });
  });

  test("stats counts what a build stored, and prune removes all of it", () => {
    const rig = new Rig(SMALL_TEAM);
    rig.run();
    const { cache } = rig.json(["cache", "stats"]);
    expect(cache).toMatchObject({ dir: rig.cacheDir, snapshots: 1, maxBytes: 2 ** 30 });
    expect(rig.json(["cache", "prune"]).pruned).toEqual({ files: cache.files, bytes: cache.bytes });
    expect(rig.json().nodes.local).toBe(0);
    expect(rig.run(["cache", "purge"]).status).toBe(2);
  });
});
