import { resolve } from "node:path";
import { type Plugin, type ResolvedConfig, version } from "vite";
import { gitTreatmentOf } from "../engine/index.ts";
import { BundleWatch } from "./bundle-watch.ts";
import { settingsError } from "./errors.ts";
import { PUBLIC_ID, RESOLVED_ID } from "./modules.ts";
import { checkOptions, type SkillkilnOptions } from "./options.ts";
import { Project } from "./project.ts";
import { assetsOf, contentOf, hasOutputsInBundle } from "./public-files.ts";
import { unwatchingRuns } from "./runs-folder.ts";
import { serve } from "./serve.ts";

export type { SkillkilnOptions };

const OLDEST_VITE = 6;

/** Compiles a team as Vite runs, and lets the app import its agents. */
export default function skillkiln(options: SkillkilnOptions = {}): Plugin {
  if (Number.parseInt(version, 10) < OLDEST_VITE)
    throw settingsError(
      `The plugin needs Vite ${OLDEST_VITE} or later, and this is ${version}. The CLI works without it.`,
    );
  checkOptions(options);
  // A server that restarts may keep this plugin, and starts its successor before it closes.
  const servers = new WeakMap<ResolvedConfig, Project>();
  // All the environments of a build share one project, though each may have a config of its own.
  let built: Project | undefined;
  let bundleWatch: BundleWatch | undefined;

  const projectOf = ({ environment }: { environment: { getTopLevelConfig(): ResolvedConfig } }): Project => {
    const config = environment.getTopLevelConfig();
    const served = servers.get(config);
    if (served) return served;
    if (built?.config.root !== config.root) built = new Project(config, options);
    return built;
  };

  return {
    name: "skillkiln",
    sharedDuringBuild: true,
    config: unwatchingRuns,

    async configureServer(server) {
      const project = new Project(server.config, options);
      servers.set(server.config, project);
      await serve(server, project);
      if (!project.isExposing) return;
      await project.close();
      throw settingsError(project.failure?.message ?? "");
    },

    async buildStart() {
      const project = projectOf(this);
      if (project !== built) return;
      if (project.config.build.watch) {
        bundleWatch ??= new BundleWatch(project);
        this.addWatchFile(bundleWatch.signal);
        await bundleWatch.ready;
      } else {
        await project.build();
      }
      const { failure } = project;
      if (failure) this.error(failure);
    },

    // Vite ignores the filters before 6.3, so the handlers check too.
    resolveId: {
      filter: { id: PUBLIC_ID },
      handler(id, importer) {
        return PUBLIC_ID.test(id) ? projectOf(this).modules.resolve(id, importer) : undefined;
      },
    },

    load: {
      filter: { id: RESOLVED_ID },
      async handler(id) {
        if (!RESOLVED_ID.test(id)) return undefined;
        const code = await projectOf(this).modules.load(id);
        return typeof code === "string" ? { code, moduleType: "js", map: { mappings: "" } } : this.error(code);
      },
    },

    async generateBundle({ dir }, bundle) {
      const { consumer, build, root } = this.environment.config;
      const project = projectOf(this);
      const isForOthers = () =>
        consumer === "client" ||
        (build.write && gitTreatmentOf(resolve(root, dir ?? build.outDir), "folder") === "added");
      const assets = consumer === "client" ? assetsOf(project) : [];
      if (!Array.isArray(assets)) return this.error(assets);
      const bundled = Object.values(bundle).flatMap((each) => (each.type === "chunk" ? each.moduleIds : []));
      for (const hosted of project.teams) {
        const prompts = assets.flatMap((asset) => (asset.hosted === hosted ? `agents/${asset.agent}` : []));
        const ids = [...project.modules.contentsOf(hosted, bundled), ...prompts];
        const leak = ids.length > 0 && (await hosted.leakIn(ids));
        if (!leak || !isForOthers()) continue;
        if (leak.error) return this.error(leak.error);
        project.config.logger.warn(leak.text);
      }
      for (const asset of assets) {
        const source = (await contentOf(asset)) ?? this.error(project.failure ?? `${asset.agent} has errors`);
        this.emitFile({ type: "asset", fileName: asset.fileName, source });
      }
    },

    async writeBundle() {
      // Vite has emptied its folder since the team was built into it.
      const project = projectOf(this);
      if (!hasOutputsInBundle(project)) return;
      await project.build();
      if (project.failure) this.error(project.failure);
    },

    async closeBundle() {
      await servers.get(this.environment.getTopLevelConfig())?.close();
    },

    async closeWatcher() {
      await built?.close();
      bundleWatch?.remove();
      built = bundleWatch = undefined;
    },
  };
}
