// Chooses the places for one rule, and works out what depends on all the rules together.
import { posix } from "node:path";
import type { Rule } from "../../artifacts/rule.ts";
import { withoutBraces } from "../../markdown/rule-syntax.ts";
import type { EmitContext } from "../target.ts";
import { type Neighbours, placesOf, type Survey, survey, type Tool, toolsOf } from "./neighbours.ts";
import { COSTS, type Copy, place, type Seeker, type Surplus, surplusOf } from "./placement.ts";
import { AGENTS_FILE } from "./rule-tools.ts";
import type { RulePlace, RuleSpec } from "./setup-spec.ts";

/** Room in AGENTS.md for a block's markers or a pointer, and for what flows and other teams put there. */
const [BYTES_AROUND_A_RULE, BYTES_FOR_OTHERS] = [400, 1500];

/**
 * How a tool that reads AGENTS.md only as a fallback stands to it. It reads it `already` through a file of the user's,
 * or never (`off`), or by our `import`. If it has a rule already, or must not see the other tools' text of one, it
 * is kept `apart`.
 */
type Bridge = "already" | "off" | "import" | "apart";

export interface RulePlan extends Survey {
  /** By the tool's name. */
  readonly bridges: readonly (readonly [tool: string, bridge: Bridge])[];
  /** The shared files in which the user imports AGENTS.md. */
  readonly importers: readonly string[];
  /** The rules for which AGENTS.md has no room left. */
  readonly spilled: readonly string[];
  /** The user's own text there is more than some tool reads. */
  readonly isOverfull: boolean;
  /** The files of the user's that a tool reads in place of AGENTS.md, or would stop reading if there were one. */
  readonly replacements: readonly string[];
  readonly stranded: readonly string[];
}

interface RuleCopy extends Copy {
  readonly text: string;
  /** Undefined for a pointer in the index, a source, or nothing. */
  readonly place?: RulePlace;
  readonly form: "none" | "source" | "copy" | "index";
}

export interface RulePlacement {
  readonly tool: Tool;
  readonly copy: RuleCopy;
  readonly surplus: readonly Surplus<RuleCopy>[];
  /** The tools that the copy serves, and those that load it for any reason. */
  readonly served: readonly Tool[];
  readonly readers: readonly Tool[];
  /** Some tool gets the rule through an AGENTS.md. */
  readonly usesAgentsFile: boolean;
}

const loadedBy = ({ places = [], alsoLoads = [] }: Partial<RuleSpec> = {}) => [...places, ...alsoLoads];

export function planRules(rules: () => readonly Rule[], context: EmitContext): RulePlan {
  const { project } = context;
  const tools = toolsOf(context).filter((tool) => tool.rules);
  const all = rules();
  const sources = new Set(all.flatMap((rule) => placesOf(rule, context)));
  const realOf = (path: string) => project.locate(path).real;
  const agentsText = project.ownTextOf(AGENTS_FILE);
  const hasOwn = (path: string | undefined): path is string =>
    path !== undefined && project.ownTextOf(path) !== undefined;
  const reachesAgents = (path: string) =>
    realOf(path) === realOf(AGENTS_FILE) || project.ownTextOf(path)?.importsAgents;
  const alwaysOn = all.filter(
    (rule) => rule.globs.length === 0 && !placesOf(rule, context).includes(realOf(AGENTS_FILE)),
  );

  function bridgeOf(unless: readonly string[], { places }: RuleSpec): Bridge {
    if (unless.some(reachesAgents)) return "already";
    if (unless.some(hasOwn)) return "off";
    const folders = places.filter(({ type }) => type === "folder").map(({ path }) => `${realOf(path)}/`);
    const isInPlace = (rule: Rule) =>
      placesOf(rule, context).some((file) => folders.some((folder) => file.startsWith(folder)));
    return !agentsText && alwaysOn.some((rule) => rule.document.varies || isInPlace(rule)) ? "apart" : "import";
  }

  const limit = Math.min(...tools.map(({ rules }) => rules?.maxBytes ?? Infinity));
  let room = limit - (agentsText?.bytes ?? 0) - BYTES_FOR_OTHERS - BYTES_AROUND_A_RULE * all.length;
  const spilled = (limit === Infinity ? [] : alwaysOn).filter((rule) => {
    const bytes = Math.max(...tools.map(({ name }) => Buffer.byteLength(rule.bodyFor(name).body)));
    const fits = bytes <= room;
    if (fits) room -= bytes;
    return !fits;
  });
  const roots = tools.flatMap(({ rules }) => loadedBy(rules).filter(({ type }) => type === "root"));
  return {
    ...survey(context, ({ rules }) => [
      AGENTS_FILE,
      ...loadedBy(rules).map(({ path }) => path),
      ...(rules?.index ? [rules.index.path] : []),
    ]),
    bridges: tools.flatMap(({ name, rules }) =>
      rules?.agentsFallback ? [[name, bridgeOf(rules.agentsFallback.unless, rules)] as const] : [],
    ),
    importers: [...new Set(roots.map(({ path }) => path))].filter((path) => project.ownTextOf(path)?.importsAgents),
    spilled: spilled.map(({ name }) => name),
    isOverfull: (agentsText?.bytes ?? 0) > limit,
    replacements: tools.map(({ rules }) => rules?.replacedBy).filter(hasOwn),
    stranded: tools
      .map(({ rules }) => rules?.fallsBackOn)
      .filter((path) => !agentsText && hasOwn(path) && !sources.has(realOf(path)) && !reachesAgents(path)) as string[],
  };
}

/** The places that a tool really loads in this project. */
function placesLoadedBy(tool: Tool, plan: RulePlan): RulePlace[] {
  const bridge = plan.bridges.find(([name]) => name === tool.name)?.[1];
  const loaded = loadedBy(tool.rules).filter(
    ({ path }) => path !== AGENTS_FILE || (bridge !== "off" && bridge !== "apart"),
  );
  const imports = loaded.some(({ path }) => plan.importers.includes(path) && tool.rules?.importsIn?.test(path));
  return imports ? [...loaded, { type: "root", path: AGENTS_FILE }] : loaded;
}

function locationOf(tool: Tool, place: RulePlace, neighbours: Neighbours): string {
  const path = place.type === "nested" ? `**/${place.path}` : neighbours.siteOf(tool, place.path).location;
  return place.type !== "folder" && place.importsFrom !== undefined ? `${path}, by an import` : path;
}

/** Whether a tool loads the file at this path, which is relative to the output root, and with the rule's own scope. */
function loadsFile(tool: Tool, loaded: readonly RulePlace[], file: string, neighbours: Neighbours): boolean {
  return loaded.some((place) => {
    const { real, links } = neighbours.siteOf(tool, place.path);
    if (place.type === "nested") return file.endsWith(`/${place.path}`) && !/^(?:\.\.\/|git:)/.test(file);
    if (place.type !== "folder") return file === real;
    const isInside = file.startsWith(`${real}/`) || links.some(([, target]) => `${file}/`.startsWith(`${target}/`));
    return isInside && file.endsWith(place.extension);
  });
}

export function placeRule(target: string, rule: Rule, neighbours: Neighbours, context: EmitContext): RulePlacement {
  const plan = context.plan() as RulePlan;
  const tools = neighbours.tools.filter((tool) => tool.rules);
  const bodies = tools.map(({ name }, index) =>
    index === 0 || rule.document.varies ? rule.bodyFor(name).body : undefined,
  );
  const texts = bodies.map((body = bodies[0]) => (body === "" ? "" : String(bodies.indexOf(body))));
  const files = placesOf(rule, context);
  const importers = placesOf({ places: rule.importers ?? [] }, context);
  const isScoped = rule.globs.length > 0;
  const isNested = (file: string) =>
    rule.folders?.includes(posix.dirname(file)) ?? rule.globs.join() === `${posix.dirname(file)}/**`;
  const sourcesOf = tools.map((tool) => {
    const loaded = placesLoadedBy(tool, plan);
    const loads = (file: string) =>
      loadsFile(tool, isNested(file) ? loaded : loaded.filter(({ type }) => type !== "nested"), file, neighbours);
    const isImported = importers.some((file) => loads(file) && tool.rules?.importsIn?.test(file));
    return files.filter((file, index) => loads(file) || (isImported && index === 0));
  });
  const length = Math.max(...bodies.map((body = "") => body.length));
  const holds = (place: RulePlace) => {
    if (place.type !== "folder") return place.type === "root" ? !isScoped : rule.folders !== undefined;
    const fits = length + BYTES_AROUND_A_RULE <= (place.maxCharacters ?? Infinity);
    return (
      fits && (!isScoped || (place.hasScopes && (place.extension === ".md" || withoutBraces(rule.globs) !== undefined)))
    );
  };
  const holding = tools.map(({ rules }) => rules?.places.map(holds) ?? []);
  const isSpilled = plan.spilled.includes(rule.name);

  return neighbours.once([target, texts, sourcesOf, holding, isScoped, isSpilled], () => {
    const agentsFile = neighbours.siteOf(tools[0] as Tool, AGENTS_FILE).location;
    const isVaried = new Set(texts.filter(Boolean)).size > 1;
    const sourceAt = (location: string): RuleCopy => ({
      location: `source ${location}`,
      content: "",
      text: "0",
      form: "source",
    });
    const sights = tools.map((tool, index) => [
      ...placesLoadedBy(tool, plan).map((place) => locationOf(tool, place, neighbours)),
      ...(sourcesOf[index] as string[]).map((file) => sourceAt(file).location),
    ]);
    const seekers = tools.map((tool, index): Seeker<RuleCopy> => {
      const [text, seen] = [texts[index] as string, sights[index] as string[]];
      const { places, index: pointers } = tool.rules as RuleSpec;
      const own = sourcesOf[index] as string[];
      const imported = seen.includes(agentsFile) && !isScoped ? [{ type: "root", path: AGENTS_FILE } as const] : [];
      const copies = [...places.filter((_, at) => holding[index]?.[at]), ...imported]
        .map(
          (place): RuleCopy => ({
            location: locationOf(tool, place, neighbours),
            content: text,
            text,
            place,
            form: "copy",
          }),
        )
        .filter(({ location }) => seen.includes(location) && !(isSpilled && location === agentsFile));
      const pointer = pointers && {
        location: `index ${pointers.folder}${isVaried ? ` ${tool.name}` : ""}`,
        content: text,
        text,
        form: "index" as const,
        // A model may pass over a pointer, so a rule that is always on gets one only as a last resort.
        penalty: isScoped ? COSTS.detour : COSTS.pointer,
      };
      const nothing: RuleCopy = { location: "", content: "", text, form: "none" };
      const written =
        text === "" || (copies.length === 0 && !pointer) ? [nothing] : [...copies, ...(pointer ? [pointer] : [])];
      return {
        options: own.length > 0 ? own.map(sourceAt) : written,
        sightOf(other, chosen) {
          if (!seen.includes(other.location)) return "unseen";
          // Two sources were both there before we came.
          if (chosen.form === "source") return other.form === "source" ? "unseen" : "twice";
          return other.text === text ? "twice" : "wrong";
        },
      };
    });
    const placement = place(seekers, [...new Set(sourcesOf.flat())].map(sourceAt));
    const index = tools.findIndex(({ name }) => name === target);
    const copy = placement.chosen[index] as RuleCopy;
    return {
      tool: tools[index] as Tool,
      copy,
      surplus: surplusOf(seekers[index] as Seeker<RuleCopy>, copy, placement),
      served: tools.filter((_, at) => placement.chosen[at]?.location === copy.location),
      readers: tools.filter((_, at) => sights[at]?.includes(copy.form === "index" ? agentsFile : copy.location)),
      usesAgentsFile: placement.chosen.some(({ form, location }, at) =>
        form === "index"
          ? tools[at]?.rules?.index?.path === AGENTS_FILE
          : location === agentsFile || location.endsWith(AGENTS_FILE),
      ),
    };
  });
}
