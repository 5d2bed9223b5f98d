// Unpacking the parts of the one file, and saying so when that fails.

/** What the build has gzipped into the element with this `id`. */
export function unpack(id: string, type: string): Response {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

export function cannotStart(error: Error): void {
  const advice = "It needs a whole dreadrule.html, and a Chrome, Edge, Firefox or Safari from 2024 or later.";
  const textContent = `dreadrule cannot start. ${advice} ${error.message}`;
  document.body.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent }));
}
