import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { type DevEnvironment, isFileLoadingAllowed, normalizePath, searchForWorkspaceRoot } from "vite";
import { type Diagnostic, frameOf, openTeam } from "../engine/index.ts";
import { MOST_PROBLEMS, type Picture, pictureOf } from "../viewer/protocol.ts";
import { AS_LAST_SEEN, type HostedTeam } from "./hosted-team.ts";
import type { Project } from "./project.ts";
import { isWithin } from "./public-files.ts";

export function savedText(hosted: HostedTeam): string {
  try {
    return readFileSync(hosted.configPath, "utf8");
  } catch {
    // The team's own diagnostics say why.
    return "";
  }
}

/** Checks a config's unsaved text. It writes nothing, fetches nothing, and reads only inside the project. */
export async function checkDraft(
  project: Project,
  client: DevEnvironment,
  hosted: HostedTeam,
  bytes: Buffer,
): Promise<Picture> {
  const { root, configName } = hosted.team;
  const workspace = searchForWorkspaceRoot(project.config.root);
  const confinedTo = isWithin(workspace, root) ? normalizePath(relative(root, workspace)) || "." : ".";
  const draft = { files: new Map([[configName, { bytes }]]), confinedTo };
  const team = openTeam({ ...project.teamOptions(hosted.configPath), draft, onProgress: undefined });
  const { diagnostics } = await team.validate();
  const { value } = await team.overview(AS_LAST_SEEN);

  // A draft may name any file, and a message may quote it. What Vite would not serve, such as .env, is not quoted.
  const guarded = (diagnostic: Diagnostic): Diagnostic => {
    const path = hosted.pathOf(diagnostic.file);
    const isDenied = isWithin(workspace, path) && !isFileLoadingAllowed(client.config, path);
    return isDenied && diagnostic.file !== configName
      ? { ...diagnostic, message: `${diagnostic.file} is a file that Vite does not serve`, help: "" }
      : diagnostic;
  };
  const shown = diagnostics.map((each, index) => (index < MOST_PROBLEMS ? guarded(each) : each));
  return pictureOf(value, shown, (each) => (each.file === configName ? frameOf(each, root, bytes.toString()) : ""));
}
