// Files that come in from outside, and what became of each.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Refusal } from "../shared/api";
import { announceFileChange } from "../shared/changes";
import { Trouble } from "../shared/trouble";
import { load } from "./store";
import type { Workers } from "./workers";

interface Arrival {
  file: File;
  told?: string;
  error?: unknown;
}

/** `mine_2.rule` for `mine.rule`, or the first higher number that is free. */
async function freeName(name: string): Promise<string> {
  const { files } = await load(() => false);
  for (let number = 2; ; number++) {
    const other = name.replace(/\.[^.]*$/, `_${number}$&`);
    if (!files.some((file) => file.name === other)) return other;
  }
}

export function useArrivals(workers: Workers, refresh: () => void) {
  const [arrivals, setArrivals] = useState<Arrival[]>([]);
  const without = (file: File) => (old: Arrival[]) => old.filter((other) => other.file !== file);
  const take = async (file: File, ifTaken?: "replace" | "rename") => {
    const add = async () => {
      const name = ifTaken === "rename" ? await freeName(file.name) : file.name;
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Error(`\`${file.name}\` cannot be read. If it is a folder, add the files in it.`);
      });
      const isNew = await workers.add(name, new Uint8Array(bytes), ifTaken === "replace");
      if (isNew) announceFileChange();
      const done = ifTaken === "replace" ? "Replaced" : "Added";
      return { file, told: isNew ? `${done} ${name}.` : `${name} is here already, just the same.` };
    };
    const arrival = await add().catch((error: unknown) => ({ file, error }));
    setArrivals((old) => [...without(file)(old), arrival]);
    refresh();
  };
  return {
    arrivals,
    take,
    takeAll: async (files: File[]) => {
      for (const file of files) await take(file);
    },
    skip: (file: File) => setArrivals(without(file)),
    clear: () => setArrivals([]),
  };
}

export function Arrivals({ arrivals, take, skip }: ReturnType<typeof useArrivals>): JSX.Element {
  const item = ({ file, told, error }: Arrival, index: number) => (
    <div key={index}>
      {told && <p class="added">{told}</p>}
      <Trouble error={error} />
      {error instanceof Refusal && error.kind === "exists" && (
        <div class="row">
          <button type="button" onClick={() => take(file, "rename")}>
            Keep both
          </button>
          <button type="button" onClick={() => take(file, "replace")}>
            Replace the one here
          </button>
          <button type="button" onClick={() => skip(file)}>
            Leave it out
          </button>
        </div>
      )}
    </div>
  );
  return <div role="status">{arrivals.map(item)}</div>;
}
