// The module's one instance, which every object shares, and keeping it sound when the call stack overflows.

import { Host, type InitOutput } from "./dreadrule.js";
import { DreadruleError, rethrow } from "./error.js";
import { isStackOverflow, TOO_DEEP } from "./overflow.js";

/** A text of this length cannot be nested deeply enough to overflow, so it is spared the copy of the memory. */
const SHALLOW_LENGTH = 200;

let instance: InitOutput | undefined;

export function useInstance(started: InitOutput): void {
  instance = started;
}

/**
 * Makes a `call` that parses these `inputs`. An overflow stops it anywhere, even in the allocator or with a lock held,
 * so the module's memory is then put back as it was.
 */
export function parsing<T>(inputs: (string | Uint8Array)[], call: () => T): T {
  if (!instance) throw new Error("Call `await init()` first");
  const { memory, __wbindgen_add_to_stack_pointer: moveStack } = instance;
  // The module's own stack lies below its data and heap, and is empty between calls.
  const [stackTop, size] = [moveStack(0), memory.buffer.byteLength];
  const before = inputs.some(({ length }) => length > SHALLOW_LENGTH) && memory.buffer.slice(stackTop);
  try {
    return call();
  } catch (thrown) {
    if (!isStackOverflow(thrown)) rethrow(thrown);
    moveStack(stackTop - moveStack(0));
    if (!before) throw thrown;
    new Uint8Array(memory.buffer).set(new Uint8Array(before), stackTop);
    if (memory.buffer.byteLength > size) reserve(2 * (memory.buffer.byteLength - size));
    throw new DreadruleError({ ...TOO_DEEP, problems: [] });
  }
}

/** The allocator forgets the pages that an undone call added. With this much spare, the next such call adds none. */
function reserve(bytes: number): void {
  const host = new Host(
    () => 0n,
    () => {},
  );
  host.putFile("spare", new Uint8Array(bytes));
  host.free();
}
