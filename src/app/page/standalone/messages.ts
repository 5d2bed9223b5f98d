// What the page and a worker send each other.

import type { ErrorKind, Failure } from "../shared/service";

export type Job =
  /** A request of the service. One that `isLong` changes nothing, and so needs no lock. With `namesOnly` no file is read. */
  | { do: "answer"; name: string; body: string; isLong: boolean; namesOnly?: boolean }
  /** Takes in a file from outside. If its name is taken, that fails as `exists` unless it is to `replace`. */
  | { do: "add"; name: string; bytes: Uint8Array; replace: boolean }
  /** Has the module compiled, and touches no storage. */
  | { do: "warm up" };

export type Outcome = { ok: unknown } | { failure: Failure };

/** The module comes first, and then one job at a time. */
export type ToWorker = { module: WebAssembly.Module } | Job;

/** After `crashed`, the worker is of no more use. A `refusal` says that the request was at fault. */
export type FromWorker =
  Outcome | { done: number; total: number } | { crashed: string; refusal?: Omit<Failure, "problems"> };

export const failure = (kind: ErrorKind, error: string): Outcome => ({ failure: { kind, error, problems: [] } });
