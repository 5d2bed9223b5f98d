// Saving, settling a conflict with the disk, and taking the file into the campaign.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../shared/api";
import { act, send } from "../shared/commands";
import type { ActionKind } from "../shared/service";
import type { Draft } from "./draft";

/** `onKnown` is told what the disk is now known to hold. */
export function useSaving(draft: Draft, onKnown: (text: string) => void) {
  const [conflict, setConflict] = useState<string | null>(null);
  /** Gives whether it is saved. */
  const save = async (known = draft.known) => {
    const { disk } = await ask("workshop/save", { ...draft, known });
    setConflict(disk);
    if (disk === null) onKnown(draft.text);
    return disk === null;
  };
  return { save, conflict, dismiss: () => setConflict(null) };
}

/** Gives what the campaign says of it. */
export async function takeIn(name: string): Promise<string> {
  const standing = async () => {
    const found = await ask("workshop/campaign", { name });
    if (!found) throw new Error("The file is saved, but no campaign is open. Start or open one at the table.");
    return found;
  };
  const first = await standing();
  const run = async (action: ActionKind) => {
    const { entry } = await send(first.name, act(action));
    return (entry?.events ?? []).flatMap((event) => event.effects ?? []).map((effect) => effect.text);
  };
  const told = first.has ? [] : await run({ with: { parts: [name] } });
  // A part that the campaign had before comes back as it was then.
  const { has, current } = await standing();
  if (!has) throw new Error(`The campaign has another part called \`${name}\`. Give the variant another name.`);
  if (!current) told.push(...(await run({ reload: {} })));
  return `${first.name}: ${told.join(" ") || "It has these rules already."}`;
}

function Side({ title, text, other }: { title: string; text: string; other: string }): JSX.Element {
  const shared = new Set(other.split("\n"));
  const reveal = (box: HTMLElement | null) => box?.querySelector("mark")?.scrollIntoView({ block: "center" });
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <pre ref={reveal}>
        {text
          .split("\n")
          .map((line, index) => (shared.has(line) ? `${line}\n` : <mark key={index}>{`${line}\n`}</mark>))}
      </pre>
    </section>
  );
}

interface ConflictProps {
  draft: Draft;
  disk: string;
  onMine: () => void;
  onDisk: () => void;
}

export function Conflict({ draft, disk, onMine, onDisk }: ConflictProps): JSX.Element {
  return (
    <>
      <p>
        {draft.name} {draft.known === null ? "has appeared on disk" : "has changed on disk"} meanwhile, and nothing was
        saved. Lines that only one side has are marked.
      </p>
      <div class="sides">
        <Side title="Mine" text={draft.text} other={disk} />
        <Side title="On disk" text={disk} other={draft.text} />
      </div>
      <div class="row">
        <button type="button" onClick={onMine}>
          Save mine over it
        </button>
        <button type="button" onClick={onDisk}>
          Take the one on disk
        </button>
        <span class="faint">If you take that one, Ctrl-Z in the editor brings yours back.</span>
      </div>
    </>
  );
}
