import { NOBODY, type Recipient } from "../artifacts/kind.ts";
import type { Compiler, Query } from "../compile/compiler.ts";
import { NEUTRAL } from "../compile/prompts.ts";
import { error, type Finding, type Origin, startOf, warning, within } from "../support/diagnostic.ts";
import { TEAM_ID } from "../support/names.ts";
import { ignoredSkillsIn, ignoredSourcesOf } from "./ignored-sources.ts";
import { loadText } from "./texts.ts";

function privateValuesIn(compiler: Compiler, id: string): Origin[] {
  const { nodes } = compiler;
  const found: Origin[] = [];
  const recipient: Recipient = { ...NOBODY, markPrivate: (secret) => "value" in secret && found.push(secret.value) };
  const agent = /^agents\/(.+)/.exec(id)?.[1];
  if (id === TEAM_ID) {
    // The tasks of a flow are in its orchestrator's prompt.
    for (const name of nodes.outline()?.agents ?? []) {
      const loaded = nodes.composer.load(name, recipient);
      if (loaded.orchestrates) loaded.prompt(NEUTRAL).text();
    }
  } else if (agent === undefined) {
    loadText(compiler, id, recipient);
  } else {
    const { privateValues = [], at } = nodes.agentDefinition(agent);
    found.push(...privateValues.map((path) => within(at, ...path)));
    nodes.composer.load(agent, recipient).prompt(NEUTRAL).text();
  }
  return found;
}

/** A skill in an agent is only warned about, as a build writes its text to that agent's files too. */
function ignoredSourceFindings(compiler: Compiler, ids: readonly string[]): Finding[] {
  const ignored = ignoredSourcesOf(compiler);
  const code = "private-file";
  const help =
    "Commit the source, or take it from git or npm, or import it only on the server, in a build that git ignores.";
  return ids.flatMap((id) => {
    const file = ignored.get(id);
    if (file !== undefined)
      return error(startOf(file), { code, message: `Git ignores this file, and it would be published as ${id}`, help });
    const agent = /^agents\/(.+)/.exec(id)?.[1];
    return (agent === undefined ? [] : ignoredSkillsIn(compiler, agent)).map((skill) =>
      warning(startOf(skill), { code, message: `Git ignores this skill, and its text is published in ${id}`, help }),
    );
  });
}

/** Reports each private value and ignored source that the things with these ids hold, since whoever is given one can read it. */
export function publishable(ids: readonly string[]): Query<null> {
  return (compiler, findings) => {
    for (const id of compiler.nodes.outline()?.holdsSecrets ? ids : []) {
      for (const at of privateValuesIn(compiler, id)) {
        findings.push(
          error(at, {
            code: "private-value",
            message: `\`${at.path.join(".")}\` is set in a config that is kept out of git, and would be published with ${id}`,
            help: 'Write a reference such as "${TOKEN}" in its place, or import it only on the server, in a build that git ignores. A value that is no secret can go in the main config.',
          }),
        );
      }
    }
    findings.push(...ignoredSourceFindings(compiler, ids));
    return null;
  };
}
