import { createHash, hash } from "node:crypto";

/** A SHA-256 in lower-case hexadecimal. */
export type Digest = string & { readonly brand: "Digest" };

export function digestOf(content: string | Uint8Array): Digest {
  return hash("sha256", content, "hex") as Digest;
}

/** The digest of the chunks joined, without joining them. */
export function digestOfChunks(chunks: readonly (string | Uint8Array)[]): Digest {
  const running = createHash("sha256");
  for (const chunk of chunks) running.update(chunk);
  return running.digest("hex") as Digest;
}
