import type { FlowInput } from "../flow/input.ts";
import { flowOf } from "../flow/resolve.ts";
import type { RecordType, ValueType } from "../flow/value-type.ts";

/** TypeScript declarations of the state's types, and of the state itself as `TeamState`. */
export function stateDeclarations(input: FlowInput): string {
  const { records, fields } = flowOf(input).state;
  const taken = new Set(["TeamState"]);
  const names = new Map<RecordType, string>();
  for (const record of records) {
    // Every reserved word starts in lower case, so a capital keeps clear of them all.
    let name = record.name.replace(/[^\p{ID_Continue}]/gu, "_").replace(/^[a-z]/, (letter) => letter.toUpperCase());
    if (!/^\p{ID_Start}/u.test(name)) name = `_${name}`;
    while (taken.has(name)) name += "_";
    taken.add(name);
    names.set(record, name);
  }

  const typeText = (type: ValueType): string => {
    if (type.kind === "enum") return [...type.values].map((value) => JSON.stringify(value)).join(" | ");
    if (type.kind === "list")
      return type.item.kind === "enum" ? `(${typeText(type.item)})[]` : `${typeText(type.item)}[]`;
    if (type.kind === "record") return names.get(type)!;
    return type.kind === "bool" ? "boolean" : type.kind;
  };
  const declare = (name: string, members: readonly (readonly [string, ValueType])[]): string => {
    const lines = members.map(
      ([key, type]) => `  ${/^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key)}: ${typeText(type)};\n`,
    );
    return `export interface ${name} {\n${lines.join("")}}\n`;
  };
  return [
    ...records.map((record) => declare(names.get(record)!, [...record.members])),
    declare(
      "TeamState",
      [...fields].map(([name, { type }]) => [name, type]),
    ),
  ].join("\n");
}
