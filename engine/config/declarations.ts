import { memoized } from "../support/collections.ts";
import type { Origin } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import type { AgentSettings, AtomicSkill, ComposedSkill, Role } from "./model.ts";

export interface SkillDeclaration extends AtomicSkill {
  /** Undefined when the source does not resolve, which is reported. */
  readonly folder?: string;
  /** It comes from `skills.standalone`, and so is also shipped whole. */
  readonly standalone?: true;
  /** Something else has its name, so only `skills/<name>` refers to it. */
  readonly isShadowed?: boolean;
}

export interface RoleDeclaration {
  readonly kind: "role";
  /** The role's name, or `<category>-<name>` where that clashes. */
  readonly name: string;
  readonly references: readonly string[];
  readonly role: Omit<Role, "rules">;
  readonly at: Origin;
}

/** Everything that has a name in the config's one namespace. */
export type Declaration = SkillDeclaration | ComposedSkill | RoleDeclaration;

/** Members by every name that refers to them. */
export const byReference = memoized((declarations: readonly Declaration[]): ReadonlyMap<string, Declaration> => {
  const index = new Map<string, Declaration>();
  for (const declared of declarations) for (const reference of referencesOf(declared)) index.set(reference, declared);
  return index;
});

export function referencesOf(declared: Declaration): readonly string[] {
  if (declared.kind === "role") return declared.references;
  if (declared.kind === "composed" || !declared.standalone) return [declared.name];
  return [`skills/${declared.name}`, declared.name].slice(0, declared.isShadowed ? 1 : 2);
}

/** What holds its settings. A role's is its whole file. */
export function originOf(declared: Declaration): Origin {
  return declared.kind === "role" ? { file: declared.role.file, path: [] } : declared.at;
}

export function settingsOf(declared: Declaration): AgentSettings {
  return declared.kind === "atomic" ? {} : declared.kind === "role" ? declared.role.settings : declared.settings;
}

/** What has a text of its own: a skill, a role, or a Markdown agent that another agent composes. */
export type Leaf = SkillDeclaration | RoleDeclaration | ComposedSkill;

/** The parts that make up a declaration, depth first. One that is reached twice keeps its first place. */
export function leavesOf(declarations: readonly Declaration[], root: Declaration): Leaf[] {
  const index = byReference(declarations);
  const seen = new Set<Declaration>();
  const leaves: Leaf[] = [];
  const visit = (declared: Declaration | undefined, depth: number) => {
    if (!declared || seen.has(declared) || depth > limits.compositionDepth) return;
    seen.add(declared);
    if (declared.kind !== "composed" || (declared.markdown && depth > 0)) leaves.push(declared);
    if (declared.kind === "composed") for (const reference of declared.compose) visit(index.get(reference), depth + 1);
  };
  visit(root, 0);
  return leaves;
}
