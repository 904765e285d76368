// The types of the Vite plugin's virtual modules.
import type { Overview } from "../queries/overview.ts";
import { unique } from "../support/collections.ts";
import { MODULE_ID, moduleIdOf, moduleIdsOf } from "./module-ids.ts";
import { TYPES_MARK } from "./types-file.ts";
import { withoutIgnored } from "./without-ignored.ts";

const UNCHECKED = "// biome-ignore-all format: generated\n/* eslint-disable */\n";

/** `wouldAdd` says whether git would add the types' file, which must then name no source that git ignores. */
export function moduleTypesOf(all: readonly Overview[], wouldAdd: () => boolean = () => true): string {
  const teams = all.some(({ ignored }) => ignored.length > 0) && wouldAdd() ? all.map(withoutIgnored) : all;
  const [first] = teams as [Overview];
  const owners = new Map<string, number>();
  for (const id of teams.flatMap(moduleIdsOf)) owners.set(id, (owners.get(id) ?? 0) + 1);
  const modules = [
    ...teamModules(MODULE_ID, first),
    ...[...owners].flatMap(([id, count]) => (count === 1 ? itemModule(MODULE_ID, id) : [])),
    ...(teams.length > 1 ? teams : []).flatMap((team) => [
      ...teamModules(moduleIdOf(team), team),
      ...moduleIdsOf(team).map((id) => itemModule(moduleIdOf(team), id)),
    ]),
  ];
  const shared = [sharedModule("agent", AGENT, FIELDS)];
  if (teams.some(({ texts }) => texts.length > 0)) shared.push(sharedModule("item", TEXT, TEXT_FIELDS));
  return [`// ${TYPES_MARK}. Edits are overwritten.\n${UNCHECKED}`, ...shared, ...modules].join("\n");
}

function declare(id: string, body: string): string {
  return `declare module ${JSON.stringify(id)} {\n${body.trimEnd().replace(/^(?=.)/gm, "  ")}\n}\n`;
}

const AGENT = 'import("skillkiln/client").CompiledAgent';
const FIELDS = [
  "name",
  "description",
  "prompt",
  "settings",
  "allowedTools",
  "userOnly",
  "modelOnly",
  "leaf",
  "supportFiles",
];
const TEXT = 'import("skillkiln/client").CompiledText';
const TEXT_FIELDS = ["id", "name", "description", "text", "fields", "paths", "files"];

function sharedModule(name: string, type: string, fields: readonly string[]): string {
  const exports = fields.map((field) => `export const ${field}: typeof ${name}.${field};\n`);
  return declare(`skillkiln-env:${name}`, `const ${name}: ${type};\n${exports.join("")}export default ${name};`);
}

function itemModule(base: string, id: string): string {
  const shared = `skillkiln-env:${id.startsWith("agents/") ? "agent" : "item"}`;
  return declare(`${base}/${id}`, `export * from "${shared}";\nexport { default } from "${shared}";`);
}

function teamModules(base: string, { agents, texts, flows, declarations }: Overview): string[] {
  const names = agents.map(({ name }) => `\n  | ${JSON.stringify(name)}`).join("") || " never";
  const team = `export type AgentName =${names};

${declarations}
export const team: { readonly name: string; readonly orchestrator?: AgentName };
export const flow: import("skillkiln/client").FlowView;
export const flows: readonly (import("skillkiln/client").FlowView & { readonly name: keyof FlowStates })[];
export const agents: readonly (import("skillkiln/client").AgentSummary & { readonly name: AgentName })[];
export const program: ${flows.length > 0 ? 'import("skillkiln/run").Program<TeamState>' : "undefined"};
export const programs: { readonly [Name in keyof FlowStates]: import("skillkiln/run").Program<FlowStates[Name]> };
const all: { team: typeof team; flow: typeof flow; flows: typeof flows; agents: typeof agents };
export default all;`;
  const list = `const agents: readonly (${AGENT} & { readonly name: import(${JSON.stringify(base)}).AgentName })[];
export default agents;`;
  const lists = unique(texts.map((id) => id.slice(0, id.indexOf("/")))).map((kind) =>
    declare(`${base}/${kind}`, `const ${kind}: readonly ${TEXT}[];\nexport default ${kind};`),
  );
  return [declare(base, team), declare(`${base}/agents`, list), ...lists];
}
