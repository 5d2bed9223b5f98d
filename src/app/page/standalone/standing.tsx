// How safe a file is outside the browser, and the one click that makes it safer.

import type { JSX } from "preact";
import { allow, type Listed, saveCopy, startKeeping } from "./copies";

/** Runs what a button sets off, and shows why if it fails. */
export type Attempt = (work: () => Promise<unknown>) => void;

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function ago(time: number): string {
  const passed = Date.now() - time;
  const unit = UNITS.find(([, length]) => passed >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(passed / unit[1]), unit[0]) : "just now";
}

function wordsFor({ copy, revision, obstacle }: Listed): string {
  if (!copy) return "No copy saved yet";
  const last = `Last copy saved ${ago(copy.savedAt)}`;
  if (!copy.kept) return copy.revision === revision ? last : `${last}; changed since`;
  const real = copy.kept.handle.name;
  if (obstacle === "permission") return `${last}; the browser needs your permission to update ${real}`;
  if (obstacle === "changed") return `${last}; something else has changed ${real}, so it is left alone`;
  if (obstacle === "unwritable") return `${last}; ${real} cannot be written`;
  return `Kept up to date in ${real}`;
}

export function Standing({ file, attempt }: { file: Listed; attempt: Attempt }): JSX.Element {
  const { name, copy, obstacle } = file;
  const isSafe = copy?.kept ? !obstacle : copy?.revision === file.revision;
  return (
    <>
      <span class={isSafe ? "copy" : "copy behind"}>{wordsFor(file)}</span>
      {obstacle && obstacle !== "changed" && (
        <button type="button" onClick={() => attempt(() => allow(file))}>
          {obstacle === "permission" ? "Allow" : "Try again"}
        </button>
      )}
      {obstacle && obstacle !== "permission" && (
        <button type="button" onClick={() => attempt(() => startKeeping(name))}>
          Choose another file…
        </button>
      )}
      <button type="button" onClick={() => attempt(() => saveCopy(name))}>
        Save a copy
      </button>
    </>
  );
}
