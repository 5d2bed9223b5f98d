// Installs target/dreadrule.tgz, which `.ci/page` packs, and tries it beside the program that DREADRULE names.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const root = join(import.meta.dirname, "../../..");
const program = process.env.DREADRULE ?? join(root, "target/debug/dreadrule");
const folder = mkdtempSync(join(tmpdir(), "dreadrule-package-"));
after(() => rmSync(folder, { recursive: true }));

const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
const run = (command, ...words) => execFileSync(command, words, options);
const native = (...words) => JSON.parse(spawnSync(program, [...words, "--json"], options).stdout);
const write = (name, data) => writeFileSync(join(folder, name), data);
const script = (source, ...flags) => run(process.execPath, ...flags, "--input-type=module", "--eval", source);

write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", join(root, "target/dreadrule.tgz"));
write("entry.js", 'export * from "dreadrule";');
const { Campaign, Dice, DreadruleError, Rules, lint } = await import(pathToFileURL(join(folder, "entry.js")));

const CALLS = {
  blades: ["action", { dots: 3 }],
  legacy: ["fear", { class: "wizard", level: 7 }],
  percentile: ["sanity", { fail: "1d10" }],
  pf2: ["fear", { dc: 18 }],
  ravenloft: ["horror", { dc: 25, will: 4 }],
  srd5: ["madness", { dc: 18 }],
  year_zero: ["attempt", { pool: 5, push: true }],
};
const fractions = ({ outcomes }) => outcomes.map(({ value, exact, probability }) => [value, exact, probability]);

test("every bundled ruleset gives the program's dice and fractions", () => {
  const bundled = readdirSync(join(root, "rulesets")).filter((name) => name.endsWith(".rule"));
  assert.deepEqual(
    Object.keys(CALLS).map((name) => `${name}.rule`),
    bundled.sort(),
  );
  for (const [name, [what, values]] of Object.entries(CALLS)) {
    const rules = new Rules(name);
    const words = Object.entries(values).map(([key, value]) => `${key}=${value === true ? "yes" : value}`);
    for (const seed of [1n, 2n ** 64n - 1n]) {
      const ours = rules.roll(what, { values, times: 3, seed });
      const theirs = native("roll", name, what, ...words, "--times=3", `--seed=${seed}`);
      assert(theirs.dice.length > 0, name);
      for (const key of ["result", "dice", "stats", "conditions"]) assert.deepEqual(ours[key], theirs[key], name);
    }
    const [odds] = rules.odds(what, { values, times: 2 });
    assert.deepEqual(fractions(odds), fractions(native("odds", name, what, ...words, "--times=2")), name);
    assert.deepEqual(lint(name), []);
  }
});

test("parsed dice give the program's totals", () => {
  for (const expression of ["4d6kh3+2", "10d6!", "1000d1000000"]) {
    const dice = new Dice(expression, { seed: 9 });
    const { calls } = native("roll", expression, "--times=50", "--seed=9");
    assert.deepEqual(
      Array.from({ length: 50 }, () => dice.roll()),
      calls.map((call) => call.result),
    );
  }
});

test("a campaign goes both ways, and gives the same dice and simulations", () => {
  const ours = Campaign.create("ravenloft", { seed: 7 });
  ours.run("add Anya will=4");
  write("ours.campaign", ours.bytes());
  const lines = [
    "roll horror Anya dc=25",
    "wait 3 days",
    "odds horror Anya dc=10..14 --format json",
    "simulate horror Anya dc=25 --times 5 --trials 3000000 --seed 3",
    "simulate 30d20kh9 --trials 5000 --seed 3",
  ];
  for (const line of lines) assert.deepEqual(ours.run(line).reply, native("play", "ours.campaign", ...line.split(" ")));
  const back = Campaign.open(readFileSync(join(folder, "ours.campaign")));
  assert.deepEqual(back.run("log").reply, ours.run("log").reply);
  assert.deepEqual(Campaign.open(ours.bytes(ours.run("backup").file)).run("status"), ours.run("status"));
});

test("a campaign of the first format opens and plays on", () => {
  const bytes = readFileSync(join(root, "tests/campaigns/format-1.campaign"));
  write("old.campaign", bytes);
  const campaign = Campaign.open(bytes);
  assert.deepEqual(campaign.run("wait 1 day").reply, native("play", "old.campaign", "wait", "1", "day"));
  write("migrated.campaign", campaign.bytes());
  assert.deepEqual(native("play", "migrated.campaign", "log"), native("play", "old.campaign", "log"));
});

test("mistakes are thrown, and the package carries on", () => {
  const rules = new Rules("ravenloft");
  for (const [work, expected] of [
    [() => new Rules("nothing"), DreadruleError],
    [() => new Dice("4d"), DreadruleError],
    [() => new Dice("d20 > 3").roll(), /not a number/],
    [() => new Dice(6), TypeError],
    [() => rules.roll("horor"), DreadruleError],
    [() => rules.roll("d6", { tiems: 2 }), /tiems/],
    [() => rules.roll("d6", { seed: -1 }), RangeError],
    [() => rules.roll("horror", { values: { dc: 1.5 } }), /whole number/],
    [() => Campaign.open(new Uint8Array(5000)), /not a campaign/],
  ]) {
    assert.throws(work, expected);
  }
  assert.equal(rules.roll("d6", { dice: "4" }).result, 4);
});

test("odds whose size passes 32 bits are refused", () => {
  const rules = Rules.fromText("");
  for (const dice of ["8192d524289", "10000d1000000kh8192", "4096d1000000", "d65536+d65536"]) {
    assert.throws(() => rules.odds(dice), DreadruleError, dice);
  }
});

test("the deepest rules fit in half of Node's call stack", () => {
  const nested = (depth, inner) => `${"max(0, ".repeat(depth)}${inner}${")".repeat(depth)}`;
  const chain = (length, body) =>
    Array.from({ length }, (_, at) => {
      return `check c${at} -> number { result ${at + 1 < length ? body(`c${at + 1}()`) : "d2"} }`;
    }).join("\n");
  const texts = [
    chain(60, (call) => nested(55, call)),
    chain(20_000, (call) => call),
    `check c0 -> number { ${"if d2 > 0 { ".repeat(60)}result d2${" }".repeat(60)}\n result 0 }`,
    `check c0 -> number { result d2${" + 1".repeat(20_000)} }`,
    `check c0 -> number {\n if d2 > 2 { result 1 }${" else if d2 > 2 { result 1 }".repeat(2000)}\n result 0 }`,
    `check c0 -> number { result ${nested(200, "d2")} }`,
    `check c0 -> number { result ${"-".repeat(5000)}d2 }`,
  ];
  for (const text of texts) {
    write("deep.rule", text);
    const source = `
      import { readFileSync } from "node:fs";
      import { DreadruleError, Rules } from "dreadrule";
      try {
        const rules = Rules.fromText(readFileSync("deep.rule", "utf8"));
        console.log(rules.roll("c0", { seed: 1 }).result, rules.odds("c0").length);
      } catch (error) {
        console.log(error instanceof DreadruleError ? "refused" : error.message);
      }`;
    const { result } = native("roll", "deep.rule", "c0", "--seed=1");
    const expected = result === undefined ? "refused" : `${result} 1`;
    assert.equal(script(source, "--stack-size=490").trim(), expected, text.slice(0, 80));
  }
});

test("text that overflows the call stack is refused, and harms no other object", () => {
  const source = `
    import assert from "node:assert/strict";
    import { Campaign, Dice, lint, Rules } from "dreadrule";
    const make = () => [new Rules("ravenloft"), new Dice("d1000", { seed: 1 }), Campaign.create("ravenloft", { seed: 1 })];
    const use = ([rules, dice, campaign], seed) => [
      rules.roll("horror", { values: { dc: 25 }, seed }),
      dice.roll(),
      campaign.run("roll d1000").entry.lines,
    ];
    const untouched = make();
    const expected = Array.from({ length: 100 }, (_, round) => use(untouched, round));
    const objects = make();
    const [rules, , campaign] = objects;
    const deep = "(".repeat(5000) + "1" + ")".repeat(5000);
    const files = { "deep.rule": "check c -> number { result " + deep + " }" };
    const calls = [
      () => new Rules("deep.rule", { files }),
      () => lint("deep.rule", { files }),
      () => new Dice(deep),
      () => rules.roll(deep),
      () => rules.odds(deep),
      () => Campaign.create("deep.rule", { files }),
      () => Campaign.open(campaign.bytes(), { files }),
      () => campaign.run("roll " + deep),
    ];
    const { initSync } = await import("./node_modules/dreadrule/dreadrule.js");
    const { memory } = initSync();
    const size = memory.buffer.byteLength;
    for (const [round, results] of expected.entries()) {
      for (const call of calls) assert.throws(call, { name: "DreadruleError", kind: "rules", message: /too deeply/ }, String(call));
      assert.deepEqual(use(objects, round), results);
    }
    Campaign.open(campaign.bytes()).close();
    campaign.close();
    console.log(memory.buffer.byteLength - size);`;
  const grown = Number(script(source));
  assert(grown < 16 << 20, `${grown} bytes`);
});

test("the browser's entry starts from the module's bytes", () => {
  const source = `
    import { readFileSync } from "node:fs";
    import { init, Rules } from "./node_modules/dreadrule/index.js";
    await init(readFileSync("node_modules/dreadrule/dreadrule_bg.wasm"));
    console.log(Rules.fromText("").odds("2d6")[0].mean);`;
  assert.equal(script(source), "7\n");
});

test("the types describe the package", () => {
  write(
    "typed.ts",
    `import { Campaign, Rules } from "dreadrule";
    const rules = new Rules("ravenloft", { with: ["madness"] });
    export const exact: string = rules.odds("horror", { values: { dc: 20 } })[0].outcomes[0].exact;
    export const faces: number[] = rules.roll("d6", { seed: 1n, times: 2 }).dice[0].faces;
    // @ts-expect-error
    Campaign.create("ravenloft").run({ undo: 1 });`,
  );
  const tsc = join(root, "src/app/page/node_modules/.bin/tsc");
  assert.equal(run(tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"), "");
});

test("the manual's examples print what their comments say", () => {
  const page = readFileSync(join(root, "docs/javascript.md"), "utf8");
  const examples = [...page.matchAll(/```js\n(.*?)```/gs)];
  assert(examples.length > 0);
  for (const [, source] of examples) {
    const comments = [...source.matchAll(/; \/\/ (.*\n)/g)].map(([, comment]) => comment);
    assert.equal(script(source), comments.join(""));
  }
});
