import {
  type CompiledAgent,
  type CompiledText,
  MODULE_ID,
  moduleIdOf,
  moduleIdsOf,
  type Overview,
  type Program,
  suggest,
} from "../engine/index.ts";
import { TEAM_ID } from "../engine/support/names.ts";
import { type LocatedError, unlocated } from "./errors.ts";
import type { HostedTeam } from "./hosted-team.ts";
import { Importers } from "./importers.ts";
import type { ListFilter } from "./list-filter.ts";

export const PUBLIC_ID = /^virtual:skillkiln(\/|$)/;
export const RESOLVED_ID = /^\0virtual:skillkiln(\/|$)/;
const PARTS = /^\0virtual:skillkiln(?:\/teams\/([^/]+))?(?:\/(agents|skills|commands|rules)(?:\/(.+))?)?$/;

/** What a module exports, by the object that it was made from. */
interface Served {
  readonly hosted: HostedTeam;
  readonly code: string;
  readonly from: CompiledAgent | CompiledText | Overview;
  /** Such as `agents/engineer`, for the module of one thing. */
  readonly item?: string;
  /** Only a team's own module has these. */
  readonly programs?: readonly Program[];
}

/** Undefined if the team has errors. */
async function itemsOf(hosted: HostedTeam, ids: readonly string[]) {
  const names = ids.flatMap((id) => /^agents\/(.+)/.exec(id)?.[1] ?? []);
  const agents = names.length > 0 ? await hosted.agents(names) : [];
  const texts = names.length < ids.length ? await hosted.texts(ids) : [];
  return agents && texts && [...agents, ...texts];
}

/** Only the modules that something has imported are ever made, or made again. */
export class VirtualModules {
  readonly #teams: readonly HostedTeam[];
  readonly #lists: ListFilter;
  readonly #served = new Map<string, Served>();
  /** Imports that failed, and may work after the next build. */
  readonly #refused = new Set<string>();
  /** The id that each refusal was about, by its message. */
  readonly #refusals = new Map<string, string>();
  readonly #importers = new Importers();
  readonly #catchUp: () => Promise<void>;

  /** `catchUp` resolves once the teams have taken in what is on disk. */
  constructor(teams: readonly HostedTeam[], lists: ListFilter, catchUp: () => Promise<void>) {
    this.#teams = teams;
    this.#lists = lists;
    this.#catchUp = catchUp;
  }

  resolve(id: string, importer: string | undefined): string {
    this.#importers.note(id, importer);
    return `\0${id}`;
  }

  /** While a team has errors, its modules stay as they last were. */
  async load(id: string): Promise<string | LocatedError> {
    let made = this.#served.get(id) ?? (await this.#make(id));
    if ("message" in made) {
      // When a branch is switched, Vite hears of the importing file before the team is built.
      await this.#catchUp();
      made = await this.#make(id);
    }
    if ("message" in made) {
      this.#refused.add(id);
      if (!made.loc) this.#refusals.set(made.message, id);
      return this.#importers.place(id.slice(1), made);
    }
    this.#served.set(id, made);
    return made.code;
  }

  /** What these modules hold of a team, by the ids that `Team.publishable` takes. */
  contentsOf(hosted: HostedTeam, moduleIds: readonly string[]): string[] {
    return moduleIds.flatMap((id) => {
      const served = this.#served.get(id);
      return served?.hosted === hosted ? (served.item ?? (served.programs ? TEAM_ID : [])) : [];
    });
  }

  /** Whether a message is about an import that has since come to work, or that the app has dropped. */
  isPast(message: string): boolean {
    const id = this.#refusals.get(message);
    return id !== undefined && (!this.#refused.has(id) || this.#importers.isAbandoned(id.slice(1)));
  }

  /** Gives the ids of the modules whose code has changed, that are gone, or that could not be made before. */
  async refresh(): Promise<string[]> {
    const stale: string[] = [];
    for (const hosted of this.#teams) {
      const own = [...this.#served].filter(([, served]) => served.hosted === hosted);
      const items = await itemsOf(
        hosted,
        own.flatMap(([, served]) => served.item ?? []),
      );
      const programs = own.some(([, served]) => served.programs) ? await hosted.programs() : [];
      if (!hosted.ok || !items || !programs) continue;
      const current = new Set<unknown>([hosted.lastGood, ...items, ...programs]);
      for (const [id, served] of own) {
        if ([served.from, ...(served.programs ?? [])].every((each) => current.has(each))) continue;
        const made = await this.#make(id);
        if ("message" in made) this.#served.delete(id);
        else this.#served.set(id, made);
        if ("message" in made || made.code !== served.code) stale.push(id);
      }
    }
    for (const id of this.#refused) {
      if ("message" in (await this.#make(id))) continue;
      this.#refused.delete(id);
      stale.push(id);
    }
    return stale;
  }

  async #make(id: string): Promise<Served | LocatedError> {
    const [matched, teamName, kind, name] = PARTS.exec(id) ?? [];
    const shown = `"${id.slice(1)}"`;
    if (!matched)
      return unlocated(
        `${shown} is no module. Import ${MODULE_ID}, ${MODULE_ID}/agents or ${MODULE_ID}/agents/<name>, or the same for skills, commands and rules.`,
      );
    const named = this.#teams.filter(
      ({ lastGood }) =>
        teamName === undefined || (lastGood && moduleIdOf(lastGood) === `${MODULE_ID}/teams/${teamName}`),
    );
    const item = name === undefined ? undefined : `${kind}/${name}`;
    const has = ({ lastGood }: HostedTeam) => lastGood && moduleIdsOf(lastGood).includes(item as string);
    const [hosted, rival] = item === undefined ? named.slice(0, 1) : named.filter(has);
    const overview = hosted?.lastGood;
    if (!hosted || !overview) return this.#failure() ?? this.#unknown(shown, named, kind, name);
    if (rival) return unlocated(`${shown} is in several teams. Import ${moduleIdOf(overview)}/${item}.`);

    if (item !== undefined) {
      const [from] = (await itemsOf(hosted, [item])) ?? [];
      if (from) return { hosted, from, item, code: itemCode(from) };
    } else if (kind) {
      return {
        hosted,
        from: overview,
        code: listCode(this.#lists.apply(overview, kind), kind, this.#teams.length > 1),
      };
    } else {
      const programs = await hosted.programs();
      if (programs)
        return {
          hosted,
          from: overview,
          programs,
          code: teamCode(this.#lists.apply(overview, "agents")) + programsCode(programs),
        };
    }
    return this.#failure() ?? unlocated(`${shown} changed while it was being made.`);
  }

  #failure(): LocatedError | undefined {
    return this.#teams.find(({ ok }) => !ok)?.failure;
  }

  #unknown(shown: string, named: readonly HostedTeam[], kind = "", name?: string): LocatedError {
    if (named.length === 0 || name === undefined) {
      const bases = this.#teams.flatMap(({ lastGood }) => (lastGood ? moduleIdOf(lastGood) : []));
      return unlocated(`${shown} names no team. There are: ${bases.join(", ")}.`);
    }
    const names = named.flatMap(({ lastGood }) => (lastGood ? namesOf(lastGood, kind) : []));
    return unlocated(
      `${shown} names no ${kind.slice(0, -1)}. ${suggest(name, names) ?? "`skillkiln list` shows them all."}`,
    );
  }
}

/** Parsed, since in a literal a user's key `__proto__` would not be a key. */
function expression(value: unknown): string {
  const json = JSON.stringify(value) ?? "undefined";
  return typeof value === "object" ? `/* @__PURE__ */ JSON.parse(${JSON.stringify(json)})` : json;
}

const constant = (name: string, value: unknown) => `export const ${name} = ${expression(value)};\n`;

function teamCode({ name, orchestrator, flow, flows, agents }: Overview): string {
  const exports =
    constant("team", { name, orchestrator }) +
    constant("flow", flow) +
    constant("flows", flows) +
    constant("agents", agents);
  return `${exports}export default { team, flow, flows, agents };\n`;
}

/** They are not in the default export, so a bundle has them only if the app imports them by name. */
function programsCode(programs: readonly Program[]): string {
  const members = programs.map(
    (each, at) => `[${JSON.stringify(each.name)}]: ${at > 0 ? expression(each) : "program"}`,
  );
  return `${constant("program", programs[0])}export const programs = { ${members.join(", ")} };\n`;
}

/** One export each, so that importing the settings leaves the prompt out of the bundle. */
function itemCode(item: CompiledAgent | CompiledText): string {
  const exports = Object.entries(item).map(([name, value]) => constant(name, value));
  return `${exports.join("")}export default { ${Object.keys(item).join(", ")} };\n`;
}

function namesOf(overview: Overview, kind: string): string[] {
  return moduleIdsOf(overview).flatMap((id) => (id.startsWith(`${kind}/`) ? id.slice(kind.length + 1) : []));
}

function listCode(overview: Overview, kind: string, isOneOfMany: boolean): string {
  const base = isOneOfMany ? moduleIdOf(overview) : MODULE_ID;
  const names = namesOf(overview, kind);
  const imports = names.map((name, at) => `import a${at} from ${JSON.stringify(`${base}/${kind}/${name}`)};\n`);
  return `${imports.join("")}export default [${names.map((_, at) => `a${at}`).join(", ")}];\n`;
}
