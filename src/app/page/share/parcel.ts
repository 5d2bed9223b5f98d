// Shared rules inside a copy of the page, or in the fragment of a link.

import { FILE_BYTES, type SharedRules } from "../shared/service";

const ELEMENT = "shared-rules";
const FRAGMENT = "#rules=";
/** Longer links are cut by too many of the programs that carry them. */
const LINK_LETTERS = 16_000;
/** JSON spells a line end or a quote in two bytes. */
const JSON_BYTES = 2 * FILE_BYTES;

/** Read before the page is drawn over it. */
const embedded = document.getElementById(ELEMENT)?.textContent?.trim() ?? "null";

/** The page's HTML with these rules in place of any that it had. */
export function pageWith(source: string, rules: SharedRules): string {
  const page = new DOMParser().parseFromString(source, "text/html");
  const holder = page.getElementById(ELEMENT);
  if (!holder) throw new Error("This page has no place for shared rules.");
  // With no `<`, nothing in the text can end the element.
  holder.textContent = JSON.stringify(rules).replaceAll("<", "\\u003c");
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}

/** A link to this page that holds the rules, or `null` if it would be too long. */
export async function linkWith(rules: SharedRules): Promise<string | null> {
  const packed = new Blob([JSON.stringify(rules)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = location.origin + location.pathname + FRAGMENT + safe;
  return link.length <= LINK_LETTERS ? link : null;
}

async function inflate(letters: string): Promise<string> {
  const bytes = Uint8Array.from(atob(letters.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > JSON_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
  return new Response(stream)
    .text()
    .catch((error: unknown) => Promise.reject(size > JSON_BYTES ? new RangeError() : error));
}

function parse(json: string): SharedRules {
  const files = JSON.parse(json).files.map(({ name, text }: Record<string, unknown>) => {
    if (typeof name !== "string" || typeof text !== "string") throw new TypeError();
    return { name, text };
  });
  return { files };
}

/** Whether the address asks for shared rules. A copy's other pages, its own table too, have a query. */
export const isShared = (): boolean =>
  location.hash.startsWith(FRAGMENT) || (embedded !== "null" && !new URLSearchParams(location.search).has("page"));

/** The rules in the link, or else those in the page. */
export async function received(): Promise<SharedRules> {
  const isLink = location.hash.startsWith(FRAGMENT);
  try {
    return parse(isLink ? await inflate(location.hash.slice(FRAGMENT.length)) : embedded);
  } catch (error) {
    if (error instanceof RangeError) {
      throw new Error(`The rules in this link are larger than ${FILE_BYTES >> 20} MiB, which is the limit.`);
    }
    throw new Error(`This ${isLink ? "link" : "page"} is cut short or damaged. Ask for the rules again.`);
  }
}
