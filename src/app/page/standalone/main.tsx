// Starts the one-file page: unpacks the service, and then runs the same page that `serve` gives.

import { reachServiceBy } from "../shared/api";
import { currentPage, download, platform } from "../shared/platform";
import shared from "../shared/shared.css";
import table from "../table/table.css";
import workshop from "../workshop/workshop.css";
import { saveCopy } from "./copies";
import standalone from "./standalone.css";
import { Tools } from "./tools";
import { Workers } from "./workers";

/** The worker's bundle, which the build puts in. */
declare const WORKER_SCRIPT: string;

/** What the build has gzipped into the element with this `id`. */
function unpack(id: string, type: string): Response {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

async function start(): Promise<void> {
  const original = document.documentElement.cloneNode(true) as HTMLElement;
  const lacking = ["WebAssembly", "Worker", "DecompressionStream", "HTMLDialogElement"].filter((it) => !(it in window));
  if (lacking.length) throw new Error(`This browser lacks ${lacking.join(" and ")}.`);
  const workers = new Workers(await WebAssembly.compileStreaming(unpack("module", "application/wasm")), WORKER_SCRIPT);
  const showLicences = async () => download("licences.txt", await unpack("licences", "text/plain").blob());
  reachServiceBy(workers.transport);
  platform.standalone = {
    source: () => `<!doctype html>\n${original.outerHTML}`,
    Tools: () => <Tools workers={workers} licences={showLicences} />,
    saveCopy,
  };
  const isWorkshop = currentPage() === "workshop";
  const textContent = shared + (isWorkshop ? workshop : table) + standalone;
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
  document.body.replaceChildren();
  if (isWorkshop) document.title = "Workshop · dreadrule";
  await (isWorkshop ? import("../workshop/main") : import("../table/main"));
}

start().catch((error: Error) => {
  const advice = "It needs a whole dreadrule.html, and a Chrome, Edge, Firefox or Safari from 2024 or later.";
  const textContent = `dreadrule cannot start. ${advice} ${error.message}`;
  document.body.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent }));
});
