import { castOf } from "../cast/cast.ts";
import { flowInputFrom } from "../cast/flow-input.ts";
import { loadConfig } from "../config/load.ts";
import { hasErrors } from "../diagnostic.ts";
import { readRole } from "../sources/roles.ts";
import { memoryFiles } from "./memory-files.ts";

/** A config's flow input. Skill folders need not exist. Throws if the config itself has errors. */
export function flowInputOf(yaml: string, otherFiles: Record<string, string> = {}, file = "skillkiln.yaml") {
  const files = memoryFiles({ ...otherFiles, [file]: yaml });
  const findings = [];
  const report = (finding) => findings.push(finding);
  const config = loadConfig(files, file, report);
  const cast = config && castOf(config, files, (category, path) => readRole(files, category, path, report), report);
  if (hasErrors(findings)) throw new Error(`Invalid config: ${JSON.stringify(findings, null, 1)}`);
  return flowInputFrom(config, cast);
}
