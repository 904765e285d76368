import { positionOf } from "../markdown/restrictions.ts";
import { withoutCredentials } from "../support/credentials.ts";
import { type Diagnostic, type Finding, type Origin, startOf } from "../support/diagnostic.ts";
import type { Locator } from "../yaml/locate.ts";
import { locateModule } from "./modules.ts";
import type { NodeContext } from "./node-context.ts";

const ORDER = { error: 0, warning: 1, hint: 2 };

/** Turns findings into what users see: placed, without repeats, and in an order that no cache can change. */
export function defineDiagnostics({ graph, files }: NodeContext) {
  const locators = new Map<string, { text: string; locate: Locator }>();
  const position = graph.view("position", (argument) => {
    const origin = JSON.parse(argument) as Origin;
    const text = files.text(origin.file);
    if (text === undefined) return startOf(origin.file);
    // Only the frontmatter of a Markdown file is YAML, and it need not be valid.
    if (/\.(?:md|markdown)$/i.test(origin.file)) {
      const key = String(origin.path[origin.path[0] === "frontmatter" && origin.path.length > 1 ? 1 : 0] ?? "name");
      return positionOf(key.replace(/[^\w-]/g, "").replace(/(?<=[a-z])(?=[A-Z])/g, "-"), {
        file: origin.file,
        source: text,
      });
    }
    let locator = locators.get(origin.file);
    if (locator?.text !== text) {
      locator = { text, locate: locateModule().locatorFor(text) };
      locators.set(origin.file, locator);
    }
    return locator.locate(origin);
  });

  const place = ({ code, severity, message, help = "", at, route, flow, loss }: Finding): Diagnostic => {
    const { file, line, column } = "path" in at ? position(JSON.stringify(at)) : at;
    // Many messages quote what the user wrote.
    const [safeMessage, safeHelp] = [withoutCredentials(message), withoutCredentials(help)];
    return {
      code,
      severity,
      message: safeMessage,
      file,
      line,
      column,
      help: safeHelp,
      ...(route && { route }),
      ...(flow !== undefined && { flow }),
      ...(loss && { loss }),
    };
  };

  /**
   * The last result, which most saves leave as it is. It is not kept if it has a place in YAML, whose line can move.
   */
  let last: { notes: readonly string[]; result: Diagnostic[] } | undefined;

  /** The pass's own findings, with some more. Hints are many and cost time to place, so they come only on request. */
  function diagnostics(extra: readonly Finding[], withHints = false): Diagnostic[] {
    const notes = graph.notes();
    if (
      extra.length === 0 &&
      !withHints &&
      last?.notes.length === notes.length &&
      last.notes.every((each, index) => each === notes[index])
    )
      return last.result;
    const findings = [...[...new Set(notes)].flatMap((each) => JSON.parse(each) as Finding[]), ...extra].filter(
      ({ severity }) => withHints || severity !== "hint",
    );
    const result = findings
      .map(place)
      .sort(compare)
      .filter((diagnostic, index, all) => index === 0 || compare(diagnostic, all[index - 1] as Diagnostic) !== 0);
    last =
      extra.length === 0 && !withHints && findings.every(({ at }) => !("path" in at)) ? { notes, result } : undefined;
    return result;
  }

  return { place, diagnostics };
}

function compare(a: Diagnostic, b: Diagnostic): number {
  const byText = (x: string, y: string) => (x === y ? 0 : x < y ? -1 : 1);
  return (
    ORDER[a.severity] - ORDER[b.severity] ||
    byText(a.file, b.file) ||
    a.line - b.line ||
    a.column - b.column ||
    byText(a.code, b.code) ||
    byText(a.message, b.message) ||
    byText(a.help, b.help)
  );
}
