// A claim on a file of instructions lasts until a target writes that file, so it may outlive its config.
import { lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { OutputRoot } from "../output/output-root.ts";
import { instructionClaimsAmong } from "../output/records/adoption-claims.ts";
import { attributesBeside } from "../output/records/record-format.ts";
import { recordFoldersOf } from "../output/records/records.ts";
import { ancestorsOf } from "../support/paths.ts";
import { everyTarget } from "../targets/index.ts";
import type { Project } from "./project.ts";

export function unusedClaimsOf(project: Project, config: string) {
  const files = recordFoldersOf(everyTarget).flatMap((folder) =>
    project.list(folder).map(({ name }) => `${folder}/${name}`),
  );
  return instructionClaimsAmong(files, new OutputRoot(join(project.root, config), project.root));
}

/** Also removes what was there only for its sake. */
export function removeClaim({ root }: Project, file: string): void {
  rmSync(join(root, file));
  const attributes = join(root, attributesBeside(file));
  for (const folder of ancestorsOf(file)
    .slice(1)
    .reverse()
    .map((each) => join(root, each))) {
    const paths = readdirSync(folder).map((name) => join(folder, name));
    if (paths.some((path) => path !== attributes) || lstatSync(folder).isSymbolicLink()) return;
    rmSync(attributes, { force: true });
    rmdirSync(folder);
  }
}
