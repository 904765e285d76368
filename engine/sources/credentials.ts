// A user or password before the host (ssh needs its user), or a query other than those that web pages add.
const CREDENTIALS =
  /(?<=https?:\/\/)[^\s/]+(?=@)|(?<=[a-z]:\/\/[^\s/@:]{0,200}:)[^\s/]+(?=@)|(?<=[?&](?!tab=|ref_type=|plain=)[\w-]{1,40}=)[^\s&#"']+/gi;

export function hasCredentials(text: string): boolean {
  return text.search(CREDENTIALS) >= 0;
}

/** Text of the same length, with stars for what a URL in it holds of credentials. Such a source is still refused. */
export function withoutCredentials(text: string): string {
  return /:\/\//.test(text) ? text.replace(CREDENTIALS, (secret) => "*".repeat(secret.length)) : text;
}
