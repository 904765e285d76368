// Asks git itself about one place, for callers that have no graph. Each question starts a process, so ask rarely.
import { dirname } from "node:path";
import { orUndefined } from "../support/or-undefined.ts";
import { Repository } from "./repository.ts";
import { runGit } from "./run-git.ts";

/** `place` is absolute, and need not exist. The answer is `outside` if it lies in no repository. */
export function gitTreatmentOf(place: string, kind: "file" | "folder"): "added" | "ignored" | "outside" {
  const repository = Repository.around(kind === "folder" ? place : dirname(place));
  const path = repository?.pathOf(place);
  if (!repository || path === undefined) return "outside";
  if (path === ".") return "added";
  // The leading dot keeps a name that starts with a colon from being read as an option of the path.
  const named = `./${path}${kind === "folder" ? "/" : ""}`;
  return orUndefined(() => runGit(repository.top, ["check-ignore", "--quiet", "--", named])) ? "ignored" : "added";
}
