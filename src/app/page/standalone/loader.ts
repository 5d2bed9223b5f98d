// The only script that the one file holds as text. It runs the page's, which is gzipped to save a quarter of a megabyte.

import { cannotStart, unpack } from "./unpack";

async function load(): Promise<void> {
  const lacking = ["WebAssembly", "Worker", "DecompressionStream", "HTMLDialogElement"].filter((it) => !(it in window));
  if (lacking.length) throw new Error(`This browser lacks ${lacking.join(" and ")}.`);
  const textContent = await unpack("page", "text/javascript").text();
  document.head.append(Object.assign(document.createElement("script"), { textContent }));
}

load().catch(cannotStart);
