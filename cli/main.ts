import { join, posix, relative, sep } from "node:path";
import { type Diagnostic, formatAdvice, formatDiagnostics, openTeam, printable, version } from "../engine/index.ts";
import { errorAbout } from "../engine/support/diagnostic.ts";
import { CONFIG_NAMES } from "../engine/support/names.ts";
import { isFetched } from "../engine/support/paths.ts";
import { counted } from "../engine/support/text.ts";
import { parseArguments } from "./arguments.ts";
import { type Invocation, type Outcome, UsageError } from "./command.ts";
import { type Flags, targetsIn } from "./flags.ts";
import { isFlushed, isTerminal, print, STDERR, STDOUT, wantsColor } from "./terminal.ts";
import { optimizeLess } from "./v8-flags.ts";

const NOTHING_BUILT = {
  files: { written: [], removed: [], unchanged: 0 },
  nodes: { computed: 0, local: 0, remote: 0 },
};

export async function runAndExit(args: string[]): Promise<void> {
  process.exitCode = await main(args);
  // Freeing the heap on the way out would take up to a thirtieth of a build.
  if (isFlushed()) process.exit();
}

/** Runs one command line, and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  try {
    const parsed = parseArguments(args);
    const { command, flags, operands } = parsed;
    if (flags.version || flags.help) {
      print(STDOUT, flags.version ? `${version}\n` : (await import("./help.ts")).helpFor(parsed));
      return 0;
    }
    if (parsed.name !== "watch") optimizeLess();
    const invocation = invocationOf(flags, operands);
    const outcome = await (await command.load())(invocation);
    const unknownTarget = flags.target && outcome?.diagnostics.find(({ code }) => code === "unknown-target");
    if (unknownTarget) throw new UsageError(unknownTarget.message, unknownTarget.help);
    if (outcome) invocation.report(outcome);
    return outcome?.ok === false ? 1 : 0;
  } catch (thrown) {
    const isUsage = thrown instanceof UsageError;
    const message = thrown instanceof Error ? thrown.message : String(thrown);
    const help = isUsage
      ? (thrown.help ?? "See skillkiln --help.")
      : "If the message does not explain it, set SKILLKILN_DEBUG=1 and report the trace.";
    if (process.env.SKILLKILN_DEBUG && !isUsage) throw thrown;
    const diagnostic = errorAbout("", { code: isUsage ? "usage" : "internal-error", message, help });
    if (args.includes("--json")) printJson({ ok: false, diagnostics: [diagnostic] });
    else print(STDERR, printable(`skillkiln: ${message}\n${help}\n`));
    return isUsage ? 2 : 1;
  }
}

function invocationOf(flags: Flags, operands: readonly string[]): Invocation {
  let root = process.cwd();
  const prefix = () => relative(process.cwd(), root).replaceAll(sep, "/");
  const shown = (path: string) => (isFetched(path) ? path : posix.join(prefix(), path));
  return {
    flags,
    operands,
    team(options) {
      const { config, strict, frozen, offline } = flags;
      const team = openTeam({
        config,
        targets: targetsIn(flags),
        outDir: flags["out-dir"],
        cache: flags["no-cache"] ? false : undefined,
        strict,
        frozen,
        offline,
        onProgress: flags.json ? undefined : (message) => print(STDERR, printable(`${message}\n`)),
        onLargeBuild(agents, steps) {
          const work = agents < steps ? `${steps} steps` : `${agents} agents`;
          if (!flags.json && isTerminal(STDERR)) print(STDERR, `Compiling ${work}…\n`);
        },
        ...options,
      });
      root = team.root;
      return team;
    },
    showFrom(folder) {
      root = openTeam({ config: join(folder, CONFIG_NAMES[0]) }).root;
    },
    shown,
    report(outcome) {
      if (flags.json) return printJson(outcome);
      const { ok, diagnostics, notice, override, text } = outcome;
      if (override) print(STDERR, `Using the local override ${shown(override)}.\n`);
      if (notice) print(STDERR, `${notice}\n`);
      if (diagnostics.length > 0)
        print(STDERR, formatDiagnostics(diagnostics, { root, prefix: prefix(), color: wantsColor(STDERR) }));
      if (text) print(STDOUT, text);
      if (!ok) print(STDERR, failureOf(diagnostics));
      if (outcome.acceptLoss || outcome.notices) print(STDERR, formatAdvice(outcome));
    },
  };
}

function printJson({ ok, diagnostics, override, acceptLoss, json }: Outcome): void {
  print(STDOUT, `${JSON.stringify({ ok, diagnostics, ...NOTHING_BUILT, override, acceptLoss, ...json })}\n`);
}

function failureOf(diagnostics: readonly Diagnostic[]): string {
  const count = (wanted: string) => diagnostics.filter(({ severity }) => severity === wanted).length;
  return `Failed with ${count("error") > 0 ? counted(count("error"), "error") : `${counted(count("warning"), "warning")} under --strict`}.\n`;
}
