import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type Logger, normalizePath } from "vite";
import {
  defaultTypesFile,
  gitActivityAround,
  gitTreatmentOf,
  moduleTypesOf,
  type Overview,
  stateOfTypes,
} from "../engine/index.ts";

const LOOK_AGAIN_MS = 200;

/** Keeps the types of the virtual modules. Unlike a team's own build, it knows every team and the plugin's options. */
export class TypesWriter {
  readonly path: string;
  readonly #logger: Logger;
  #teams: readonly Overview[] = [];
  #isWaiting = false;
  #isClosed = false;
  #problem: string | undefined;

  constructor(folder: string, file: string | undefined, logger: Logger) {
    this.path = normalizePath(resolve(folder, file ?? defaultTypesFile(folder)));
    this.#logger = logger;
  }

  /**
   * A watcher gives `catchUp`, which resolves once the teams have taken in what is on disk. The types then wait for
   * git as the outputs do, since the file may be committed.
   */
  update(teams: readonly Overview[], catchUp?: () => Promise<void>): void {
    const isSame = teams.length === this.#teams.length && teams.every((team, index) => team === this.#teams[index]);
    this.#teams = teams;
    if (isSame && existsSync(this.path)) return;
    if (!catchUp) this.#write(() => true);
    else if (!this.#isWaiting) void this.#writeAfterGit(catchUp);
  }

  close(): void {
    this.#isClosed = true;
  }

  /** Teams that were compiled before git last changed the tree would undo its work, so each try starts from the disk. */
  async #writeAfterGit(catchUp: () => Promise<void>): Promise<void> {
    const look = () => gitActivityAround(dirname(this.path));
    this.#isWaiting = true;
    while (this.#isWaiting && !this.#isClosed) {
      const { operation, indexChangedAt } = look();
      if (operation === undefined) await catchUp();
      else await pause(LOOK_AGAIN_MS, undefined, { ref: false });
      if (operation !== undefined || this.#isClosed) continue;
      this.#isWaiting = false;
      this.#write(() => {
        const now = look();
        this.#isWaiting = now.operation !== undefined || now.indexChangedAt !== indexChangedAt;
        return !this.#isWaiting;
      });
    }
  }

  /** `mayWrite` is asked at the last moment. */
  #write(mayWrite: () => boolean): void {
    const problem = this.#tryWriting(mayWrite);
    if (problem !== undefined && problem !== this.#problem) this.#logger.warn(`[skillkiln] ${problem}`);
    this.#problem = problem;
  }

  #tryWriting(mayWrite: () => boolean): string | undefined {
    const text = moduleTypesOf(this.#teams, () => gitTreatmentOf(this.path, "file") === "added");
    try {
      const state = stateOfTypes(this.path, text);
      if (state === "current") return undefined;
      if (state === "foreign")
        return `${this.path} was not generated, so it is left alone. Move it, or set the \`dts\` option.`;
      if (!mayWrite()) return undefined;
      mkdirSync(dirname(this.path), { recursive: true });
      writeFileSync(this.path, text);
      return undefined;
    } catch (thrown) {
      return `The types were not written: ${(thrown as Error).message}`;
    }
  }
}
