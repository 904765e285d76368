import type { TeamDefinition } from "../config/team-definition.ts";
import type { TrackedFiles } from "../files/tracked-files.ts";
import type { Graph } from "../graph/graph.ts";
import type { Secret, SourceFile } from "../sources/source-file.ts";
import type { Finding, Origin, Report } from "../support/diagnostic.ts";
import type { AgentComposer } from "./agent.ts";
import type { SourceReader } from "./markdown-source.ts";
import type { SettingsReader } from "./settings-entry.ts";

/** One thing that a team gives its tools, in no tool's format yet. Its name is unique within its kind. */
export interface Artifact {
  readonly name: string;
  /** Where it is declared. */
  readonly at: Finding["at"];
  /** It is one person's, and so are its outputs. */
  readonly isPersonal?: boolean;
}

export interface ArtifactKind<Value extends Artifact> {
  /** A target that has no emitter for this kind loses nothing. */
  readonly isOptional?: boolean;
  /** Whether an artifact narrows what a model may do, so that a target which cannot emit it fails the build. */
  readonly isRestriction?: (artifact: Value) => boolean;
  /** What `acceptLoss` calls the loss of a whole artifact. By default, its kind. */
  readonly lossNameOf?: (artifact: Value) => string;
  /** What a tool is told of it in every conversation, unless its emitter says otherwise. */
  readonly summaryOf?: (artifact: Value) => string;
  /** Called once for each team. It may add nodes to the graph. */
  readonly define: (context: KindContext) => ArtifactLoader<Value>;
}

export interface KindContext {
  readonly graph: Graph<Finding>;
  readonly files: TrackedFiles;
  readonly report: Report;
  /** The whole config. Read it through a view of your own, so that other edits to it run nothing of yours. */
  readonly config: () => TeamDefinition | null;
  readonly composer: AgentComposer;
  readonly sources: SourceReader;
  readonly settings: SettingsReader;
  /** The config's folder, from the project around it. */
  readonly configFolder: () => string;
}

/** Whom an artifact is loaded for. Paths are relative to the output root. */
export interface Recipient {
  /** Undefined for no tool in particular. */
  readonly target?: string;
  readonly report: Report;
  /** Plans copies of a composed skill's files in a folder. `prefix` is what a text calls the folder around that. */
  copySupport(skill: string, folder: string, prefix: string): void;
  copyFile(path: string, file: SourceFile): void;
  /** Says that the artifact's outputs hold something that git must not get. */
  markPrivate(secret: Secret): void;
}

const ignore = () => {};

/** For a look at an artifact that emits nothing. */
export const NOBODY: Recipient = { report: ignore, copySupport: ignore, copyFile: ignore, markPrivate: ignore };

/** One team's artifacts of one kind. These functions run inside nodes, so they must be pure. */
export interface ArtifactLoader<Value extends Artifact> {
  /** Every build calls this, so it should read only a small view. */
  readonly names: () => readonly string[];
  readonly load: (name: string, recipient: Recipient) => Value;
  /** The artifact once more for each value that git must not get, with that value changed. */
  readonly withSecretsChanged?: (
    name: string,
    target: string,
  ) => readonly { readonly secret: Origin; readonly artifact: Value }[];
  /** What the config says of it, the skills in it, and its own file. `affected` tells by these why it changed. */
  readonly ingredientsOf?: (name: string) => {
    readonly declaration: unknown;
    readonly skills: readonly string[];
    readonly file?: string;
    /** Git ignores that file. */
    readonly isIgnored?: boolean;
  };
}
