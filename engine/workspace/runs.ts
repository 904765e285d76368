// Answers a team's questions about its saved runs. A dashboard asks often, so a run is replayed only when it changes.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Query } from "../compile/compiler.ts";
import { type Answer, isOk } from "../compile/results.ts";
import { projectAround } from "../drivers/stepper.ts";
import { diagramOf, type RunDiagram } from "../journals/diagram.ts";
import { type Replay, replay } from "../journals/replay.ts";
import { fileOf, openRun, placesIn, type RunPlace, type RunSummary, stampOf } from "../journals/saved-runs.ts";
import { type TicketView, ticketsOf } from "../journals/tickets.ts";
import type { Values } from "../run/program.ts";
import { formatReport, type Report } from "../run/report.ts";
import { unique } from "../support/collections.ts";
import { type Diagnostic, type Problem, type Severity, startOf } from "../support/diagnostic.ts";
import { relativeTo } from "../support/paths.ts";
import { suggest } from "../support/spelling.ts";
import { counted } from "../support/text.ts";
import type { ResolvedOptions } from "./options.ts";

export interface RunDetails extends RunSummary {
  /** The user's own words. */
  readonly request?: string;
  readonly inputs: Values;
  readonly report: Report;
  /** The report, for people. */
  readonly text: string;
  readonly tickets: readonly TicketView[];
  readonly diagram: RunDiagram;
}

type Ask = <Value>(query: Query<Value>) => Promise<Answer<Value>>;
type Opened = { readonly summary: RunSummary; readonly replayed: Replay };

export class Runs {
  readonly #options: ResolvedOptions;
  readonly #ask: Ask;
  /** Both are by stamp. */
  #summaries = new Map<string, RunSummary | Diagnostic>();
  #last: { readonly stamp: string; readonly answer: Answer<RunDetails> } | undefined;

  constructor(options: ResolvedOptions, ask: Ask) {
    this.#options = options;
    this.#ask = ask;
  }

  /** Newest first. One that cannot be read is a warning. */
  async list(outputRoot: string | undefined): Promise<Answer<RunSummary[]>> {
    const { places, faults } = await this.#find(outputRoot);
    const summaryOf = (place: RunPlace) => {
      const opened = openRun(place);
      return "code" in opened ? this.#diagnostic("warning", opened, place) : opened.summary;
    };
    this.#summaries = new Map(
      places.map((place) => {
        const stamp = stampOf(place);
        return [stamp, this.#summaries.get(stamp) ?? summaryOf(place)];
      }),
    );
    const all = [...this.#summaries.values()];
    const runs = all.filter((each) => "status" in each);
    return this.#answer(runs, [...faults, ...all.filter((each) => "code" in each)]);
  }

  async details(id: string, outputRoot: string | undefined): Promise<Answer<RunDetails>> {
    const place = await this.#placeOf(id, outputRoot);
    if (Array.isArray(place)) return this.#answer<RunDetails>(undefined, place);
    const stamp = stampOf(place);
    if (this.#last?.stamp !== stamp) this.#last = { stamp, answer: this.#open(place, detailsOf) };
    return this.#last.answer;
  }

  async scenario(id: string): Promise<Answer<string>> {
    const place = await this.#placeOf(id, undefined);
    if (Array.isArray(place)) return this.#answer<string>(undefined, place);
    const { value: opened, diagnostics } = this.#open(place, (each) => each);
    const obstacle = opened && obstacleIn(opened);
    if (!opened || obstacle)
      return this.#answer<string>(undefined, [
        ...diagnostics,
        ...(obstacle ? [this.#diagnostic("error", obstacle)] : []),
      ]);
    const { scenario } = await import("../queries/scenario.ts");
    const answer = await this.#ask(scenario(place.id, opened.replayed));
    return { ...answer, ...this.#answer(answer.value, [...answer.diagnostics, ...diagnostics]) };
  }

  /**
   * The outputs of `skill` and `plugin` can be installed anywhere, so their runs are at the top of the project.
   * A run needs no config, whose errors matter only if they may have hidden its `outDir`.
   */
  async #find(known: string | undefined): Promise<{ places: RunPlace[]; faults: readonly Diagnostic[] }> {
    const asked = known ? undefined : await this.#ask(({ outputRoot }) => outputRoot.folder);
    const { root, configName } = this.#options;
    const around = projectAround(root);
    // Outside a repository, a folder further up may be the user's home, and its runs those of other projects.
    const isOurs = around === root || existsSync(join(around, ".git")) || !existsSync(join(root, configName));
    const places = placesIn(unique([known ?? asked?.value ?? root, ...(isOurs ? [around] : [])]));
    const errors = asked?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
    return { places, faults: places.length > 0 ? [] : errors };
  }

  async #placeOf(id: string, outputRoot: string | undefined): Promise<RunPlace | Diagnostic[]> {
    const { places, faults } = await this.#find(outputRoot);
    const place = id === "latest" ? places[0] : places.find((each) => each.id === id);
    if (place) return place;
    const ids = places.map((each) => each.id);
    const message = places.length > 0 ? `There is no run "${id}"` : "This project has no runs";
    const help = places.length > 0 ? (suggest(id, ids) ?? "`skillkiln runs` lists them.") : "Start one in your tool.";
    return [...faults, this.#diagnostic("error", { code: "unknown-run", message, help })];
  }

  #open<Value>(place: RunPlace, use: (opened: Opened) => Value): Answer<Value> {
    const saved = openRun(place);
    if ("code" in saved) return this.#answer<Value>(undefined, [this.#diagnostic("error", saved, place)]);
    const replayed = replay(saved.run);
    const message = `The run ${place.id} leaves out ${counted(replayed.strays, "result")} whose ticket was not due`;
    const help = "A line of its journal was lost or edited. The run goes on from before that line.";
    const strays = this.#diagnostic("warning", { code: "damaged-run", message, help }, place);
    return this.#answer(use({ summary: saved.summary, replayed }), replayed.strays > 0 ? [strays] : []);
  }

  #diagnostic(severity: Severity, problem: Problem, place?: RunPlace): Diagnostic {
    const { root, configName } = this.#options;
    return { severity, help: "", ...problem, ...startOf(place ? relativeTo(root, fileOf(place)) : configName) };
  }

  #answer<Value>(value: Value | undefined, diagnostics: readonly Diagnostic[]): Answer<Value> {
    return { ok: isOk(diagnostics, this.#options.strict), diagnostics, value };
  }
}

function detailsOf({ summary, replayed }: Opened): RunDetails {
  const { run } = replayed;
  const { request, inputs } = run.journal;
  const report = { ...run.report(), status: summary.status };
  const [tickets, diagram] = [ticketsOf(replayed), diagramOf(run)];
  return { ...summary, request, inputs, report, text: formatReport(report), tickets, diagram };
}

/** A scenario goes on until the flow itself ends it. */
function obstacleIn({ summary: { id, due }, replayed }: Opened): Problem | undefined {
  const stop = replayed.run.journal.entries.find((entry) => "stop" in entry)?.stop;
  if (replayed.run.status !== "running" && stop === undefined) return undefined;
  return {
    code: "unfinished-run",
    message:
      stop === undefined
        ? `The run ${id} is still open, and waits for ${due.join(", ")}`
        : `The run ${id} did not reach an ending of its flow, because ${stop}`,
    help: `A scenario needs a run that its flow has ended. ${stop === undefined ? "Finish this one first" : "Choose another"}.`,
  };
}
