// The one file when things go wrong at the worst moment: races with storage, and rules that overflow the call stack.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { addressIn, click, html, launch, named, scratch, sees } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const DEEP = `check deep -> number { result ${"(".repeat(5000)}1${")".repeat(5000)} }\n`;
const TOO_DEEP = "The rules are nested too deeply";
const pick = (page, path) => page.locator("dialog input[type=file]").setInputFiles(path);

async function note(page, text) {
  await named(page, "textbox", "Note").fill(text);
  await click(page, "Write");
}

test("a shared page whose rules overflow the stack says so, and the friend's table works", async (t) => {
  const { folder, newPage } = scratch(t, browser, true);
  const [page, path] = [await newPage(), join(folder, "shared.html")];
  const rules = JSON.stringify({ files: [{ name: "deep.rule", text: DEEP }] });
  writeFileSync(path, readFileSync(html, "utf8").replace('id="shared-rules">null', `id="shared-rules">${rules}`));
  await page.goto(pathToFileURL(path).href);
  await sees(page.getByRole("alert"), TOO_DEEP);
  await named(page, "link", "Go to your own table").click();
  await click(page, "Start a campaign on these rules");
  await sees(page, "ravenloft.campaign");
});

test("a stored file that overflows the stack is refused in the workshop, and stops no play", async (t) => {
  const { folder, run, open } = scratch(t, browser, true);
  writeFileSync(join(folder, "deep.rule"), DEEP);
  run("new", "a.campaign", "ravenloft");
  const page = await open("workshop#file=deep.rule", "a.campaign");
  await sees(page.getByRole("alert"), TOO_DEEP);
  await named(page, "textbox", "Rule text").press("ControlOrMeta+a");
  await page.keyboard.insertText("use ravenloft\n");
  await sees(named(page, "region", "Odds"), "The same as the original");
  await page.goto(addressIn(page, ""));
  await note(page, "Still here");
  await sees(page.getByRole("log"), "Still here");
});

test("a stored file that overflows the stack leaves the other rules on offer", async (t) => {
  const { folder, open } = scratch(t, browser, true);
  writeFileSync(join(folder, "deep.rule"), DEEP);
  const page = await open();
  await sees(named(page, "list", "Odds"), "saved 40%");
  await page.getByRole("radio", { name: /^ravenloft/ }).waitFor();
});

test("the warm-up runs to its end, and stores nothing", async (t) => {
  const { run, open } = scratch(t, browser, true);
  run("new", "a.campaign", "ravenloft");
  const page = await open("", "a.campaign");
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(address, options) {
        super(address, options);
        if (options.name === "warm-up") this.addEventListener("message", ({ data }) => (window.warmed = data));
      }
    };
  });
  await page.reload();
  await page.waitForFunction(() => window.warmed && !("done" in window.warmed));
  assert.deepEqual(await page.evaluate(() => window.warmed), { ok: null });
  await click(page, "Files");
  await named(page, "listitem", "a.campaign").waitFor();
  assert.equal(await named(page, "dialog", "Files").getByRole("listitem").count(), 1);
});

test("a command is refused if the browser clears its storage before it is written", async (t) => {
  const { run, open } = scratch(t, browser, true);
  run("new", "a.campaign", "ravenloft");
  run("play", "a.campaign", "note", "long ".repeat(10_000));
  const page = await open("", "a.campaign");
  await named(page, "article", "Entry 1").waitFor();
  // The main worker is the first to start.
  await page.workers()[0].evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (stores, mode, ...rest) {
      if (mode === "readwrite") {
        const clearing = transaction.call(this, stores, mode);
        for (const name of stores) clearing.objectStore(name).clear();
      }
      return transaction.call(this, stores, mode, ...rest);
    };
    const { postMessage } = self;
    self.commanded = new Promise((resolve) => {
      self.postMessage = (message) => {
        if (message.failure || message.ok?.entry) resolve(message);
        postMessage(message);
      };
    });
  });
  await note(page, "Lost");
  assert.match((await page.workers()[0].evaluate(() => self.commanded)).failure?.error, /cleared its storage/);
  await sees(named(page, "list", "Odds"), "saved 40%");
});

test("a campaign that replaces another while its real file is being written does not reach that file", async (t) => {
  const { folder, run, newPage } = scratch(t, browser, true);
  const host = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(html)));
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close().closeAllConnections());
  const [page, older] = [await newPage(), join(folder, "a.campaign")];
  await page.addInitScript(() => {
    window.showSaveFilePicker = async () =>
      (await navigator.storage.getDirectory()).getFileHandle("real.campaign", { create: true });
  });
  run("new", "a.campaign", "ravenloft");
  await page.goto(`http://127.0.0.1:${host.address().port}/`);
  await click(page, "Files");
  await pick(page, older);
  await Promise.all([page.waitForEvent("load"), click(page, "Open")]);
  await click(page, "Files");
  await click(page, "Keep a file up to date…");
  await sees(page, "Kept up to date in real.campaign");
  await click(page, "Close");
  // A slow disk.
  await page.evaluate(() => {
    const { getFile } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.getFile = async function () {
      FileSystemFileHandle.prototype.getFile = getFile;
      await new Promise((resume) => Object.assign(window, { resume }));
      return getFile.call(this);
    };
  });
  await note(page, "The newest entry");
  await page.waitForFunction(() => window.resume);
  await click(page, "Files");
  await pick(page, older);
  await click(page, "Replace the one here");
  // The replacement has either been made, or is waiting for the disk.
  const isHeld = async () => {
    const { held, pending } = await navigator.locks.query();
    const writer = held.find(({ name }) => name === "dreadrule copies").clientId;
    const isWaiting = pending.some(({ name, clientId }) => name === "dreadrule copies" && clientId !== writer);
    return isWaiting || document.body.textContent.includes("Replaced a.campaign");
  };
  while (!(await page.evaluate(isHeld))) await page.waitForTimeout(20);
  await page.evaluate(() => window.resume());
  await sees(page, "Replaced a.campaign.");
  await named(page, "button", "Keep a file up to date…").waitFor();
  assert.match(
    await page.evaluate(async () => (await (await showSaveFilePicker()).getFile()).text()),
    /The newest entry/,
  );
});
