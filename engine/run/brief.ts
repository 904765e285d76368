// All that whoever works on a ticket needs to know. An agent's own file says nothing of any flow.
import { type IsOwnFile, noteForReader, noteForWriter } from "./file-notes.ts";
import { type Json, nameOf, type Path, type Program, type Read, type WorkStep } from "./program.ts";
import { isIncomplete, stageResultsIn } from "./schema.ts";
import { fence, listOf, paragraphs, singleLine } from "./text.ts";
import type { Ticket } from "./ticket.ts";

export const STATUS_MEANINGS = [
  "`pass`: the work is done, and the stage saw that it works. Never a guess.",
  "`pass-with-gap`: the work is done, but some of it is unproven. Each entry of `gaps` says what, and what would prove it.",
  "`blocked`: the stage met an obstacle that it could not get past. This is a correct result; an unobserved pass is not.",
  "`halt`: going on would be wrong or unsafe.",
];

const WITHOUT_VALUES = {
  block: "Wait until it is done. Answer `no` only if it never will be, which blocks the run.",
  skip: "If it is not done yet, do not wait: answer `no`, and the run goes on without its values.",
  "use-latest": "If it is not done yet, do not wait: answer `no`, and the run goes on with the earlier values.",
};

export interface BriefOptions {
  readonly request?: string;
  /** How an agent hands in its result. */
  readonly howToReturn?: string;
  /** Absent for a driver that has no files. */
  readonly isOwnFile?: IsOwnFile;
}

export function briefOf(program: Program<unknown>, ticket: Ticket, options: BriefOptions): string {
  const { visit, part, fault } = ticket;
  const { step, scope, reads = [] } = visit;
  const work = "reads" in step && part?.kind !== "fetch" ? step : undefined;
  const noted = (read: Read): Read => ({ ...read, note: noteForReader(program, read, ticket, options.isOwnFile) });
  const writes = !part || part.kind === "consolidation" ? (work?.writes ?? []) : [];
  const text = paragraphs(
    `# ${singleLine(nameOf(step))} of the flow ${singleLine(program.name)}`,
    `Ticket: ${ticket.id}`,
    fault && `This is the second and last try. The first result was refused: ${singleLine(fault)}`,
    scope.item && `This is for item ${scope.item.index + 1} of \`${scope.item.map.over.name}\`.`,
    part?.text(),
    work && dutiesOf(work),
    program.isFlat &&
      ticket.kind === "agent" &&
      "Do the work yourself, and start no other agent. If you cannot finish, say what stopped you.",
    work?.task && `## Task\n\n${fence(work.task)}`,
    options.request && `## The user's request\n\n${fence(options.request)}`,
    work &&
      work.reads.length > 0 &&
      paragraphs("## Values", ...work.reads.map((read, index) => valueText(noted(read), reads[index]))),
    resultText(
      ticket,
      writes.map((path) => ({ ...path, note: noteForWriter(program, path, ticket) })),
      options,
    ),
  );
  return `${text}\n`;
}

function dutiesOf(step: WorkStep): string {
  return paragraphs(
    step.kind === "gate" &&
      `A person must decide this. Show them what is ready, and wait for their answer. Never answer for them, and take no action that they have not asked for. If they will give no answer, decline the ticket, which blocks the run.\n\n${fence(step.action)}`,
    step.kind === "async" &&
      `Someone outside the team does this step. Look for their values where each one lives, or else ask the user. ${WITHOUT_VALUES[step.policy]}`,
    step.checks &&
      `You check the work of ${singleLine(step.checks.join(", "))}. Judge the work itself against its goal.`,
    step.holds && `Nothing else uses these until you are done: ${singleLine(step.holds.join(", "))}.`,
  );
}

function valueText({ name, note, outside, schema, hidesReasons }: Read, value: Json | undefined): string {
  const hidden = new Set<unknown>(hidesReasons ? stageResultsIn(value, schema) : []);
  function withoutReasons(this: unknown, key: string, member: unknown) {
    return key === "reason" && hidden.has(this) ? undefined : member;
  }
  return paragraphs(
    `### ${singleLine(name)}`,
    note,
    outside &&
      `Fetch its present value from: ${outside}${value === undefined ? "" : "\n\nThe last that the run knows is below."}`,
    value === undefined
      ? !outside && "It has no value."
      : fence(hidden.size > 0 ? JSON.parse(JSON.stringify(value, withoutReasons)) : value),
    value !== undefined && isIncomplete(value, schema) && "Some of its members have no value yet.",
  );
}

function resultText({ kind, schema }: Ticket, writes: readonly Path[], { howToReturn }: BriefOptions): string | false {
  if (kind === "gate" && writes.length === 0) return false;
  const notes = writes.flatMap(({ name, note, outside }) => {
    const store =
      outside &&
      (kind === "outside" ? `It lives at: ${outside}` : `Store it there too, or say that you could not: ${outside}`);
    return note || store ? `\`${name}\`: ${[note, store].filter(Boolean).join(" ")}` : [];
  });
  const json = JSON.stringify(schema);
  return paragraphs(
    "## Result",
    `The result is one JSON object that fits this schema. Never make up a value.${kind === "agent" && howToReturn ? ` ${howToReturn}` : ""}`,
    `\`\`\`json\n${json}\n\`\`\``,
    listOf(notes),
    json.includes('"title":"StageResult"') &&
      `Return a \`StageResult\` even if the work failed. Its \`reason\` says why it has its \`status\`:\n\n${listOf(STATUS_MEANINGS)}`,
  );
}
