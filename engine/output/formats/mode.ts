/** A mode of Roo Code as a part. Roo Code adds `source` whenever it saves the file, which is no edit of the user's. */
export function modeFrom(value: unknown): { slug: string | undefined; json: string } {
  const { source: _, ...mode } = Object(value) as Record<string, unknown>;
  return { slug: typeof mode.slug === "string" ? mode.slug : undefined, json: JSON.stringify(mode) };
}
