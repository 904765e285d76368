// A request is a git source as its config writes it, and is the key of its pin in the lockfile.
import { type GitAddress, parseGitSource } from "./address.ts";

export interface GitRequest extends GitAddress {
  readonly request: string;
  /** An import takes a config and what that names. Any other request takes one folder. */
  readonly isImport: boolean;
}

const IMPORT = "import ";
const TREE_ROOT = /^git:[^@]*@[0-9a-f]{12}(?=\/|$)/;

export function requestFor({ source }: GitAddress, isImport: boolean): string {
  return isImport ? IMPORT + source : source;
}

export function sourceOf(request: string): string {
  return request.startsWith(IMPORT) ? request.slice(IMPORT.length) : request;
}

export function parseRequest(request: string): GitRequest {
  const isImport = request.startsWith(IMPORT);
  const address = parseGitSource(sourceOf(request));
  if ("problem" in address) throw new Error("A git request must come from gitRequestOf or resolveSource");
  return { ...address, request, isImport };
}

/** `git:github.com/owner/repo@1a2b3c4d5e6f`. With the commit in it, a path always means the same content. */
export function treeRoot(repository: string, commit: string): string {
  return `git:${repository}@${commit.slice(0, 12)}`;
}

export function treeRootOf(path: string): string | undefined {
  return TREE_ROOT.exec(path)?.[0];
}

/** Where in a repository a request's content is. */
export interface Place {
  readonly commit: string;
  readonly path: string;
}
