import { posix } from "node:path";
import type { SupportListing } from "../sources/support-files.ts";
import { type Finding, hint, startOf, warning } from "../support/diagnostic.ts";
import { childOf } from "../support/paths.ts";

/** What is said of the files that stay behind. */
export function leftBehindFindings(
  file: string,
  text: () => string,
  { ignored, withheld = [] }: Pick<SupportListing, "ignored" | "withheld">,
): Finding[] {
  const help = "If it holds no secret, give it another name, such as .env.example.";
  return [
    ...(ignored.length > 0 ? ignoredFindings(file, text(), ignored) : []),
    ...withheld.map((path) => {
      const message = `${childOf(posix.dirname(file), path)} is not copied, since such files hold secrets, but the text names it`;
      return warning(startOf(file), { code: "ignored-file", message, help });
    }),
  ];
}

/** An ignored file is usually meant to stay behind, so it is worth a warning only if the skill's text names it. */
function ignoredFindings(file: string, text: string, ignored: readonly string[]): Finding[] {
  const words = new Set(text.match(/[\p{L}\p{N}_.-]*[\p{L}\p{N}_]\/?/gu));
  return ignored.map((path) => {
    const isNamed = path.slice(0, -1).includes("/") ? text.includes(path) : words.has(path);
    return (isNamed ? warning : hint)(startOf(file), {
      code: "ignored-file",
      message: `${childOf(posix.dirname(file), path)} is not copied, since git ignores it${isNamed ? ", but the text names it" : ""}`,
      help: "If the agent needs it, stop ignoring it, or add it with `git add --force`. If it is a secret, keep it outside the skill's folder.",
    });
  });
}
