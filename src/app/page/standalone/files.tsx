// The list of the GM's files, with what can be done to each.

import type { JSX } from "preact";
import { ask } from "../shared/api";
import { announceFileChange } from "../shared/changes";
import { addressOfPage } from "../shared/platform";
import { addressOf } from "../workshop/shelf";
import { canKeep, type Listed, startKeeping, stopKeeping } from "./copies";
import { type Attempt, Standing } from "./standing";
import { isCampaign, remove } from "./store";

function Row({ file, attempt, close }: { file: Listed; attempt: Attempt; close: () => void }): JSX.Element {
  const { name, copy } = file;
  const open = async () => {
    if (isCampaign(name)) await ask("choose", { name });
    close();
    location.assign(isCampaign(name) ? addressOfPage("table") : addressOfPage("workshop") + addressOf(name));
  };
  const erase = async () => {
    const loss = copy?.revision === file.revision ? "Copies that you saved stay." : "No copy has its latest changes.";
    if (!confirm(`Delete ${name} from this browser for good? ${loss}`)) return;
    await remove(name);
    announceFileChange();
  };
  const button = (label: string, work: () => Promise<unknown>) => (
    <button type="button" onClick={() => attempt(work)}>
      {label}
    </button>
  );
  return (
    <li aria-label={name}>
      <div class="row">
        <b>{name}</b>
        <span class="faint size">
          {Math.ceil(file.length / 1000).toLocaleString("en")} kB{file.isOpen && " · at the table"}
        </span>
        {button("Open", open)}
        {button("Delete…", erase)}
      </div>
      <div class="row">
        <Standing file={file} attempt={attempt} />
        {copy?.kept
          ? button("Stop updating", () => stopKeeping(name))
          : canKeep() && button("Keep a file up to date…", () => startKeeping(name))}
      </div>
    </li>
  );
}

export function FileList({ files, ...rest }: { files: Listed[]; attempt: Attempt; close: () => void }): JSX.Element {
  if (files.length === 0) return <p class="faint">No campaigns or rule files yet.</p>;
  return (
    <ul class="stored">
      {files.map((file) => (
        <Row key={file.name} file={file} {...rest} />
      ))}
    </ul>
  );
}

export function Picker({ take }: { take: (files: File[]) => void }): JSX.Element {
  const picked = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    take([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <label class="picker">
      <input class="unseen" type="file" multiple accept=".campaign,.rule" onChange={picked} />
      <b>Add files…</b> <span class="faint">or drop .campaign and .rule files anywhere on the page</span>
    </label>
  );
}
