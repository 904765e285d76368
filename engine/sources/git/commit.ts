// Takes what a request needs from a fetched commit. Links are followed here, within the repository's own listing.
import { posix } from "node:path";
import { EXECUTABLE, LINK, SUBMODULE } from "../../repository/file-modes.ts";
import type { Problem } from "../../support/diagnostic.ts";
import { inMebibytes } from "../../support/limits.ts";
import { CONFIG_NAMES } from "../../support/names.ts";
import { inside } from "../confined-paths.ts";
import type { GitObject, Repository } from "./repository.ts";
import { isSafePath, type Tree, type TreeEntry } from "./tree.ts";

export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** What one request has taken so far, by the path that it is seen at. */
interface Selection {
  readonly objects: Map<string, GitObject>;
  visits: number;
  bytes: number;
}

const MAX_ENTRIES = 10_000;
const MAX_BYTES = 100 * 2 ** 20;
const MAX_LINK_BYTES = 1024;
const MAX_LINK_HOPS = 40;
const LFS_POINTER = "version https://git-lfs.github.com/spec/";
const NOTHING = Buffer.alloc(0);

export class Commit {
  readonly #repository: Repository;
  readonly #objects: ReadonlyMap<string, GitObject>;
  readonly #linkTargets: ReadonlyMap<string, Buffer>;
  readonly #folders = new Map<string, Set<string>>([["", new Set()]]);

  private constructor(repository: Repository, objects: Map<string, GitObject>, linkTargets: Map<string, Buffer>) {
    this.#repository = repository;
    this.#objects = objects;
    this.#linkTargets = linkTargets;
    for (const path of objects.keys()) {
      let folder = "";
      for (const name of path.split("/")) {
        this.#folders.set(folder, (this.#folders.get(folder) ?? new Set<string>()).add(name));
        folder = child(folder, name);
      }
    }
  }

  static async open(repository: Repository, id: string): Promise<Commit> {
    const objects = await repository.list(id);
    const links = [...objects.values()].filter(({ mode, size }) => mode === LINK && size <= MAX_LINK_BYTES);
    return new Commit(repository, objects, await repository.read(links));
  }

  has(path: string): boolean {
    return this.#follow(path) !== undefined;
  }

  /** The folders that hold a file of one of these names. */
  foldersWith(names: readonly string[]): string[] {
    return [...this.#folders].filter(([, held]) => names.some((name) => held.has(name))).map(([folder]) => folder);
  }

  get paths(): string[] {
    return [...this.#folders.keys(), ...this.#objects.keys()];
  }

  /** The config file that a path means: itself, or the one in that folder. */
  configAt(path: string): string | undefined {
    return [path, ...CONFIG_NAMES.map((name) => child(path, name))].find((file) => this.#objectAt(file));
  }

  /** A folder; or a config with the sources, scripts and other configs that it names, wherever in the repository. */
  async select(path: string, isImport: boolean): Promise<ReadonlyMap<string, GitObject>> {
    const selection: Selection = { objects: new Map(), visits: 0, bytes: 0 };
    if (isImport) await this.#addConfig(selection, path);
    else this.#add(selection, path, []);
    return selection.objects;
  }

  async #addConfig(selection: Selection, path: string): Promise<void> {
    const file = this.configAt(path);
    const object = file === undefined ? undefined : this.#objectAt(file);
    if (file === undefined || !object || selection.objects.has(file)) return;
    this.#add(selection, file, []);
    const { pathsNamedIn } = await import("./config-paths.ts");
    const { folders, configs, words } = pathsNamedIn(String((await this.#repository.read([object])).get(object.id)));
    const inRepository = (named: string) =>
      inside("top", posix.dirname(`top/${file}`), named)?.slice("top/".length) ?? [];
    for (const config of configs.flatMap(inRepository)) await this.#addConfig(selection, config);
    for (const folder of folders.flatMap(inRepository)) this.#add(selection, folder, []);
    for (const script of words.flatMap(inRepository).filter((word) => this.#objects.has(word)))
      this.#add(selection, script.replace(/\/?[^/]+$/, ""), []);
  }

  #add(selection: Selection, path: string, above: readonly string[], listed?: GitObject): void {
    if (path !== "" && !isSafePath(path))
      throw unsafe(`The name ${JSON.stringify(path)} is not safe to write to a disk`);
    if (++selection.visits > MAX_ENTRIES) throw tooLarge(`${MAX_ENTRIES} files and folders`);
    const real = this.#follow(path);
    const names = real === undefined || above.includes(real) ? undefined : this.#folders.get(real);
    if (real !== undefined && names) {
      for (const name of names)
        this.#add(selection, child(path, name), [...above, real], this.#objects.get(child(real, name)));
      return;
    }
    const object = (real === undefined ? undefined : this.#objects.get(real)) ?? listed;
    if (!object || selection.objects.has(path)) return;
    selection.objects.set(path, object);
    selection.bytes += object.size;
    if (selection.bytes > MAX_BYTES) throw tooLarge(inMebibytes(MAX_BYTES));
  }

  #objectAt(path: string): GitObject | undefined {
    const object = this.#objects.get(this.#follow(path) ?? "");
    return object && hasContent(object) ? object : undefined;
  }

  /** Where a path leads once its links are followed. Undefined if it dangles or loops. */
  #follow(path: string): string | undefined {
    const ahead = path.split("/").reverse();
    const real: string[] = [];
    let hops = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (real.pop() === undefined) throw unsafe(`"${path}" is a link that leads out of the repository`);
        continue;
      }
      const here = [...real, name].join("/");
      const object = this.#objects.get(here);
      if (object?.mode !== LINK) {
        if (!object && !this.#folders.has(here)) return undefined;
        real.push(name);
        continue;
      }
      const target = this.#linkTargets.get(object.id)?.toString();
      if (target === undefined || ++hops > MAX_LINK_HOPS) return undefined;
      if (/^(?:[\\/]|[a-z]:)/i.test(target)) throw unsafe(`"${path}" is a link that leads out of the repository`);
      ahead.push(...target.split("/").reverse());
    }
    return real.join("/");
  }
}

export function hasContent({ mode }: GitObject): boolean {
  return mode !== LINK && mode !== SUBMODULE;
}

export function treeOf(objects: ReadonlyMap<string, GitObject>, contents: ReadonlyMap<string, Buffer>): Tree {
  const entryOf = (object: GitObject): TreeEntry => {
    if (object.mode === LINK) return { kind: "link", bytes: NOTHING };
    const bytes = contents.get(object.id);
    const isPointer = object.size < 1024 && bytes?.toString("latin1").startsWith(LFS_POINTER);
    if (!bytes || isPointer) return { kind: "other", bytes: NOTHING };
    return { kind: object.mode === EXECUTABLE ? "executable" : "file", bytes };
  };
  return new Map(Array.from(objects, ([path, object]) => [path, entryOf(object)]));
}

function child(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

function unsafe(message: string): Refusal {
  return new Refusal({ code: "source-escape", message, help: "Use another commit, or ask its author to change this." });
}

function tooLarge(limit: string): Refusal {
  const help = "Name the skill's own folder, not the whole repository.";
  return new Refusal({ code: "source-too-large", message: `This source holds more than ${limit}`, help });
}
