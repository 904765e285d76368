// Works out the next lockfile. Several configs can share one, and each changes only its own pins.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unique } from "../support/collections.ts";
import { error, type Finding } from "../support/diagnostic.ts";
import { LOCKFILE_NAME, overrideNamesOf } from "../support/names.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { parseYaml } from "../yaml/parse-yaml.ts";
import { entriesOf } from "../yaml/values.ts";
import { parseGitSource } from "./git/address.ts";
import { parseRequest, sourceOf } from "./git/request.ts";
import type { Pin } from "./git/tree-cache.ts";
import type { FileChange } from "./git/tree-changes.ts";
import { formatLock, type Lock, type LockEntry, originOfPin, pinOf } from "./lockfile.ts";

export interface MovedPin {
  readonly request: string;
  /** Commits. There is no `from` when the source had no pin. */
  readonly from?: string;
  readonly to: string;
  /** Absent when there is no earlier content to compare with. */
  readonly files?: readonly FileChange[];
}

export interface LockfileUpdate {
  /** Undefined when there should be no lockfile. */
  readonly text: string | undefined;
  readonly changed: boolean;
  readonly findings: Finding[];
  readonly moved: MovedPin[];
}

export interface LockOptions {
  readonly rootDir: string;
  /** The root config's file name, by which the lockfile tells whose pins are whose. */
  readonly configName: string;
  readonly lockText: string | undefined;
  readonly frozen?: boolean | undefined;
  /** The requests whose pins may move, or true for all. */
  readonly update?: true | readonly string[] | undefined;
}

/** What became of a request that the config makes. Without a pin, it keeps the one that it had. */
type Use = { readonly pin: Pin | undefined; readonly files: readonly FileChange[] | undefined };

export const RELOCK = `Build once without --frozen, and commit ${LOCKFILE_NAME}.`;

export function nextLockfile(before: Lock, uses: ReadonlyMap<string, Use>, options: LockOptions): LockfileUpdate {
  const { lockText, configName, frozen } = options;
  const usersOf = usersAfter(options);
  const lock = new Map<string, LockEntry>();
  const moved: MovedPin[] = [];
  const drift: Finding[] = [];
  for (const request of unique([...before.keys(), ...uses.keys()]).sort()) {
    const [old, use] = [before.get(request), uses.get(request)];
    const pin = use?.pin ?? old;
    if (!pin) continue;
    const configs = usersOf(request, old?.configs ?? [], use !== undefined);
    if (configs.length > 0) lock.set(request, { ...pin, configs });
    const earlier = old ?? pinOf(before, parseRequest(request));
    if (pin.commit !== earlier?.commit || pin.digest !== earlier.digest) {
      moved.push({
        request,
        ...(earlier && { from: earlier.commit }),
        to: pin.commit,
        ...(use?.files && { files: use.files }),
      });
    }
    if (frozen && old && old.configs.includes(configName) !== configs.includes(configName)) {
      const message = use ? `This pin is not recorded for ${configName}` : `${configName} no longer uses this source`;
      drift.push(error(originOfPin(request), { code: "lock-drift", message, help: RELOCK }));
    }
  }
  if (frozen || formatLock(lock) === formatLock(before))
    return { text: lockText, changed: false, findings: drift, moved };
  return { text: lock.size > 0 ? formatLock(lock) : undefined, changed: true, findings: [], moved };
}

/**
 * A local override is one person's, while the lockfile is everyone's. So a source that only the override names is
 * recorded under the override's name, and a pin that the override may merely be hiding stays.
 */
function usersAfter({ rootDir, configName, update }: LockOptions) {
  const names = overrideNamesOf(configName);
  const overrideName = names.find((name) => existsSync(join(rootDir, name))) ?? (names[0] as string);
  const textOf = (name: string) => orUndefined(() => readFileSync(join(rootDir, name), "utf8"));
  const override = textOf(overrideName);
  const config = override === undefined ? undefined : textOf(configName);
  // A config that is gone may only have been renamed, so its pins stay until an update of everything.
  const remains = (name: string) => update !== true || existsSync(join(rootDir, name));

  return (request: string, before: readonly string[], isUsed: boolean): string[] => {
    const others = before.filter((name) => name !== configName && remains(name));
    if (override === undefined) return isUsed ? [...others, configName] : others;
    const source = sourceOf(request);
    const isPersonal = namesSource(override, source) && !namesSource(config ?? "", source);
    const isShared = (isUsed && !isPersonal) || before.includes(configName);
    return [
      ...others.filter((name) => name !== overrideName),
      ...(isShared ? [configName] : []),
      ...(isUsed && isPersonal ? [overrideName] : []),
    ];
  };
}

/** Whether some value in a config is this source. One in a comment, or the start of a longer one, is not. */
function namesSource(text: string, source: string): boolean {
  const holds = (value: unknown): boolean => {
    if (typeof value !== "string") return [...entriesOf(value).values()].some(holds);
    const address = value.includes(source) ? parseGitSource(value) : undefined;
    return address !== undefined && "source" in address && address.source === source;
  };
  return text.includes(source) && holds(parseYaml(text, "").value);
}
