// Node cannot fetch a file, so here the module is read from the disk as the package is imported.

import { readFileSync } from "node:fs";
import { initSync } from "./dreadrule.js";
import { useInstance } from "./instance.js";

useInstance(initSync({ module: readFileSync(new URL("dreadrule_bg.wasm", import.meta.url)) }));

export * from "./index.js";
