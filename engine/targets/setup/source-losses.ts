import type { MarkdownSource } from "../../artifacts/markdown-source.ts";
import { type DeadPath, danglingFinding } from "../../artifacts/relocate.ts";
import { fieldOf } from "../../markdown/document-types.ts";
import { error, type Finding } from "../../support/diagnostic.ts";
import { canBlock } from "../../support/hooks.ts";
import { type Loss, reportLoss } from "../kit/loss.ts";
import type { EmitContext } from "../target.ts";

/** What `acceptLoss` takes for skills, commands and rules, besides the names that agents have too. */
export const SOURCE_LOSSES =
  "loaded-twice only arguments shell files links imports size placeholders name context agent paths".split(" ");

/** Claude Code's keys of a skill or command that change how it runs, each with what losing it means. */
const KEYS = new Map([
  ["model", "runs it with the session's model"],
  ["effort", "runs it with the session's effort"],
  ["context", "runs it in the session's own context"],
  ["agent", "does not hand it to that agent"],
  ["paths", "offers it for every file"],
]);

type Options = Partial<Pick<Loss, "at" | "isRestriction" | "remedy" | "severity" | "code">>;

/** Reports what one target cannot keep of one skill, command or rule. */
export class SourceLosses {
  /** The tool reads the source itself, so we have weakened nothing, and a lost restriction only warns. */
  isInPlace = false;
  /** As in `the skill "pdf"`. */
  readonly subject: string;
  readonly #target: string;
  readonly #source: MarkdownSource;
  readonly #context: EmitContext;

  constructor(target: string, kind: string, source: MarkdownSource, context: EmitContext) {
    this.subject = `the ${kind} "${source.name}"`;
    this.#target = target;
    this.#source = source;
    this.#context = context;
  }

  /** `what` goes on from the target's name. */
  lose(name: string, what: string, options: Options = {}): void {
    const { at = this.#source.at, isRestriction = false } = options;
    const severity = options.severity ?? (isRestriction && this.isInPlace ? "warning" : undefined);
    const loss = { ...options, target: this.#target, name, of: this.#source.name, at, isRestriction, severity };
    reportLoss({ ...loss, message: `${this.#target} ${what}` }, this.#context);
  }

  loseKey(name: string, key: string, reason: string, options: Options = {}): void {
    const verb = options.isRestriction ? "cannot enforce" : "drops";
    this.lose(name, `${verb} ${key} of ${this.subject}: ${reason}`, {
      ...options,
      at: this.#source.positionOfKey(key),
    });
  }

  /** Every key that Claude Code acts on and this tool does not, but for who may start it. */
  loseKeysBut(honoured: readonly string[]): void {
    const { document } = this.#source;
    const isLost = (key: string) => Boolean(fieldOf(document, key)) && !honoured.includes(key);
    for (const [key, effect] of KEYS) {
      if (!isLost(key) || fieldOf(document, key) === "inherit") continue;
      this.loseKey(key, key, `it ${effect}`);
    }
    if (document.disallowedTools && !honoured.includes("disallowed-tools"))
      this.loseKey("disallowedTools", "disallowed-tools", "it takes no tool away for one", { isRestriction: true });
    if (isLost("hooks")) {
      const hooks = fieldOf(document, "hooks");
      // Hooks whose YAML did not parse are text, and may well block.
      this.loseKey("hooks", "hooks", "it runs none for one", {
        isRestriction: typeof hooks === "string" || canBlock(hooks),
      });
    }
    if (document.modelOnly && !honoured.includes("user-invocable"))
      this.loseKey("user-invocable", "user-invocable", "a user can start it");
    if (isLost("allowed-tools"))
      this.loseKey("allowed-tools", "allowed-tools", "it asks before it uses them", { severity: "hint" });
  }

  loseInvocation(reason: string, remedy?: string): void {
    this.loseKey("invocation", "disable-model-invocation", reason, { isRestriction: true, remedy });
  }

  loadsTwice(one: string, other: string, remedy?: string): void {
    this.lose("loaded-twice", `loads ${this.subject} twice, from ${one} and from ${other}`, {
      code: "loaded-twice",
      remedy,
    });
  }

  seesOthers(location: string): void {
    const remedy = "Give the tools the same text, or build them into different folders.";
    this.lose("only", `also loads the text that ${this.subject} has for another target, from ${location}`, { remedy });
  }

  losePaths(dead: readonly DeadPath[]): void {
    for (const each of dead) {
      const { at, code, help } = danglingFinding(each);
      this.lose("links", `cannot follow ${each[0].written} in ${this.subject}: ${each[1]}`, { at, code, remedy: help });
    }
  }

  /** No copy can stand in for a source that is in place, so that must need no build. */
  requireUsableInPlace(): void {
    const { at, file, document, isPrefixed } = this.#source;
    const reason = document.varies ? "has variables or blocks for some targets" : isPrefixed && "gets a prefix";
    if (reason) this.#context.report(mustMove(file, reason, at));
  }
}

export function mustMove(file: string, reason: string, at: Finding["at"]): Finding {
  return error(at, {
    code: "source-in-place",
    message: `${file} ${reason}, but lies where a tool reads it as it is`,
    help: "Move it out of the tool's folder, and name its new place in the config. A build then writes each tool's version.",
  });
}
