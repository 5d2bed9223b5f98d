// One file being edited: its tools, the editor, and the trials beside it.

import type { JSX } from "preact";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { startCampaign } from "../opening/next";
import { HowToOpen, type Sent, share } from "../share/sharing";
import { ask } from "../shared/api";
import { useDrop } from "../shared/drop";
import { addressOfPage } from "../shared/platform";
import type { Taken } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { Importer, Overrides } from "./adding";
import { Dialog } from "./dialog";
import type { Draft } from "./draft";
import { append, createEditor, goTo, rewrite } from "./editor";
import { GridEdits } from "./grid/edits";
import { Tables } from "./grid/tables";
import { useAttempt } from "./latest";
import { Problems } from "./problems";
import { useKeeping, useSavedFile } from "./saving";
import { type Renamed, TakenIn } from "./taking";
import { Trials } from "./trials";
import { OtherTexts, Sides } from "./versions";

export function Bench({ opened, recalled }: { opened: Draft; recalled?: string }): JSX.Element {
  const [draft, setDraft] = useState(opened);
  const [taken, setTaken] = useState<Taken | null>();
  /** The saved text that stands in the way, and what to go on with once mine is saved over it. */
  const [conflict, setConflict] = useState<{ disk: string; next?: () => Promise<void> }>();
  /** The table whose grid is shown; empty for the list of tables, and missing for the text. */
  const [table, setTable] = useState<string>();
  const [dialog, setDialog] = useState<"override" | "import">();
  const [chosen, setChosen] = useState<File[]>([]);
  useDrop("tables", (files) => {
    setChosen(files);
    setDialog("import");
  });
  const [sent, setSent] = useState<Sent>();
  const [view] = useState(() =>
    createEditor(opened, (text) => {
      setDraft((old) => ({ ...old, text }));
      setTaken(undefined);
    }),
  );
  const mount = useCallback((box: HTMLElement | null) => (box ? box.append(view.dom) : view.destroy()), [view]);
  const know = (known: string | null) => setDraft((old) => ({ ...old, known }));
  const [edits] = useState(() => new GridEdits(view));
  const saved = useSavedFile(draft, view, know, () => edits.isBusy);
  const { isKept, others, setAside, discard } = useKeeping(draft, recalled);
  const { attempt, error } = useAttempt();
  const file = { name: draft.name, text: draft.text };

  const save = async (next?: () => Promise<void>, over?: string) => {
    await edits.finish();
    if (over !== undefined) setAside(over);
    const disk = await saved.save(over);
    setConflict(disk === null ? undefined : { disk, next });
    if (disk === null) await next?.();
  };
  useLayoutEffect(() => {
    window.onbeforeunload = (event) => (!isKept || edits.isBusy ? event.preventDefault() : undefined);
    window.onkeydown = (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      attempt(() => save());
    };
    return () => {
      window.onbeforeunload = window.onkeydown = null;
    };
  });

  const current = async () => {
    await edits.finish();
    return { name: draft.name, text: view.state.doc.toString() };
  };
  const format = async () => {
    const messy = await current();
    const tidy = await ask("workshop/format", messy);
    if (view.state.doc.toString() === messy.text && tidy !== messy.text) rewrite(view, tidy);
  };
  const take = (renamed: Renamed = []) =>
    attempt(() => save(async () => setTaken(await ask("workshop/campaign", { name: draft.name, renamed }))));
  const show = (name?: string) => attempt(() => edits.finish().then(() => setTable(name)));
  const showText = () => {
    view.dom.parentElement?.removeAttribute("hidden");
    setTable(undefined);
  };
  const visit = (line: number) => {
    showText();
    goTo(view, [line, 0]);
  };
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
  const add = (text: string) =>
    closeAnd(() => {
      if (table) showText();
      append(view, text);
    });
  const replaceMine = (text: string) => {
    if (draft.text !== draft.known) setAside(draft.text);
    closeAnd(() => rewrite(view, text));
  };
  const dismiss = () => setConflict(undefined);
  const takeDisk = async (disk: string) => {
    replaceMine(disk);
    saved.settle(disk);
    dismiss();
  };
  const { changed } = saved;
  const tools: [string, () => void][] = [
    ["Override…", () => setDialog("override")],
    ["Import tables…", () => setDialog("import")],
    ["Format", () => attempt(format)],
    ["Save", () => attempt(() => save())],
    ["Share", () => attempt(() => current().then(share).then(setSent))],
  ];
  return (
    <main class="bench">
      <div class="row tools">
        <a href="#files">All rules</a>
        <h1>{draft.name}</h1>
        <span class="faint standing" role="status">
          {draft.text === draft.known && changed === undefined ? "Saved" : "Not saved"}
        </span>
        {tools.map(([label, work]) => (
          <button type="button" key={label} onClick={work}>
            {label}
          </button>
        ))}
        <button type="button" class="primary" onClick={() => take()}>
          Take into the campaign
        </button>
      </div>
      <div class="news">
        <Trouble error={!conflict && error} />
        <Trouble error={!isKept && new Error("This browser cannot keep the unsaved text. Save before you leave.")} />
        <div role="status">
          {taken !== undefined && <TakenIn taken={taken} onTake={take} onStart={() => attempt(play)} />}
          {saved.hasFollowed && <p class="told notice">The file was changed elsewhere. This is its new text.</p>}
          {changed !== undefined && (
            <p class="told notice row">
              The file was changed elsewhere, and you have unsaved text.
              <button type="button" onClick={() => setConflict({ disk: changed })}>
                Compare them
              </button>
            </p>
          )}
        </div>
        <OtherTexts
          mine={draft.text}
          others={others}
          onUse={(it) => attempt(async () => replaceMine(it.text))}
          onDiscard={discard}
        />
      </div>
      <div class="panel writing">
        <div class="row views">
          <button type="button" aria-pressed={table === undefined} onClick={() => show(undefined)}>
            Text
          </button>
          <button type="button" aria-pressed={table !== undefined} onClick={() => show("")}>
            Tables
          </button>
          {table && <h2>{table}</h2>}
        </div>
        <div class="editor" ref={mount} hidden={table !== undefined} />
        {table !== undefined && <Tables key={table} {...{ file, view, edits, table }} onChoose={setTable} />}
        <Problems file={file} view={view} isBrief={table !== undefined} onVisit={showText} />
      </div>
      <Trials file={file} onVisit={(line) => visit(line - 1)} />
      <Dialog title="Override a part of the original" isOpen={dialog === "override"} onClose={close}>
        {dialog === "override" && <Overrides file={file} onAdd={add} onVisit={(line) => closeAnd(() => visit(line))} />}
      </Dialog>
      <Dialog title="Import tables" isOpen={dialog === "import"} onClose={close}>
        <Importer file={file} chosen={chosen} onChoose={setChosen} onAdd={add} />
      </Dialog>
      <Dialog title="Share these rules" isOpen={sent !== undefined} onClose={() => setSent(undefined)}>
        {sent && <HowToOpen {...sent} />}
      </Dialog>
      <Dialog title="Two versions" isOpen={!!conflict} onClose={dismiss}>
        {conflict && (
          <>
            <p>
              {draft.name} has been {draft.known === null ? "made" : "changed"} elsewhere, so yours is not saved.
            </p>
            <Sides mine={draft.text} title="The saved one" other={conflict.disk}>
              <button type="button" onClick={() => attempt(() => save(conflict.next, conflict.disk))}>
                Save mine over it
              </button>
              <button type="button" onClick={() => attempt(() => takeDisk(conflict.disk).then(conflict.next))}>
                Take the saved one
              </button>
            </Sides>
            <Trouble error={error} />
          </>
        )}
      </Dialog>
    </main>
  );
}
