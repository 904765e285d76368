import type { TextEdit } from "../support/text.ts";
import type { Edit } from "./types.ts";

/** An insertion sorts before a replacement that starts at the same offset. */
export function inOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
}

/** Escapes only what would end a link's destination, so that a variable such as `${HOME}` still expands. */
export function asDestination(path: string): string {
  return path.replace(/[ ()<>#?]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

export function below(folder: string, path: string): string {
  return folder === "" ? path : `${folder}/${path}`;
}

/** Completes the paths of support files, which are known only once there is a target. */
export function withSupportPrefix(edits: readonly Edit[], supportPrefix: string, isSkill = false): TextEdit[] {
  // A tool runs a skill's shell snippets from the project, not from the skill's folder.
  const inShell = isSkill ? supportPrefix.replace(/^\.(?=\/|$)/, "${CLAUDE_SKILL_DIR}") : supportPrefix;
  return (isSkill ? edits.filter((edit) => edit[3] !== "words") : edits).map((edit) => {
    if (edit[3] === undefined) return edit as TextEdit;
    const [start, end, text, use] = edit;
    const path = use === "words" ? text : below(use === "shell" ? inShell : supportPrefix, text);
    return [start, end, use === "url" ? asDestination(path) : path];
  });
}
