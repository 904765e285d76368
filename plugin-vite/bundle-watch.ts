import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Project } from "./project.ts";
import { assetsOf, contentOf } from "./public-files.ts";

/**
 * Drives `vite build --watch`. The bundler cannot watch a file that is yet to exist, or one folder without all below
 * it, so the engine watches the sources, and the bundler watches one file that changes when the bundle should.
 */
export class BundleWatch {
  readonly #folder = mkdtempSync(join(tmpdir(), "skillkiln-vite-"));
  readonly signal = join(this.#folder, "teams");
  readonly ready: Promise<void>;
  #changes = 0;

  constructor(project: Project) {
    const touch = () => writeFileSync(this.signal, String(this.#changes++));
    let wasFailing = false;
    let published = "";
    touch();
    process.once("exit", this.remove);
    // Not after every build: bundling can delete outputs, and their return must not start it again.
    const isOutdated = async () => {
      const [failed, before] = [wasFailing, published];
      wasFailing = project.failure !== undefined;
      published = await assetTextOf(project);
      return failed || wasFailing || published !== before;
    };
    const onUpdate = async (modules: readonly string[]) => {
      if ((await isOutdated()) || modules.length > 0) touch();
    };
    this.ready = project.watch({ onUpdate }).then(async () => void (await isOutdated()));
  }

  readonly remove = (): void => {
    process.off("exit", this.remove);
    rmSync(this.#folder, { recursive: true, force: true });
  };
}

async function assetTextOf(project: Project): Promise<string> {
  const assets = assetsOf(project);
  if (!Array.isArray(assets)) return assets.message;
  return JSON.stringify(await Promise.all(assets.map(async (asset) => [asset.fileName, await contentOf(asset)])));
}
