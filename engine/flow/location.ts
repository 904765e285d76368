import { posix } from "node:path";
import type { Integration, Location, Resource } from "../config/model.ts";

interface ResolvedLocation {
  readonly url?: string;
  /** What the URL leaves unsaid: the repository and filters, or the skill to use. */
  readonly phrase: string;
}

const INTEGRATIONS: Record<Integration, { page: string; noun: string }> = {
  "github-issues": { page: "issues", noun: "GitHub issues" },
  "github-discussions": { page: "discussions", noun: "GitHub discussions" },
  "github-pull-requests": { page: "pulls", noun: "GitHub pull requests" },
};

export function resolveLocation(location: Location, resources: readonly Resource[]): ResolvedLocation {
  const kind = location.kind ? ` (${location.kind})` : "";
  if (location.form === "file") return { phrase: `the file ${location.file}${kind}` };
  if (location.form !== "skill") {
    const { page, noun } = INTEGRATIONS[location.form];
    const filters = Object.entries(location.filters).map(([name, value]) => `, ${name} "${value}"`);
    return {
      url: `https://github.com/${location.repo}/${page}`,
      phrase: `${noun} in ${location.repo}${filters.join("")}${kind}`,
    };
  }
  const [first, ...rest] = location.path.split("/");
  const base = resources.find(({ group, namespace }) => group === location.skill && namespace === first)?.base;
  if (base === undefined) return { phrase: `${location.skill}: ${location.path}${kind}` };
  const address = rest.length === 0 ? base : [base.replace(/\/$/, ""), ...rest].join("/");
  const phrase = `through the ${location.skill} skill${kind}`;
  return /^https?:\/\//.test(address) ? { url: address, phrase } : { phrase: `${address}, ${phrase}` };
}

/** The same for all spellings of a path that some file system takes for one file. */
export function fileKeyOf(file: string): string {
  return posix.normalize(file).normalize().toLowerCase();
}
