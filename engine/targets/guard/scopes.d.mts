export function matchesWildcard(pattern: string, text: string): boolean;
