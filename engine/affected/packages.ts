// Only today's npm packages are installed, so a team cannot be compiled with the earlier ones. The package manager's
// lockfile still tells which of them changed.
import type { TeamInputs } from "../queries/inputs.ts";
import type { Earlier } from "../repository/git-change.ts";
import { unique } from "../support/collections.ts";

/** In the config's folder or above it, which is where packages are looked for. */
const LOCKFILE = /^(?:\.\.\/)*(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock)$/;
const PACKAGE = /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\/./;

/** The lines that pin a package: each one that opens an entry of it, and those after that which say what it is. */
function pinsOf(name: string, lockfile: string): string {
  const opens = (line: string) =>
    line.includes(`node_modules/${name}": {`) ||
    ` ${line}`.split(/\s["'/]?|\["/).some((word) => word.startsWith(`${name}@`));
  const pins: string[] = [];
  let isInEntry = false;
  for (const line of lockfile.split(/\r?\n/)) {
    isInEntry =
      (line.includes(name) && opens(line)) || (isInEntry && /^\s+"?(?:name|version|resol\w+|integrity)\b/.test(line));
    if (isInEntry) pins.push(line);
  }
  return pins.join("\n");
}

/** The installed packages that the team reads, and whose pins differ from the base's. */
export function changedPackages(
  { files, folders }: TeamInputs,
  earlier: ReadonlyMap<string, Earlier>,
  textOf: (file: string) => string,
): string[] {
  const names = unique([...files, ...folders].flatMap((path) => PACKAGE.exec(path)?.[1] ?? []));
  const lockfiles = names.length === 0 ? [] : [...earlier].filter(([path]) => LOCKFILE.test(path));
  const versions = lockfiles.map(([path, before]) => [before?.bytes.toString() ?? "", textOf(path)]);
  return names
    .filter((name) => versions.some((texts) => unique(texts.map((text) => pinsOf(name, text))).length > 1))
    .sort();
}
