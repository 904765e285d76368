/** In an MCP server, some editors put the project's folder in place of this. */
export const WORKSPACE = "${workspaceFolder}";

/** For a tool that does not. It starts a server where it was started itself. */
export const withoutWorkspace = (text: string): string => text.replaceAll(WORKSPACE, ".");
