// The licences of the packages that go into a bundle.

import { readdirSync, readFileSync } from "node:fs";

/** From esbuild's `metafile`. */
export function noticesOf(metafile) {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, "utf8").trim()}\n`;
  });
  return notices.sort();
}

export const joinNotices = (notices) => [...new Set(notices)].join(`\n${"-".repeat(72)}\n\n`);
