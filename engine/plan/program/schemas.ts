// The state's types as JSON Schema.
import { ITEM, lineage, type Place } from "../../flow/places.ts";
import { type RecordType, recordsIn, STAGE_RESULT, type ValueType } from "../../flow/value-type.ts";
import { objectOf, type Schema } from "../../run/schema.ts";

type Keys = readonly Place["key"][];

interface Property {
  readonly name: string;
  readonly type: ValueType;
  /** The members that the value may leave out. */
  readonly leftOut?: readonly Keys[];
  readonly isOptional?: boolean;
}

/** Records inside more records than this are given by reference, which also ends a type that contains itself. */
const MOST_INLINE = 3;

/** The keys that lead from one place to another inside it. */
export function keysBelow(outer: Place, place: Place): Keys {
  const places = lineage(place);
  return places
    .slice(0, places.indexOf(outer))
    .reverse()
    .map(({ key }) => key);
}

function withDefinitions(build: (inline: (type: ValueType, leftOut?: readonly Keys[]) => Schema) => Schema): Schema {
  const referred: RecordType[] = [];
  const refer = (record: RecordType) =>
    `t${referred.includes(record) ? referred.indexOf(record) : referred.push(record) - 1}`;

  function schemaOf(
    type: ValueType,
    leftOut: readonly Keys[],
    around: readonly ValueType[],
    mostAround: number,
  ): Schema {
    const below = (key: Place["key"]) => leftOut.filter(([first]) => first === key).map((keys) => keys.slice(1));
    if (type.kind === "enum") return { type: "string", enum: [...type.values] };
    if (type.kind === "list") return { type: "array", items: schemaOf(type.item, below(ITEM), around, mostAround) };
    if (type.kind !== "record")
      return { type: type.kind === "bool" ? "boolean" : type.kind === "number" ? "number" : "string" };
    if (leftOut.length === 0 && (around.includes(type) || around.length >= mostAround))
      return { $ref: `#/$defs/${refer(type)}` };
    const members = [...type.members].map(([name, member]) => [
      name,
      schemaOf(member, below(name), [...around, type], mostAround),
    ]);
    const required = [...type.members.keys()].filter((name) => !below(name).some((rest) => rest.length === 0));
    return { ...(type === STAGE_RESULT && { title: type.name }), ...objectOf(Object.fromEntries(members), required) };
  }

  const schema = build((type, leftOut = []) => schemaOf(type, leftOut, [], MOST_INLINE));
  const definitions = recordsIn(referred).map((record) => [refer(record), schemaOf(record, [], [], 1)]);
  return definitions.length > 0 ? { ...schema, $defs: Object.fromEntries(definitions) } : schema;
}

export const schemaOfType = (type: ValueType): Schema => withDefinitions((inline) => inline(type));

export function schemaOfObject(properties: readonly Property[]): Schema {
  return withDefinitions((inline) =>
    objectOf(Object.fromEntries(properties.map(({ name, type, leftOut }) => [name, inline(type, leftOut)])), [
      ...new Set(properties.flatMap(({ name, isOptional }) => (isOptional ? [] : name))),
    ]),
  );
}
