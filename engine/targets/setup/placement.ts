// Tools read each other's folders. This chooses where one artifact's copies go, so that each tool loads it once.

/** One way to give a tool an artifact, or a source that is in place. */
export interface Copy {
  /** With links resolved, so that all the names of one place are equal. Empty for no copy at all. */
  readonly location: string;
  /** Two copies can be one only if this is equal. */
  readonly content: string;
  /** What it costs the tool to be served by it. */
  readonly penalty?: number;
}

/** What becomes of a copy that a tool is not served by. */
type Sight = "unseen" | "shadowed" | "twice" | "wrong";

export interface Seeker<Option extends Copy> {
  /** Best first. There is at least one. */
  readonly options: readonly Option[];
  sightOf(other: Option, chosen: Option): Sight;
}

/** Each is worse than any likely number of the one before. */
export const COSTS = {
  unseen: 0,
  shadowed: 1,
  copy: 10,
  detour: 100,
  twice: 1e4,
  pointer: 1e5,
  wrong: 1e7,
  clash: 1e10,
};
const PREFERENCE = 0.01;

interface Placement<Option extends Copy> {
  /** One for each seeker. */
  readonly chosen: readonly Option[];
  /** Every copy that there will be, sources included. */
  readonly present: readonly Option[];
}

/** Tries every choice that could beat the best so far. A copy more never costs less, so few are tried. */
export function place<Option extends Copy>(
  seekers: readonly Seeker<Option>[],
  sources: readonly Option[],
): Placement<Option> {
  let best = { cost: Infinity, chosen: [] as readonly Option[], present: sources };

  function search(chosen: readonly Option[], present: readonly Option[], base: number): void {
    let cost = base;
    chosen.forEach((option, index) => {
      for (const other of present)
        if (other.location !== option.location)
          cost += COSTS[(seekers[index] as Seeker<Option>).sightOf(other, option)];
    });
    if (cost >= best.cost) return;
    const seeker = seekers[chosen.length];
    if (!seeker) return void (best = { cost, chosen, present });
    seeker.options.forEach((option, rank) => {
      const same = present.find(({ location }) => location === option.location);
      const isNew = !same && option.location !== "";
      const own = isNew ? COSTS.copy : same && same.content !== option.content ? COSTS.clash : 0;
      search(
        [...chosen, option],
        isNew ? [...present, option] : present,
        base + own + (option.penalty ?? 0) + rank * PREFERENCE,
      );
    });
  }

  search([], sources, 0);
  return best;
}

/** A copy that a tool would rather not see, with what happens. */
export interface Surplus<Option extends Copy> {
  readonly copy: Option;
  readonly sight: Sight;
}

export function surplusOf<Option extends Copy>(
  seeker: Seeker<Option>,
  chosen: Option,
  { present }: Placement<Option>,
): Surplus<Option>[] {
  return present.flatMap((copy) => {
    const sight = copy.location === chosen.location ? "unseen" : seeker.sightOf(copy, chosen);
    return sight === "twice" || sight === "wrong" ? { copy, sight } : [];
  });
}
