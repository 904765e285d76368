import type { SettingsKey } from "../config/settings-model.ts";
import type { SourceKind } from "../sources/catalog.ts";
import type { AgentTool } from "./formats/agent-tools.ts";
import type { Loose, Project } from "./project.ts";

export const RULESYNC = ".rulesync";

export type AdoptedKind = SourceKind | SettingsKey | "plugin";

/** Why something is left as it is. */
export interface Refusal {
  readonly reason: string;
  readonly help: string;
}

export interface Left extends Refusal {
  readonly kind: AdoptedKind;
  readonly file: string;
}

export interface Adopted {
  readonly kind: AdoptedKind;
  readonly name: string;
  /** For a skill, its folder. */
  readonly file: string;
  /** The tool that it was written for, if it lies in a tool's folder. */
  readonly target?: string;
  /** The new source that it was converted into. */
  readonly copy?: string;
  /** It is a copy of this other file, and the two have one source. */
  readonly sameAs?: string;
  /** An earlier run took it, or the config had it already. */
  readonly isKnown?: true;
}

/** A file or folder that may hold things of one kind. Like every path here, it is relative to the project. */
export interface Place {
  readonly kind: SourceKind;
  readonly path: string;
  /** The tool that loads it from there. */
  readonly target?: string;
  /** The name of the plugin or collection that publishes it. */
  readonly plugin?: string;
  /** The end of its files' names, which is `.md` by default. */
  readonly extension?: RegExp;
  /** Its tool does not look in subfolders. */
  readonly isFlat?: boolean;
  /** Undefined for Claude Code's format, which needs no copy. */
  readonly convert?: Converter;
  /** Set if the config lists it already. */
  readonly listed?: { readonly prefix?: string; readonly exclude: readonly string[] };
}

/** A file's settings, by their names as written, and its text. */
export interface Content {
  readonly fields: Loose;
  readonly body: string;
  /** Those among the settings, without their `#`. */
  readonly comments: readonly string[];
}

interface Original extends Content {
  readonly file: string;
  /** What its place calls it. */
  readonly name: string;
}

/** An original in Claude Code's format. What is missing here stays as it was. */
export interface Conversion {
  readonly fields: Loose;
  readonly body?: string;
  readonly kind?: SourceKind;
  readonly name?: string;
  /** The settings that Claude Code's format has no place for. */
  readonly unkept?: readonly string[];
  /** The only targets that it is for. */
  readonly only?: readonly string[];
  /** An agent's settings as its own tool has them, which a build must give back to that tool. */
  readonly spelling?: Spelling;
  /** Something else names the original by its path, so no build may move it. */
  readonly isPinned?: boolean;
}

export interface Spelling {
  readonly tool: AgentTool;
  readonly fields: Loose;
}

export type Converter = (original: Original, project: Project) => Conversion | Refusal;

/** One skill, agent, command or rule, with its content in Claude Code's format. */
export interface Found extends Content, Pick<Conversion, "unkept" | "only" | "spelling" | "isPinned"> {
  readonly kind: SourceKind;
  readonly name: string;
  readonly place: Place;
  /** Its file, or a skill's folder. */
  readonly path: string;
  readonly file: string;
  /** A skill's other files, by their paths in its folder. */
  readonly others: readonly string[];
  /** It can be a source where it lies. */
  readonly isNative: boolean;
  /** The other paths that lead to it, through links or from overlapping places. */
  readonly aliases: { readonly place: Place; readonly path: string }[];
}
