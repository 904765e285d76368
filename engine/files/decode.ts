import { isUtf8 } from "node:buffer";

const decoder = new TextDecoder();

/** Text without a BOM and with LF endings. Undefined unless the bytes are UTF-8. */
export function decode(bytes: Uint8Array): string | undefined {
  if (!isUtf8(bytes)) return undefined;
  const text = decoder.decode(bytes);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}
