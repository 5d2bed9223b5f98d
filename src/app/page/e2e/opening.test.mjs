// The opening and shared rules, in Chromium.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { assertAccessible, click, html, isOneFile, launch, named, scratch, sees } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const MARKUP = "</script><!--<img src=x onerror=alert(1)>";
const OMENS = `table omen {\n| ${MARKUP} |\n| Fog |\n}\n`;

const fragment = (json) => `#rules=${gzipSync(json).toString("base64url")}`;
const linkTo = (name, text) => fragment(JSON.stringify({ files: [{ name, text }] }));
const follow = (page, link) => page.goto(page.url().split("#")[0] + link);

test("the page opens on a roll with its odds, and one click starts a campaign", async (t) => {
  const page = await scratch(t, browser).open();
  await sees(named(page, "list", "Odds"), "saved 40%");
  await named(page, "textbox", "will").fill("4");
  await sees(named(page, "list", "Odds"), "saved 50%");
  await named(page, "textbox", "own dice").fill("5 3");
  await click(page, "Roll");
  await sees(named(page, "status", "Result"), "horror: moderate");
  await click(page, "Why");
  await sees(page.locator(".why"), "will");
  await named(page, "combobox", "Rules").selectOption("blades");
  await named(page, "heading", "horror").waitFor({ state: "detached" });
  await click(page, "Start a campaign on these rules");
  await sees(page, "blades.campaign · blades");
});

test("a new campaign opens on the roll that was just tried", async (t) => {
  const page = await scratch(t, browser).open();
  await named(page, "textbox", "dc").fill("23");
  await sees(named(page, "list", "Odds"), "saved 5%");
  await assertAccessible(page);
  await click(page, "Start a campaign on these rules");
  await page.getByRole("radio", { name: "horror", checked: true }).waitFor();
  assert.equal(await named(page, "textbox", "dc").inputValue(), "23");
});

test("one click starts a variant, on the roll that was tried", async (t) => {
  const page = await scratch(t, browser).open();
  await named(page, "combobox", "What to roll").selectOption("horror");
  await named(page, "heading", "horror").waitFor();
  await named(page, "textbox", "dc").fill("23");
  await click(page, "Make a variant");
  await named(page, "heading", "my-ravenloft.rule").waitFor();
  await sees(named(page, "region", "Odds"), "The same as the original");
  assert.equal(await named(page, "combobox", "Check").inputValue(), "horror");
  assert.equal(await named(page, "textbox", "dc").inputValue(), "23");
});

/** Makes a variant that ends in `text`, shares it, and gives the download. */
async function shareVariant(page, text) {
  await click(page, "Make a variant");
  await named(page, "textbox", "Rule text").press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Share")]);
  return download;
}

test("Share downloads the text in the editor", async (t) => {
  const page = await scratch(t, browser).open();
  const download = await shareVariant(page, OMENS);
  assert.match(readFileSync(await download.path(), "utf8"), /table omen/);
  await sees(named(page, "dialog", "Share these rules"), "my-ravenloft.rule");
});

test("a link opens on its rules, over an open campaign, and they stay text", async (t) => {
  const page = await scratch(t, browser).open();
  await click(page, "Start a campaign on these rules");
  await sees(page, "ravenloft.campaign");
  await follow(page, linkTo("../__proto__", OMENS));
  await named(page, "row", `1 ${MARKUP} 50%`).waitFor();
  await named(page, "textbox", "own dice").fill("1");
  await click(page, "Roll");
  await sees(named(page, "status", "Result"), MARKUP);
  assert.equal(await page.locator("img").count(), 0);
  await named(page, "link", "Go to your own table").click();
  await sees(page, "ravenloft.campaign");
  await follow(page, linkTo("../__proto__", OMENS));
  await click(page, "Keep these rules");
  await click(page, "Start a campaign on these rules");
  await sees(page, "__proto__.campaign · __proto__.rule");
});

test("a bad link says what is wrong", async (t) => {
  const page = await scratch(t, browser).open();
  for (const [link, message] of [
    [linkTo("a.rule", OMENS).slice(0, -9), "This link is cut short or damaged"],
    [fragment(" ".repeat(40 << 20)), "larger than 16 MiB"],
    [fragment("null"), "This link is cut short or damaged"],
    [linkTo("a.rule", "\ncheck toss -> flag { result luck }"), "a.rule, line 2"],
  ]) {
    await follow(page, link);
    await sees(page.getByRole("alert"), message);
  }
});

const oneFileOnly = { skip: !isOneFile && "only the one file is copied" };
const embedded = (path) => JSON.parse(readFileSync(path, "utf8").match(/id="shared-rules">([^<]*)/)[1]).files;

test("a shared copy holds the rules alone, and can be shared again", oneFileOnly, async (t) => {
  const { folder, open, newPage } = scratch(t, browser);
  writeFileSync(join(folder, "private.rule"), "# The butler did it.\n");
  const [first, second] = [join(folder, "first.html"), join(folder, "second.html")];
  await (await shareVariant(await open(), OMENS)).saveAs(first);
  assert.doesNotMatch(readFileSync(first, "utf8"), /butler|private\.rule/);
  const friend = await newPage();
  await friend.goto(pathToFileURL(first).href);
  await named(friend, "row", `1 ${MARKUP} 50%`).waitFor();
  await sees(named(friend, "list", "Odds"), "Fog 50%");
  await named(friend, "link", "Go to your own table").click();
  await (await shareVariant(friend, "# Second\n")).saveAs(second);
  assert.deepEqual(
    embedded(second).map(({ text }) => [text.includes("Second"), text.includes("omen")]),
    [[true, false]],
  );
  await friend.goto(pathToFileURL(second).href);
  await click(friend, "Keep these rules");
  await click(friend, "Start a campaign on these rules");
  await sees(friend, "my-ravenloft.campaign");
});

test("a hosted page gives a link, unless the rules are too long", oneFileOnly, async (t) => {
  const { newPage } = scratch(t, browser);
  const host = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(html)));
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close());
  const [page, friend] = [await newPage(), await newPage()];
  await page.goto(`http://127.0.0.1:${host.address().port}/dreadrule.html`);
  await shareVariant(page, OMENS);
  await friend.goto(await named(page, "textbox", "Or send this link").inputValue());
  await sees(named(friend, "list", "Odds"), "Fog 50%");
  await named(friend, "link", "Go to your own table").click();
  await shareVariant(friend, `# ${randomBytes(20_000).toString("hex")}\n`);
  await sees(friend, "too long for a link");
});

const DUEL = `stat will = 0
check duel(foe: character) -> flag { result d4 + will > foe.will }
check muster -> number { result count(party) * 10 + count(npcs) }
check gamble -> text {
  let first = d1000000
  if not ask("Keep {first}?", yes) { result "folded" }
  result if ask("Double it?", no) { "doubled {first}" } else { "kept {first}" }
}
deck fate {
| Sun |
| Moon |
}
check both -> flag { result fate() != fate() }
`;

test("a check on another character has one ready, whose name and stats can be changed", async (t) => {
  const page = await scratch(t, browser).open();
  await follow(page, linkTo("duel.rule", DUEL));
  await sees(named(page, "list", "Odds"), "yes 100%");
  await named(named(page, "group", "Boris"), "textbox", "will").fill("3");
  await sees(named(page, "list", "Odds"), "yes 25%");
  await named(page, "textbox", "Name").fill("Old <b>Wolf");
  await named(named(page, "group", "Old <b>Wolf"), "checkbox", "NPC").check();
  await named(page, "textbox", "own dice").fill("3");
  await click(page, "Roll");
  await sees(named(page, "status", "Result"), "duel: no");

  await named(page, "combobox", "What to roll").selectOption("muster");
  await sees(named(page, "list", "Odds"), "11 100%");
  await click(page, "Add a character");
  await sees(named(page, "list", "Odds"), "21 100%");
  await click(named(page, "group", "Old <b>Wolf"), "Remove");
  await sees(named(page, "list", "Odds"), "20 100%");
  await named(page, "combobox", "What to roll").selectOption("both");
  await sees(named(page, "list", "Odds"), "yes 100%");
});

test("a roll stops at each question, and goes on with the same dice", async (t) => {
  const page = await scratch(t, browser).open();
  await follow(page, linkTo("duel.rule", DUEL));
  await named(page, "combobox", "What to roll").selectOption("gamble");
  await named(page, "heading", "gamble").waitFor();
  const result = named(page, "status", "Result");
  await click(page, "Roll");
  await sees(result, /Keep \d+/);
  const [, first] = (await result.innerText()).match(/Keep (\d+)/);
  await click(result, "Yes");
  await sees(result, "Double it?");
  await click(result, "Yes");
  await sees(result, `doubled ${first}`);
  await click(page, "Roll");
  await click(result, "No");
  await sees(result, "folded");
});
