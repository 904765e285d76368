// The one check that keeps what is private from reaching git. It takes any planned file that is marked as private.

import type { CompiledOutput } from "../output/compiled-output.ts";
import type { Secret, SourceFile } from "../sources/source-file.ts";
import { error, type Finding, startOf, warning } from "../support/diagnostic.ts";

export interface MarkedOutput extends CompiledOutput {
  readonly secret?: Secret;
}

/** `secret` is that of the artifact, which holds for a file that has none of its own. */
export function copyAt(path: string, file: SourceFile, secret?: Secret) {
  const { source, digest, lfDigest, executable } = file;
  return { path, source, digest, lfDigest, executable, secret: file.secret ?? secret };
}

interface Destination {
  /** From a path in the output root to one relative to the root config. */
  readonly shown: (path: string) => string;
  readonly wouldAdd: (shown: string) => boolean;
  /** Whether other people would get a file with this secret, whatever git ignores. */
  readonly wouldShare?: (secret: Secret) => boolean;
}

/** The files that may be written. A copy can be held back, but a value is part of its file, and so fails the build. */
export function withoutLeaks(
  files: MarkedOutput[],
  { shown, wouldAdd, wouldShare }: Destination,
  findings: Finding[],
): MarkedOutput[] {
  if (!files.some(({ secret }) => secret)) return files;
  const warned = new Set<string>();
  return files.filter(({ secret, path, source, artifact }) => {
    if (secret && wouldShare?.(secret)) {
      if ("value" in secret || !warned.has(secret.fileOf)) findings.push(sharingFinding(secret, shown(path)));
      if ("fileOf" in secret) warned.add(secret.fileOf);
      return "value" in secret;
    }
    if (!secret || !wouldAdd(shown(path))) return true;
    if ("value" in secret) {
      findings.push(
        error(secret.value, {
          code: "private-value",
          message: `\`${secret.value.path.join(".")}\` is set in a config that is kept out of git, and would be written to ${shown(path)}, which git would add`,
          help: 'Write a reference such as "${TOKEN}" in its place, or have git ignore that file and stop tracking it. A value that is no secret can go in the main config.',
        }),
      );
      return true;
    }
    if (!warned.has(secret.fileOf)) {
      const isComposed = source !== undefined && (artifact.kind === "agent" || artifact.kind === "flow");
      findings.push(
        warning(
          startOf(secret.fileOf),
          isComposed
            ? {
                code: "private-file",
                message: `Git ignores this skill, so its other files, such as ${source}, are not copied to where git would add them, such as ${shown(path)}`,
                help: "The agent gets only the skill's text. Have git ignore the copies too, or commit the skill, or take it from git or npm.",
              }
            : {
                code: "private-file",
                message: `Git ignores this file, so the ${artifact.kind} "${artifact.name}" is not written where git would add it, such as ${shown(path)}`,
                help: "Have git ignore the copies too, or commit the source, or take it from git or npm.",
              },
        ),
      );
    }
    warned.add(secret.fileOf);
    return false;
  });
}

function sharingFinding(secret: Secret, output: string): Finding {
  return "value" in secret
    ? error(secret.value, {
        code: "private-value",
        message: `\`${secret.value.path.join(".")}\` is set in a config that is kept out of git, and would be shared in ${output}`,
        help: 'Write a reference such as "${TOKEN}" in its place. A value that is no secret can go in the main config.',
      })
    : warning(startOf(secret.fileOf), {
        code: "private-file",
        message: `Git ignores this source, so ${output} is left out of the outputs that are shared`,
        help: "To share it, commit the source, or take it from git or npm.",
      });
}

/** For outputs that are shared. The warning names no entry, since a build system may share that too. */
export function withoutPersonal(files: MarkedOutput[], target: string, config: string, findings: Finding[]) {
  const kept = files.filter(({ isPersonal }) => !isPersonal);
  if (kept.length < files.length) {
    const message = `The outputs for ${target} are shared, so personal servers, hooks and permissions are left out of them`;
    const help = "An entry that holds no secret can go in the main config instead.";
    findings.push(warning(startOf(config), { code: "private-file", message, help }));
  }
  return kept;
}

/** Outputs that are written among a skill's own files would be copied by the next build, and by each one after. */
export function feedbackFindings(files: readonly CompiledOutput[], shown: Destination["shown"]): Finding[] {
  const sources = new Set<string>();
  for (const { source } of files) if (source !== undefined) sources.add(source);
  const fed = sources.size === 0 ? undefined : files.find(({ path }) => sources.has(shown(path)));
  if (!fed) return [];
  const message = `${shown(fed.path)} is an output, and lies among a skill's own files`;
  const help = "Give the skill or the outputs a folder of their own.";
  return [error(startOf(shown(fed.path)), { code: "output-is-source", message, help })];
}
