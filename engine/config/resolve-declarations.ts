import type { Files } from "../files/files.ts";
import { linkAsTextOnTheWay } from "../files/link-as-text.ts";
import { resolveSource } from "../sources/resolve.ts";
import { atKey, error, type Report } from "../support/diagnostic.ts";
import { isRoleFileName, LONGEST_NAME } from "../support/names.ts";
import type { Declaration, RoleDeclaration } from "./declarations.ts";
import type { Config, Role, RoleFolder } from "./model.ts";
import { checkTrust, isThirdParty } from "./trust.ts";

type RoleReader = (category: string, file: string) => Omit<Role, "rules">;

/** Resolves every source and gives each role its name. */
export function resolveDeclarations(config: Config, files: Files, readRole: RoleReader, report: Report): Declaration[] {
  const declarations: Declaration[] = [];
  const roles: Omit<Role, "rules">[] = [];
  const remote = new Set<Omit<Role, "rules">>();
  for (const skill of config.skills) {
    if (skill.kind === "composed") {
      declarations.push(skill);
      continue;
    }
    const resolved = resolveSource(files, skill.source, skill.at.file, skill.kind === "roles" ? "roles" : "skill");
    if ("problem" in resolved) report(error(skill.at, resolved.problem));
    const folder = "path" in resolved ? resolved.path : undefined;
    if (skill.kind === "atomic") declarations.push({ ...skill, folder });
    else if (folder) {
      const own = roleFilesIn(files, folder, skill, report).map((file) => readRole(skill.name, file));
      if (skill.isRemote || isThirdParty(skill.source, folder)) for (const role of own) remote.add(role);
      roles.push(...own);
    }
  }
  const named = nameRoles(roles, declarations, report);
  for (const { name, role } of named) {
    if (remote.has(role))
      checkTrust({ name, at: { file: role.file, path: [] } }, role.settings, config.setup.trust, report);
  }
  return [...declarations, ...named];
}

function roleFilesIn(files: Files, folder: string, { at }: RoleFolder, report: Report): string[] {
  const listing = files.folder(folder);
  const names = (listing.kind === "folder" ? listing.entries : [])
    .filter(({ name, type }) => type !== "folder" && isRoleFileName(name))
    .map(({ name }) => name)
    .sort((a, b) => Number(a.toLowerCase() > b.toLowerCase()) - Number(a.toLowerCase() < b.toLowerCase()));
  if (names.length === 0) {
    const message = listing.kind === "folder" ? `${folder} has no role files` : `There is no readable folder ${folder}`;
    const help = "Name the folder that holds one *.yaml file per role.";
    report(error(at, linkAsTextOnTheWay(files, folder) ?? { code: "missing-roles", message, help }));
  }
  return names.map((name) => `${folder}/${name}`);
}

function nameRoles(
  roles: readonly Omit<Role, "rules">[],
  skills: readonly Declaration[],
  report: Report,
): RoleDeclaration[] {
  if (roles.length === 0) return [];
  const uses = new Map<string, number>();
  for (const { name } of [...skills, ...roles]) uses.set(name, (uses.get(name) ?? 0) + 1);
  const taken = new Map(skills.map(({ name, at }) => [name, at.file]));
  return roles.flatMap((role) => {
    const qualified = `${role.category}/${role.name}`;
    const unique = uses.get(role.name) === 1;
    const name = unique ? role.name : `${role.category}-${role.name}`;
    const at = { file: role.file, path: ["name"] };
    const other = taken.get(name);
    if (other !== undefined || name.length > LONGEST_NAME) {
      const fault = other === undefined ? `is over ${LONGEST_NAME} characters` : `is also defined in ${other}`;
      const message = `The role ${qualified} becomes the agent "${name}", which ${fault}`;
      report(error(atKey(at), { code: "duplicate-name", message, help: "Rename the role." }));
      return [];
    }
    taken.set(name, role.file);
    return [{ kind: "role", name, references: unique ? [name, qualified] : [qualified, name], role, at }];
  });
}
