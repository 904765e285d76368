import type { Diagnostic } from "../diagnostic.ts";

/** The errors, and the other diagnostics that the build before did not have: old ones would bury what a save did. */
export function unheard(diagnostics: readonly Diagnostic[], before: readonly Diagnostic[] = []): Diagnostic[] {
  const keyOf = ({ file, message }: Diagnostic) => `${file} ${message}`;
  const known = new Set(before.map(keyOf));
  return diagnostics.filter((each) => each.severity === "error" || !known.has(keyOf(each)));
}
