import type { Config } from "../config/model.ts";
import { isSkillfoldFile } from "../config/names.ts";
import type { CastMember, FlowInput } from "../flow/input.ts";
import { indexOf, type Member, referencesOf } from "./member.ts";

export function flowInputFrom(config: Omit<Config, "skills">, cast: readonly Member[]): FlowInput {
  const index = indexOf(cast);
  const describe = (member: Member): CastMember => {
    const { name, kind, at } = member;
    const references = referencesOf(member);
    if (kind === "atomic") return { name, references, kind, composes: [], at };
    if (kind === "role") {
      return { name, references, kind, description: member.role.description, composes: [], role: member.role, at };
    }
    const { description, settings, emit } = member;
    const composes = member.compose.map((reference) => index.get(reference)?.name ?? reference);
    return {
      name,
      references,
      kind,
      description,
      composes,
      access: settings.access,
      isolation: settings.isolation,
      helper: !emit,
      at,
    };
  };
  const { name, state, resources, team } = config;
  return { name, skillfold: isSkillfoldFile(config.file), cast: cast.map(describe), state, resources, team };
}
