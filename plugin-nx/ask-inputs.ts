import { join } from "node:path";
import { type TeamInputs, type TeamOptions, teamInputs } from "../engine/index.ts";
import { BUNDLES, type TaskOptions, teamOptionsOf } from "./options.ts";

/** The options that decide what a team's targets read. */
export interface InputsQuestion extends TaskOptions {
  /** Set if the project gives `bundle` targets of its own. */
  readonly bundleTargets?: readonly string[];
}

/**
 * A bundle's bytes do not depend on its folder's name, and Nx may yet rename the project. No project has this name, so
 * no task writes there, and the remembered answer outlives each one.
 */
const ANY_BUNDLE = `${BUNDLES}/any project`;

export function askInputs(question: InputsQuestion, workspaceRoot: string, how: TeamOptions): Promise<TeamInputs> {
  const options = teamOptionsOf(question, workspaceRoot);
  const targets = question.bundleTargets ? [question.bundleTargets].flat() : options.targets;
  return teamInputs({ ...options, ...how, bundle: { outDir: join(workspaceRoot, ANY_BUNDLE), targets } });
}
