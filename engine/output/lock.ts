// Lock libraries for Node judge a holder dead by its age. That makes the build after a killed one wait for seconds,
// and takes the lock from a live build that is busy writing. Asking whether the process lives does neither.
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { isSystemError } from "../files/system-error.ts";

// Process ids are reused, so even a ticket that seems alive expires.
const LONGEST_HOLD_MS = 5 * 60_000;
// About five seconds.
const TRIES_BEFORE_SAYING_SO = 400;
const TICKET = /^\d+-\d+-\w*$/;

/** Runs `work` while no other build on this machine writes under `root`. */
export async function withLock<T>(root: string, work: () => Promise<T>, onLongWait: () => void): Promise<T> {
  const folder = join(tmpdir(), `skillkiln-${process.getuid?.() ?? "user"}-${digestOf(root).slice(0, 16)}`);
  let ticket = tryLock(folder);
  for (let tries = 1; ticket === undefined; tries++) {
    if (tries === TRIES_BEFORE_SAYING_SO) onLongWait();
    await new Promise((resolve) => setTimeout(resolve, 2 + Math.random() * 20));
    ticket = tryLock(folder);
  }
  try {
    return await work();
  } finally {
    rmSync(ticket, { force: true });
    try {
      rmdirSync(folder);
    } catch {
      // Another build is already queuing in it.
    }
  }
}

/** Each contender leaves a ticket, and wins if no other is alive. Names are unique, so clearing a dead one is safe. */
function tryLock(folder: string): string | undefined {
  const own = `${process.pid}-${Date.now()}-${Math.random().toString(36).slice(2)}`;
  const ticket = join(folder, own);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(ticket, "");
  } catch (thrown) {
    // The last holder removed the folder between the two calls.
    if (isSystemError(thrown) && thrown.code === "ENOENT") return undefined;
    throw thrown;
  }
  const rivals = readdirSync(folder).filter((name) => name !== own && TICKET.test(name));
  const dead = rivals.filter((name) => !isAlive(name));
  for (const name of dead) rmSync(join(folder, name), { force: true });
  if (dead.length === rivals.length) return ticket;
  rmSync(ticket, { force: true });
  return undefined;
}

function isAlive(ticket: string): boolean {
  const [pid, since] = ticket.split("-").map(Number) as [number, number];
  if (Date.now() - since > LONGEST_HOLD_MS) return false;
  // In a container, every run can have the same process id.
  if (pid === process.pid) return since >= Date.now() - process.uptime() * 1000;
  try {
    // Where nothing reaps orphans, as in many containers, a killed process keeps its id as a zombie.
    if (process.platform === "linux") return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
