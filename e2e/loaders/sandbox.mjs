// Installs the loaders outside the project, and runs them with a throwaway home and no network.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";

const TOOLS = process.env.SKILLKILN_LOADERS_DIR ?? envPaths("skillkiln-loaders", { suffix: "" }).cache;
const NODE_MAJOR = 24;
const TIMEOUT_MS = 120_000;

const QUIET = [
  "DO_NOT_TRACK",
  "DISABLE_TELEMETRY",
  "DISABLE_AUTOUPDATER",
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
  "OPENCODE_DISABLE_AUTOUPDATE",
  "OPENCODE_DISABLE_MODELS_FETCH",
  "OPENCODE_DISABLE_DEFAULT_PLUGINS",
  "OPENCODE_DISABLE_LSP_DOWNLOAD",
  "NO_COLOR",
];

/** Runs `install` unless an earlier run finished it. */
function once(name, install) {
  const folder = join(TOOLS, name.replace(/^@/, "").replace(/[@/]/g, "-"));
  if (!existsSync(join(folder, ".installed"))) {
    console.log(`Installing ${name} in ${folder}`);
    mkdirSync(TOOLS, { recursive: true });
    install(folder);
    writeFileSync(join(folder, ".installed"), "");
  }
  return folder;
}

/** The folder of a Node that the loader runs on: this one if it will do, else one from conda-forge. */
function nodeFolder({ anyNode }) {
  if (anyNode || Number.parseInt(process.versions.node) >= NODE_MAJOR) return dirname(process.execPath);
  const create = (folder) => {
    try {
      execFileSync("micromamba", ["create", "-qy", "-p", folder, "-c", "conda-forge", `nodejs=${NODE_MAJOR}`]);
    } catch (cause) {
      throw new Error(`This loader needs Node ${NODE_MAJOR}. Run the script with it, or install micromamba.`, {
        cause,
      });
    }
  };
  return join(once(`node@${NODE_MAJOR}`, create), "bin");
}

/** Installs a loader, and returns a function that makes its sandbox for one project. */
export function install(loader) {
  const PATH = `${nodeFolder(loader)}:${process.env.PATH}`;
  const folder = once(loader.package, (prefix) => {
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", "--prefix", prefix, ...flags, loader.package], { env: { ...process.env, PATH } });
  });
  const modules = join(folder, "node_modules");

  return (project, home) => {
    const quiet = Object.fromEntries(QUIET.map((name) => [name, "1"]));
    const env = { ...quiet, PATH, HOME: home, COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" };
    /** With `until`, stdin stays open until the output matches it. */
    const exec = (command, { input = "", until } = {}) =>
      new Promise((resolve, reject) => {
        const child = spawn("unshare", ["-rn", ...command], { cwd: project, env, timeout: TIMEOUT_MS });
        const result = { stdout: "", stderr: "" };
        for (const stream of ["stdout", "stderr"]) {
          child[stream].setEncoding("utf8").on("data", (text) => {
            result[stream] += text;
            if (until?.test(result.stdout)) child.stdin.end();
          });
        }
        if (until) child.stdin.write(input);
        else child.stdin.end();
        child.on("error", reject).on("close", (status) => {
          if (result.stderr.startsWith("unshare:")) reject(new Error(`The sandbox failed: ${result.stderr}`));
          else resolve({ ...result, status, output: result.stdout + result.stderr });
        });
      });
    return {
      project,
      home,
      modules,
      exec,
      run: (args, options) => exec([join(modules, loader.bin), ...args], options),
    };
  };
}
