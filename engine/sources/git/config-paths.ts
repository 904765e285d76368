import { isMap, isScalar, parseDocument, visit } from "yaml";

/**
 * The paths that a config names, so that an import takes those and not its whole repository.
 * Mistakes in the config are left for the loader to report.
 */
export function pathsNamedIn(text: string): { folders: string[]; configs: string[] } {
  const document = parseDocument(text, { merge: true, uniqueKeys: false });
  const subFlows: unknown[] = [];
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "flow" && isScalar(value)) subFlows.push(value.value);
    },
  });
  const config = isMap(document.contents) ? plainValueOf(() => document.toJS()) : undefined;
  const skills = member(config, "skills");
  const sources = [...valuesOf(member(skills, "atomic")), ...valuesOf(member(skills, "roles"))];
  return {
    folders: sources.map((source) => member(source, "path") ?? source).filter(isText),
    configs: [...valuesOf(member(config, "imports")), ...subFlows].filter(isText),
  };
}

/** An alias that dangles, or that expands without bound, throws. */
function plainValueOf(convert: () => unknown): unknown {
  try {
    return convert();
  } catch {
    return undefined;
  }
}

function member(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
}

function valuesOf(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value) : [];
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
