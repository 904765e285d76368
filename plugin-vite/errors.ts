/** An error in the shape that Vite's overlay and logger read. */
export interface LocatedError {
  readonly message: string;
  readonly stack: "";
  readonly plugin: "skillkiln";
  readonly id?: string;
  readonly loc?: { readonly file: string; readonly line: number; readonly column: number };
  readonly frame?: string;
}

export function unlocated(message: string): LocatedError {
  return { message, stack: "", plugin: "skillkiln" };
}

/** For a fault that stops Vite from starting. Vite prints the stack, and ours would tell the user nothing. */
export function settingsError(message: string): Error {
  return Object.assign(new Error(`skillkiln: ${message}`), { stack: "" });
}
