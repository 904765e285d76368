import { relative, resolve } from "node:path";
import { normalizePath } from "vite";
import {
  type CompiledAgent,
  type CompiledText,
  configIn,
  type Diagnostic,
  formatDiagnostics,
  frameOf,
  type Overview,
  openTeam,
  type Program,
  printable,
  type Team,
  type TeamOptions,
  type WatchEvent,
} from "../engine/index.ts";
import { advising, buildCommandFor } from "../engine/support/commands.ts";
import { isFetched } from "../engine/support/paths.ts";
import { type LocatedError, located } from "./errors.ts";

export const AS_LAST_SEEN = { asLastSeen: true };

const MOST_LISTED = 10;

/** One team, with what its latest build came to. */
export class HostedTeam {
  readonly team: Team;
  latest: WatchEvent | undefined;
  /** As the config is now, faults and all. Undefined while it cannot be read. */
  overview: Overview | undefined;
  /** As of the last build that succeeded. */
  lastGood: Overview | undefined;
  /** The local override's name, if there is one. */
  override: string | undefined;
  readonly #options: TeamOptions;

  constructor(options: TeamOptions) {
    this.team = openTeam(options);
    this.#options = options;
  }

  /** The command that builds what the plugin does. */
  get #command(): string {
    const { cwd = ".", targets, outDir } = this.#options;
    const typed = (path: string) => normalizePath(relative(".", resolve(cwd, path))) || ".";
    const config = typed(this.configPath);
    return buildCommandFor({
      config: config === configIn(".") ? undefined : config,
      target: targets,
      "out-dir": outDir && typed(outDir),
    });
  }

  get ok(): boolean {
    return this.latest?.result.ok ?? false;
  }

  get configPath(): string {
    return this.pathOf(this.team.configName);
  }

  pathOf(file: string): string {
    return normalizePath(resolve(this.team.root, file));
  }

  async take(event: WatchEvent): Promise<void> {
    const { value, ok, override } = await this.team.overview(AS_LAST_SEEN);
    [this.latest, this.overview, this.override] = [event, value, override];
    if (event.result.ok && ok) this.lastGood = value;
  }

  /** Undefined while the team has errors, so that nothing is made from a build that failed. */
  async agents(names?: readonly string[]): Promise<CompiledAgent[] | undefined> {
    const answer = this.ok ? await this.team.agents(names, AS_LAST_SEEN) : undefined;
    return answer?.ok ? answer.value : undefined;
  }

  async texts(ids: readonly string[]): Promise<CompiledText[] | undefined> {
    const answer = this.ok ? await this.team.texts(ids, AS_LAST_SEEN) : undefined;
    return answer?.ok ? answer.value : undefined;
  }

  /** One for each flow. */
  async programs(): Promise<Program[] | undefined> {
    if (!this.ok) return undefined;
    const flows = this.lastGood?.flows ?? [];
    const answers = await Promise.all(flows.map(({ name }) => this.team.program({ flow: name, ...AS_LAST_SEEN })));
    return answers.every(({ ok }) => ok) ? answers.flatMap(({ value }) => value ?? []) : undefined;
  }

  format(diagnostics: readonly Diagnostic[]): string {
    const { root } = this.team;
    const advised = diagnostics.map((each) => ({ ...each, help: advising(this.#command, each.help) }));
    return formatDiagnostics(advised, { root, prefix: normalizePath(relative(".", root)) }).trimEnd();
  }

  get failure(): LocatedError | undefined {
    return this.#errorFor(this.ok ? [] : (this.latest?.result.diagnostics ?? []));
  }

  /** What is private in the things with these ids, if anything is. Without an `error`, others may get them all the same. */
  async leakIn(ids: readonly string[]): Promise<{ error: LocatedError | undefined; text: string } | undefined> {
    const { diagnostics } = await this.team.publishable(ids, AS_LAST_SEEN);
    const leaks = diagnostics.filter(({ code }) => code === "private-value" || code === "private-file");
    const fatal = leaks.filter(({ severity }) => severity === "error" || this.#options.strict);
    return leaks.length === 0 ? undefined : { error: this.#errorFor(fatal), text: this.format(leaks) };
  }

  /** The first fault with its frame, and the others in brief. */
  #errorFor(diagnostics: readonly Diagnostic[]): LocatedError | undefined {
    // They are sorted by severity, and under `strict` the worst may be a warning.
    const [first, ...others] = diagnostics.filter(({ severity }) => severity === diagnostics[0]?.severity);
    if (!first) return undefined;
    const lines = [
      `${first.code}: ${first.message}`,
      advising(this.#command, first.help),
      others.length > 0 && `\nAnd ${others.length} more:`,
      ...others.slice(0, MOST_LISTED).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ];
    const file = isFetched(first.file) ? first.file : this.pathOf(first.file);
    const at = { file, line: first.line, column: first.column };
    return located(printable(lines.filter(Boolean).join("\n")), at, frameOf(first, this.team.root));
  }
}
