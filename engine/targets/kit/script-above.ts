/**
 * Code for `node -e` that runs a script of the project from any folder below its root, with no variable of a shell's.
 * `start` is the code that gives the first folder to look in.
 */
export const runScriptAbove = (script: string, start = "process.cwd()"): string =>
  `let d=${start},f=()=>path.join(d,'${script}');while(!fs.existsSync(f())&&d!=path.dirname(d))d=path.dirname(d);import(url.pathToFileURL(f()))`;

/** Node's own status for a script that is gone is 1, which would let the call go ahead. */
export const refusingIfGone = (run: string): string => `process.exitCode=2;${run}.catch(console.error)`;
