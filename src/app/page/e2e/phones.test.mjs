// The GM's page and several phones at once. Settings: SHARE_ON is the address to share on (loopback if unset).

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, click, isOneFile, launch, named, scratch, sees, serve, servedOnly } from "./harness.mjs";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** A shared table. `join` opens a phone, and picks a character if one is named. */
async function evening(t, rules, ...commands) {
  const place = scratch(t, browser);
  place.run("new", "a.campaign", rules, "--seed", "7");
  const play = (line) => place.run("play", "a.campaign", ...line.split(" "));
  for (const line of ["add Anya", "add Boris", "add Cora", ...commands]) play(line);
  const gm = await place.open("", "a.campaign");
  await click(gm, "Phones");
  await gm.getByLabel("This computer's address").fill(process.env.SHARE_ON ?? "127.0.0.1:0");
  await click(gm, "Start sharing");
  const link = await gm.locator(".phones-link").textContent();
  await click(gm, "Close");
  const join = async (name) => {
    const phone = await place.newPage({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });
    await phone.goto(link);
    if (name) await click(phone, name).then(() => named(phone, "heading", name).waitFor());
    return phone;
  };
  return { gm, play, join, call: named(gm, "region", "Call in progress") };
}

async function type(within, box, dice) {
  await named(within, "textbox", box).fill(dice);
  await named(within, "textbox", box).press("Enter");
}

async function callFor(gm, check, field, value) {
  await gm.getByRole("radio", { name: check, exact: true }).check();
  await named(gm, "textbox", field).fill(value);
  await click(named(gm, "form", "Roll"), "On phones");
}

test("players roll a save on their phones, and the GM resolves it", servedOnly, async (t) => {
  const { gm, play, join, call } = await evening(t, "ravenloft");
  const [anya, boris, late] = [await join("Anya"), await join("Boris"), await join()];
  assert(await named(late, "button", "Anya (taken)").isDisabled());
  await assertAccessible(late);
  await callFor(gm, "fear", "dc", "17");
  await type(boris, "Your own dice", "25");
  await boris.getByRole("alert").waitFor();
  assert.doesNotMatch(await boris.locator("main").innerText(), /17/);
  await assertAccessible(boris);
  await type(boris, "Your own dice", "9");
  await sees(named(call, "listitem", "Boris"), "9 on d20 (typed)");
  await named(anya, "button", "Roll d20").dblclick();
  const rolled = await anya.locator(".thrown").innerText();
  await anya.reload();
  assert.equal(await anya.locator(".thrown").innerText(), rolled);
  assert.equal(await anya.getByRole("button").count(), 0);
  assert(await named(call, "button", "Resolve").isDisabled());
  await assertAccessible(gm);
  await click(call, "Roll for Cora");
  await click(call, "Resolve");
  await sees(named(boris, "region", "Your conditions"), "Must flee");
  await assertAccessible(boris);
  await sees(late.getByRole("log"), "frightened");
  assert.equal(JSON.parse(play("log --json")).entries.length, 4);
});

test("recovery checks and questions go to the player", servedOnly, async (t) => {
  const horror = await evening(t, "ravenloft", "roll horror Anya:16,1 dc=20");
  const anya = await horror.join("Anya");
  await named(horror.gm, "textbox", "Time to wait").fill("1 week");
  await click(horror.gm.locator("form", { has: named(horror.gm, "textbox", "Time to wait") }), "On phones");
  await type(anya, "Your own dice", "20");
  await click(horror.call, "Resolve");
  await sees(anya, "No conditions.");

  const { gm, join, call } = await evening(t, "year_zero", "remove Anya Cora");
  const boris = await join("Boris");
  await callFor(gm, "attempt", "pool", "2");
  await type(boris, "Your own dice", "2 3");
  await click(call, "Ask Boris");
  await sees(boris, "Push the roll");
  await click(boris, "No");
  await click(call, "Resolve");
  await sees(named(boris, "region", "Your conditions"), "may push");
});

test("dice that are typed but not sent count before the rest are rolled", servedOnly, async (t) => {
  const { gm, call } = await evening(t, "ravenloft");
  await callFor(gm, "fear", "dc", "14");
  await named(call, "textbox", "Anya's d20").fill("19");
  await named(call, "textbox", "Boris's d20").fill("25");
  await click(call, "Roll for the rest");
  await sees(call.getByRole("alert"), "25");
  assert.equal(await named(call, "textbox", "Boris's d20").inputValue(), "25");
  assert(await named(call, "button", "Roll for Cora").isVisible());
  await named(call, "textbox", "Boris's d20").fill("20");
  await click(call, "Roll for the rest");
  await sees(named(call, "listitem", "Cora"), "on d20");
  await sees(named(call, "listitem", "Anya"), "19 on d20");
  await sees(named(call, "listitem", "Boris"), "20 on d20");
});

test("a die in a character's row joins the open call for that roll", servedOnly, async (t) => {
  const { gm, play, call } = await evening(t, "ravenloft");
  const rolls = () => JSON.parse(play("log --json")).entries.slice(3);
  await named(gm, "textbox", "bonus").fill("+2");
  await callFor(gm, "fear", "dc", "14");
  await type(call, "Anya's d20", "3");
  await sees(call, "3 on d20");
  await gm.reload();
  await call.waitFor();
  await type(gm, "Dice of Boris", "12");
  await sees(named(call, "listitem", "Boris"), "12 on d20");
  assert.equal(await named(gm, "textbox", "Dice of Boris").inputValue(), "");
  await type(gm, "Dice of Anya", "18");
  await sees(gm, "The open call is not waiting for Anya's dice");
  assert.deepEqual(rolls(), []);

  await named(gm, "textbox", "dc").fill("5");
  await type(gm, "Dice of Anya", "18");
  await named(gm, "article", "Entry 4").waitFor();
  await click(call, "Roll for the rest");
  await click(call, "Resolve");
  await named(gm, "article", "Entry 5").waitFor();
  const boris = rolls()[1].events.find((it) => it.character === "Boris");
  assert.match(JSON.stringify(boris), /fear: saved/);
});

test("the GM is told of a call that a restart has lost, and of no other", servedOnly, async (t) => {
  const { folder, run, newPage } = scratch(t, browser);
  run("new", "a.campaign", "ravenloft");
  for (const name of ["Anya", "Boris"]) run("play", "a.campaign", "add", name);
  let server = await serve(folder, "a.campaign", "--share", "127.0.0.1:0");
  try {
    const gm = await newPage();
    const [call, lost] = [named(gm, "region", "Call in progress"), named(gm, "status", "Lost call")];
    await gm.goto(server.address);
    await callFor(gm, "fear", "dc", "14");
    await click(call, "Cancel");
    await call.waitFor({ state: "detached" });
    assert.equal(await lost.count(), 0);
    await callFor(gm, "fear", "dc", "15");
    await type(call, "Anya's d20", "19");
    await sees(call, "19 on d20");
    await server.stop();
    server = await serve(folder, "a.campaign", "--port", new URL(server.address).port);
    await sees(lost, /fear.*15/);
    await gm.reload();
    await sees(lost, "19 on d20");
    await assertAccessible(gm);
    await click(lost, "Close");
    await lost.waitFor({ state: "detached" });
  } finally {
    await server.stop();
  }
});

test("the one file says that phones need the program", { skip: !isOneFile && "serve has phones" }, async (t) => {
  const { run, open } = scratch(t, browser);
  run("new", "a.campaign", "ravenloft");
  const gm = await open("", "a.campaign");
  await click(gm, "Phones");
  await sees(named(gm, "dialog", "Phones"), "need the dreadrule program");
});

test("a secret roll cannot be sent to the phones", servedOnly, async (t) => {
  const { gm } = await evening(t, "ravenloft");
  await gm.getByRole("radio", { name: "fear", exact: true }).check();
  await named(gm, "textbox", "dc").fill("15");
  const button = named(named(gm, "form", "Roll"), "button", "On phones");
  await button.and(gm.locator(":enabled")).waitFor();
  await gm.getByRole("switch", { name: "secret" }).first().click();
  await button.and(gm.locator(":disabled")).waitFor();
});

test("a phone catches up after sleep or a lost network", servedOnly, async (t) => {
  const { gm, play, join } = await evening(t, "ravenloft");
  const anya = await join("Anya");
  const hide = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await anya.evaluate(hide, true);
  await named(gm, "img", "Their phone is away").waitFor();
  play("wait 1 hour");
  await anya.evaluate(hide, false);
  await sees(anya, "day 1, 01:00");
  await anya.context().setOffline(true);
  await sees(anya, "Out of touch");
  play("wait 1 hour");
  await anya.context().setOffline(false);
  await sees(anya, "day 1, 02:00");
  await named(gm, "img", "Their phone is here").waitFor();
});

test("the GM frees a character, and changes the key", servedOnly, async (t) => {
  const { gm, join } = await evening(t, "ravenloft");
  const phone = await join("Anya");
  await click(gm, "Phones");
  await named(gm, "button", "Free Anya").waitFor();
  await assertAccessible(gm);
  await click(gm, "Free Anya");
  await click(phone, "Boris");
  await named(gm, "button", "Free Boris").waitFor();
  await click(gm, "Change the key");
  await sees(phone, "This link no longer works");
  await sees(gm, "Nobody has joined yet.");
});

test("more tabs than a browser has connections all follow the campaign", servedOnly, async (t) => {
  const { gm, play } = await evening(t, "ravenloft");
  const tabs = [];
  for (let count = 0; count < 7; count++) {
    tabs.push(await gm.context().newPage());
    await tabs[count].goto("/players");
    await sees(tabs[count], "Anya");
  }
  await gm.close();
  play("add Dmitri");
  for (const tab of tabs) await sees(tab, "Dmitri");
});
