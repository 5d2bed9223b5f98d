// Unpacking the parts of the one file, and saying so when that fails.

import { decode } from "./base85";

/** What the build has put into the element with this `id`. */
export const bytesOf = (id: string): Uint8Array<ArrayBuffer> => decode(document.getElementById(id)?.textContent ?? "");

/** The same, where it is gzipped. */
export function unpack(id: string, type: string): Response {
  const stream = new Response(bytesOf(id)).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

export function cannotStart(error: Error): void {
  const advice = "It needs a whole dreadrule.html, and a Chrome, Edge, Firefox or Safari from 2024 or later.";
  const textContent = `dreadrule cannot start. ${advice} ${error.message}`;
  document.body.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent }));
}
