// What lies in a skill's folder without being part of the skill.

import type { FolderEntry } from "../files/files.ts";
import { CONFIG_NAMES } from "../support/names.ts";
import { skillFilesAmong } from "./skill-folder.ts";

const LITTER =
  /^(?:node_modules|__pycache__|__MACOSX|(?:eh)?thumbs\.db|desktop\.ini|Icon\r|#.*#|~\$.*)$|(?:\.py[co]|\.sw[op]|~|:Zone\.Identifier)$/i;
/** Any team's local override, lockfile or copy of the schema. */
const OURS = /\.local\.ya?ml$|^skillkiln\.(?:lock|schema\.json)$/i;
/** What marks a folder as a Python environment, or as a tool's cache. */
const MARKERS = ["pyvenv.cfg", "CACHEDIR.TAG"];

/** Hidden files and folders that are a tool's own state. */
const HIDDEN_LITTER =
  /^\.(?:git|hg|svn|skillkiln(?:-runs)?|DS_Store|_.*|#.*|venv|idea|cache|\w+_cache|.*\.skillkiln-tmp)$/i;
/** Hidden files and folders that are known for holding secrets. */
const HIDDEN_SECRET =
  /^\.(?:env(?:rc)?(?!\.(?:example|sample|template)$)(?:[.-].*)?|npmrc|netrc|pypirc|pgpass|ssh|aws|gnupg|docker|kube|.*(?:secret|credential|token|password|key).*)$/i;

export function isLitter(name: string): boolean {
  return LITTER.test(name) || OURS.test(name) || (name.startsWith(".") && HIDDEN_LITTER.test(name));
}

export function mayHoldSecrets(name: string): boolean {
  return name.startsWith(".") && HIDDEN_SECRET.test(name);
}

export function isLeftOutByName(name: string): boolean {
  return name.startsWith(".") || isLitter(name);
}

export function holdsNoSources(entries: readonly FolderEntry[]): boolean {
  const has = (wanted: string) => entries.some(({ name }) => name === wanted);
  // Records mark a folder as holding some team's outputs, unless it is a project's own.
  return MARKERS.some(has) || (has(".skillkiln") && !CONFIG_NAMES.some(has));
}

/** Also true of a skill within the skill. */
export function isLeftOutByContent(entries: readonly FolderEntry[]): boolean {
  return holdsNoSources(entries) || skillFilesAmong(entries).length > 0;
}
