// Rule files that the campaign was given, and that are no longer in its folder.

import type { JSX } from "preact";
import { ask } from "../shared/api";
import { announceFileChange } from "../shared/changes";
import { Trouble } from "../shared/trouble";
import { useAttempt } from "../workshop/latest";
import { Quiet } from "./controls";
import { listed } from "./model";
import { useLive } from "./running";

/** The part of a campaign's export that holds its rule files; see docs/campaign-file.md. */
interface Exported {
  ledger: { rules: { rulebook: number } };
  rulebooks: { id: number; own?: Record<string, string> }[];
}

/** Saves the campaign's own copies under these names. No file is overwritten. */
async function restore(campaign: string, names: string[]): Promise<void> {
  const { ledger, rulebooks }: Exported = JSON.parse(
    await ask("copy", { campaign, document: "export", players: false }),
  );
  const own = rulebooks.find((it) => it.id === ledger.rules.rulebook)?.own;
  for (const name of names) {
    const text = own?.[name];
    if (text === undefined) throw new Error(`\`${name}\` cannot be written from the campaign's copy.`);
    await ask("workshop/save", { name, text, known: null });
  }
}

export function MissingFiles({ dismiss }: { dismiss?: () => void }): JSX.Element | null {
  const { screen, refresh } = useLive();
  const { attempt, error } = useAttempt();
  const { gone } = screen.outdated;
  if (!gone.length) return null;
  const write = async () => {
    try {
      await restore(screen.campaign, gone);
    } finally {
      announceFileChange();
      await refresh();
    }
  };
  return (
    <div class="notice" role="status" aria-label="Missing rule files">
      {dismiss && (
        <Quiet class="close" label="Close" press={dismiss}>
          ×
        </Quiet>
      )}
      <p>
        {listed(gone)} cannot be found. The campaign plays by its own copy, so you can play on. To edit the rules, put
        your file beside the campaign, or write that copy out.
      </p>
      <button type="button" onClick={() => attempt(write)}>
        Write the copy out
      </button>
      <Trouble error={error} />
    </div>
  );
}
