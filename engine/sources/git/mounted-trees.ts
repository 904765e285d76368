import type { FolderEntry } from "../../files/files.ts";
import type { Tree, TreeEntry } from "./tree.ts";

/** Fetched trees as files and folders under their `git:` paths, held in memory. */
export class MountedTrees {
  readonly #entries = new Map<string, TreeEntry>();
  readonly #folders = new Map<string, Map<string, FolderEntry["type"]>>();

  /** Trees of one commit share a root, and agree wherever they overlap. */
  mount(root: string, tree: Tree): void {
    for (const [path, entry] of tree) {
      this.#entries.set(`${root}/${path}`, entry);
      const names = path.split("/");
      let folder = root;
      for (const [depth, name] of names.entries()) {
        const type = depth < names.length - 1 ? "folder" : entry.kind === "executable" ? "file" : entry.kind;
        this.#folders.set(folder, (this.#folders.get(folder) ?? new Map()).set(name, type));
        folder += `/${name}`;
      }
    }
  }

  file(path: string): { bytes: Buffer; executable: boolean } | undefined {
    const entry = this.#entries.get(path);
    if (entry?.kind !== "file" && entry?.kind !== "executable") return undefined;
    return { bytes: entry.bytes, executable: entry.kind === "executable" };
  }

  entries(path: string): FolderEntry[] | undefined {
    const types = this.#folders.get(path);
    return types && Array.from(types, ([name, type]) => ({ name, type })).sort((a, b) => (a.name < b.name ? -1 : 1));
  }
}
