/** The folders that a path lies in, as far as it names them. */
export function ancestorsOf(path: string): string[] {
  const folders = path.startsWith("../") ? [] : ["."];
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}
