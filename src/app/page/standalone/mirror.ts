// Keeps the files in a host's memory the same as those in storage.

import type { Host } from "dreadrule-wasm";
import type { Outcome } from "./messages";
import { bytesOf, type Catalog, type Change, type LoadedFile, type StoredFile } from "./store";

/** The revision of a file that the host only lists. */
const LISTED = -1;
/** The revision of a file that the host has changed, while that is not stored. */
const UNSTORED = -2;

export class Mirror {
  /** The stored contents, as far as they have been read. */
  readonly contents = new Map<string, LoadedFile>();
  /** The revision of each file in the host. */
  private revisions = new Map<string, number>();
  private opened?: string;

  constructor(readonly host: Host) {}

  /** Gives the host each `loaded` file that it lacks, and the names of the rest. */
  update({ files, loaded }: Catalog & { loaded: Map<string, LoadedFile> }): void {
    for (const name of this.revisions.keys()) {
      if (!files.some((file) => file.name === name)) this.drop(name);
    }
    for (const { name, revision } of files) {
      const [held, content] = [this.revisions.get(name), loaded.get(name)];
      if (held === revision || (held === LISTED && !content)) continue;
      if (held !== undefined) this.drop(name);
      this.host.putFile(name, content ? bytesOf(content) : new Uint8Array());
      this.revisions.set(name, content ? revision : LISTED);
      if (content) this.contents.set(name, content);
    }
  }

  private drop(name: string): void {
    if (name === this.opened) this.open(undefined);
    this.host.removeFile(name);
    this.revisions.delete(name);
    this.contents.delete(name);
  }

  open(name: string | undefined): Outcome {
    if (name === this.opened) return { ok: null };
    const outcome: Outcome = JSON.parse(this.host.open(name));
    if ("ok" in outcome) this.opened = name;
    return outcome;
  }

  /** The host has opened this campaign by itself. */
  chose(name: string): void {
    this.opened = name;
  }

  /** What the host has changed. The next `update` undoes it, unless it is `stored` first. */
  takeChanges(): Change[] {
    const changes = this.host.takeChanges();
    for (const { name } of changes) {
      if (this.revisions.get(name) === LISTED) throw new Error(`${name} was changed without being read`);
      this.revisions.set(name, UNSTORED);
    }
    return changes;
  }

  stored(changes: Change[], files: StoredFile[]): void {
    for (const [place, file] of files.entries()) {
      const blocks = this.contents.get(file.name)?.blocks.slice(0, file.blocks.length) ?? [];
      for (const [index, bytes] of changes[place]?.blocks ?? []) blocks[index] = bytes;
      this.contents.set(file.name, { file, blocks });
      this.revisions.set(file.name, file.revision);
    }
  }
}
