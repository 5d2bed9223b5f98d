// Reaches into the one-file page's storage, as a program reaches into the folder of `serve`.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const entryPoints = [join(import.meta.dirname, "../standalone/store.ts")];
const [{ text }] = buildSync({ entryPoints, bundle: true, globalName: "store", write: false }).outputFiles;

/** Runs `work` in the page, with its store module and `given`, under the lock. */
const inStore = (page, work, given = null) =>
  page.evaluate(`(() => { ${text}; return store.locked(() => (${work})(store, ${JSON.stringify(given)})); })()`);

/** The folder's campaigns and rule files, in base64 by name. */
export function filesIn(folder) {
  const names = readdirSync(folder).filter((name) => /\.(campaign|rule)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "base64")]));
}

export function store(page, files, open) {
  const write = (store, { files, open }) => {
    const decoded = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const changes = Object.entries(files).map(([name, text]) => store.whole(name, decoded(text)));
    return store.write(changes, { open }).then(() => {});
  };
  return inStore(page, write, { files, open });
}

export async function copyOut(page, folder) {
  const read = async (store) => {
    const encoded = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const { loaded } = await store.load(() => true);
    return [...loaded].map(([name, file]) => [name, encoded(store.bytesOf(file))]);
  };
  for (const [name, text] of await inStore(page, read)) writeFileSync(join(folder, name), text, "base64");
}
