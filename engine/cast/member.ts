import type { AtomicSkill, ComposedSkill, Role } from "../config/model.ts";
import type { Origin } from "../diagnostic.ts";
import { limits } from "../limits.ts";

export interface SkillMember extends AtomicSkill {
  /** Undefined when the source does not resolve, which is reported. */
  readonly folder?: string;
}

export interface RoleMember {
  readonly kind: "role";
  /** The role's name, or `<category>-<name>` where that clashes. */
  readonly name: string;
  readonly references: readonly string[];
  readonly role: Omit<Role, "rules">;
  readonly at: Origin;
}

/** Everything that has a name in the config's one namespace. */
export type Member = SkillMember | ComposedSkill | RoleMember;

const indexes = new WeakMap<readonly Member[], Map<string, Member>>();

/** Members by every name that refers to them. */
export function indexOf(cast: readonly Member[]): ReadonlyMap<string, Member> {
  let index = indexes.get(cast);
  if (!index) {
    index = new Map();
    for (const member of cast) for (const reference of referencesOf(member)) index.set(reference, member);
    indexes.set(cast, index);
  }
  return index;
}

export function referencesOf(member: Member): readonly string[] {
  return member.kind === "role" ? member.references : [member.name];
}

/** The skills and roles that make up a member, depth first. One that is reached twice keeps its first place. */
export function leavesOf(cast: readonly Member[], root: Member): (SkillMember | RoleMember)[] {
  const index = indexOf(cast);
  const seen = new Set<Member>();
  const leaves: (SkillMember | RoleMember)[] = [];
  const visit = (member: Member | undefined, depth: number) => {
    if (!member || seen.has(member) || depth > limits.compositionDepth) return;
    seen.add(member);
    if (member.kind !== "composed") leaves.push(member);
    else for (const reference of member.compose) visit(index.get(reference), depth + 1);
  };
  visit(root, 0);
  return leaves;
}
