import type { Digest } from "./digest.ts";

/**
 * Blobs addressed by their content, and small records addressed by a key.
 * A store never throws: damage and outages read as misses, and failed writes are dropped.
 */
export interface Store {
  /** Set on a remote that takes uploads. It tells one remote from another, and holds no secret. */
  readonly uploadId?: Digest | undefined;
  getBlob(digest: Digest): Promise<Buffer | undefined>;
  /** Resolves to whether the blob is now stored. */
  putBlob(digest: Digest, bytes: Buffer): Promise<boolean>;
  getRecord(key: Digest): Promise<Buffer | undefined>;
  putRecord(key: Digest, bytes: Buffer): Promise<boolean>;
}
