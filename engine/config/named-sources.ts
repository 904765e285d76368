// Gives each thing that the config's sources hold its name, and refuses two different things of one name.

import type { Catalog, FoundSource, SourceKind } from "../sources/catalog.ts";
import { error, hint, type Report, startOf, warning, within } from "../support/diagnostic.ts";
import { LONGEST_NAME, slugOf } from "../support/names.ts";
import type { SourceEntry } from "./setup-model.ts";

/** A skill, agent, command or rule, before its file is read. */
export interface NamedSource extends Pick<FoundSource, "file" | "isIgnored"> {
  /** Valid in every tool, and unique within its kind. */
  readonly name: string;
  /** What Claude Code would call it, if that differs. A command's may have folders, as in `git/push`. */
  readonly written?: string;
  /** Where it and its equals are, with links resolved. A tool that looks in one of these places needs no copy. */
  readonly places: readonly string[];
  readonly isPrefixed?: true;
  readonly isRemote?: true;
}

export interface Naming {
  readonly catalog: (kind: SourceKind, path: string, exclude?: readonly string[]) => Catalog;
  /** Its name before any prefix. Undefined leaves it out. By default, what its place calls it. */
  readonly nameOf?: (found: FoundSource) => string | undefined;
  /** Equal for two that have the same content. It is asked only of two that have one name. */
  readonly contentOf: (file: string) => string;
  /** Whether a README or the like has the content of a source. */
  readonly isMeantAsSource?: (file: string) => boolean;
  readonly report: Report;
}

/** In the config's order. */
export function namedSources(kind: SourceKind, entries: readonly SourceEntry[], naming: Naming): NamedSource[] {
  const { nameOf = ({ name }) => name, contentOf, report } = naming;
  const named = new Map<string, NamedSource>();
  const seen = new Set<string>();
  for (const entry of entries) {
    for (const found of entry.kind === kind ? foundIn(entry, naming) : []) {
      const { file, real, isIgnored } = found;
      // One file may be reached by two entries, or through a link.
      const own = seen.has(`${entry.prefix} ${real}`) ? undefined : nameOf(found);
      seen.add(`${entry.prefix} ${real}`);
      if (own === undefined) continue;
      const written = entry.prefix === undefined ? own : `${entry.prefix}-${own}`;
      const name = slugOf(written, Infinity);
      const earlier = named.get(name);
      if (name === "" || name.length > LONGEST_NAME) {
        const help = `Rename it, with at most ${LONGEST_NAME} Latin letters, digits and hyphens.`;
        report(error(startOf(file), { code: "invalid-name", message: `"${written}" cannot name ${file}`, help }));
      } else if (!earlier) {
        named.set(name, {
          name,
          file,
          places: [real],
          ...(written !== name && { written }),
          ...(entry.prefix !== undefined && { isPrefixed: true }),
          ...(entry.isRemote && { isRemote: true }),
          ...(isIgnored && { isIgnored }),
        });
      } else if (contentOf(earlier.file) === contentOf(file)) {
        named.set(name, { ...earlier, places: [...earlier.places, real] });
      } else {
        const message = `The ${kind} "${name}" is both ${earlier.file} and ${file}, which differ`;
        const help = `Rename one, or give its source a prefix: \`{ path: ${entry.source}, prefix: … }\`.`;
        report(error(entry.at, { code: "duplicate-name", message, help }));
      }
    }
  }
  reportPassedOver(kind, entries, naming);
  return [...named.values()];
}

function reportPassedOver(kind: SourceKind, entries: readonly SourceEntry[], naming: Naming): void {
  const catalogs = entries.flatMap(({ kind: own, path, exclude }) => {
    const listed = own === kind && path !== undefined ? naming.catalog(kind, path, exclude) : undefined;
    return listed && "found" in listed ? listed : [];
  });
  for (const { file, real } of catalogs.flatMap(({ passedOver = [] }) => passedOver)) {
    if (catalogs.some(({ found }) => found.some((each) => each.real === real))) continue;
    const message = `${file} is not taken as ${kind === "agent" ? "an" : "a"} ${kind}`;
    const help = `If it is one, list it by its own path under \`${kind}s\`. If not, list it under the source's \`exclude\`.`;
    naming.report(
      (naming.isMeantAsSource?.(file) ? warning : hint)(startOf(file), { code: "not-a-source", message, help }),
    );
  }
}

function foundIn({ kind, path, exclude, at }: SourceEntry, { catalog, report }: Naming): readonly FoundSource[] {
  const listed = path === undefined ? undefined : catalog(kind, path, exclude);
  if (!listed) return [];
  if ("problem" in listed) {
    report(error(at, listed.problem));
    return [];
  }
  for (const { isSlip, ...problem } of listed.idleExclusions ?? [])
    report((isSlip ? warning : hint)(within(at, "exclude"), problem));
  if (listed.found.length === 0) {
    const help = kind === "skill" ? "A skill is a folder with a SKILL.md in it." : `Each ${kind} is one .md file.`;
    report(warning(at, { code: "empty-source", message: `${path} holds no ${kind}`, help }));
  }
  return listed.found;
}
