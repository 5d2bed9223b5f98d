// Starts the one-file page: unpacks the service, and then runs the same page that `serve` gives.

import { decompress } from "fzstd";
import { reachServiceBy } from "../shared/api";
import { currentPage, download, platform } from "../shared/platform";
import shared from "../shared/shared.css";
import table from "../table/table.css";
import workshop from "../workshop/workshop.css";
import { saveCopy } from "./copies";
import standalone from "./standalone.css";
import { Tools } from "./tools";
import { bytesOf, cannotStart, unpack } from "./unpack";
import { Workers } from "./workers";

/** The worker's bundle, which the build puts in. */
declare const WORKER_SCRIPT: string;

async function start(): Promise<void> {
  // The loader added it, so it is no part of the source.
  document.currentScript?.remove();
  const original = document.documentElement.cloneNode(true) as HTMLElement;
  const workers = new Workers(
    await WebAssembly.compile(decompress(bytesOf("module")) as Uint8Array<ArrayBuffer>),
    WORKER_SCRIPT,
  );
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

start().catch(cannotStart);
