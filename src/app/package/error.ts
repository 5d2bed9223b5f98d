// The module's failures, as errors.

import type { Diagnostic, ErrorKind, Failure } from "./service.js";

/** Why something could not be done. Nothing has changed. */
export class DreadruleError extends Error {
  override readonly name = "DreadruleError";
  readonly kind: ErrorKind;
  readonly problems: Diagnostic[];

  constructor(failure: Failure) {
    super(failure.error);
    this.kind = failure.kind;
    this.problems = failure.problems;
  }
}

export function unwrap<T>(json: string): T {
  const outcome: { ok: T } | { failure: Failure } = JSON.parse(json);
  if ("failure" in outcome) throw new DreadruleError(outcome.failure);
  return outcome.ok;
}

/** The module throws its failures as JSON. */
export function rethrow(thrown: unknown): never {
  if (typeof thrown === "string") unwrap(thrown);
  throw thrown;
}
