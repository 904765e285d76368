// Nx caches and shares what a bundle's task prints, and a warning quotes the lines around its place.
import { resolve } from "node:path";
import { type BuildResult, gitTreatmentOf } from "../../engine/index.ts";
import { unique } from "../../engine/support/collections.ts";
import { isInstalled } from "../../engine/support/paths.ts";
import { counted } from "../../engine/support/text.ts";

/** Takes out the warnings about files that are kept out of git, and gives a line to print in their place. */
export function withoutPrivateWarnings(result: BuildResult, root: string): { result: BuildResult; note: string } {
  // Nx shares nothing of a task that fails.
  if (!result.ok) return { result, note: "" };
  const isPrivate = (file: string) =>
    file === result.override || (!isInstalled(file) && gitTreatmentOf(resolve(root, file), "file") === "ignored");
  const hidden = new Set(unique(result.diagnostics.map(({ file }) => file)).filter(isPrivate));
  if (hidden.size === 0) return { result, note: "" };
  const diagnostics = result.diagnostics.filter(({ file }) => !hidden.has(file));
  const isLeftOut = result.diagnostics.some(({ code, file }) => code === "private-file" && hidden.has(file));
  const note = [
    "warning:",
    isLeftOut && "A bundle is shared, so sources that git ignores are left out of it.",
    `Nx caches this text, so the warnings about ${counted(hidden.size, "private file")} are not shown.`,
    "Pass --strict to see them.\n",
  ];
  return { result: { ...result, diagnostics }, note: note.filter(Boolean).join(" ") };
}
