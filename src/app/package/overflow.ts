// Rules can be nested so deeply that JavaScript's call stack ends before the parser can refuse them.
// The one-file page uses this too.

/** Firefox throws an `InternalError`, and the others a `RangeError`. */
export function isStackOverflow(thrown: unknown): boolean {
  return (
    thrown instanceof Error && /^(RangeError: Maximum call stack|InternalError: too much recursion)/.test(`${thrown}`)
  );
}

export const TOO_DEEP = {
  kind: "rules" as const,
  error: "The rules are nested too deeply. Give an inner part a name with `let`, or move it to a rule of its own.",
};
