// Saving, settling a conflict with the saved file, and taking the file into the campaign.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask, Refusal } from "../shared/api";
import { useFileChanges } from "../shared/changes";
import { act, send } from "../shared/commands";
import type { ActionKind } from "../shared/service";
import type { Draft } from "./draft";

/** `onKnown` is told what the saved file is now known to hold. */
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

/** When files have been added, replaced or deleted, gives `follow` this one's text, or `null` if it is gone. */
export function useSavedText(name: string, follow: (text: string | null) => void): void {
  const fileChanges = useFileChanges();
  const latest = useRef(follow);
  latest.current = follow;
  useEffect(() => {
    if (fileChanges === 0) return;
    ask("workshop/open", { name }).then(
      ({ text }) => latest.current(text),
      (error: unknown) => error instanceof Refusal && error.kind === "not_found" && latest.current(null),
    );
  }, [name, fileChanges]);
}

/** Gives what the campaign says of it, or `null` if none is open. */
export async function takeIn(name: string): Promise<string | null> {
  const standing = () => ask("workshop/campaign", { name });
  const first = await standing();
  if (!first) return null;
  const run = async (action: ActionKind) => {
    const { entry } = await send(first.name, act(action));
    return (entry?.events ?? []).flatMap((event) => event.effects ?? []).map((effect) => effect.text);
  };
  const told = first.has ? [] : await run({ with: { parts: [name] } });
  // A part that the campaign had before comes back as it was then.
  const now = await standing();
  if (!now) return null;
  if (!now.has) throw new Error(`The campaign has another part called \`${name}\`. Give the variant another name.`);
  if (!now.current) told.push(...(await run({ reload: {} })));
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
        {draft.name} {draft.known === null ? "has been made" : "has been changed"} elsewhere, so yours was not saved.
        Lines that only one side has are marked.
      </p>
      <div class="sides">
        <Side title="Mine" text={draft.text} other={disk} />
        <Side title="The saved one" text={disk} other={draft.text} />
      </div>
      <div class="row">
        <button type="button" onClick={onMine}>
          Save mine over it
        </button>
        <button type="button" onClick={onDisk}>
          Take the saved one
        </button>
        <span class="faint">If you take that one, Ctrl-Z in the editor brings yours back.</span>
      </div>
    </>
  );
}
