// For the benchmark: prints the median seconds until the table is ready, a roll shows, and the odds follow an edit.
// With DREADRULE_PAGE=file it measures the one file, and then also prints its bytes.
// Usage: node speed.mjs FOLDER CAMPAIGN

import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { addressIn, click, html, isOneFile, launch, named, serve } from "./harness.mjs";

/** In the page: when the log's newest entry has changed and been painted. */
function watchLog() {
  const newest = () => document.querySelector(".log article")?.ariaLabel;
  window.logChanged = () =>
    new Promise((resolve) => {
      const before = newest();
      const observer = new MutationObserver(() => {
        if (newest() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  window.ready = window.logChanged();
}

async function roll() {
  const [shown, start] = [window.logChanged(), performance.now()];
  document.querySelector(".roll .primary").click();
  return (await shown) - start;
}

/** In the page: the time from the next key until the odds have changed and been painted. */
function watchOdds() {
  const odds = document.querySelector("[aria-label=Odds]");
  window.followed = new Promise((resolve) => {
    const [before, keys] = [odds.textContent, []];
    addEventListener("keydown", (key) => keys.push(key.timeStamp), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (odds.textContent === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - keys[0])));
    });
    observer.observe(odds, { childList: true, characterData: true, subtree: true });
  });
}

/** Retypes one digit of a variant of the house rules, with every panel following. */
async function edits(page) {
  await page.goto(addressIn(page, "workshop"));
  await page.getByRole("radio", { name: /^ravenloft/ }).check();
  await named(page, "textbox", "Name of the variant").fill("timed");
  await click(page, "Start");
  await named(page, "combobox", "Check").selectOption("horror");
  await named(page, "textbox", "dc").fill("20");
  await named(page, "textbox", "Rule text").press("ControlOrMeta+End");
  await page.keyboard.insertText("override stat will: number = 0");
  const times = [];
  for (let round = 0; round < 11; round++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
    await page.evaluate(watchOdds);
    await page.keyboard.press(String(1 + (round % 9)));
    times.push(await page.evaluate(() => window.followed));
  }
  return times;
}

/** Gives the one file the campaign, as a GM would. */
async function bringIn(page, path) {
  await page.goto(address);
  await click(page, "Files");
  await page.locator("dialog input[type=file]").setInputFiles(path);
  await click(page, "Open");
  await page.locator(".log article").first().waitFor();
}

const [folder, campaign] = process.argv.slice(2);
const [server, browser] = await Promise.all([isOneFile ? undefined : serve(folder, campaign), launch()]);
const address = server?.address ?? pathToFileURL(html).href;
try {
  const page = await browser.newPage();
  if (isOneFile) await bringIn(page, join(folder, campaign));
  await page.addInitScript(watchLog);
  const [loads, rolls] = [[], []];
  for (let round = 0; round < 11; round++) {
    await page.goto(address);
    loads.push(await page.evaluate(() => window.ready));
    await page.getByRole("radio", { name: "horror" }).check();
    await page.getByRole("textbox", { name: "dc" }).fill("15");
    await page.locator(".odds li").first().waitFor();
    rolls.push(await page.evaluate(roll));
  }
  const median = (times) => times.sort((a, b) => a - b)[times.length >> 1] / 1000;
  const seconds = [loads, rolls, await edits(page)].map(median);
  console.log([...seconds, ...(isOneFile ? [statSync(html).size] : [])].join(" "));
} finally {
  await Promise.all([server?.stop(), browser.close()]);
}
