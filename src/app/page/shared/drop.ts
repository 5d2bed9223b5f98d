// Files that are dropped on the page, taken before the editor or the browser can open them.

import { useLayoutEffect } from "preact/hooks";

type Take = (files: File[]) => void;

/** Who takes the program's own files, and who takes tables to import. Either alone takes all. */
const takers: { own?: Take; tables?: Take } = {};

function handle(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type !== "drop") return;
  const { own = takers.tables, tables = takers.own } = takers;
  const files = [...event.dataTransfer.files];
  const takerOf = (file: File) => (/\.(rule|campaign)$/i.test(file.name) ? own : tables);
  for (const take of new Set(files.map(takerOf))) take?.(files.filter((file) => takerOf(file) === take));
}

export function useDrop(kind: keyof typeof takers, take: Take): void {
  useLayoutEffect(() => {
    takers[kind] = take;
    for (const type of ["dragover", "drop"] as const) addEventListener(type, handle, { capture: true });
    return () => {
      takers[kind] = undefined;
    };
  }, [kind, take]);
}
