// Lines for a project's ignore files. Most projects have these files already, so they are added to.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { realPathOf, statOf, unlessMissing } from "../files/disk.ts";
import { Repository } from "../repository/repository.ts";
import { unique } from "../support/collections.ts";
import { ancestorsOf, leadsOutside, parentOf, relativeTo } from "../support/paths.ts";
import { everyTarget } from "../targets/index.ts";

export const GIT_IGNORE = ".gitignore";
const FORMATTER_IGNORE = ".prettierignore";

/** Text to append, and the file that it is for, relative to the team's folder. */
export type Addition = readonly [path: string, text: string];

export function ignoreOverrides(root: string): Addition[] {
  return missingLines(root, GIT_IGNORE, ["*.local.yaml", "*.local.yml"]);
}

/** Has git add these new files, where a pattern such as `.*` would keep them, or a folder around them, out. */
export function unignore(root: string, files: readonly string[]): Addition[] {
  const paths = unique(
    files.flatMap((file) => [
      ...ancestorsOf(file)
        .slice(1)
        .map((folder) => `${folder}/`),
      file,
    ]),
  );
  const asked = ["--no-literal-pathspecs", "-C", root, "check-ignore", "-z", "--stdin"];
  const ignored =
    paths.length === 0 ? [] : (Repository.around(root)?.run(asked, paths.join("\0")).toString().split("\0") ?? []);
  const outermost = ignored.filter((path) => path !== "" && !ignored.includes(`${parentOf(path.replace(/\/$/, ""))}/`));
  return missingLines(
    root,
    GIT_IGNORE,
    outermost.map((path) => `!/${asPattern(path)}`),
  );
}

const asPattern = (path: string) => path.replace(/[\\*?[\]]/g, "\\$&");

/**
 * A formatter that rewrites an output makes it look edited, which stops the next build. Every tool's folder is listed,
 * so that adding a target later needs no more lines.
 */
export function ignoreOutputs(root: string, targets: readonly string[]): Addition[] {
  const folders = everyTarget.flatMap(({ name, folder, movable }) => {
    if (folder === ".github")
      return ["agents", "skills", "support", "instructions", "guard"].map((kind) => `${folder}/${kind}/`);
    // A folder with such a common name may hold the project's own code.
    return movable && !targets.includes(name) && existsSync(join(root, folder)) ? [] : `${folder}/`;
  });
  const named = [...unique(folders), ".roomodes", "AGENTS.md", "GEMINI.md"];
  const outputs = [
    ...unique([...named, ...named.flatMap((path) => linkedFrom(root, path))]),
    "**/AGENTS.md",
    "**/GEMINI.md",
    "**/skillkiln-env.d.ts",
  ];
  return formatterFoldersOf(root).flatMap((folder) => {
    const prefix = folder === root ? "" : `${asPattern(relativeTo(folder, root))}/`;
    const lines = ["# Skillkiln's outputs", ...outputs.map((path) => `/${prefix}${path}`)];
    return missingLines(root, relativeTo(root, join(folder, FORMATTER_IGNORE)), lines);
  });
}

/** Where an output's place, or a folder right inside it, leads if it is a link. The formatter finds the files there. */
function linkedFrom(root: string, path: string): string[] {
  const inside = path.endsWith("/") ? (unlessMissing(() => readdirSync(join(root, path))) ?? []) : [];
  return [path, ...inside.map((name) => path + name)].flatMap((each) => {
    const real = relativeTo(realPathOf(root), realPathOf(join(root, each)));
    return real === each.replace(/\/$/, "") || real === "." || leadsOutside(real) ? [] : real;
  });
}

/** Prettier reads only the ignore file of the folder that it runs in: the team's own, or the project's around it. */
function formatterFoldersOf(root: string): string[] {
  const top = Repository.around(root)?.top ?? root;
  const folders = [root];
  for (let folder = root; folder !== top; ) {
    folder = dirname(folder);
    if (["package.json", FORMATTER_IGNORE].some((name) => existsSync(join(folder, name)))) folders.push(folder);
  }
  return folders.filter((folder) => statOf(join(folder, FORMATTER_IGNORE))?.isFile() !== false);
}

function missingLines(root: string, path: string, lines: readonly string[]): Addition[] {
  const text = existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : "";
  const present = new Set(text.split("\n").map((line) => line.trim()));
  const missing = lines.filter((line) => !present.has(line));
  if (missing.length === 0) return [];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return [[path, `${text === "" || text.endsWith("\n") ? "" : newline}${missing.join(newline)}${newline}`]];
}
