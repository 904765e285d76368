import type { Artifacts, KindName } from "../artifacts/index.ts";
import type { AcceptedLosses, Marketplace } from "../config/model.ts";
import type { Output } from "../output/outputs.ts";
import type { Report } from "../support/diagnostic.ts";
import type { SetupSpec } from "./setup/setup-spec.ts";

export interface TeamInfo {
  readonly name: string;
  readonly version?: string;
  readonly description?: string;
  readonly author?: string;
  readonly marketplace?: Marketplace;
  /** The root config's file name. */
  readonly config: string;
  /** The team-wide `acceptLoss`. An agent's own is in its settings. */
  readonly acceptLoss: AcceptedLosses;
}

/** Where a path leads. All paths are relative to the output root. */
export interface Place {
  readonly real: string;
  /** The links that lie directly in it, by their names. */
  readonly links: readonly (readonly [name: string, real: string])[];
}

/** What a user has written in a file, apart from any team's blocks. */
export interface OwnText {
  readonly bytes: number;
  /** It has `@AGENTS.md`. */
  readonly importsAgents: boolean;
  /** It is a tool's settings, and tells that tool to run no hooks. */
  readonly turnsHooksOff?: true;
}

/** What a target may know of the place where it writes. Paths are relative to the output root. */
export interface Project {
  /** The targets that write here together, this one among them. */
  tools(): readonly { readonly target: Target; readonly folder: string }[];
  locate(path: string): Place;
  ownTextOf(path: string): OwnText | undefined;
  turnsHooksOff(path: string): boolean;
  /** The value of a key at the top of a JSON file, without any team's entries. Ask for none that may hold a secret. */
  ownSettingOf(path: string, key: string): unknown;
  /** Takes a path from the root config. The result starts with `../` or `git:` if it lies elsewhere. */
  fromOutputRoot(path: string): string;
  /** Whether git would ignore a new file there. */
  isIgnored(path: string): boolean;
  /** Whether git would add a file there. Outside a repository, it would neither ignore nor add one. */
  wouldAdd(path: string): boolean;
}

/** How a tool comes by an artifact. */
export interface Use {
  /** The output that it loads, or the source if that is in place. */
  readonly file: string;
  /** What it loads into every conversation. */
  readonly alwaysLoaded: string;
}

export interface EmitContext {
  readonly team: TeamInfo;
  /** The target's `folder`, or what `outDir` puts in its place. */
  readonly folder: string;
  readonly report: Report;
  /** The file that the artifact comes from, as a header should name it. */
  readonly source: string;
  readonly project: Project;
  /** What this target's planner has made of all the artifacts of a kind: by default, of this one's. */
  readonly plan: (kind?: KindName) => unknown;
  /** Only `stats` and the like listen. An emitter that says nothing is taken to mean its first output. */
  readonly onUse?: (use: Use) => void;
}

/** For a kind whose outputs depend on each other: a function that looks at them all, and gives plain JSON. */
export type Planners = {
  readonly [Name in KindName]?: (artifacts: () => readonly Artifacts[Name][], context: EmitContext) => unknown;
};

/** For each kind of artifact that a tool has, the function that gives its outputs. */
export type Emitters = {
  readonly [Name in KindName]?: (artifact: Artifacts[Name], context: EmitContext) => readonly Output[];
};

/** Turns artifacts into one tool's outputs. Its functions must be pure, because their results are cached. */
export interface Target {
  readonly name: string;
  /** Its main folder, relative to the output root, which is the default. The ownership record is kept there. */
  readonly folder?: string;
  /** No tool looks for `folder` by name, so an `outDir` replaces it instead of containing it. */
  readonly movable?: boolean;
  /** Set where teams share `folder`, and each writes into a folder of its own below it. */
  readonly subfolder?: (team: TeamInfo) => string | undefined;
  /** An artifact of a kind that is missing here is reported as lost. */
  readonly emit: Emitters;
  readonly plan?: Planners;
  /** Where its tool looks for skills, commands and rules, so that other targets can plan around that. */
  readonly setup?: SetupSpec;
  /** Another target whose name also stands for this one in `only`, `except` and `models`. */
  readonly inherits?: string;
}
