import type { Located, Location } from "../../config/model.ts";
import { error, type Finding, warning, within } from "../../support/diagnostic.ts";
import { suggest } from "../../support/spelling.ts";
import type { Flow } from "../model.ts";
import { faultOfPath, runFilesOf } from "../run-files.ts";

const code = "invalid-location";

export function invalidLocation(flow: Flow): Finding[] {
  const ofFiles = runFilesOf(flow).flatMap((each) => {
    const fault = faultOfPath(each);
    const help = `Name a file inside the project, from its root, such as ${each.field ? ".work/spec.md" : "STATUS.md"}.`;
    return fault === undefined ? [] : error(each.at, { code, message: `"${each.file}" ${fault}`, help });
  });
  const fields = [...flow.state.fields.values()];
  return [
    ...ofFiles,
    ...fields.flatMap(({ declared }) => (declared.location && faultOf(declared.location, flow)) ?? []),
  ];
}

function faultOf({ value, at }: Located<Location>, { agents, input }: Flow): Finding | undefined {
  if (value.form === "file") return undefined;
  if (value.form !== "skill") {
    if (/^[\w.-]+\/[\w.-]+$/.test(value.repo)) return undefined;
    const problem = { code, message: `"${value.repo}" is not a GitHub repository`, help: "Write it as owner/name." };
    // skillfold accepts any text here.
    return (input.skillfold ? warning : error)(within(at, value.form, "repo"), problem);
  }
  const skill = agents.skill(value.skill);
  if ("code" in skill) return error(within(at, "skill"), skill);
  const [first = ""] = value.path.split("/");
  const namespaces = input.resources.filter(({ group }) => group === value.skill).map(({ namespace }) => namespace);
  if (namespaces.includes(first)) return undefined;
  const declare = `Give its base URL under resources.${value.skill}.${first}.`;
  if (namespaces.length === 0) {
    const message = `${value.skill} has no resources, so the plan names this location without a URL`;
    return warning(within(at, "skill"), { code: "unresolved-location", message, help: declare });
  }
  const message = `The resources of ${value.skill} have no namespace "${first}"`;
  return error(within(at, "path"), { code, message, help: suggest(first, namespaces) ?? declare });
}
