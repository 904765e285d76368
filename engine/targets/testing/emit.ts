import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { builtInTargets } from "../index.ts";
import { standIn, standInContext } from "../stand-in.ts";

export const targetNamed = (name) => builtInTargets.find((target) => target.name === name);

export const textOf = ({ content }) => (typeof content === "string" ? content : content.join(""));

/** A file's keys and prompt, as its tool reads them. Like several loaders, it ends frontmatter at any "---". */
export function parseOutput(path, text) {
  if (path.endsWith(".roomodes")) {
    const { roleDefinition, ...fields } = JSON.parse(text);
    return { fields, body: roleDefinition };
  }
  if (path.endsWith(".toml")) {
    const { developer_instructions, prompt, ...fields } = parseToml(text);
    return { fields, body: developer_instructions ?? prompt };
  }
  const [, frontmatter, body] = /^---\n([^]*?)---\n([^]*)$/.exec(text);
  return { fields: parseYaml(frontmatter), body };
}

/** Emits one agent. `fields` and `body` are those of its first file. */
export function emitWith(name, settings = {}, more = {}, team = {}) {
  const target = typeof name === "string" ? targetNamed(name) : name;
  const context = standInContext(target);
  const agent = { ...standIn("helper", "Helps.", settings), ...more };
  const { files, findings } = target.emitAgent(agent, { ...context, team: { ...context.team, ...team } });
  return {
    files,
    findings,
    paths: files.map(({ path }) => path),
    reports: findings.map(({ severity, at }) => `${severity} ${at.path.at(-1)}`),
    ...parseOutput(files[0].path, textOf(files[0])),
  };
}
