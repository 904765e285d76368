import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Project } from "./project.ts";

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
    touch();
    process.once("exit", this.remove);
    const onUpdate = (modules: readonly string[]) => {
      const isFailing = project.failure !== undefined;
      if (modules.length > 0 || isFailing || wasFailing || project.options.assets) touch();
      wasFailing = isFailing;
    };
    this.ready = project.watch({ onUpdate }).then(() => {
      wasFailing = project.failure !== undefined;
    });
  }

  readonly remove = (): void => {
    process.off("exit", this.remove);
    rmSync(this.#folder, { recursive: true, force: true });
  };
}
