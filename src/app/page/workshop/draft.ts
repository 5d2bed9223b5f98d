// Unsaved text, which the browser keeps for each file.

import type { Edited } from "../shared/service";

export interface Draft extends Edited {
  /** The text as it was opened or last saved; `null` for a file that is not saved yet. */
  known: string | null;
}

const PREFIX = "dreadrule.draft.";

/** A tab's own copy comes first, so that two tabs on one file keep their own texts. The other outlives the tab. */
function stores(): Storage[] {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return [];
  }
}

export function recall(name: string): Draft | undefined {
  const kept = stores().map((store) => store.getItem(PREFIX + name));
  return JSON.parse(kept.find(Boolean) ?? "null") ?? undefined;
}

export function unsavedNames(): string[] {
  const keys = stores().flatMap((store) => Object.keys(store).filter((key) => key.startsWith(PREFIX)));
  return [...new Set(keys)].map((key) => key.slice(PREFIX.length)).sort();
}

export function forget(name: string): void {
  for (const store of stores()) store.removeItem(PREFIX + name);
}

/** Gives whether the text is safe. */
export function keep(draft: Draft): boolean {
  if (draft.text === draft.known) {
    forget(draft.name);
    return true;
  }
  try {
    for (const store of stores()) store.setItem(PREFIX + draft.name, JSON.stringify(draft));
    return stores().length > 0;
  } catch {
    return false;
  }
}
