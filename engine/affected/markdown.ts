import { bullets, code, codes, paragraphs, table } from "../plan/markdown.ts";
import type { Affected, AffectedTeam } from "./index.ts";

// A comment on GitHub holds 65,536 characters.
const MOST_CHARACTERS = 60_000;
const MOST_ROWS = 50;
const MOST_REASONS = 5;

const NOTES = {
  added: "This team is new.",
  removed: "This team was removed.",
  broken: "**This team does not compile.**",
  repaired: "This team did not load at the base, so all of it counts as added.",
  changed: undefined,
};

export function markdownOf({ base, teams }: Affected): string {
  let text = paragraphs(`## Agents affected since ${code(base)}`, teams.length === 0 && "None.");
  for (const [index, team] of teams.entries()) {
    const longer = paragraphs(text, sectionOf(team));
    if (longer.length > MOST_CHARACTERS) return `${paragraphs(text, leftOut(teams.length - index, "teams"))}\n`;
    text = longer;
  }
  return `${text}\n`;
}

function sectionOf({ name, config, change, sources, agents, others, files, edited, packages }: AffectedTeam): string {
  const reasons = (paths: readonly string[]) =>
    codes(paths.slice(0, MOST_REASONS)) +
    (paths.length > MOST_REASONS ? ` and ${paths.length - MOST_REASONS} more` : "");
  const changes = (heading: string, rows: readonly (readonly [string, string, readonly string[]])[]) =>
    paragraphs(
      table(
        [heading, "Change", "Because of"],
        rows.slice(0, MOST_ROWS).map(([what, how, because]) => [code(what), how, reasons(because)]),
      ),
      rows.length > MOST_ROWS && leftOut(rows.length - MOST_ROWS, "rows"),
    );
  const fileTable = changes(
    "File",
    files.map((file) => [file.path, file.change, file.because]),
  );
  return paragraphs(
    `### ${code(name)} in ${code(config)}`,
    NOTES[change],
    change === "changed" && files.length === 0 && sources.length > 0 && `No output changes with ${reasons(sources)}.`,
    changes(
      "Agent",
      agents.map((agent) => [agent.name, agent.change, agent.because]),
    ),
    changes(
      "Skill, command or rule",
      others.map((each) => [`${each.kind} ${each.name}`, each.change, each.because]),
    ),
    fileTable && paragraphs("<details><summary>Files</summary>", fileTable, "</details>"),
    bullets([
      packages.length > 0 && `Changed npm packages, whose effects are not listed: ${reasons(packages)}`,
      edited.length > 0 && `Changed with no change to a source: ${reasons(edited)}`,
    ]),
  );
}

function leftOut(count: number, what: string): string {
  return `More ${what} (${count}) are left out. \`--json\` lists them all.`;
}
