import { dirname, isAbsolute, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { TargetConfiguration } from "@nx/devkit";
import type { BuildInputs, TeamInputs } from "../engine/index.ts";
import { BUNDLES, READY_MESSAGE, type TARGET_NAMES, type TaskOptions } from "./options.ts";

const DIST = dirname(fileURLToPath(import.meta.url));

export interface InferredTeam {
  readonly options: TaskOptions;
  /** Set if `bundle` has targets of its own. */
  readonly bundleTargets: readonly string[] | undefined;
  /** Undefined if they could not be worked out. The team's tasks will then say why. */
  readonly inputs: TeamInputs | undefined;
}

/** Where this package's code is, from the workspace root. */
export function distFrom(workspaceRoot: string): string {
  return fromRoot(workspaceRoot, DIST);
}

/** The targets of one team, and the paths in the workspace that it reads. */
export function targetsOf(
  { options, inputs }: InferredTeam,
  keyCommands: readonly string[],
  names: typeof TARGET_NAMES,
  workspaceRoot: string,
) {
  const root = fromRoot(workspaceRoot, inputs?.root ?? workspaceRoot);
  const inWorkspace = (paths: readonly string[] = []) =>
    paths
      .filter((path) => !isAbsolute(path))
      .map((path) => posix.join(root, path))
      .filter((path) => !/^\.\.(\/|$)/.test(path));
  const [files, folders] = [inWorkspace(inputs?.files), inWorkspace(inputs?.folders)];
  // Nx cannot watch for a path's existence alone, and a probed path that is missing may have been a file or a folder.
  const patternsOf = (read: BuildInputs | undefined) =>
    !read || read.state === "unknown"
      ? ["{workspaceRoot}/**/*"]
      : [
          ...inWorkspace([...read.files, ...read.probed]).map(patternOf),
          ...inWorkspace([...read.folders, ...read.probed]).map((folder) => `${patternOf(folder)}/**/*`),
        ];
  const sources = patternsOf(inputs);
  const outputs = inWorkspace(inputs?.outputs).map(patternOf);
  const { config, targets, strict, offline } = options;
  const bundled = { config, targets, strict, offline };
  // Nx cannot find a package by its name from within that package's own repository.
  const plugin = distFrom(workspaceRoot) === "dist" ? "." : "skillkiln";
  const described = (description: string) => ({ description, technologies: ["skillkiln"] });

  const inferred: [string, TargetConfiguration][] = [
    [
      names.compileTargetName,
      // The outputs let dependents name them in `dependentTasksOutputFiles`. Uncached, they are never restored.
      {
        executor: `${plugin}:compile`,
        cache: false,
        inputs: sources,
        outputs,
        options,
        metadata: described("Compile the team in place"),
      },
    ],
    [
      names.checkTargetName,
      {
        executor: `${plugin}:check`,
        cache: false,
        inputs: [...sources, ...outputs, ...inWorkspace(inputs?.records).map(patternOf)],
        outputs: [],
        options,
        metadata: described("Fail if the compiled files are out of date"),
      },
    ],
    [
      names.bundleTargetName,
      {
        executor: `${plugin}:bundle`,
        cache: true,
        inputs: [...patternsOf(inputs?.bundle), ...keyCommands.map((runtime) => ({ runtime }))],
        outputs: [`{workspaceRoot}/${BUNDLES}/{projectName}`],
        options: JSON.parse(JSON.stringify(bundled)),
        metadata: described("Compile the team into a folder of its own under dist/skillkiln"),
      },
    ],
    [
      names.watchTargetName,
      {
        executor: `${plugin}:watch`,
        cache: false,
        continuous: true,
        readyWhen: { logMatches: READY_MESSAGE },
        inputs: sources,
        options,
        metadata: described("Compile the team again after every change"),
      },
    ],
  ];
  // An ignore file above the team is an input, but no reason to depend on the project that holds it.
  const owned = files.filter((file) => posix.basename(file) !== ".gitignore");
  return { targets: Object.fromEntries(inferred), sources: [...owned, ...folders] };
}

function fromRoot(workspaceRoot: string, path: string): string {
  return relative(workspaceRoot, path).replaceAll(sep, "/");
}

function patternOf(path: string): string {
  return path === "." ? "{workspaceRoot}" : `{workspaceRoot}/${path.replace(/[\\*?[\]{}()!]/g, "\\$&")}`;
}
