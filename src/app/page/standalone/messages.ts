// What the page and a worker send each other.

import type { ErrorKind, Failure } from "../shared/service";

export type Job =
  /** A request of the service. One that `isLong` changes nothing, and so needs no lock. */
  | { do: "answer"; name: string; body: string; isLong: boolean }
  /** Takes in a file from outside. If its name is taken, that fails as `exists` unless it is to `replace`. */
  | { do: "add"; name: string; bytes: Uint8Array; replace: boolean };

export type Outcome = { ok: unknown } | { failure: Failure };

/** The module comes first, and then one job at a time. */
export type ToWorker = { module: WebAssembly.Module } | Job;

/** After `crashed`, the worker is of no more use. */
export type FromWorker = Outcome | { done: number; total: number } | { crashed: string };

export const failure = (kind: ErrorKind, error: string): Outcome => ({ failure: { kind, error, problems: [] } });
