import type { Files } from "../files/files.ts";
import { atKey, error, located, type Report, startOf, warning } from "../support/diagnostic.ts";
import { overrideFileOf } from "../support/names.ts";
import type { ConfigFile } from "./config-file.ts";
import { layered, ownDefinitions } from "./definitions.ts";
import { flowSectionsOf } from "./flow-sections.ts";
import { Loader } from "./loader.ts";
import type { Config } from "./model.ts";
import { withPrivateValues } from "./private-values.ts";
import { setupOf } from "./setup.ts";
import { reportSharedConflicts } from "./subflow-conflicts.ts";
import { checkTrust } from "./trust.ts";

/** The root config with everything merged in. Undefined when errors leave too little to check further. */
export function loadConfig(
  files: Files,
  file: string,
  report: Report,
  isIgnored: (file: string) => boolean = () => false,
): Config | undefined {
  const loader = new Loader(files, report);
  const root = loader.read(file);
  const overrideFile = overrideFileOf(file, files);
  const override = overrideFile === undefined ? undefined : loader.read(overrideFile);
  if (!root) return undefined;
  if (root.raw.name === undefined) {
    const help = "Start the file with `name: my-team`.";
    report(error(startOf(file), { code: "missing-key", message: "The team needs a `name`, as text", help }));
  }
  if (override) checkOverride(override, report);

  let definitions = loader.definitions(root);
  const flows = flowSectionsOf(loader, override ? [root, override] : [root], definitions.state, report);
  for (const [subflow, at] of loader.subflows) {
    // Its state has gone to the flows that use it.
    const added = { ...loader.definitions(subflow), state: new Map() };
    reportSharedConflicts(files, definitions, added, at, report);
    definitions = layered([definitions, added, definitions]);
  }
  const overlaid = override ? layered([definitions, ownDefinitions(override, report)]) : definitions;
  if (!loader.complete) return undefined;

  // Where git ignores the root config too, it is the whole project that is left out, and no import of it is special.
  const isPrivate = (layer: ConfigFile) =>
    layer === override ||
    (layer !== root && !loader.remote.has(layer.file) && isIgnored(layer.file) && !isIgnored(file));
  const privateFiles = overlaid.layers.filter(isPrivate).map((layer) => layer.file);
  const skills = withPrivateValues([...overlaid.skills.values()], definitions.skills.values(), privateFiles).map(
    (skill) => (skill.kind === "roles" ? { ...skill, isRemote: loader.remote.has(skill.at.file) } : skill),
  );
  for (const skill of skills) {
    if (skill.kind === "composed" && loader.remote.has(skill.at.file))
      checkTrust(skill, skill.settings, root.raw.trust, report);
  }
  const { version, description, author, marketplace, acceptLoss = {} } = { ...root.raw, ...override?.raw };
  const setup = setupOf({ root, override, layers: overlaid.layers, remote: loader.remote, privateFiles }, report);
  const listing = override?.raw.targets ? override : root;
  return {
    file,
    name: root.raw.name ?? "team",
    version,
    description,
    author,
    marketplace: typeof marketplace === "string" ? { name: marketplace } : marketplace,
    targets: listing.raw.targets?.map((name, index) => located(name, { file: listing.file, path: ["targets", index] })),
    acceptLoss,
    skills,
    setup,
    state: [...overlaid.state.values()],
    resources: [...overlaid.resources.values()],
    flows,
    flowIntact: loader.flowIntact,
    override: override?.file,
    privateFiles,
    holdsSecrets:
      loader.hasPassword ||
      setup.variables.some(({ privateAt }) => privateAt) ||
      skills.some(
        (skill) => "privateValues" in skill || ("vars" in skill && skill.vars && privateFiles.includes(skill.at.file)),
      ),
  };
}

function checkOverride({ file, raw }: ConfigFile, report: Report): void {
  const help = "Put it in the main config.";
  for (const key of ["imports", "trust"] as const) {
    const message = `A local override cannot have \`${key}\``;
    if (raw[key]) report(error(atKey({ file, path: [key] }), { code: "unknown-key", message, help }));
  }
  if (raw.name !== undefined) {
    const message = "A local override cannot rename the team";
    report(warning(atKey({ file, path: ["name"] }), { code: "ignored-setting", message, help }));
  }
}
