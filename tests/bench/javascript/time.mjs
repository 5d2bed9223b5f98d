// Prints the median seconds of one job in the package that `.ci/page` has built: `node time.mjs JOB ARGUMENT…`.

import { readFileSync } from "node:fs";
import { DiceRoll } from "@dice-roller/rpg-dice-roller";
import { Host } from "../../../target/npm-package/dreadrule.js";
import { Dice, Rules } from "../../../target/npm-package/node.js";

/** It runs for a second first, so that the engine has optimised it. */
function median(job, repeats = 1) {
  const warm = performance.now() + 1000;
  while (performance.now() < warm) job();
  const times = Array.from({ length: 9 }, () => {
    const start = performance.now();
    for (let count = 0; count < repeats; count++) job();
    return (performance.now() - start) / 1000 / repeats;
  });
  return times.sort((a, b) => a - b)[4];
}

const jobs = {
  odds(what, options) {
    const rules = new Rules("ravenloft");
    return median(() => rules.odds(what, JSON.parse(options)));
  },
  dice(expression) {
    const dice = new Dice(expression);
    return median(() => dice.roll(), 100_000);
  },
  /** A `DiceRoll` parses once, and `roll` throws again. */
  peer(expression) {
    const dice = new DiceRoll(expression);
    return median(() => dice.roll() && dice.total, 1000);
  },
  /** What the page's worker does for a party's roll. */
  command(path) {
    const host = new Host(
      () => 1n,
      () => {},
    );
    host.putFile("a.campaign", readFileSync(path));
    host.open("a.campaign");
    return median(() => {
      const answer = host.answer("command", JSON.stringify({ campaign: "a.campaign", line: "roll fear party dc=15" }));
      if (host.takeChanges().length !== 1) throw new Error(answer);
    });
  },
};

const [job, ...words] = process.argv.slice(2);
console.log(jobs[job](...words));
