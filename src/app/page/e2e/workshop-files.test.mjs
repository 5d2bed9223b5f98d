// The workshop's files, unsaved texts and take-ins, in Chromium.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { assertAccessible, click, launch, named, scratch, sees, serve, servedOnly } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const editor = (page) => named(page, "textbox", "Rule text");
const BASE = "stat grit = 1\ncheck dare -> number { result grit }\n";

async function opened(t, text = "use ravenloft\n") {
  const place = scratch(t, browser);
  const write = (name, text) => place.outside(() => writeFileSync(join(place.folder, name), text));
  await write("base.rule", BASE);
  await write("mine.rule", text);
  place.run("new", "a.campaign", "base.rule");
  place.run("play", "a.campaign", "add", "Anya", "grit=4");
  const play = (...words) => place.outside(() => place.run("play", "a.campaign", ...words));
  const page = await place.open("workshop#file=mine.rule", "a.campaign");
  await editor(page).waitFor();
  return { ...place, page, write, play };
}

test("a closed tab's text outlives a save in another", async (t) => {
  const { page } = await opened(t);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await editor(other).fill("# First thought");
  await sees(other, "Not saved");
  await other.close();
  await editor(page).fill("# Second thought");
  await click(page, "Save");
  await sees(page, /^Saved$/);
  await page.reload();
  await page.getByRole("button", { name: /^Unsaved,/ }).click();
  await assertAccessible(page);
  await click(page, "Edit the kept one");
  await sees(editor(page), "# First thought");
});

test("a change on disk is noticed, and the text that gives way outlives a reload", async (t) => {
  const { page, write } = await opened(t);
  const change = async (text) => {
    await write("mine.rule", text);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
  };
  await change("# Theirs");
  await sees(page, "This is its new text.");
  await sees(editor(page), "# Theirs");
  await editor(page).fill("# Mine");
  await change("# Later");
  await click(page, "Compare them");
  await click(page, "Take the saved one");
  await sees(page, /^Saved$/);
  await page.reload();
  await page.getByRole("button", { name: /^Replaced,/ }).click();
  await sees(named(page, "region", "The kept one"), "# Mine");
});

test("another folder at the same address has its own unsaved texts", servedOnly, async (t) => {
  const { page } = await opened(t);
  const { folder } = scratch(t, browser);
  writeFileSync(join(folder, "mine.rule"), "# Second folder");
  const second = await serve(folder);
  t.after(second.stop);
  await editor(page).fill("# First folder");
  await page.route("**/api/{workshop/*,choices}", async (route) => {
    const url = new URL(new URL(route.request().url()).pathname, second.address);
    const asked = { method: "POST", headers: { "Content-Type": "application/json" }, body: route.request().postData() };
    const answer = await fetch(url, asked).catch(() => null);
    await (answer ? route.fulfill({ status: answer.status, body: await answer.text() }) : route.abort());
  });
  await click(page, "Save");
  await sees(page.getByRole("alert"), "is of another folder");
  await page.reload();
  await sees(editor(page), "# Second folder");
  await page.unrouteAll({ behavior: "wait" });
  await page.reload();
  await sees(editor(page), "# First folder");
});

test("a take-in goes on after a conflict, brings the files used, and is whole or nothing", async (t) => {
  const { page, write, play } = await opened(t, "use base\n");
  await editor(page).fill("use base\n# Mine\n");
  await write("mine.rule", "use base\n# Theirs\n");
  await click(page, "Take into the campaign");
  await click(page, "Save mine over it");
  await sees(page, "The rules now include mine.rule.");
  await write("base.rule", BASE.replaceAll("grit", "nerve"));
  const log = await play("log");
  await click(page, "Take into the campaign");
  const refusal = page.getByRole("alert").filter({ hasText: "no place for" });
  assert.doesNotMatch(await refusal.innerText(), /reload/);
  assert.equal(await play("log"), log);
  await named(page, "textbox", "Old name").fill("grit");
  await named(page, "textbox", "New name").fill("nerve");
  await click(page, "Take in with these names");
  await sees(page, "Takes in base.rule.");
  assert.match(await play("roll", "dare", "Anya"), /dare: 4/);
});

test("a name that hides other rules is refused, and a file is renamed and deleted", async (t) => {
  const { page, folder, outside } = await opened(t);
  await editor(page).fill("# Unsaved");
  await named(page, "link", "All rules").click();
  await page.getByRole("radio", { name: /^ravenloft/ }).check();
  for (const name of ["ravenloft", "horror"]) {
    await named(page, "textbox", "Name of the variant").fill(name);
    await click(page, "Start");
    await sees(page.getByRole("alert"), `my-${name}`);
  }
  await click(named(page, "listitem", "mine.rule"), "Rename…");
  await named(page, "textbox", "New name").fill("grim");
  await click(page, "Rename");
  await named(page, "link", "mine.rule").waitFor({ state: "detached" });
  assert.equal(await outside(() => readFileSync(join(folder, "grim.rule"), "utf8")), "use ravenloft\n");
  page.once("dialog", (question) => question.accept());
  await click(named(page, "listitem", "base.rule"), "Delete…");
  await named(page, "link", "base.rule").waitFor({ state: "detached" });
  await named(page, "link", "grim.rule").click();
  await sees(editor(page), "# Unsaved");
});

test("a failing test says what came out, and the sweep offers a stat's mean", async (t) => {
  const { page } = await opened(t, 'use ravenloft\ntest "seven" { expect failure(7).rank == minor }\n');
  await sees(named(page, "region", "Tests"), "failure(7).rank: this is moderate");
  await named(page, "combobox", "Check").selectOption("horror");
  await named(page, "combobox", "Map of").selectOption("sanity_damage: mean");
  await sees(named(page, "table", "sanity_damage: mean"), "0.00");
});

test("a pasted table gets a free name, or the given one", async (t) => {
  const { page } = await opened(t);
  await click(page, "Import tables…");
  await page.getByRole("textbox", { name: /^Pasted text/ }).fill("Failure\n1-10: Wolves\n11 or 12: Bats");
  await sees(page.getByRole("dialog"), "table failure_2(roll = d12)");
  await named(page, "textbox", "Its name, in place of its title").fill("Night beasts");
  await sees(page.getByRole("dialog"), /table night_beasts\(.*\| 11-12 \| Bats/s);
});
