// What differs between the pages of `serve` and the one-file page.

import type { FunctionComponent } from "preact";

export type Page = "table" | "workshop" | "players";

interface Standalone {
  /** The page's own HTML, as it was loaded. */
  source: () => string;
  /** What it adds to the masthead. */
  Tools: FunctionComponent;
  /** Offers a stored file as a download. */
  saveCopy: (name: string) => Promise<void>;
}

/** Set before anything is rendered, and only in the one-file page. */
export const platform: { standalone?: Standalone } = {};

/** The address of a page: `/workshop` under `serve`, `?page=workshop` in the one file. A fragment may follow. */
export function addressOfPage(page: Page): string {
  if (platform.standalone) return `?page=${page}`;
  return page === "table" ? "/" : `/${page}`;
}

/** The page that this window shows. */
export function currentPage(): Page {
  const name = platform.standalone ? new URLSearchParams(location.search).get("page") : location.pathname.slice(1);
  return name === "workshop" || name === "players" ? name : "table";
}

/** How long the browser is given to start a download. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** Offers bytes or text as a download. */
export function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}
