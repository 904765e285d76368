// Lock libraries for Node judge a holder dead by its age. That makes the build after a killed one wait for seconds,
// and takes the lock from a live build that is busy writing. Asking whether the process lives does neither.
import { mkdirSync, readdirSync, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { digestOf } from "../../../cache/digest.ts";
import { statOf, unlessMissing } from "../../files/disk.ts";
import { isSystemError, reasonOf } from "../../support/system-error.ts";
import { isAtWork } from "./live-process.ts";

const LONGEST_WAIT_MS = 30_000;
const WAIT_BEFORE_SAYING_SO_MS = 3000;
const TICKET = /^\d+-\d+-\w*$/;

/** The message says why the lock could not be had, and `help` what to do about it. */
export class LockFailure extends Error {
  readonly help: string;

  constructor(message: string, help: string) {
    super(message);
    this.help = help;
  }
}

/** Runs `work` while no other build on this machine writes under `root`. */
export async function withLock<T>(
  root: string,
  work: () => Promise<T>,
  onLongWait: () => void,
  longestWaitMs = LONGEST_WAIT_MS,
): Promise<T> {
  const folder = join(tmpdir(), `skillkiln-${process.getuid?.() ?? "user"}-${digestOf(root).slice(0, 16)}`);
  let ticket = tryLock(folder);
  // Only the pauses count, so that a process that was itself stopped for a while does not give up at once.
  for (let waited = 0; ticket === undefined; ticket = tryLock(folder)) {
    if (waited > longestWaitMs) {
      const message = `Another build has been writing to this folder for over ${longestWaitMs / 1000} s`;
      throw new LockFailure(message, "Stop that build, or wait for it, then build again.");
    }
    const pause = 2 + Math.random() * 20;
    if (waited < WAIT_BEFORE_SAYING_SO_MS && waited + pause >= WAIT_BEFORE_SAYING_SO_MS) onLongWait();
    waited += pause;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  try {
    return await work();
  } finally {
    discard(ticket);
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
    if (isSystemError(thrown) && thrown.code === "ENOENT" && statOf(tmpdir())) return undefined;
    const message = `Builds take turns through the system's temporary folder, which cannot be used: ${reasonOf(thrown)}`;
    throw new LockFailure(message, "Set TMPDIR to a folder that you can write to.");
  }
  const others = readdirSync(folder).filter((name) => name !== own && TICKET.test(name));
  const dead = others.filter((name) => !isAlive(name));
  for (const name of dead) discard(join(folder, name));
  if (dead.length === others.length) return ticket;
  discard(ticket);
  return undefined;
}

function discard(ticket: string): void {
  unlessMissing(() => unlinkSync(ticket));
}

function isAlive(ticket: string): boolean {
  const [pid, since] = ticket.split("-").map(Number) as [number, number];
  return isAtWork(pid, since);
}
