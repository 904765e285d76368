// Where a file that a flow names really is.
import { Refusal } from "../run/run.ts";
import { fs, path } from "./node.ts";

/** The compiler has checked the path as text. A link could still lead it out, or something else stand in its way. */
export function inProject(root: string, file: string): string {
  const whole = path.join(root, file);
  let existing = whole;
  while (!isThere(existing)) existing = path.dirname(existing);
  const real = fs.existsSync(existing) && fs.realpathSync(existing);
  const inside = real === false ? ".." : path.relative(fs.realpathSync(root), real);
  if (real === false || /^(?:\.\.|\.git)(?:[\\/]|$)/i.test(inside) || path.isAbsolute(inside))
    throw new Refusal(`${file} is behind a link that leads out of the project`);
  const isFolder = fs.statSync(real).isDirectory();
  if (existing === whole && isFolder) throw new Refusal(`${file} is a folder`);
  if (existing !== whole && !isFolder)
    throw new Refusal(`${file} needs a folder where the file ${path.relative(root, existing)} is`);
  return path.join(real, path.relative(existing, whole));
}

/** A link counts even if it leads nowhere. */
function isThere(file: string): boolean {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === "ENOTDIR") return false;
    throw thrown;
  }
}

export const isFileIn = (root: string, file: string): boolean =>
  fs.existsSync(path.join(root, file)) && fs.statSync(path.join(root, file)).isFile();
