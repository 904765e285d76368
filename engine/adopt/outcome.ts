// What a proposal means for the user: what is taken, and what they should know about it.
import { type Finding, startOf, warning } from "../support/diagnostic.ts";
import { slugOf } from "../support/names.ts";
import { parentOf } from "../support/paths.ts";
import { type Choice, isInstructions } from "./choose.ts";
import { wordsOf } from "./content.ts";
import { sourceOf } from "./copies.ts";
import { isNamedByFile } from "./formats/agents.ts";
import type { Adopted, Found } from "./model.ts";
import type { Proposal } from "./proposal.ts";

function adoptedOf({ path, place }: Found, { name, found: { kind } }: Choice, more: Partial<Adopted>): Adopted {
  return { kind, name, file: path, target: place.target, ...(place.listed && { isKnown: true }), ...more };
}

/** Such a twin is listed beside the source, and a build takes the two for one rule only while they are equal. */
const isSecondSource = (twin: Found, { succeeded }: Proposal) => isInstructions(twin) && !succeeded.has(twin);

export function adoptedIn(proposal: Proposal): Adopted[] {
  return proposal.choices.flatMap((choice) => {
    const { found, twins } = choice;
    const copy = choice.isCopied ? sourceOf(choice) : undefined;
    const isKnown = found.place.listed && (true as const);
    return [
      adoptedOf(found, choice, { copy }),
      ...twins.map((twin) =>
        adoptedOf(twin, choice, isSecondSource(twin, proposal) ? {} : { copy, sameAs: found.path, isKnown }),
      ),
    ];
  });
}

export function warningsAbout(proposal: Proposal): Finding[] {
  const { choices, succeeded, claims } = proposal;
  const staysAsItIs = (found: Found) => isInstructions(found) && !claims.some(({ path }) => path === found.file);
  const fresh = choices.filter(({ found }) => !found.place.listed);
  return [
    ...fresh.flatMap(renamings),
    ...fresh.flatMap(unkeptSettings),
    ...choices.flatMap(unkeptDescriptions),
    ...[...succeeded].flatMap(([found, source]) => (staysAsItIs(found) ? staysBeside(found, source) : [])),
    ...choices.flatMap(({ found, twins }) =>
      twins.filter((twin) => !twin.place.listed && isSecondSource(twin, proposal)).map((twin) => mayDrift(twin, found)),
    ),
    ...nearCopies(fresh.map(({ found }) => found)),
  ];
}

function renamings({ found, twins, name, differsFrom, keepsIdentity }: Choice): Finding[] {
  if (differsFrom) {
    const inItsTool = keepsIdentity
      ? ""
      : `, and "${slugOf(found.name)}" will be that one in ${found.place.target ?? "every tool"}`;
    const message = `${found.path} differs from ${differsFrom.path}, so it is taken as "${name}"${inItsTool}`;
    const help = "If the two should be one, merge them and delete the copy.";
    return [warning(startOf(found.file), { code: "copies-differ", message, help })];
  }
  return [found, ...twins].flatMap(({ spelling, file, name: identity, place }) => {
    if (!spelling || !isNamedByFile(spelling.tool) || identity === name || place.target === undefined) return [];
    const message = `${place.target} knows an agent by its file, so the next build turns "${identity}" into "${name}"`;
    const help = "Change what starts it by its file's name, such as scripts and other agents' handoffs.";
    return warning(startOf(file), { code: "renamed", message, help });
  });
}

/** A build only ever adds to such a file. */
function staysBeside({ file }: Found, source: string): Finding {
  const message = `${file} has the text of ${source}, which is the source, and a tool would load both`;
  return warning(startOf(file), { code: "not-adopted", message, help: `Delete ${file} before you build.` });
}

function mayDrift({ file }: Found, source: Found): Finding {
  const message = `${file} has the text of ${source.file}, but no build may replace it, so both are sources`;
  const help = "Edit both alike, or each tool gets both texts. Or delete one, and its line in the config.";
  return warning(startOf(file), { code: "copies-differ", message, help });
}

function unkeptSettings({ found, twins }: Choice): Finding[] {
  return [found, ...twins].flatMap(({ kind, file, unkept = [] }) => {
    const message = `${file} is taken without ${unkept.map((key) => `\`${key}\``).join(", ")}`;
    const help = `A ${kind} has no such setting here. If it matters, say it in the text, or exclude the source.`;
    return unkept.length > 0 ? warning(startOf(file), { code: "not-adopted", message, help }) : [];
  });
}

/** A tool's copy of a command may have a description where the source has none. One from its text is no loss. */
function unkeptDescriptions({ found, twins }: Choice): Finding[] {
  return twins.flatMap(({ file, place, fields }) => {
    const description = wordsOf(fields.description);
    if (found.kind !== "command" || found.fields.description || place.listed) return [];
    if (description === undefined || found.body.includes(description)) return [];
    const message = `${file} is merged with ${found.file}, which lacks its description`;
    const help = `To keep it, add \`description: ${JSON.stringify(description)}\` there.`;
    return warning(startOf(file), { code: "copies-differ", message, help });
  });
}

/** A CLAUDE.md and an AGENTS.md often began as copies. Both are taken, so each tool would read much of it twice. */
function nearCopies(all: readonly Found[]): Finding[] {
  const linesOf = ({ body }: Found) => new Set(body.split("\n").filter((line) => line.trim().length > 20));
  const instructions = all.filter(
    (found) => isInstructions(found) || (found.kind === "rule" && found.path === found.place.path),
  );
  const scopeOf = (found: Found) => (found.fields.paths ? parentOf(found.path) : ".");
  return instructions.flatMap((found, index) => {
    const lines = [...linesOf(found)];
    const first = instructions.slice(0, index).find((other) => {
      const theirs = scopeOf(other) === scopeOf(found) ? linesOf(other) : new Set();
      return lines.filter((line) => theirs.has(line)).length * 2 > Math.min(lines.length, theirs.size);
    });
    const message = `${found.path} is much like ${first?.path}, but differs. Both are taken, so each tool gets both`;
    const help = "Keep in one file what they share, and only the rest in the other.";
    return first ? warning(startOf(found.file), { code: "copies-differ", message, help }) : [];
  });
}
