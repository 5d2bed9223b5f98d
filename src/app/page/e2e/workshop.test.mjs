// The workshop, in Chromium.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { click, isOneFile, launch, named, scratch, sees, servedOnly } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const editor = (page) => named(page, "textbox", "Rule text");
const panel = (page, name) => named(page, "region", name);

async function add(page, text) {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

async function opened(t, text = "use ravenloft\n") {
  const { folder, open, outside } = scratch(t, browser);
  const path = join(folder, "mine.rule");
  writeFileSync(path, text);
  const page = await open("workshop");
  await named(page, "link", "mine.rule").click();
  await sees(panel(page, "Odds"), "The same as the original");
  return { page, path, outside };
}

test("a variant is edited, compared, saved and taken into a campaign", async (t) => {
  const { folder, run, open, outside } = scratch(t, browser);
  run("new", "a.campaign", "ravenloft", "--seed", "7");
  run("play", "a.campaign", "add", "Anya");
  const page = await open("workshop", "a.campaign");
  await page.getByRole("radio", { name: /^ravenloft/ }).check();
  await named(page, "textbox", "Name of the variant").fill("gentle");
  await click(page, "Start");
  await named(page, "combobox", "Check").selectOption("horror");
  await named(page, "textbox", "dc").fill("20");
  await click(page, "Override…");
  await page.getByRole("button", { name: /^table failure/ }).click();
  const retype = async (linesUp, row) => {
    for (const key of ["ControlOrMeta+End", ...Array(linesUp).fill("ArrowUp"), "Shift+End"])
      await page.keyboard.press(key);
    await page.keyboard.insertText(row);
  };
  await retype(4, "| 6-10 | Minor | no |");
  await sees(named(panel(page, "Odds"), "table", "result").getByRole("row", { name: /^minor/ }), "+25.00");
  await named(page, "combobox", "Showing").selectOption("change");
  await named(page, "combobox", "Map of").selectOption("result: chance of moderate");
  await sees(panel(page, "Sweep"), "-25.0");
  await add(page, 'test "a margin of 7 is minor" { expect failure(7).rank == minor }\n');
  await sees(panel(page, "Tests"), "1 of 1 pass");
  await click(page, "Roll");
  await page.getByAltText("The steps of horror, with the roll's path marked").waitFor();
  await click(page, "Format");
  await sees(editor(page), /^ {2}\| 6-10 {3}\| Minor/);
  await click(page, "Take into the campaign");
  await sees(page, "The rules now include gentle.rule.");
  assert.match(await outside(() => readFileSync(join(folder, "gentle.rule"), "utf8")), /^ {2}\| 6-10 {3}\| Minor/m);
  assert.match(await outside(() => run("play", "a.campaign", "roll", "horror", "Anya:12", "dc=20")), /horror: minor/);

  await add(page, "oops");
  await click(page, "Take into the campaign");
  await page.getByRole("alert").waitFor();
  await editor(page).press("ControlOrMeta+z");
  await retype(5, "| 6-10 | Major | no |");
  await click(page, "Take into the campaign");
  await sees(page, "Takes in gentle.rule.");
  assert.match(await outside(() => run("play", "a.campaign", "roll", "horror", "Anya:12", "dc=20")), /horror: major/);
});

test("a change on disk is shown beside mine, and either can be kept", async (t) => {
  const { page, path, outside } = await opened(t);
  await add(page, "# Mine\n");
  await outside(() => writeFileSync(path, "use ravenloft\n# Theirs\n"));
  await click(page, "Save");
  await sees(panel(page, "The saved one"), "# Theirs");
  await sees(panel(page, "Mine"), "# Mine");
  assert.match(await outside(() => readFileSync(path, "utf8")), /Theirs/);
  await click(page, "Take the saved one");
  await sees(editor(page), "# Theirs");
  await page.keyboard.press("ControlOrMeta+z");
  await outside(() => writeFileSync(path, "use ravenloft\n# Later\n"));
  await page.keyboard.press("ControlOrMeta+s");
  await sees(panel(page, "The saved one"), "# Later");
  await click(page, "Save mine over it");
  await sees(page, /^Saved$/);
  assert.equal(await outside(() => readFileSync(path, "utf8")), "use ravenloft\n# Mine\n");
});

test("unsaved text survives a failed save and a reload", async (t) => {
  const { page, path, outside } = await opened(t);
  await add(page, "# A long thought\n");
  if (!isOneFile) {
    await page.route("**/api/workshop/save", (route) => route.abort());
    await click(page, "Save");
    await sees(page.getByRole("alert"), "does not answer");
  }
  await page.reload();
  await sees(editor(page), "# A long thought");
  await sees(page, "Not saved");
  assert.equal(await outside(() => readFileSync(path, "utf8")), "use ravenloft\n");
});

test("a pasted table comes with its notes, and its text stays text", async (t) => {
  const { page } = await opened(t);
  await click(page, "Import tables…");
  await page.getByRole("textbox", { name: /^Pasted text/ }).fill("d6,Omen\n1-4,A raven <moth> & co\n6,A bell");
  await named(page, "textbox", "Its name, in place of its title").fill("omen");
  await sees(named(page, "list", "Notes"), "Line 3");
  await click(page, "Add to the file");
  await named(page, "combobox", "Check").selectOption("omen");
  await sees(panel(page, "Odds"), "A raven <moth> & co");
  await page.getByAltText("The steps of omen").evaluate((image) => image.decode());
  assert.equal(await page.locator("moth").count(), 0);
});

test("dropped files are imported together, and a link between them is a call", async (t) => {
  const { page } = await opened(t);
  const files = [
    ["Road.html", '<table><tr><th>d2<th>Sight<tr><td>1<td><a href="Tracks.md">Tracks</a><tr><td>2<td>Mud</table>'],
    ["Tracks.md", "| d4 | Tracks |\n|-|-|\n| 1-3 | Boar |\n"],
  ];
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await editor(page).waitFor();
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await sees(named(page, "list", "Notes"), "Tracks.md, line 3");
  await click(page, "Add to the file");
  await sees(editor(page), "{tracks()}");
});

test("broken text keeps the last odds, and the editor mends, completes and lets go", async (t) => {
  const { page } = await opened(t);
  await add(page, "check grit -> number { result wil }\n");
  await sees(panel(page, "Odds"), "Held up by mine.rule, line 2");
  await sees(panel(page, "Odds"), "saved");
  await click(page, "Change to will");
  await sees(panel(page, "Problems"), "No problems.");
  await add(page, "check more -> number { result sanit");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: /^sanity_damage.*stat/ }).waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await editor(page).evaluate((box) => box === document.activeElement), false);
});

test("a slow sweep holds up no odds, and does not pile up", servedOnly, async (t) => {
  const { page } = await opened(t);
  await sees(panel(page, "Sweep"), "The two differ in 0");
  const held = [];
  await page.route("**/api/workshop/sweep", (route) => held.push(route));
  for (const dc of ["12", "13", "14"]) {
    await named(page, "textbox", "dc").fill(dc);
    await sees(panel(page, "Odds"), `dc=${dc}`);
  }
  assert.equal(held.length, 1);
  const next = page.waitForRequest("**/api/workshop/sweep");
  await held[0].continue();
  assert.equal((await next).postDataJSON().values.dc, "14");
});

test("with no campaign open, taking a file in offers to start one on it", async (t) => {
  const { page } = await opened(t);
  await click(page, "Take into the campaign");
  await click(page, "Start a campaign on these rules");
  await sees(page, "mine.campaign · mine.rule");
});

test("a double click on Override… adds nothing, and one on a part ticks it", async (t) => {
  const { page } = await opened(t);
  await click(page, "Override…");
  // The second click lands on whatever has opened under the pointer.
  await page.getByRole("button", { name: /^table failure/ }).dispatchEvent("click", { detail: 2 });
  await click(page, "Close");
  assert.doesNotMatch(await editor(page).innerText(), /override/);
  await named(page, "link", "All rules").click();
  await page.getByRole("radio", { name: /^ravenloft/ }).check();
  const part = page.getByRole("checkbox").first();
  await part.dblclick();
  assert(await part.isChecked());
});

test("characters are added for the odds, and a roll asks its question", async (t) => {
  const { page } = await opened(t);
  await add(
    page,
    `stat stop = 0
check stare(foe: character) -> text {
  if ask("Look at {foe}?", no) { result "met {foe.stop}" }
  result "shunned {foe.stop + count(others)}"
}
`,
  );
  await named(page, "combobox", "Check").selectOption("stare");
  await sees(panel(page, "Odds"), "shunned 1");
  await click(page, "Add a character");
  await named(named(page, "group", "Cora"), "textbox", "stop").fill("5");
  await page.getByRole("combobox", { name: /^foe/ }).selectOption("Cora");
  await sees(panel(page, "Odds"), "shunned 7");
  await click(page, "Roll");
  await sees(panel(page, "Decision graph"), "Look at Cora?");
  await click(page, "Yes");
  await sees(panel(page, "Decision graph").locator(".told"), "met 5");
  await page.getByAltText("The steps of stare, with the roll's path marked").waitFor();
});

test("a word is coloured as a keyword only where it is one", async (t) => {
  const { page } = await opened(t);
  await add(page, "party stat stop = 0\nevent dusk every 1 day {\nif stop > 1 { stop }\n}\n");
  const colours = await editor(page)
    .locator(".cm-line", { hasText: "if stop" })
    .evaluate((line) => [...line.children].map((word) => [word.textContent, word.className]));
  const keywords = colours.filter(([, colour]) => colour === colours[0][1]).map(([word]) => word);
  assert.deepEqual(keywords, ["if", "stop"]);
});
