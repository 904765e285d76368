// Runs the user's own git, so that their credentials, proxies and insteadOf rules apply.
import { spawn } from "node:child_process";
import { onExit } from "signal-exit";
import { type GitSetting, gitEnvironment } from "../../repository/environment.ts";
import { inMebibytes } from "../../support/limits.ts";

export interface GitOptions {
  readonly cwd?: string;
  readonly input?: string;
  /** Passed in the environment, where other users of the machine cannot read them. */
  readonly settings?: readonly GitSetting[];
  readonly maxBytes?: number;
  readonly silenceMs?: number;
}

/** The message is git's own, without credentials. */
export class GitFailure extends Error {}

const SILENCE_MS = 60_000;
const LONGEST_MS = 600_000;
const MAX_OUTPUT_BYTES = 2 ** 27;
const PROGRESS = /^(?:remote: )?(?:\w+ (?:objects|deltas):|Total \d|From |\* |hint:|warning: redirecting)/;

export function runGit(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const { maxBytes = MAX_OUTPUT_BYTES, silenceMs = SILENCE_MS } = options;
  // In a session of its own, neither git nor ssh has a terminal to prompt on, and one signal stops both.
  const detached = process.platform !== "win32";
  const git = spawn("git", args, {
    cwd: options.cwd,
    env: gitEnvironment(options.settings),
    detached,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    const output: Buffer[] = [];
    let size = 0;
    let errors = "";
    const silence = setTimeout(() => stop(`no answer for ${silenceMs / 1000} s`), silenceMs);
    const deadline = setTimeout(() => stop(`not done after ${LONGEST_MS / 60_000} minutes`), LONGEST_MS);
    // Ctrl-C does not reach another session.
    const release = onExit(kill);

    function settle(failure?: string): void {
      release();
      clearTimeout(silence);
      clearTimeout(deadline);
      if (failure === undefined) resolve(Buffer.concat(output));
      else reject(new GitFailure(failure));
    }

    function kill(): void {
      try {
        if (git.pid !== undefined) process.kill(detached ? -git.pid : git.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }

    function stop(reason: string): void {
      kill();
      git.stdout.destroy();
      git.stderr.destroy();
      settle(reason);
    }

    git.stdout.on("data", (chunk: Buffer) => {
      silence.refresh();
      output.push(chunk);
      size += chunk.length;
      if (size > maxBytes) stop(`its listing is larger than ${inMebibytes(maxBytes)}`);
    });
    git.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      silence.refresh();
      errors = (errors + chunk).slice(-8192);
      if (/Receiving objects:.* GiB \|/.test(chunk)) stop("the download is larger than 1 GiB");
    });
    git.on("error", (error: NodeJS.ErrnoException) =>
      settle(
        error.code === "ENOENT" ? "git is not installed, or not on the PATH" : `git did not start (${error.code})`,
      ),
    );
    git.on("close", (code) => settle(code === 0 ? undefined : reasonIn(errors) || `git ended with status ${code}`));
    git.stdin.on("error", () => {}).end(options.input);
  });
}

/** An insteadOf rule can put a token in any part of a URL that git then quotes, so no URL is kept. */
function reasonIn(errors: string): string {
  const lines = errors
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !PROGRESS.test(line) && !line.startsWith("remote:"));
  // With ssh, the cause is the line before git's own. Banners and warnings come before that.
  const own = lines.findIndex((line) => /^(?:fatal|error): /.test(line));
  return lines
    .slice(Math.max(0, own - 1), own < 0 ? 2 : own + 1)
    .map((line) => line.replace(/^(?:fatal|error): /, "").replace(/\.$/, ""))
    .join("; ")
    .replace(/'[a-z+]+:\/\/.*'|[a-z+]+:\/\/\S+|'[^']*[\\/][^']*'(?= does not appear)/gi, "the repository")
    .replace(/\p{Cc}/gu, " ")
    .slice(0, 300);
}
