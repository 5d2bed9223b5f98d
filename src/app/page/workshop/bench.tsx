// One file being edited: its tools, the editor, and the trials beside it.

import type { JSX } from "preact";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { startCampaign } from "../opening/next";
import { HowToOpen, type Sent, share } from "../share/sharing";
import { ask } from "../shared/api";
import { addressOfPage } from "../shared/platform";
import { Trouble } from "../shared/trouble";
import { Importer, Overrides } from "./adding";
import { Dialog } from "./dialog";
import { type Draft, keep } from "./draft";
import { append, createEditor, goTo, rewrite } from "./editor";
import { useAttempt } from "./latest";
import { Problems } from "./problems";
import { Conflict, takeIn, useSavedText, useSaving } from "./saving";
import { Trials } from "./trials";

export function Bench({ opened }: { opened: Draft }): JSX.Element {
  const [draft, setDraft] = useState(opened);
  /** What the campaign said, or `null` if none was open. */
  const [told, setTold] = useState<string | null>("");
  const [isKept, setKept] = useState(true);
  const [dialog, setDialog] = useState<"override" | "import">();
  const [sent, setSent] = useState<Sent>();
  const [view] = useState(() =>
    createEditor(opened, (text) => {
      setDraft((old) => ({ ...old, text }));
      setTold("");
    }),
  );
  const mount = useCallback((box: HTMLElement | null) => (box ? box.append(view.dom) : view.destroy()), [view]);
  const know = (known: string | null) => setDraft((old) => ({ ...old, known }));
  const { save, conflict, dismiss } = useSaving(draft, know);
  const { attempt, error } = useAttempt();
  const file = { name: draft.name, text: draft.text };

  useSavedText(draft.name, (text) => {
    if (text === null) return know(null);
    // Unsaved edits stay, and Save then shows both texts.
    if (text === draft.known || draft.text !== draft.known) return;
    know(text);
    rewrite(view, text);
  });
  useLayoutEffect(() => setKept(keep(draft)), [draft]);
  useLayoutEffect(() => {
    window.onbeforeunload = isKept ? null : (event) => event.preventDefault();
    window.onkeydown = (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      attempt(save);
    };
    return () => {
      window.onbeforeunload = window.onkeydown = null;
    };
  });

  const format = async () => {
    const tidy = await ask("workshop/format", file);
    if (view.state.doc.toString() === file.text && tidy !== file.text) rewrite(view, tidy);
  };
  const take = async () => (await save()) && setTold(await takeIn(draft.name));
  const play = async () => {
    await startCampaign(draft.name);
    location.assign(addressOfPage("table"));
  };
  const close = () => setDialog(undefined);
  /** The editor can have the focus only once the dialog is shut. */
  const closeAnd = (work: () => void) => {
    document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    close();
    work();
  };
  const add = (text: string) => closeAnd(() => append(view, text));
  const takeDisk = (disk: string) => {
    dismiss();
    know(disk);
    closeAnd(() => rewrite(view, disk));
  };
  const tools: [string, () => void][] = [
    ["Override…", () => setDialog("override")],
    ["Paste a table…", () => setDialog("import")],
    ["Format", () => attempt(format)],
    ["Save", () => attempt(save)],
    ["Share", () => attempt(() => share(file).then(setSent))],
  ];
  return (
    <main class="bench">
      <div class="row tools">
        <a href="#files">All rules</a>
        <h1>{draft.name}</h1>
        <span class="faint standing" role="status">
          {draft.text === draft.known ? "Saved" : "Not saved"}
        </span>
        {tools.map(([label, work]) => (
          <button type="button" key={label} onClick={work}>
            {label}
          </button>
        ))}
        <button type="button" class="primary" onClick={() => attempt(take)}>
          Take into the campaign
        </button>
      </div>
      <div class="news">
        <Trouble error={conflict === null && error} />
        <Trouble error={!isKept && new Error("This browser cannot keep the unsaved text. Save before you leave.")} />
        <div role="status">
          {told && <p class="told">{told}</p>}
          {told === null && (
            <p class="told row">
              <span>
                The file is saved, but no campaign is open. Open one at <a href={addressOfPage("table")}>the table</a>,
                or:
              </span>
              <button type="button" onClick={() => attempt(play)}>
                Start a campaign on these rules
              </button>
            </p>
          )}
        </div>
      </div>
      <div class="panel writing">
        <div class="editor" ref={mount} />
        <Problems file={file} view={view} />
      </div>
      <Trials file={file} onVisit={(line) => goTo(view, [line - 1, 0])} />
      <Dialog title="Override a part of the original" isOpen={dialog === "override"} onClose={close}>
        {dialog === "override" && (
          <Overrides file={file} onAdd={add} onVisit={(line) => closeAnd(() => goTo(view, [line, 0]))} />
        )}
      </Dialog>
      <Dialog title="Paste a table" isOpen={dialog === "import"} onClose={close}>
        <Importer onAdd={add} />
      </Dialog>
      <Dialog title="Share these rules" isOpen={sent !== undefined} onClose={() => setSent(undefined)}>
        {sent && <HowToOpen {...sent} />}
      </Dialog>
      <Dialog title="Two versions" isOpen={conflict !== null} onClose={dismiss}>
        {conflict !== null && (
          <>
            <Conflict
              draft={draft}
              disk={conflict}
              onMine={() => attempt(() => save(conflict))}
              onDisk={() => takeDisk(conflict)}
            />
            <Trouble error={error} />
          </>
        )}
      </Dialog>
    </main>
  );
}
