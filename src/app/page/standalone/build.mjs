// Makes target/dreadrule.html from the page's source and the WebAssembly build in target/wasm.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import zstd from "@bokuweb/zstd-wasm";
import { build } from "esbuild";
import { joinNotices, noticesOf } from "../licences.mjs";

const root = join(import.meta.dirname, "../../../..");
const wasm = (name) => join(root, "target/wasm", name);
if (!existsSync(wasm("dreadrule_bg.wasm"))) throw new Error("target/wasm has no module. Run .ci/wasm first.");

async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(import.meta.dirname, entry)],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    metafile: true,
    write: false,
    ...options,
  });
  return { text: outputFiles[0].text, notices: noticesOf(metafile) };
}

const worker = await bundle("worker.ts", {
  alias: { "dreadrule-wasm": wasm("dreadrule.js") },
  // Only the loader that fetches the module reads this, and the worker is handed its module.
  define: { "import.meta.url": "undefined" },
});
const page = await bundle("main.tsx", {
  loader: { ".css": "text" },
  define: { WORKER_SCRIPT: JSON.stringify(worker.text) },
});
const loader = await bundle("loader.ts");

const crates = readFileSync(wasm("licences.txt"), "utf8");
const licences = joinNotices([readFileSync(join(root, "LICENSE"), "utf8"), crates, ...worker.notices, ...page.notices]);
// Node 20 cannot import TypeScript by itself.
const base85 = await bundle("base85.ts", { format: "esm" });
const { encode } = await import(`data:text/javascript,${encodeURIComponent(base85.text)}`);
const packed = (data) => encode(gzipSync(data, { level: 9, memLevel: 9 }));
// Browsers undo only gzip, which would make the file a megabyte larger.
await zstd.init();
const module = encode(zstd.compress(readFileSync(wasm("dreadrule_bg.wasm")), 19));
const hashOf = ({ text }) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(loader)} ${hashOf(page)} 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
];

const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<title>dreadrule</title>
<link rel="icon" href="data:,">
<script type="application/json" id="shared-rules">null</script>
<script type="text/plain" id="licences">${packed(licences)}</script>
<script type="text/plain" id="module">${module}</script>
<script type="text/plain" id="page">${packed(page.text)}</script>
<script type="module">${loader.text}</script>
</head>
<body>
<p>dreadrule is starting. If this stays, open the file in an up-to-date browser, with JavaScript on.</p>
</body>
</html>
`;
writeFileSync(join(root, "target/dreadrule.html"), html);
console.log(`target/dreadrule.html: ${Buffer.byteLength(html).toLocaleString("en")} bytes`);
