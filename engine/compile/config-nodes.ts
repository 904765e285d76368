import type { Located } from "../config/model.ts";
import type { TeamDefinition } from "../config/team-definition.ts";
import type { Files } from "../files/files.ts";
import type { TeamInfo } from "../targets/target.ts";
import type { FlowAgents } from "./flow-nodes.ts";
import { configModule } from "./modules.ts";
import { roleArgument } from "./node-arguments.ts";
import type { NodeContext } from "./node-context.ts";
import { PREFETCH } from "./pins.ts";
import type { SourceNodes } from "./source-nodes.ts";

/** The little that every build needs of the config, which is small enough to decode on each. */
export interface TeamOutline {
  readonly name: string;
  /** The agents to emit. */
  readonly agents: readonly string[];
  /** The compositions that have a `budget`. */
  readonly budgeted: readonly string[];
  /** One for each flow. They are among `agents`. */
  readonly orchestrators: readonly string[];
  readonly targets?: readonly Located[];
  readonly requests: TeamDefinition["requests"];
  readonly override?: string;
  readonly holdsSecrets: boolean;
  /** The config has a `budget` of its own. */
  readonly hasBudget: boolean;
}

export type ConfigNodes = ReturnType<typeof defineConfigNodes>;

export function defineConfigNodes(
  { graph, files, report }: NodeContext,
  file: string,
  fetchAll: (requests: string[]) => void,
  flowAgents: () => FlowAgents,
  sources: SourceNodes,
) {
  const role = graph.rule("role", (argument) => {
    const { category, file } = roleArgument.read(argument);
    return configModule().readRole(files, category, file, report);
  });
  const roleHeader = graph.view("role-header", (argument) => ({ ...role(argument), rules: undefined }));

  // An input, so that a graph which is only being verified also fetches all its sources at once.
  const prefetch = graph.input(PREFETCH.name, (requests) => void fetchAll(JSON.parse(requests)));

  const config = graph.rule("config", (): TeamDefinition | null => {
    const {
      loadConfig,
      resolveDeclarations,
      checkCompositions,
      gitRequestOf,
      sourceDeclarations,
      withResolvedSources,
      settingsRequestOf,
      withResolvedFiles,
    } = configModule();
    const requests: { request: string; skill?: string }[] = [];
    const loaded = loadConfig(
      noticingFetches(files, (request) => requests.push({ request })),
      file,
      report,
      sources.isIgnoredFile,
    );
    if (!loaded) return null;
    const { skills, ...rest } = loaded;
    for (const skill of skills) {
      const request =
        "source" in skill && gitRequestOf(skill.source, skill.at.file, skill.kind === "roles" ? "roles" : "skill");
      if (request) requests.push({ request, skill: skill.name });
    }
    for (const { source, at } of loaded.setup.sources) {
      const request = gitRequestOf(source, at.file, "skill");
      if (request) requests.push({ request, skill: /([^/@]+)(?:@[^@]*)?$/.exec(source)?.[1] });
    }
    for (const request of loaded.setup.settings.map(settingsRequestOf)) if (request) requests.push({ request });
    if (requests.length > 0) prefetch(JSON.stringify(requests.map(({ request }) => request)));
    const own = resolveDeclarations(
      loaded,
      files,
      (category, path) => roleHeader(roleArgument.of(category, path)),
      report,
    );
    const settings = withResolvedFiles(loaded.setup.settings, files, sources.isIgnoredFile, report);
    const setup = { ...withResolvedSources(loaded.setup, files, report), settings };
    const declarations = own.concat(
      setup.sources.length === 0
        ? []
        : sourceDeclarations(setup, own, {
            catalog: (kind, path, exclude) => sources.catalogOf(kind, path, setup.outDir, exclude),
            headerOf: sources.headerOf,
            isMeantAsSource: sources.isMeantAsSource,
            contentOf: sources.digestOfSource,
            report,
          }),
    );
    checkCompositions(declarations, report);
    const holdsSecrets = rest.holdsSecrets || settings.some(({ isPersonal }) => isPersonal);
    return { ...rest, setup, declarations, requests, holdsSecrets };
  });

  const outDir = graph.view("out-dir", () => config()?.setup.outDir ?? null);

  const outline = graph.view("outline", (): TeamOutline | null => {
    const definition = config();
    if (!definition) return null;
    const { name, declarations, targets, requests, override, holdsSecrets } = definition;
    const { needed, orchestrators, generated } = flowAgents();
    const agents = declarations.filter(
      (declared) =>
        (needed.has(declared.name) && !(declared.kind === "atomic" && declared.isShadowed)) ||
        declared.kind === "role" ||
        (declared.kind === "composed" && declared.emit),
    );
    const names = [...agents.map((agent) => agent.name), ...generated];
    const hasBudget = definition.setup.budget !== undefined;
    const budgeted = declarations.flatMap((declared) =>
      declared.kind === "composed" && declared.budget !== undefined ? declared.name : [],
    );
    return { name, agents: names, budgeted, orchestrators, targets, requests, override, holdsSecrets, hasBudget };
  });

  const teamInfo = graph.view("team", (): TeamInfo => {
    const { name = "", version, description, author, marketplace, acceptLoss = {} } = config() ?? {};
    return { name, version, description, author, marketplace, config: file, acceptLoss };
  });

  return { role, config, outDir, outline, teamInfo };
}

function noticingFetches(files: Files, notice: (request: string) => void): Files {
  return {
    file: (path) => files.file(path),
    folder: (path) => files.folder(path),
    text: (path) => files.text(path),
    realPath: (path) => files.realPath(path),
    fetched(request) {
      notice(request);
      return files.fetched(request);
    },
  };
}
