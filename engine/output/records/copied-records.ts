// A tool that caches outputs copies their records with them. A record names its config by a relative path, so a copy
// looks like the record of a config that has moved away. What tells them apart is where that config would have been.
import { dirname } from "node:path";
import { gitTreatmentOf } from "../../repository/ask-git.ts";
import { relativeTo } from "../../support/paths.ts";

/** Whether a record that names the config `gone` is a copy of one that `live` wrote. Both paths are absolute. */
export function isCopiedRecord(gone: string, live: string): boolean {
  const way = relativeTo(dirname(live), dirname(gone));
  if (way.split("/").some((name) => /^\.[^.]/.test(name))) return true;
  const isIgnored = (config: string) => gitTreatmentOf(dirname(config), "folder") === "ignored";
  return way !== "." && isIgnored(gone) && !isIgnored(live);
}
