// Nx's file hashes miss ignored files, files outside the workspace and executable bits. So a bundle's key also has the
// engine's own digest of all that it read. Starting Node for each team's digest would cost more than compiling, so the
// project graph holds them. Nx's daemon can keep a graph that is out of date, so one process checks them all.
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { InputsQuestion } from "./ask-inputs.ts";
import type { ExpectedDigests } from "./fingerprint.ts";
import { distFrom, type InferredTeam } from "./targets.ts";

const isExact = ({ inputs }: InferredTeam) => inputs?.bundle?.state === "exact";
const questionOf = ({ options, bundleTargets }: InferredTeam): InputsQuestion => ({ ...options, bundleTargets });

/**
 * Gives the commands whose outputs go into a team's key. Nx runs each distinct one once, and takes them in the order of
 * their texts. So the key is the same on a machine that has yet to fetch the team's sources, and needs a process for it.
 */
export function keyCommands(teams: readonly InferredTeam[], workspaceRoot: string): (team: InferredTeam) => string[] {
  // Encoded, as no quoting holds in every shell.
  const command = (question: "team" | "workspace", argument: InputsQuestion | ExpectedDigests) =>
    `node "${distFrom(workspaceRoot)}/nx-fingerprint.js" ${question} ${Buffer.from(JSON.stringify(argument)).toString("base64url")}`;
  const exact = teams.filter(isExact);
  const shared = command("workspace", {
    list: saveList(JSON.stringify(exact.map(questionOf)), workspaceRoot),
    digest: hash("sha256", exact.map(({ inputs }) => inputs?.bundle?.digest).join()),
  });
  return (team) => [isExact(team) ? `echo ${team.inputs?.bundle?.digest}` : command("team", questionOf(team)), shared];
}

/** It lies beside Nx's own copy of the graph, and so goes when that does. */
function saveList(json: string, workspaceRoot: string): string {
  const folder = process.env.NX_WORKSPACE_DATA_DIRECTORY ?? ".nx/workspace-data";
  const list = join(folder, `skillkiln-${hash("sha256", json).slice(0, 16)}.json`);
  const file = resolve(workspaceRoot, list);
  if (!existsSync(file) || readFileSync(file, "utf8") !== json) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, json);
  }
  return list;
}
