import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

/** A file's text, a link, an executable, or null to delete the path. */
type Content = string | Buffer | { link: string } | { script: string } | null;

export function writeFiles(folder: string, files: Record<string, Content>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    rmSync(path, { force: true, recursive: true });
    if (content === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "string" || Buffer.isBuffer(content)) writeFileSync(path, content);
    else if ("link" in content) symlinkSync(content.link, path);
    else writeFileSync(path, content.script, { mode: 0o755 });
  }
}

export function skillText(name: string, body: string): string {
  return `---\nname: ${name}\ndescription: About ${name}.\n---\n\n# ${name}\n\n${body}\n`;
}

/** Local repositories that stand in for GitHub, through `insteadOf`. Under `env`, git can reach nothing else. */
export class GitHost {
  readonly folder: string;
  readonly env: Record<string, string>;

  constructor(folder: string) {
    this.folder = folder;
    this.env = {
      GIT_CONFIG_GLOBAL: join(folder, "gitconfig"),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_COUNT: "0",
      GIT_ALLOW_PROTOCOL: "file",
      GIT_TRACE: join(folder, "trace"),
      GITHUB_TOKEN: "",
    };
    this.serveFrom(pathToFileURL(folder).href);
  }

  serveFrom(url: string): void {
    const hosts = ["https://github.com/", "https://git.example/", "git@git.example:", "ssh://git@git.example/"];
    const rules = hosts.map((host) => `insteadOf = ${host}\n`).join("");
    writeFiles(this.folder, { gitconfig: `[user]\nname = Test\nemail = test@example.com\n[url "${url}/"]\n${rules}` });
  }

  git(repository: string, args: string[], input?: string): string {
    const env = { PATH: process.env.PATH, ...this.env, GIT_TRACE: "0" };
    return execFileSync("git", args, { cwd: this.pathOf(repository), env, input, encoding: "utf8" }).trim();
  }

  pathOf(repository: string): string {
    return join(this.folder, `${repository}.git`);
  }

  /** Commits to `owner/repo`, which is made if need be, and returns the commit. */
  commit(repository: string, files: Record<string, Content>): string {
    const isNew = mkdirSync(this.pathOf(repository), { recursive: true }) !== undefined;
    if (isNew) this.git(repository, ["init", "--quiet", "--initial-branch=main"]);
    writeFiles(this.pathOf(repository), files);
    this.git(repository, ["add", "--all", "--force"]);
    this.git(repository, ["commit", "--quiet", "--allow-empty", "--message=Change"]);
    return this.git(repository, ["rev-parse", "HEAD"]);
  }

  /** How many connections were made since the last call. */
  takeConnections(): number {
    const trace = join(this.folder, "trace");
    const count = existsSync(trace) ? readFileSync(trace, "utf8").match(/built-in: git upload-pack/g)?.length : 0;
    rmSync(trace, { force: true });
    return count ?? 0;
  }
}
