// The cache's housekeeping, loaded on demand.
import type { CacheStats, Pruned } from "../cache/maintenance.ts";
import { type CacheOptions, cacheSettings } from "../cache/settings.ts";

/** `problem` names a setting that was ignored. */
export async function cacheStats(options?: CacheOptions): Promise<CacheStats & { problem?: string }> {
  const settings = cacheSettings(options);
  return { ...(await import("../cache/maintenance.ts")).cacheStats(settings), problem: settings.problem };
}

/** Empties the local cache. */
export async function pruneCache(options?: CacheOptions): Promise<Pruned & { dir: string }> {
  const settings = cacheSettings(options);
  return { ...(await import("../cache/maintenance.ts")).pruneCache(settings, 0), dir: settings.dir };
}

/** A key pair for a remote cache. */
export async function generateKeys(): Promise<{ publicKey: string; signingKey: string }> {
  return (await import("../cache/remote/signing.ts")).generateKeys();
}
