import { type AffectedTeam, affectedAsMarkdown, printable } from "../../engine/index.ts";
import { type Invocation, type Run, UsageError } from "../command.ts";
import { columns } from "../terminal.ts";

export const affected: Run = async (invocation) => {
  const { base, markdown, json } = invocation.flags;
  if (base === undefined) throw new UsageError("affected needs --base <ref>", "For example: --base origin/main");
  if (markdown && json) throw new UsageError("--markdown cannot go with --json");
  const { ok, diagnostics, value } = await invocation.team().affected(base);
  // Without a config, paths start at the working directory, also if a config lies above it.
  if (invocation.flags.config === undefined) invocation.showFrom(".");
  if (!value) return { ok, diagnostics };
  const text = markdown
    ? await affectedAsMarkdown(value)
    : value.teams.map((team) => textOf(team, invocation)).join("\n") || `No team is affected since ${base}.\n`;
  return { ok, diagnostics, json: value, text: printable(text) };
};

function textOf(
  { name, config, change, sources, agents, others, files, edited, packages }: AffectedTeam,
  invocation: Invocation,
): string {
  const listed = (paths: readonly string[]) => paths.map((path) => invocation.shown(path)).join(", ");
  const section = (heading: string, rows: string[][]) =>
    rows.length > 0 ? `  ${heading}\n${columns(rows, "    ")}` : "";
  return [
    `${name} (${invocation.shown(config)})${change === "changed" ? "" : `: ${change}`}\n`,
    section(
      "Agents",
      agents.map((agent) => [agent.change, agent.name, `because of ${listed(agent.because)}`]),
    ),
    section(
      "Skills, commands and rules",
      others.map((each) => [each.change, `${each.kind} ${each.name}`, `because of ${listed(each.because)}`]),
    ),
    section(
      "Files",
      files.map((file) => [file.change, invocation.shown(file.path)]),
    ),
    change === "changed" && files.length === 0 && sources.length > 0
      ? `  No output changes with ${listed(sources)}.\n`
      : "",
    section(
      "Changed npm packages, whose effects are not listed",
      packages.map((each) => [each]),
    ),
    section(
      "Changed with no change to a source",
      edited.map((path) => [invocation.shown(path)]),
    ),
  ].join("");
}
