import { parseArgs } from "node:util";
import { suggest } from "../engine/index.ts";
import { type Command, UsageError } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { FLAGS, type FlagName, type Flags } from "./flags.ts";

export interface Arguments {
  /** Undefined when none was given, which means `build`. */
  readonly name: string | undefined;
  readonly command: Command;
  readonly flags: Flags;
  readonly operands: readonly string[];
}

export function flagsOf(command: Command): FlagName[] {
  return [...command.flags, "json", "help"];
}

export function parseArguments(args: string[]): Arguments {
  // Lenient, so that the messages can be ours and can suggest a spelling.
  const { values, positionals, tokens } = parseArgs({ args, options: FLAGS, strict: false, tokens: true });
  const asksForHelp = positionals[0] === "help";
  const [name, ...operands] = positionals.slice(asksForHelp ? 1 : 0);
  if (name !== undefined && !Object.hasOwn(COMMANDS, name)) {
    const help =
      name === "run"
        ? "Skillkiln is a compiler: your AI tool runs what it builds."
        : suggest(name, Object.keys(COMMANDS));
    throw new UsageError(`Unknown command "${name}"`, help);
  }
  const command = COMMANDS[name ?? "build"] as Command;
  const allowed: string[] = [...flagsOf(command), "version"];

  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value, inlineValue } = token;
    if (!allowed.includes(token.name)) {
      if (Object.hasOwn(FLAGS, token.name)) throw new UsageError(`${name ?? "build"} does not take ${rawName}`);
      throw new UsageError(
        `Unknown flag ${rawName}`,
        suggest(
          rawName,
          allowed.map((flag) => `--${flag}`),
        ),
      );
    }
    const takesValue = FLAGS[token.name as FlagName].type === "string";
    if (takesValue && (!value || (!inlineValue && value.startsWith("-"))))
      throw new UsageError(`${rawName} needs a value`);
    if (!takesValue && value !== undefined) throw new UsageError(`${rawName} takes no value`);
  }

  const flags = { ...values, help: asksForHelp || values.help } as Flags;
  const expected = command.operands?.split(" ") ?? [];
  const missing = expected.filter((each) => each.startsWith("<"))[operands.length];
  if (missing && !flags.help) throw new UsageError(`${name} needs ${missing}`);
  if (operands.length > expected.length && !command.operands?.includes("..."))
    throw new UsageError(`Unexpected argument "${operands[expected.length]}"`);
  if (flags.check && flags.force) throw new UsageError("--check writes nothing, so it cannot go with --force");
  return { name, command, flags, operands };
}
