// The GM's rule files: opening, renaming and deleting them.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../shared/api";
import { announceFileChange } from "../shared/changes";
import { platform } from "../shared/platform";
import { Trouble } from "../shared/trouble";
import { Typed } from "./controls";
import { forget, keep, keptIn } from "./draft";
import { moveForm } from "./form";
import { useAttempt } from "./latest";

export const addressOf = (file: string) => `#${new URLSearchParams({ file })}`;

export function checkNoDraft(folder: string, name: string): void {
  if (keptIn(folder).some((it) => it.name === name)) {
    throw new Error(`\`${name}\` has unsaved text. Open it, or choose another name.`);
  }
}

/** The one file's workers store what the service writes, but not what it deletes. */
async function dropStored(name: string): Promise<void> {
  if (platform.standalone) await (await import("../standalone/store")).remove(name);
}

export function FileRow({ folder, name, isSaved }: { folder: string; name: string; isSaved: boolean }): JSX.Element {
  const [to, setTo] = useState<string>();
  const { attempt, error } = useAttempt();
  const kept = () => keptIn(folder).filter((it) => it.name === name);
  const discard = async () => {
    if (confirm(`Throw away the unsaved text of ${name}?`)) for (const it of kept()) forget(it.id);
  };
  const erase = async () => {
    if (!confirm(`Delete ${name} for good? A campaign that has it plays on by its own copy.`)) return;
    await dropStored(await ask("workshop/delete", { name }));
  };
  const rename = async () => {
    const renamed = await ask("workshop/rename", { name, to: to ?? "" });
    for (const it of kept()) keep({ ...it, name: renamed }, it.id);
    moveForm(name, renamed);
    await dropStored(name);
    setTo(undefined);
  };
  const run = (work: () => Promise<void>) => (event: Event) => {
    event.preventDefault();
    attempt(() => work().then(announceFileChange));
  };
  const button = (label: string, onClick: (event: Event) => void) => (
    <button type="button" onClick={onClick}>
      {label}
    </button>
  );
  return (
    <li class="stack" aria-label={name}>
      <div class="row">
        <a href={addressOf(name)}>{name}</a>
        {kept().length > 0 && button("Discard unsaved text", run(discard))}
        {button("Rename…", () => setTo(to === undefined ? name : undefined))}
        {isSaved && button("Delete…", run(erase))}
      </div>
      {to !== undefined && (
        <form class="row fields subject" onSubmit={run(rename)}>
          <Typed label="New name" value={to} onChange={setTo} />
          <button type="submit">Rename</button>
        </form>
      )}
      <Trouble error={error} />
    </li>
  );
}
