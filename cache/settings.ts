// Every build loads this file, so it imports nothing heavy.
import { resolve } from "node:path";
import envPaths from "env-paths";

/** Each option beats its environment variable. */
export interface CacheOptions {
  /** The local cache folder. `SKILLKILN_CACHE_DIR`. */
  readonly dir?: string;
  /** The most that the folder may hold. `SKILLKILN_CACHE_MAX_SIZE`. */
  readonly maxBytes?: number;
  /** `http(s)://…` or `s3://…`, or false for none. `SKILLKILN_REMOTE_CACHE`. */
  readonly remote?: string | false;
  /** A bearer token for an HTTP remote. `SKILLKILN_CACHE_TOKEN`. */
  readonly token?: string;
  /** The keys whose records are trusted, separated by commas. `SKILLKILN_CACHE_PUBLIC_KEY`. */
  readonly publicKey?: string;
  /** Turns uploads on. `SKILLKILN_CACHE_SIGNING_KEY`. */
  readonly signingKey?: string;
  /** The longest that one build waits for the remote, in seconds. `SKILLKILN_REMOTE_CACHE_TIMEOUT`. */
  readonly timeout?: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** Holds secrets: never print or store it. */
export interface RemoteSettings {
  readonly url: string;
  readonly canWrite: boolean;
  readonly token: string | undefined;
  readonly publicKey: string | undefined;
  readonly signingKey: string | undefined;
  readonly waitMs: number;
  /** Where the AWS settings are read from. */
  readonly env: Environment;
}

export interface CacheSettings {
  readonly dir: string;
  readonly maxBytes: number;
  readonly remote?: RemoteSettings;
  /** Names a setting that made no sense, and so gave way to its default. */
  readonly problem?: string;
}

const DEFAULT_MAX_BYTES = 2 ** 30;
// Leaves room, within the promised three seconds, to load the client and to give up.
const DEFAULT_WAIT_SECONDS = 2.5;

export function cacheSettings(options: CacheOptions = {}, env: Environment = process.env): CacheSettings {
  // CI systems pass a secret that is not set as an empty string.
  const text = (option: string | undefined, name: string) => (option ?? env[name])?.trim() || undefined;
  const problems: string[] = [];
  const positive = (name: string, given: string | undefined, parse: (text: string) => number, example: string) => {
    if (given === undefined) return undefined;
    const value = parse(given);
    if (value > 0 && Number.isFinite(value)) return value;
    problems.push(`${name} is ignored: "${given}" is not ${example}.`);
    return undefined;
  };

  const dir = resolve(text(options.dir, "SKILLKILN_CACHE_DIR") ?? envPaths("skillkiln", { suffix: "" }).cache);
  const size = text(options.maxBytes?.toString(), "SKILLKILN_CACHE_MAX_SIZE");
  const maxBytes = positive("SKILLKILN_CACHE_MAX_SIZE", size, parseSize, "a size such as 500MB") ?? DEFAULT_MAX_BYTES;
  const url = options.remote === false ? undefined : text(options.remote, "SKILLKILN_REMOTE_CACHE");
  const timeout = text(options.timeout?.toString(), "SKILLKILN_REMOTE_CACHE_TIMEOUT");
  const seconds = positive("SKILLKILN_REMOTE_CACHE_TIMEOUT", timeout, Number, "a number of seconds");
  const signingKey = text(options.signingKey, "SKILLKILN_CACHE_SIGNING_KEY");
  const remote = url && {
    url,
    canWrite: signingKey !== undefined,
    token: text(options.token, "SKILLKILN_CACHE_TOKEN"),
    publicKey: text(options.publicKey, "SKILLKILN_CACHE_PUBLIC_KEY"),
    signingKey,
    waitMs: (seconds ?? DEFAULT_WAIT_SECONDS) * 1000,
    env,
  };
  return { dir, maxBytes, ...(remote && { remote }), ...(problems.length > 0 && { problem: problems.join(" ") }) };
}

/** `500MB`, `2 GiB`, `64k` or plain bytes, in powers of 1,024. Anything else is NaN. */
function parseSize(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) *(?:([kmgt])i?)?b?$/.exec(text.toLowerCase()) ?? [];
  return Math.floor(Number(amount) * 1024 ** ["", "k", "m", "g", "t"].indexOf(unit));
}
