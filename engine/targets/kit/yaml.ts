// Written by hand because YAML libraries leave "---" inside a value, where several loaders end the frontmatter.

export type Fields = Readonly<Record<string, unknown>>;

const PLAIN = /^[A-Za-z][\w ,.;()'/+-]*$/;
const MISREAD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$| $|---/i;
const UNESCAPED_BY_JSON = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;

function scalar(text: string): string {
  if (PLAIN.test(text) && !MISREAD.test(text)) return text;
  return JSON.stringify(text).replace(UNESCAPED_BY_JSON, unicodeEscape);
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** What follows a key's colon or an item's dash, through the last newline. */
function node(value: unknown, indent: string): string {
  if (typeof value === "string") return ` ${scalar(value)}\n`;
  if (typeof value !== "object" || value === null) return ` ${JSON.stringify(value)}\n`;
  if (!Array.isArray(value)) {
    const entries = yamlMap(value as Fields, indent);
    return entries === "" ? " {}\n" : `\n${entries}`;
  }
  if (value.length === 0) return " []\n";
  return `\n${value.map((item) => `${indent}- ${node(item, `${indent}  `).trimStart()}`).join("")}`;
}

/** A block mapping of JSON values. Keys whose value is undefined are left out. */
export function yamlMap(fields: Fields, indent = ""): string {
  let text = "";
  for (const key of Object.keys(fields)) {
    if (fields[key] !== undefined) text += `${indent}${scalar(key)}:${node(fields[key], `${indent}  `)}`;
  }
  return text;
}
