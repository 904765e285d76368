export const LONGEST_NAME = 64;

/** The nearest name that every tool takes. Empty if the text has no ASCII letter or digit. */
export function slugOf(text: string, longest = LONGEST_NAME): string {
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, longest).replace(/-$/, "");
}
