// A designer's questions in the workshop, each asked without typing an expression.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { assertAccessible, click, launch, named, scratch, sees } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const GENTLE = `use ravenloft
override table horror_duration(rank: minor+) -> time {
  | Minor     | 1 day  |
  | Moderate+ | 3 days |
}
`;

test("the party, the time to recover, a given result and a number of times are choices", async (t) => {
  const { folder, run, open } = scratch(t, browser);
  writeFileSync(join(folder, "gentle.rule"), GENTLE);
  run("new", "a.campaign", "ravenloft", "--seed", "7");
  run("play", "a.campaign", "add", "Anya", "will=4");
  run("play", "a.campaign", "add", "Boris", "will=9");
  const page = await open("workshop#file=gentle.rule", "a.campaign");
  const odds = named(page, "region", "Odds");
  const choose = (label, words) => named(page, "combobox", label).selectOption({ label: words });
  const row = (name) => odds.getByRole("row", { name });
  const answered = () => page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  await choose("Check", "horror");
  await named(page, "textbox", "dc").fill("20");
  await named(page, "textbox", "will").fill("4");

  await choose("Question", "Does anyone have…");
  await choose("Condition", "horrified");
  await click(page, "Add a character");
  // The first saves 5 times in 20, and the second, with no Will, once.
  await sees(row(/^yes/), "98.75%");

  await choose("Question", "How long until it ends");
  await named(page, "textbox", "Within days").fill("30");
  await sees(row(/^by 0 seconds/), "25.00%");
  await choose("Given", "the result is not saved");
  await sees(odds, "What is given has a chance of 75.00%");
  await odds.getByRole("img", { name: /chance by each time/ }).waitFor();
  await sees(row(/^median/), "days");
  await answered();
  await assertAccessible(page);

  await choose("Given", "anything");
  await named(page, "textbox", "will").first().fill("");
  await named(page, "checkbox", "The campaign's party").check();
  await choose("Question", "Does everyone have…");
  await sees(row(/^yes/), "37.50%");
  await choose("Question", "How many have…");
  await sees(row(/^mean/), "1.25");
  await choose("Across", "times");
  await sees(named(page, "region", "Sweep"), "dc \\ times");
  await answered();
  await assertAccessible(page);
});

const ORDEALS = `condition warded { lasts 1 day }
condition scarred { shown "scarred" }
condition dazed { lasts 2 hours }
condition winded { lasts 3 hours }
check ordeal(ward: flag = no) {
  if ward { gain warded }
  gain scarred
  gain dazed
}
check sprint { gain winded }
`;

async function opened(t, text) {
  const { folder, open } = scratch(t, browser);
  writeFileSync(join(folder, "mine.rule"), text);
  return open("workshop#file=mine.rule");
}

test("a question of time starts on a condition that the roll gives and that ends", async (t) => {
  const page = await opened(t, ORDEALS);
  const median = named(page, "region", "Odds").getByRole("row", { name: /^median/ });
  await named(page, "combobox", "Check").selectOption("ordeal");
  await named(page, "combobox", "Question").selectOption({ label: "How long until nobody has it" });
  await sees(median, "2 hours");
  assert.equal(await named(page, "combobox", "Condition").inputValue(), "dazed");
  await named(page, "combobox", "Check").selectOption("sprint");
  await sees(median, "3 hours");
});

test("the form is as it was after a reload", async (t) => {
  const page = await opened(t, GENTLE);
  await named(page, "combobox", "Check").selectOption("fear");
  await named(page, "textbox", "dc").fill("20");
  await named(page, "combobox", "Question").selectOption({ label: "Does anyone have…" });
  await click(page, "Add a character");
  await named(page, "textbox", "Name").fill("Zed");
  const yes = named(page, "region", "Odds").getByRole("row", { name: /^yes/ });
  // Each saves only on a 20.
  await sees(yes, "99.75%");
  await page.reload();
  await sees(yes, "99.75%");
  assert.equal(await named(page, "combobox", "Condition").inputValue(), "afraid");
  assert.equal(await named(page, "textbox", "Name").inputValue(), "Zed");
});
