import { readFileSync } from "node:fs";

// Process ids are reused, so even work whose process seems alive expires.
const LONGEST_WORK_MS = 5 * 60_000;

/** Whether a process that began some work at the time `since` may still be at it. */
export function isAtWork(pid: number, since: number): boolean {
  if (Date.now() - since > LONGEST_WORK_MS) return false;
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
