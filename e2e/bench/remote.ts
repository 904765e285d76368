// A fresh checkout with an empty local cache, with and without the remote.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { generateKeys } from "../../cache/remote/signing.ts";
import { StorageServer } from "../../cache/testing/storage-server.ts";
import { GitHost } from "../../engine/sources/testing/git-host.ts";
import { CLI, Contender, inTurns, printTable } from "./measure.ts";

const ROUND_TRIPS_MS = [0, 30];
const REPOSITORIES = 4;

export async function remote({ sizes, rounds, workload, scratch }) {
  const rows = [];
  for (const size of sizes) {
    for (const skills of ["local", "git"]) {
      const host = new GitHost(fs.mkdtempSync(join(scratch, "host-")));
      const root = workload(size);
      if (skills === "git") moveSkillsTo(host, root);
      for (const roundTrip of ROUND_TRIPS_MS) {
        rows.push([size, skills, `${roundTrip} ms`, ...(await timeCheckouts(root, host, roundTrip, rounds))]);
      }
    }
  }
  const header = ["Team", "Skills", "Round trip", "No remote", "Hit", "Hit, one skill edited", "Miss"];
  printTable("A fresh checkout and the remote cache (ms)", header, rows);
}

async function timeCheckouts(root, host, roundTrip, rounds) {
  const storage = await new StorageServer().start();
  const cacheLink = await delayed(roundTrip, () => {
    const socket = connect({ port: Number(new URL(storage.url).port), host: "127.0.0.1", noDelay: true });
    return { stdin: socket, stdout: socket };
  });
  const gitLink = await delayed(roundTrip, () =>
    spawn("git", ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${host.folder}`]),
  );
  host.serveFrom(`git://127.0.0.1:${gitLink.address().port}`);
  const url = `http://127.0.0.1:${cacheLink.address().port}`;
  const { publicKey, signingKey } = generateKeys();
  const reader = (cache) => ({ SKILLKILN_REMOTE_CACHE: `${url}/${cache}`, SKILLKILN_CACHE_PUBLIC_KEY: publicKey });
  const checkout = new Contender(CLI, root);

  // Not `Contender.run`, which would block the servers.
  async function build(remoteEnv, expectsHit = false) {
    checkout.remove("build", checkout.cacheDir);
    const env = { ...checkout.options.env, ...host.env, GIT_ALLOW_PROTOCOL: "git", GIT_TRACE: "0", ...remoteEnv };
    const started = performance.now();
    const options = { cwd: root, env, maxBuffer: 2 ** 30 };
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, "--json"], options);
    const elapsed = performance.now() - started;
    const { nodes, diagnostics } = JSON.parse(stdout);
    const fault = diagnostics.find(({ message }) => message.includes("remote cache"));
    if (fault || nodes.remote > 0 !== expectsHit) throw new Error(fault?.message ?? `${nodes.remote} remote hits`);
    return elapsed;
  }

  const leaf = join(root, "skills/leaf/SKILL.md");
  const unedited = fs.readFileSync(leaf);
  try {
    await build({ ...reader("full"), SKILLKILN_CACHE_SIGNING_KEY: signingKey, SKILLKILN_REMOTE_CACHE_TIMEOUT: "60" });
    const times = await inTurns(rounds, {
      none: () => build({}),
      hit: () => build(reader("full"), true),
      edited: () => (
        checkout.edit("leaf"), build(reader("full"), true).finally(() => fs.writeFileSync(leaf, unedited))
      ),
      miss: () => build(reader("empty")),
    });
    return Object.values(times);
  } finally {
    storage.stop();
    cacheLink.close();
    gitLink.close();
  }
}

/** Spreads every skill but `leaf` over a few repositories. */
function moveSkillsTo(host, root) {
  const config = join(root, "skillfold.yaml");
  const repositories = Array.from({ length: REPOSITORIES }, () => ({}));
  let moved = 0;
  const text = fs.readFileSync(config, "utf8").replace(/\.\/(skills\/(?!leaf$).+)$/gm, (_, path) => {
    const index = moved++ % REPOSITORIES;
    repositories[index][`${path}/SKILL.md`] = fs.readFileSync(join(root, path, "SKILL.md"));
    fs.rmSync(join(root, path), { recursive: true });
    return `github:bench/skills-${index}/${path}@main`;
  });
  fs.writeFileSync(config, text);
  for (const [index, files] of repositories.entries()) {
    host.commit(`bench/skills-${index}`, files);
    host.git(`bench/skills-${index}`, ["repack", "--quiet", "-a", "-d"]);
  }
}

/** A loopback port that adds a round trip to each exchange, and one for connecting. It does not limit bandwidth. */
async function delayed(roundTrip, open) {
  const later = (action) => (roundTrip === 0 ? action() : setTimeout(() => action(), roundTrip / 2));
  const relay = (from, to) => {
    to.on("error", () => {});
    from.on("data", (chunk) => later(() => to.write(chunk))).on("end", () => later(() => to.end()));
  };
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const { stdin, stdout } = open();
    relay(stdout, client);
    later(() => later(() => relay(client, stdin)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
