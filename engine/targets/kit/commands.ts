import type { AgentFormat } from "./agent-format.ts";
import { inFolder, markdown, notice, promptOf, type Serializer } from "./documents.ts";

/**
 * A slash command, which only a user can start. Tools expand placeholders and run shell snippets in a command's
 * text, so it holds only a pointer to the instructions. `request` is the tool's placeholder for the user's words.
 */
export function command(path: AgentFormat["path"], request: string): AgentFormat {
  return {
    path,
    keeps: ["invocation"],
    lacks: "the orchestrator is a command, which runs with the settings of the session that invokes it",
    fields: () => ({ name: undefined }),
    serialize(document, context) {
      const instructions = inFolder(context, `support/${document.name}/ORCHESTRATOR.md`);
      const pointer = `Read all of \`${instructions}\` and follow it.${request && `\n\nThe user's request: ${request}`}\n`;
      return [
        ...markdown({ ...document, prompt: promptOf(pointer) }, context),
        { path: instructions, content: [`<!-- ${notice(context)} -->\n\n`, ...document.prompt.chunks] },
      ];
    },
  };
}

/** Adds a block to a file that the tool reads at the start of every session, to say how the team is run. */
export function announced(file: {
  readonly path: string;
  readonly tool: string;
  readonly maxFileBytes?: number;
}): Serializer {
  return (document, context) => {
    const { name, path } = document;
    const text =
      `<!-- ${notice(context)} -->\n## ${name}\n\n` +
      `In ${file.tool}, when the user asks for \`${name}\` or for its team's flow, follow \`${path}\`. ` +
      `It hands each step to an agent in \`${inFolder(context, "agents")}/\`.\n`;
    return [
      ...markdown(document, context),
      { type: "block", path: file.path, id: name, text, maxFileBytes: file.maxFileBytes },
    ];
  };
}
