// Tables as grids, in Chromium.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { assertAccessible, click, launch, named, scratch, sees, servedOnly } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const box = (page, name) => named(page, "textbox", name);
const settled = (page) => page.locator(".grid[aria-busy=false]").waitFor();
const OMENS = "table omen(roll = d6) {\n  | 1-2 | Owl | # common\n  # Rarer\n  | 3-6 | Fog |\n}\n";

async function opened(t, text) {
  const { folder, open, outside } = scratch(t, browser);
  writeFileSync(join(folder, "mine.rule"), text);
  const page = await open("workshop#file=mine.rule");
  await click(page, "Tables");
  await click(page, "omen");
  return { page, saved: () => outside(() => readFileSync(join(folder, "mine.rule"), "utf8")) };
}

test("a bundled table is changed with no syntax, and its gaps and overlaps are mended in place", async (t) => {
  const page = await scratch(t, browser).open("workshop");
  await page.getByRole("radio", { name: /^ravenloft/ }).check();
  await box(page, "Name of the variant").fill("gentle");
  await assertAccessible(page);
  await click(page, "Start");
  await named(page, "combobox", "Check").selectOption("horror");
  await box(page, "dc").fill("20");
  await click(page, "Tables");
  await page.getByRole("button", { name: /^table failure/ }).click();
  await box(page, "Margin, row 1").fill("1-3");
  await sees(named(page, "table", "failure"), "4-5 has no row");
  await box(page, "Margin, row 1").fill("1-8");
  await sees(named(page, "table", "failure"), "6-8 is in two rows");
  await click(page, "Narrow 6-10 to 9-10");
  await sees(named(page, "table", "result").getByRole("row", { name: /^minor/ }), "+15.00");
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await assertAccessible(page);
});

test("signs stay as typed, rows move with their comments, and each edit is undone", async (t) => {
  const { page, saved } = await opened(t, OMENS);
  await sees(page.getByRole("row", { name: /^2/ }), "66.67%");
  await box(page, "result, row 1").fill("");
  await page.keyboard.type("#1 | { {2d4} owls");
  await click(page, "Move down");
  await settled(page);
  assert.equal(await box(page, "result, row 2").inputValue(), "#1 | { {2d4} owls");
  await click(page, "Add a row");
  await box(page, "roll, row 3").fill("6");
  await click(page, "Narrow 3-6 to 3-5");
  await sees(page.getByRole("row", { name: /^3/ }), "16.67%");
  await box(page, "roll, row 3").focus();
  await settled(page);
  await click(page, "Remove");
  await sees(page, "6 has no row");
  await assertAccessible(page);
  await click(page, "Undo");
  await box(page, "result, row 3").fill("Bell");
  await page.keyboard.press("ControlOrMeta+s");
  await sees(page, /^Saved$/);
  const rows = "  | 3-5 | Fog |\n  # Rarer\n  | 1-2 | #1 \\| \\{ {2d4} owls | # common\n  | 6 | Bell |\n";
  assert.equal((await saved()).replaceAll(/(?<=\S) +/g, " "), `table omen(roll = d6) {\n${rows}}\n`);
});

test("a table of thousands of rows comes a page at a time", async (t) => {
  const rows = Array.from({ length: 3000 }, (_, row) => (row === 2500 ? "" : `| ${row + 1} | Entry |\n`));
  const { page } = await opened(t, `table omen(roll = d3000) {\n${rows.join("")}}\n`);
  await click(page, "A problem at row 2501");
  await click(page, "Add a row for 2501");
  await sees(page, "Rows 2501 to 2550 of 3000");
  assert.equal(await named(page, "table", "omen").getByRole("textbox").count(), 100);
});

test("typing that got no answer is sent again before a save", servedOnly, async (t) => {
  const { page, saved } = await opened(t, OMENS);
  await page.route("**/api/workshop/grid-edit", (route) => route.abort(), { times: 1 });
  await box(page, "result, row 2").fill("Ice");
  await page.getByRole("alert").waitFor();
  const saving = page.waitForResponse("**/api/workshop/save");
  await click(page, "Save");
  await saving;
  assert.equal(await saved(), OMENS.replace("Fog", "Ice"));
});

test("Enter selects the next cell at once, so that typing replaces it", async (t) => {
  const { page } = await opened(t, OMENS);
  await box(page, "result, row 1").selectText();
  await page.keyboard.type("Bat\nHail");
  await settled(page);
  assert.equal(await box(page, "result, row 1").inputValue(), "Bat");
  assert.equal(await box(page, "result, row 2").inputValue(), "Hail");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("Crow");
  assert.equal(await box(page, "result, row 1").inputValue(), "Crow");
});

test("New table adds a blank d6 table under a free name, and opens its grid", async (t) => {
  const { page, saved } = await opened(t, OMENS);
  for (const name of ["new_table", "new_table_2"]) {
    await click(page, "Tables");
    await click(page, "New table");
    await sees(named(page, "table", name).getByRole("row", { name: /^6/ }), "16.67%");
  }
  await box(page, "result, row 6").fill("Bell");
  await click(page, "Save");
  await sees(page, /^Saved$/);
  assert.match(await saved(), /table new_table_2\(roll = d6\)[^}]*\| 6 \| Bell +\|\n}\n$/);
});
