// Installs target/dreadrule.tgz, bundles it with esbuild, and runs it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { launch, scratch } from "../page/e2e/harness.mjs";

const { context } = createRequire(new URL("../page/", import.meta.url))("esbuild");

const USE = `
  const campaign = Campaign.create("ravenloft", { seed: 7 });
  campaign.run("add Anya will=4");
  let refusal;
  try {
    campaign.run("roll " + "(".repeat(5000));
  } catch (error) {
    refusal = error.kind;
  }
  export const results = [
    new Dice("4d6kh3", { seed: 7 }).roll(),
    new Rules("ravenloft").odds("2d6")[0].mean,
    refusal,
    Campaign.open(campaign.bytes()).run("roll horror Anya dc=20").entry.number,
  ];`;

// All go to one folder, so the module that `address` has copied is beside the others too.
const STARTS = {
  beside: "await init();",
  address: 'import address from "dreadrule/dreadrule_bg.wasm"; await init(new URL(address, import.meta.url));',
  early: "new Dice('d6');",
};

test("a bundle runs in a browser, once `init` has been called", async (t) => {
  const browser = await launch();
  const { folder, newPage } = scratch(t, browser);
  t.after(() => browser.close());
  writeFileSync(join(folder, "package.json"), "{}");
  const packed = join(import.meta.dirname, "../../../target/dreadrule.tgz");
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", packed], { cwd: folder });
  for (const [name, start] of Object.entries(STARTS)) {
    writeFileSync(
      join(folder, `${name}.js`),
      `import { Campaign, Dice, init, Rules } from "dreadrule"; ${start} ${USE}`,
    );
  }
  const bundler = await context({
    entryPoints: Object.keys(STARTS).map((name) => join(folder, `${name}.js`)),
    outdir: join(folder, "out"),
    bundle: true,
    minify: true,
    format: "esm",
    loader: { ".wasm": "file" },
    assetNames: "[name]",
  });
  t.after(() => bundler.dispose());
  const { port } = await bundler.serve({ host: "127.0.0.1", port: 0 });
  const page = await newPage();
  await page.goto(`http://127.0.0.1:${port}/`);
  const resultsOf = (name) => page.evaluate(async (name) => (await import(`/${name}.js`)).results, name);
  for (const name of ["beside", "address"]) assert.deepEqual(await resultsOf(name), [10, 7, "rules", 2], name);
  await assert.rejects(resultsOf("early"), /Call `await init\(\)` first/);
});
