// How a target describes its tool's places for MCP servers, hooks and permissions. Paths are relative to the output
// root, or to the target's own folder if they start with `./`.
import type { Hook } from "../../artifacts/hook.ts";
import type { Permission } from "../../artifacts/permission.ts";
import type { McpServer } from "../../config/model.ts";
import type { Output } from "../../output/outputs.ts";
import type { Fields } from "../kit/yaml.ts";
import type { Emission } from "./emission.ts";

export interface ServerSpec {
  readonly file: string;
  /** The map of servers in that file. */
  readonly key: string;
  /** The server in the tool's own shape, or the reason why it has none. Without it, the tool reads Claude Code's. */
  readonly reshape?: (server: McpServer) => Fields | string;
  /** It fills in `${workspaceFolder}`. Any other tool gets `.` for that. */
  readonly fillsInWorkspace?: boolean;
  /** Further keys of a server that it takes as they are. */
  readonly keeps?: readonly string[];
  /** A file of the user's that it reads only while there is no `file`. */
  readonly displaces?: string;
  /** The folder for copies of scripts, where tools share `file` and so must agree. By default, the target's own. */
  readonly scriptsIn?: string;
  /** Another tool installs this output too, and needs each server in a file and a shape of its own. */
  readonly twin?: Required<Pick<ServerSpec, "file" | "reshape">> & { readonly title: string };
  /** `file` is in the plugin that has the tool's hooks, so what turns those off turns off the servers too. */
  readonly isBesideHooks?: boolean;
  readonly notice?: string;
}

export interface SettingsSpec {
  readonly mcpServers?: ServerSpec;
  readonly hooks?: (hook: Hook, emission: Emission) => Output[];
  readonly permissions?: (permission: Permission, emission: Emission) => Output[];
}
