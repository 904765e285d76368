import type { Artifact } from "../../artifacts/kind.ts";
import type { SettingsEntry } from "../../artifacts/settings-entry.ts";
import type { Json, Output } from "../../output/outputs.ts";
import { fileThatTurnsHooksOff } from "../kit/hook-consent.ts";
import { type Loss, reportLoss } from "../kit/loss.ts";
import { pathFor, placesOf } from "../setup/neighbours.ts";
import type { EmitContext } from "../target.ts";

type LossOptions = Partial<Omit<Loss, "target" | "message">>;

export interface Subject extends Artifact {
  /** As in "MCP server". */
  readonly noun: string;
  readonly lossName: string;
  readonly isRestriction: boolean;
  /** Set if the losses are those of another tool than the target's own. */
  readonly otherTool?: string;
}

/** The work of giving one server, hook or permission to one target. */
export class Emission {
  readonly target: string;
  readonly context: EmitContext;
  readonly #subject: Subject;

  constructor(target: string, subject: Subject, context: EmitContext) {
    this.target = target;
    this.context = context;
    this.#subject = subject;
  }

  /** The target's output is installed elsewhere, where none of the project's files are. */
  get isMovable(): boolean {
    return this.context.project.tools().some(({ target }) => target.movable);
  }

  /** For a tool that installs this target's output too. The output may never be meant for it, so its losses only warn. */
  inOtherTool(otherTool: string): Emission {
    return new Emission(this.target, { ...this.#subject, otherTool }, this.context);
  }

  isBuiltWith(...names: string[]): boolean {
    return this.context.project.tools().some(({ target }) => names.includes(target.name));
  }

  path(path: string): string {
    // OpenCode reads both files, and the user's would win over ours.
    const isCommented = path === "opencode.json" && this.context.project.ownTextOf("opencode.jsonc");
    return pathFor(this.context, isCommented ? "opencode.jsonc" : path);
  }

  /** The one of these files that has the entry already, because it is its source. */
  holderOf(entry: SettingsEntry, ...files: string[]): string | undefined {
    const places = placesOf(entry, this.context);
    const isSource = (file: string) => places.includes(this.context.project.locate(file).real);
    return places.length === 0 ? undefined : files.map((each) => this.path(each)).find(isSource);
  }

  /** The same, for files that serve the tool as they are. */
  placeOf(entry: SettingsEntry, ...files: string[]): string | undefined {
    const file = this.holderOf(entry, ...files);
    if (file !== undefined) this.context.onUse?.({ file, alwaysLoaded: "" });
    return file;
  }

  entry(type: "key" | "member", file: string, pointer: string[], value: unknown, notice?: string): Output {
    return { type, path: this.path(file), pointer, value: value as Json, notice };
  }

  /** Reports that the tool gets nothing of it, or of the part named by `of`. It gives no outputs, to be returned. */
  lose(reason: string, options: LossOptions = {}): Output[] {
    const { isRestriction = this.#subject.isRestriction } = options;
    this.say(isRestriction ? "cannot enforce" : "drops", reason, options);
    return [];
  }

  /** Reports a loss if the project's settings keep the tool from running hooks. */
  reportHooksOff(options: LossOptions = {}): void {
    const file = fileThatTurnsHooksOff(this.target, this.context.project);
    if (file)
      this.lose(`that takes a hook, and ${file} turns hooks off`, { remedy: "Turn them on there.", ...options });
  }

  /** Reports a loss in other words, as in "may run twice". */
  say(verb: string, reason: string, options: LossOptions = {}): void {
    const { noun, name, at, lossName, isRestriction, otherTool } = this.#subject;
    const elsewhere = otherTool !== undefined && { name: "other-tools", isRestriction: false };
    const loss = { target: this.target, name: lossName, of: name, at, isRestriction, ...options, ...elsewhere };
    const message = `${this.target} ${verb} the ${noun} "${loss.of}"${otherTool ? ` in ${otherTool}` : ""}: ${reason}`;
    reportLoss({ ...loss, message }, this.context);
  }
}
