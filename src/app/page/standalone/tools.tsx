// What the one-file page adds to the masthead: the last copy's age, the Files panel, and slow questions.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useDrop } from "../shared/drop";
import { currentPage } from "../shared/platform";
import { Trouble } from "../shared/trouble";
import { useFollowed } from "../table/live";
import { Arrivals, useArrivals } from "./arrivals";
import { refreshCopies } from "./copies";
import { FileList, Picker } from "./files";
import { SlowQuestions } from "./progress";
import { type Attempt, Standing } from "./standing";
import { storageMessage } from "./store";
import type { Workers } from "./workers";

const inWords = (error: unknown) => (error instanceof DOMException ? new Error(storageMessage(error)) : error);

/** Asks the browser not to clear its storage, once there is something in it. Gives whether it agreed. */
function usePersistence(hasFiles: boolean): boolean {
  const [isPersistent, setPersistent] = useState(false);
  useEffect(() => {
    if (hasFiles) navigator.storage?.persist().then(setPersistent, () => setPersistent(false));
  }, [hasFiles]);
  return isPersistent;
}

export function Tools({ workers, licences }: { workers: Workers; licences: () => void }): JSX.Element {
  const { data, error: refused, refresh } = useFollowed(refreshCopies);
  const files = data ?? [];
  const [error, setError] = useState<unknown>();
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => (isOpen ? dialog.current?.showModal() : dialog.current?.close()), [isOpen]);
  const isPersistent = usePersistence(files.length > 0);
  const incoming = useArrivals(workers, refresh);
  const attempt: Attempt = (work) => {
    setError(undefined);
    work().then(refresh, (error: unknown) => {
      setError(inWords(error));
      setOpen(true);
    });
  };
  const close = () => {
    setOpen(false);
    setError(undefined);
    incoming.clear();
  };
  useDrop("own", (dropped) => {
    setOpen(true);
    incoming.takeAll(dropped);
  });
  const campaign = currentPage() === "table" && files.find((file) => file.isOpen);
  return (
    <>
      <div class="row keeping">
        {campaign && <Standing file={campaign} attempt={attempt} />}
        <button type="button" onClick={() => setOpen(true)}>
          Files
        </button>
      </div>
      {refused !== undefined && <Trouble error={new Error(storageMessage(refused))} />}
      <dialog class="panel files" ref={dialog} aria-label="Files" onClose={close}>
        {isOpen && (
          <>
            <div class="row">
              <h2>Files</h2>
              <button type="button" onClick={close}>
                Close
              </button>
            </div>
            <p class="faint">
              Your files are in this browser, on this computer.{" "}
              {isPersistent
                ? "It has agreed to keep them, but clearing its site data deletes them."
                : "It may clear them when it is short of room, and clearing its site data deletes them."}{" "}
              Save a copy of what matters.
            </p>
            <Picker take={incoming.takeAll} />
            <Arrivals {...incoming} />
            <Trouble error={error} />
            <FileList files={files} attempt={attempt} close={close} />
            <button type="button" onClick={licences}>
              Licences
            </button>
          </>
        )}
      </dialog>
      <SlowQuestions queues={workers.long} />
    </>
  );
}
