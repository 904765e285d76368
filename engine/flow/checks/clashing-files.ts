import { groupBy } from "../../support/collections.ts";
import { error, type Finding } from "../../support/diagnostic.ts";
import { fileKeyOf } from "../location.ts";
import type { Flow } from "../model.ts";
import { distinct } from "../routes.ts";
import { faultOfPath, type RunFile, runFilesOf } from "../run-files.ts";

/** All flows run in one project, so their files must be able to exist side by side. */
export function clashingFiles(flows: readonly Flow[]): Finding[] {
  const sound = flows.map((flow) => ({
    flow,
    files: runFilesOf(flow).filter((each) => faultOfPath(each) === undefined),
  }));
  const byKey = groupBy(
    sound.flatMap(({ files }) => files),
    ({ file }) => fileKeyOf(file),
  );
  const findings = sound.flatMap(({ flow, files }) =>
    files.flatMap((each) => {
      const fault = clashOf(each, byKey, flow.input.team?.settingsFile);
      const problem = { code: "invalid-location", message: `"${each.file}" ${fault}`, help: "Give it another path." };
      return fault ? error(each.at, problem) : [];
    }),
  );
  return distinct(findings, ({ at }) => [at]);
}

function clashOf({ file, field }: RunFile, byKey: ReadonlyMap<string, RunFile[]>, settingsFile: string | undefined) {
  const key = fileKeyOf(file);
  if (settingsFile !== undefined && key === fileKeyOf(settingsFile)) return "is the flow's settings_file";
  if (field !== undefined && byKey.get(key)!.some((other) => other.field === undefined))
    return "is a flow's status_file";
  const folders = [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index));
  const [outer] = folders.flatMap((folder) => byKey.get(folder) ?? []);
  return (
    outer && `lies inside "${outer.file}", which is ${outer.field ? `the file of ${outer.field}` : "a status_file"}`
  );
}
