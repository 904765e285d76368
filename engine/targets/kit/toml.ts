import { stringify } from "smol-toml";
import { notice, type Serializer } from "./documents.ts";
import { unicodeEscape } from "./yaml.ts";

/** A multi-line string, which reads and diffs as the text does. The library would write one long line. */
function multiline(text: string): string {
  const escaped = text.replace(/\\|"(?=""|"?$)/g, "\\$&").replace(/[\0-\x08\x0b-\x1f\x7f]/g, unicodeEscape);
  return `"""\n${escaped}"""`;
}

/** TOML, with the prompt under `promptKey`. */
export function toml(promptKey: string): Serializer {
  return ({ path, fields, prompt }, context) => {
    const { [promptKey]: text = prompt.text(), ...rest } = fields;
    // The prompt goes after the plain keys and before the first table, whose key it would otherwise be.
    const others = `${stringify(rest).trimEnd()}\n`;
    const tables = others.search(/^\[|$(?![^])/m);
    const body = `${promptKey} = ${multiline(String(text))}\n`;
    return [{ path, content: `# ${notice(context)}\n${others.slice(0, tables)}${body}${others.slice(tables)}` }];
  };
}
