import { type Arguments, flagsOf } from "./arguments.ts";
import { COMMANDS } from "./commands/index.ts";
import { FLAGS } from "./flags.ts";
import { columns } from "./terminal.ts";

export function helpFor({ name, command }: Arguments): string {
  const flagRows = [...flagsOf(command), ...(name ? [] : (["version"] as const))].map((each) => {
    const flag = FLAGS[each];
    return [
      `${"short" in flag ? `-${flag.short},` : "   "} --${each}${"value" in flag ? ` <${flag.value}>` : ""}`,
      flag.help,
    ];
  });
  const usage = (each: string) => `${each} ${COMMANDS[each]?.operands ?? ""}`.trimEnd();
  if (name) return `${command.summary}.\n\nUsage: skillkiln ${usage(name)} [flags]\n\nFlags:\n${columns(flagRows)}`;
  return `Skillkiln proves a team of AI agents sound, and compiles the files that your tools load.

Usage: skillkiln [command] [flags]

Commands:
${columns(Object.entries(COMMANDS).map(([each, { summary }]) => [usage(each), summary]))}
Flags of build:
${columns(flagRows)}
Exit status: 0 for success, 1 for errors or stale output, 2 for wrong usage.
`;
}
