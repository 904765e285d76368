// Ed25519, not an HMAC: whoever can check an HMAC can also forge one, and every reader has to check.
import { createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from "node:crypto";
import type { Digest } from "../digest.ts";
import type { RemoteSettings } from "../settings.ts";
import { RemoteFault } from "./fault.ts";

export interface Keys {
  readonly trusted: readonly KeyObject[];
  readonly signing: KeyObject | undefined;
}

// The prefixes keep the two kinds apart, and let a secret scanner know a signing key.
const PUBLIC_PREFIX = "skillkiln-public-";
const SIGNING_PREFIX = "skillkiln-signing-";
const PKCS8_HEADER = Buffer.from("302e020100300506032b657004220420", "hex");
const FORMAT = Buffer.from("skillkiln record 1\n");
const SIGNATURE_BYTES = 64;

export function generateKeys(): { publicKey: string; signingKey: string } {
  const signingKey = SIGNING_PREFIX + randomBytes(32).toString("base64url");
  const { x } = createPublicKey(parseSigningKey(signingKey)).export({ format: "jwk" });
  return { publicKey: PUBLIC_PREFIX + x, signingKey };
}

export function keysOf({ publicKey, signingKey }: Pick<RemoteSettings, "publicKey" | "signingKey">): Keys {
  const signing = signingKey === undefined ? undefined : parseSigningKey(signingKey);
  const own = signing && createPublicKey(signing);
  const trusted = publicKey?.match(/[^\s,]+/g)?.map(parsePublicKey) ?? (own ? [own] : []);
  if (trusted.length === 0) {
    throw new RemoteFault(
      'without SKILLKILN_CACHE_PUBLIC_KEY nothing in it can be verified. "skillkiln cache keygen" makes a key pair',
    );
  }
  if (own && !trusted.some((key) => key.equals(own))) {
    throw new RemoteFault("SKILLKILN_CACHE_SIGNING_KEY and SKILLKILN_CACHE_PUBLIC_KEY are not a pair");
  }
  return { trusted, signing };
}

export function sealRecord(signing: KeyObject, key: Digest, record: Buffer): Buffer {
  return Buffer.concat([FORMAT, sign(null, signedPart(key, record), signing), record]);
}

/** Undefined unless a trusted key signed this record for this key. */
export function openRecord(trusted: readonly KeyObject[], key: Digest, sealed: Buffer): Buffer | undefined {
  if (!sealed.subarray(0, FORMAT.length).equals(FORMAT)) return undefined;
  const signature = sealed.subarray(FORMAT.length, FORMAT.length + SIGNATURE_BYTES);
  const record = sealed.subarray(FORMAT.length + SIGNATURE_BYTES);
  const signed = signedPart(key, record);
  return trusted.some((publicKey) => verify(null, signed, publicKey, signature)) ? record : undefined;
}

function signedPart(key: Digest, record: Buffer): Buffer {
  return Buffer.concat([FORMAT, Buffer.from(key), record]);
}

function parsePublicKey(text: string): KeyObject {
  const x = bodyOf(text, PUBLIC_PREFIX, "SKILLKILN_CACHE_PUBLIC_KEY");
  return createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
}

function parseSigningKey(text: string): KeyObject {
  const seed = Buffer.from(bodyOf(text, SIGNING_PREFIX, "SKILLKILN_CACHE_SIGNING_KEY"), "base64url");
  return createPrivateKey({ format: "der", type: "pkcs8", key: Buffer.concat([PKCS8_HEADER, seed]) });
}

function bodyOf(text: string, prefix: string, variable: string): string {
  const body = text.slice(prefix.length);
  if (text.startsWith(prefix) && /^[\w-]{43}$/.test(body)) return body;
  throw new RemoteFault(`${variable} must be a whole "${prefix}…" key from "skillkiln cache keygen"`);
}
