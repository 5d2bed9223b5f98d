// At the table a command runs once, on what the GM saw; nothing typed is lost; and a message speaks of the page.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { addressIn, click, launch, named, scratch, sees, serve, servedOnly } from "./harness.mjs";
import { box, card, commands, enter, entry, evening, lastCommand, sheet } from "./table.mjs";

const browser = await launch();
after(() => browser.close());

/** A double click whose second half comes after `between`. */
async function slowDoubleClick(page, button, between) {
  await named(page, "button", button).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await between();
  }
}

test("a double click on Roll or × is one, as is a second Enter", async (t) => {
  const lines = ["bonus Boris charm +1", "bonus Boris cloak +1"];
  const { page, play } = await evening(t, browser, { lines });
  await page.clock.setFixedTime(new Date());
  await slowDoubleClick(page, "End charm (+1)", () => entry(page, 5).waitFor());
  await box(page, "dc").fill("-20");
  await slowDoubleClick(page, "Roll for 2", () => entry(page, 6).waitFor());
  await enter(page, "Dice of Anya", "19");
  await page.waitForFunction(() => document.querySelector('[aria-label="Dice of Anya"]').value === "");
  await page.keyboard.press("Enter");
  await enter(page, "Note", "Done");
  await sees(page.getByRole("log"), "Done");
  assert.deepEqual((await commands(play)).slice(2), [
    "drop Boris charm",
    "roll fear Anya Boris dc=-20",
    "roll fear Anya:19 Boris dc=-20",
    "note Done",
  ]);
});

test("two quick clicks on +1 day are two days", async (t) => {
  const { page } = await evening(t, browser);
  await page.clock.setFixedTime(new Date());
  await named(page, "button", "+1 day").dblclick();
  await named(page, "heading", /day 3, 00:00/i).waitFor();
});

test("presses while the server is silent are one, and the page says that it waits", servedOnly, async (t) => {
  const { page, play } = await evening(t, browser);
  let resume;
  const silence = new Promise((resolve) => (resume = resolve));
  await page.route("**/api/command", (route) => silence.then(() => route.continue()));
  for (let presses = 0; presses < 3; presses++) await click(page, "+1 day");
  await sees(lastCommand(page), "Waiting for dreadrule");
  await enter(page, "Note", "Done");
  resume();
  await sees(page.getByRole("log"), "Done");
  assert.deepEqual(await commands(play), ["wait 1 day", "note Done"]);
});

test("the page finds out what became of a command with no answer", servedOnly, async (t) => {
  const { page, play } = await evening(t, browser);
  const noteIs = (text) => page.waitForFunction((it) => document.querySelector("[aria-label=Note]").value === it, text);
  await page.route("**/api/command", (route) =>
    route
      .fetch()
      .then(() => route.abort())
      .catch(() => {}),
  );
  await enter(page, "Note", "It ran");
  await sees(page.getByRole("alert"), "does not answer");
  await page.unroute("**/api/command");
  await noteIs("");
  await page.route("**/api/command", (route) => route.abort());
  await enter(page, "Note", "It did not");
  await sees(page.getByRole("alert"), "does not answer");
  await page.unroute("**/api/command");
  await sees(lastCommand(page), "was not done");
  await page.getByRole("alert").waitFor({ state: "detached" });
  await noteIs("It did not");
  assert.deepEqual(await commands(play), ["note It ran"]);
});

test("a backup whose reply is lost makes one copy", servedOnly, async (t) => {
  const { page, folder } = await evening(t, browser);
  await page.route("**/api/command", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await click(page, "Copies");
  await click(page, "Back up");
  await sees(lastCommand(page), "a-backup-1.campaign");
  assert.equal(readdirSync(folder).filter((name) => name.includes("backup")).length, 1);
});

test("a roll, Undo and Amend are refused after a command that the GM has not seen", servedOnly, async (t) => {
  const { page, play } = await evening(t, browser);
  await click(entry(page, 2), "Amend");
  await page.route("**/api/screen", (route) => route.abort());
  await play("note", "Unseen");
  await enter(page, "dc", "15");
  await sees(named(page, "form", "Roll").getByRole("alert"), "has changed");
  await click(page, "Undo");
  await sees(named(page, "region", "Log").getByRole("alert"), "has changed");
  await page.unroute("**/api/screen");
  await click(page, "Strike out");
  await sees(entry(page, 2).getByRole("alert"), "has changed");
  await entry(page, 3).waitFor();
  assert.deepEqual(await commands(play), ["note Unseen"]);
  await click(page, "Strike out");
  await card(page, "Boris").waitFor({ state: "detached" });
});

test("a roll follows the stat that was typed just before it", async (t) => {
  const { page, play } = await evening(t, browser);
  await box(page, "dc").fill("15");
  await box(await sheet(page, "Anya"), "will").fill("9");
  await click(page, "Roll for 2");
  await entry(page, 4).waitFor();
  assert.deepEqual(await commands(play), ["set Anya will=9", "roll fear Anya Boris dc=15"]);
});

const TYPED = { dc: "17", "Dice of Anya": "4 2", Note: "The mayor", "Time to wait": "3 days" };

async function typeAll(page) {
  await named(page, "radio", "horror").check();
  await named(page, "checkbox", "Boris").uncheck();
  await named(page, "switch", "secret").click();
  for (const [label, text] of Object.entries(TYPED)) await box(page, label).fill(text);
}

async function assertAllKept(page) {
  await named(page, "button", "Roll for Anya").waitFor();
  for (const [label, text] of Object.entries(TYPED)) assert.equal(await box(page, label).inputValue(), text);
  assert(await named(page, "radio", "horror").isChecked());
  assert(await named(page, "switch", "secret").isChecked());
}

test("what is typed, and secret, outlast a reload, the workshop and another tab", async (t) => {
  const { page } = await evening(t, browser);
  await typeAll(page);
  await page.reload();
  await assertAllKept(page);
  await named(page, "link", "Workshop").click();
  await named(page, "link", "Table").click();
  await assertAllKept(page);
  const other = await page.context().newPage();
  await other.goto(addressIn(page, ""));
  await assertAllKept(other);
  await named(other, "switch", "secret").click();
  await page.reload();
  await assertAllKept(page);
});

test("a tab stays at its campaign when another tab opens a different one", async (t) => {
  const { page, run, outside } = await evening(t, browser);
  await outside(() => run("new", "b.campaign", "blades"));
  await typeAll(page);
  const other = await page.context().newPage();
  await other.goto(addressIn(page, ""));
  await click(other, "Change campaign");
  await click(other, "b.campaign");
  await sees(page.getByRole("alert"), "b.campaign has been opened elsewhere");
  await assertAllKept(page);
  await click(page, "Carry on with a.campaign");
  await page.getByRole("alert").waitFor({ state: "detached" });
  await click(other, "Go to a.campaign");
  await card(other, "Anya").waitFor();
});

test("after a restart the table is as it was, and a stat that was not saved is marked", servedOnly, async (t) => {
  const { folder, run, newPage } = scratch(t, browser);
  run("new", "a.campaign", "ravenloft");
  for (const name of ["Anya", "Boris"]) run("play", "a.campaign", "add", name, "will=1");
  let server = await serve(folder, "a.campaign");
  try {
    const page = await newPage();
    await page.goto(server.address);
    await typeAll(page);
    await server.stop();
    await enter(await sheet(page, "Boris"), "will", "9");
    await sees(card(page, "Boris"), "does not answer");
    server = await serve(folder, "--port", new URL(server.address).port);
    await page.getByRole("alert").first().waitFor({ state: "detached" });
    await sees(card(page, "Boris"), "not saved; it is 1");
    await box(page, "will").press("Enter");
    await sees(entry(page, 3), "secret");
    await sheet(page, "Boris");
    await assertAllKept(page);
  } finally {
    await server.stop();
  }
});

test("the start screen refuses in the page's words, beside what was pressed", servedOnly, async (t) => {
  const { folder, run, open } = scratch(t, browser);
  run("new", "a.campaign", "ravenloft");
  copyFileSync(join(folder, "a.campaign"), join(folder, "OLD.CAMPAIGN"));
  run("new", "hurt.campaign", "ravenloft");
  for (const text of ["Sound as a bell", "Later"]) run("play", "hurt.campaign", "note", text);
  const hurt = readFileSync(join(folder, "hurt.campaign"), "latin1").replaceAll("as a bell", "as a ball");
  writeFileSync(join(folder, "hurt.campaign"), hurt, "latin1");
  writeFileSync(join(folder, "junk.campaign"), "Not a campaign at all");
  writeFileSync(join(folder, "bad.rule"), "check a -> flag { result luck }\ncheck b -> flag { result fate }\n");
  const page = await open();
  const form = named(page, "form", "New campaign");
  for (const [rules, name, ...messages] of [
    [/^ravenloft/, "a", "exists already", "Choose another name"],
    [/^ravenloft/, "a/b", "has no /"],
    [/^bad\.rule/, "c", "bad.rule, line 1", "bad.rule, line 2"],
  ]) {
    await form.getByRole("radio", { name: rules }).check();
    await enter(form, "Campaign name", name);
    for (const message of messages) await sees(form.getByRole("alert"), message);
    assert.doesNotMatch(await form.getByRole("alert").innerText(), /dreadrule |overwrites/);
  }
  await click(page, "junk.campaign");
  await sees(page.getByRole("alert"), "Choose another campaign");
  await click(page, "hurt.campaign");
  await sees(page.getByRole("alert"), "is damaged");
  await click(page, "OLD.CAMPAIGN");
  await sees(page, "OLD.CAMPAIGN · ravenloft");
});

test("Reload gives every error with its place, and asks for a new name in a box", async (t) => {
  const { page, folder, outside } = await evening(t, browser, { text: "stat will = 0\n" });
  const write = (text) => outside(() => writeFileSync(join(folder, "mine.rule"), text));
  await write("stat will = 0\ncheck a -> flag { result luck }\ncheck b -> flag { result fate }\n");
  await click(page, "Reload the rules");
  for (const line of [2, 3]) await sees(page.getByRole("alert"), `mine.rule, line ${line}`);
  await write("stat grit = 0\nstat nerve = 0\n");
  await click(page, "Reload the rules");
  await sees(page.getByRole("alert"), "no place for Anya's will");
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /reload will/);
  await enter(page, "will is now", "nerve");
  await sees(card(page, "Anya"), "nerve 4");
});

test("a refusal goes once a later command is done, unless its box still holds what was refused", async (t) => {
  const { page } = await evening(t, browser);
  await enter(await sheet(page, "Boris"), "will", "plenty");
  await card(page, "Boris").getByRole("alert").waitFor();
  const refusal = named(page, "region", "Clock").getByRole("alert");
  await enter(page, "Time to wait", "soon");
  await refusal.waitFor();
  await enter(page, "Note", "Later");
  await entry(page, 3).waitFor();
  assert.equal(await refusal.count(), 0);
  assert.equal(await card(page, "Boris").getByRole("alert").count(), 1);
});

test("a missing rule file's notice can be closed, and the campaign's copy written out", async (t) => {
  const { folder, run, open, outside } = scratch(t, browser);
  const [path, text] = [join(folder, "mine.rule"), "use ravenloft\nstat grit: number = 2\n"];
  writeFileSync(path, "use ravenloft\n");
  run("new", "a.campaign", "mine.rule");
  writeFileSync(path, text);
  run("play", "a.campaign", "reload");
  rmSync(path);
  const page = await open("", "a.campaign");
  const notice = named(page, "status", "Missing rule files");
  await sees(notice, "mine.rule cannot be found");
  await click(notice, "Close");
  await page.reload();
  await named(page, "button", "Rules").waitFor();
  assert.equal(await notice.count(), 0);
  await click(page, "Rules");
  await click(notice, "Write the copy out");
  await notice.waitFor({ state: "detached" });
  assert.equal(await outside(() => readFileSync(path, "utf8")), text);
});
