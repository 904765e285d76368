import type { Plugin, ResolvedConfig } from "vite";
import { BundleWatch } from "./bundle-watch.ts";
import { settingsError, unlocated } from "./errors.ts";
import { PUBLIC_ID, RESOLVED_ID } from "./modules.ts";
import { checkOptions, type SkillkilnOptions } from "./options.ts";
import { Project } from "./project.ts";
import { assetsOf, bundleFolders, contentOf, outputWithin } from "./public-files.ts";
import { serve } from "./serve.ts";

export type { SkillkilnOptions };

/** Compiles a team as Vite runs, and lets the app import its agents. */
export default function skillkiln(options: SkillkilnOptions = {}): Plugin {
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

    async configureServer(server) {
      const project = new Project(server.config, options);
      const exposure = await project.foreseenExposure();
      if (exposure) throw settingsError(exposure);
      servers.set(server.config, project);
      await serve(server, project);
    },

    async buildStart() {
      const project = projectOf(this);
      if (project !== built) return;
      const exposure = !bundleWatch && (await project.foreseenExposure());
      if (exposure) this.error(unlocated(exposure));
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

    resolveId: { filter: { id: PUBLIC_ID }, handler: (id) => `\0${id}` },

    load: {
      filter: { id: RESOLVED_ID },
      async handler(id) {
        const code = await projectOf(this).modules.load(id);
        return typeof code === "string" ? { code, moduleType: "js", map: { mappings: "" } } : this.error(code);
      },
    },

    async generateBundle() {
      if (this.environment.config.consumer !== "client") return;
      const project = projectOf(this);
      const assets = assetsOf(project);
      if (!Array.isArray(assets)) return this.error(assets);
      for (const asset of assets) {
        const source = (await contentOf(asset)) ?? this.error(project.failure ?? `${asset.agent} has errors`);
        this.emitFile({ type: "asset", fileName: asset.fileName, source });
      }
    },

    async writeBundle() {
      // Vite has emptied its folder since the team was built into it.
      const project = projectOf(this);
      if (outputWithin(project, bundleFolders(project.config)) === undefined) return;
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
