// A modal dialog that keeps what was typed in it while it is shut.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  isOpen: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, isOpen, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    if (!isOpen) return dialog.current?.close();
    dialog.current?.showModal();
    // A key that was meant for the editor must not press a button that overwrites something.
    dialog.current?.querySelector<HTMLElement>("input, textarea, .close")?.focus();
  }, [isOpen]);
  return (
    <dialog class="panel" ref={dialog} aria-label={title} onClose={() => isOpen && !dialog.current?.open && onClose()}>
      <div class="stack">
        <h2>{title}</h2>
        {children}
        <button type="button" class="close" onClick={onClose}>
          Close
        </button>
      </div>
    </dialog>
  );
}
