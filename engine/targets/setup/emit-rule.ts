// Gives a tool a rule: in a file of its own, as a block of a shared file, or by a line that says when to read it.
import type { Rule } from "../../artifacts/rule.ts";
import { withClosedFence } from "../../markdown/code-spans.ts";
import { fieldOf, textFieldOf } from "../../markdown/document-types.ts";
import { importsIn } from "../../markdown/rule-syntax.ts";
import type { BlockOutput, Output } from "../../output/outputs.ts";
import { childOf, parentOf, wayFrom } from "../../support/paths.ts";
import { applyEdits, type TextEdit } from "../../support/text.ts";
import { notice } from "../kit/documents.ts";
import type { EmitContext } from "../target.ts";
import { type Neighbours, neighboursOf, type Tool } from "./neighbours.ts";
import { placeRule, type RulePlacement, type RulePlan } from "./rule-placement.ts";
import { AGENTS_FILE } from "./rule-tools.ts";
import type { RuleSpec } from "./setup-spec.ts";
import { withMovedPaths } from "./skill-copy.ts";
import { SourceLosses } from "./source-losses.ts";

const shown = (location: string) => location.replace(/^source |^index (\S+).*/, "$1");

export function emitRule(target: string, rule: Rule, context: EmitContext): readonly Output[] {
  const neighbours = neighboursOf(context);
  const placement = placeRule(target, rule, neighbours, context);
  const { copy, surplus } = placement;
  const losses = new SourceLosses(target, "rule", rule, context);
  for (const { copy: other, sight } of surplus) {
    const remedy = [copy, other].some(({ form }) => form === "source")
      ? "Move the rule to a folder that no tool reads, such as rules/, or into AGENTS.md."
      : undefined;
    if (sight === "twice") losses.loadsTwice(shown(copy.location), shown(other.location), remedy);
    else losses.seesOthers(shown(other.location));
  }
  const writer = new RuleWriter(rule, placement, neighbours, losses, context);
  const { body, unfollowed } = rule.bodyFor(target);
  if (copy.form === "source") {
    losses.requireUsableInPlace();
    writer.checkSource();
  } else if (copy.form !== "none") {
    for (const path of unfollowed)
      losses.lose("imports", `does not load @${path} with ${losses.subject}, which only names that file`, {
        at: rule.positionOf(`@${path}`),
      });
    writer.write(body);
  }
  if (placement.usesAgentsFile) writer.keepAgentsFileHarmless();
  const { outputs, alwaysLoaded } = writer;
  if (copy.form !== "none") {
    const repeats = rule.globs.length === 0 ? body.repeat(surplus.length + (copy.form === "source" ? 1 : 0)) : "";
    context.onUse?.({
      file: copy.form === "source" ? shown(copy.location) : (outputs[0]?.path ?? ""),
      alwaysLoaded: alwaysLoaded + repeats,
    });
  }
  return outputs;
}

/** What it writes depends on the place and its readers, not on which of them asks. */
class RuleWriter {
  readonly outputs: Output[] = [];
  alwaysLoaded = "";
  readonly #rule: Rule;
  readonly #placement: RulePlacement;
  readonly #neighbours: Neighbours;
  readonly #losses: SourceLosses;
  readonly #context: EmitContext;
  readonly #spec: RuleSpec;
  readonly #plan: RulePlan;

  constructor(
    rule: Rule,
    placement: RulePlacement,
    neighbours: Neighbours,
    losses: SourceLosses,
    context: EmitContext,
  ) {
    this.#rule = rule;
    this.#placement = placement;
    this.#neighbours = neighbours;
    this.#losses = losses;
    this.#context = context;
    this.#spec = placement.tool.rules as RuleSpec;
    this.#plan = context.plan() as RulePlan;
  }

  write(written: string): void {
    const { name, globs, folders = [], document } = this.#rule;
    const { copy, readers, tool } = this.#placement;
    const { place } = copy;
    const copies: Output[] = [];
    const home = { rooted: (path: string) => path, filesFolder: ".agents/support/_files", isSelfContained: false };
    const moved = withClosedFence(withMovedPaths(this.#rule, written, home, copies, this.#losses));
    const body = place && readers.some(({ rules }) => rules?.garblesAt) ? withAtInCode(moved) : moved;
    const header = `<!-- ${notice(this.#context)} -->`;
    const isAlways = globs.length === 0;

    if (!place) this.#point(`${header}\n\n${body}\n`);
    else if (place.type === "folder") {
      const description = textFieldOf(document.varies ? this.#rule.versionFor(tool.name) : document, "description");
      const content = place.serialize({ description, globs, body, notice: notice(this.#context) }) as string;
      this.outputs.push({ type: "file", path: `${childOf(copy.location, name)}${place.extension}`, content });
    } else {
      const file = place.importsFrom === undefined ? undefined : `${place.importsFrom}/${name}.md`;
      if (file) this.outputs.push({ type: "file", path: file, content: `${header}\n\n${body}\n` });
      for (const path of isAlways
        ? [this.#sharedPath(place.path)]
        : folders.map((folder) => `${folder}/${place.path}`)) {
        const imported = file && wayFrom(isAlways ? "." : parentOf(path), file);
        this.#block(
          path,
          `rule:${name}`,
          imported ? `@${imported.replace(/^(?!\.\.\/)/, "./")}` : `${header}\n${body}`,
        );
      }
      if (!isAlways) this.#pointAtNested(folders.map((folder) => `${folder}/${place.path}`));
    }
    if (isAlways) this.alwaysLoaded += body;
    this.outputs.push(...copies);
  }

  /** A source in place may be more than its tool takes. */
  checkSource(): void {
    const { document, globs } = this.#rule;
    const file = shown(this.#placement.copy.location);
    const { maxBytes = Infinity } = this.#spec;
    if (file === this.#sharedPath(AGENTS_FILE) && Buffer.byteLength(this.#rule.text()) > maxBytes)
      this.#losses.lose("size", `reads only the first ${maxBytes} bytes of ${this.#losses.subject}`, {
        remedy: "Move some of it into scoped rules.",
      });
    if (globs.length > 0 && file.endsWith(`/${AGENTS_FILE}`)) this.#pointAtNested([file]);
    if (globs.length > 0 && file.includes(".claude/rules/") && !fieldOf(document, "paths") && !this.#rule.importers)
      this.#losses.lose("paths", `loads ${this.#losses.subject} always, since it knows a scope only as \`paths\``, {
        remedy: "Rename the key.",
      });
  }

  /** AGENTS.md changes what some tools read, and none may lose a file by it. */
  keepAgentsFileHarmless(): void {
    const { agentsFallback, replacedBy, fallsBackOn } = this.#spec;
    const { tool, copy } = this.#placement;
    const bridge = this.#plan.bridges.find(([name]) => name === tool.name)?.[1];
    if (agentsFallback && (bridge === "import" || bridge === "apart")) {
      const imported = wayFrom(parentOf(agentsFallback.bridge), AGENTS_FILE);
      // This file ends the fallback, by which the tool would also have found these.
      const nested = `Where a folder has an ${AGENTS_FILE} of its own, read it before you work there.`;
      this.#block(
        this.#sharedPath(agentsFallback.bridge),
        "agents-md",
        `${bridge === "import" ? `@${imported}\n\n` : ""}${nested}`,
      );
    }
    if (fallsBackOn !== undefined && this.#plan.stranded.includes(fallsBackOn))
      this.#block(
        this.#sharedPath(AGENTS_FILE),
        `fallback:${tool.name}`,
        `In ${titleOf(tool)}, read \`${fallsBackOn}\` before you start any task, and follow it.`,
      );
    if (replacedBy !== undefined && this.#plan.replacements.includes(replacedBy) && copy.form !== "none")
      this.#losses.lose(
        "rule",
        `does not load ${this.#losses.subject}: it reads ${replacedBy} in place of ${AGENTS_FILE}`,
        { remedy: `Move that file's text into ${AGENTS_FILE}, or into a rule.` },
      );
  }

  #point(content: string): void {
    const { name, globs } = this.#rule;
    const { copy, tool } = this.#placement;
    const own = copy.location.endsWith(` ${tool.name}`) ? `.${tool.name}` : "";
    const path = `${this.#spec.index?.folder}/${name}${own}.md`;
    this.outputs.push({ type: "file", path, content });
    const when =
      globs.length === 0
        ? "before you start any task"
        : `before you read or change a file that matches ${globs.map((glob) => `\`${glob}\``).join(" or ")}`;
    this.#pointer(`rule:${name}${own}`, this.#placement.served, `read \`${path}\` ${when}, and follow it.`);
    if (globs.length > 0) return;
    const [loss, reason] = this.#plan.spilled.includes(name)
      ? ["size", `${AGENTS_FILE} has no room left for it`]
      : ["only", "other tools would load its text too"];
    this.#losses.lose(loss, `is only told to read ${this.#losses.subject}, since ${reason}`, {
      remedy: loss === "size" ? "Shorten the rules, or scope some with `paths`." : undefined,
    });
  }

  #pointAtNested(files: readonly string[]): void {
    if (!this.#spec.missesNested) return;
    const lines = files.map((file) => `read \`${file}\` before you read or change a file in \`${parentOf(file)}/\``);
    const tools = this.#placement.served.filter(({ rules }) => rules?.missesNested);
    this.#pointer(`nested:${this.#rule.name}`, tools, `${lines.join(", and ")}, and follow it.`);
  }

  /** Other tools may load the index too, so it says which it is for. */
  #pointer(id: string, tools: readonly Tool[], order: string): void {
    const titles = tools.every(({ title }) => title)
      ? `In ${tools.map(titleOf).join(" and ")}`
      : "Unless you have its text already";
    const text = `${titles}, ${order}`;
    this.#block(this.#sharedPath(this.#spec.index?.path ?? AGENTS_FILE), id, text);
    this.alwaysLoaded += text;
  }

  #block(path: string, id: string, text: string): void {
    const isAgentsFile = path === this.#sharedPath(AGENTS_FILE) || path.endsWith(`/${AGENTS_FILE}`);
    const most = Math.min(...this.#neighbours.tools.map(({ rules }) => rules?.maxBytes ?? Infinity));
    const block: BlockOutput = { type: "block", path, id, text };
    // That was so before we came, and no build could mend it. So it is a loss, which the config can accept.
    const isOutOfReach = this.#plan.isOverfull && path === this.#sharedPath(AGENTS_FILE);
    if (isOutOfReach && this.#spec.maxBytes !== undefined)
      this.#losses.lose(
        "size",
        `does not get ${this.#losses.subject}, since it stops reading ${path} before our part`,
        {
          remedy: "Move some of that file into scoped rules.",
        },
      );
    this.outputs.push(isAgentsFile && !isOutOfReach && most < Infinity ? { ...block, maxFileBytes: most } : block);
  }

  #sharedPath(path: string): string {
    return this.#neighbours.siteOf(this.#placement.tool, path).location;
  }
}

const titleOf = ({ title, name }: Tool) => title ?? name;

/** Such a tool would put an error in the place of `@scope/package`. */
function withAtInCode(text: string): string {
  return applyEdits(
    text,
    importsIn(text).map(({ start, end }): TextEdit => [start, end, `\`${text.slice(start, end)}\``]),
  );
}
