// Starts dreadrule in a scratch folder, and opens its pages in Chromium.
// Settings: DREADRULE is the program (the debug build if unset), CHROMIUM the browser (found on PATH if unset).

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const program = resolve(process.env.DREADRULE ?? join(import.meta.dirname, "../../../../target/debug/dreadrule"));

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath =
    process.env.CHROMIUM ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert(executablePath, "Chromium is not on PATH. Install it, or set CHROMIUM.");
  return chromium.launch({ executablePath });
}

/** Runs `dreadrule serve` in a folder, on a free port. */
export async function serve(folder, ...words) {
  const line = ["serve", ...words, "--port", "0", "--no-open", "--json"];
  const server = spawn(program, line, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  let printed = "";
  for await (const text of createInterface(server.stdout)) {
    printed += text;
    if (text.endsWith("}")) break;
  }
  const stop = async () => {
    server.kill();
    await ended;
  };
  return { address: JSON.parse(printed).address, stop };
}

/** A scratch folder for a test. When the test ends it is cleared away, and any error in a page fails the test. */
export function scratch(test, browser) {
  const folder = mkdtempSync(join(tmpdir(), "dreadrule-"));
  const [endings, errors] = [[], []];
  test.after(async () => {
    for (const end of endings.reverse()) await end();
    rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });
  return {
    folder,
    /** Runs dreadrule there, and gives what it printed. */
    run: (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" }),
    /** Serves the folder, or a campaign in it, and opens a page. */
    async open(path = "", ...words) {
      const { address, stop } = await serve(folder, ...words);
      const context = await browser.newContext({ baseURL: address, viewport: { width: 1360, height: 900 } });
      endings.push(stop, () => context.close());
      context.on("weberror", (failure) => errors.push(failure.error()));
      const page = await context.newPage();
      await page.goto(address + path);
      return page;
    },
  };
}

export const named = (within, role, name) => within.getByRole(role, { name, exact: true });
export const click = (within, name) => named(within, "button", name).click();
export const sees = (within, text) => within.getByText(text).first().waitFor();
