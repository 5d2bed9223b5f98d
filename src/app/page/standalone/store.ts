// The GM's files in IndexedDB, in blocks, so that a command stores only what it changed.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** Every version of the page must use these two names, or it would not find the files of the others. */
const DATABASE = "dreadrule";
const LOCK = "dreadrule files";
/** The size of the blocks that `Host.takeChanges` gives. */
const BLOCK_BYTES = 16_384;

export type Bytes = Uint8Array<ArrayBuffer>;

/** Revisions are random, so that none comes again after the browser has cleared its storage. */
export interface StoredFile {
  name: string;
  length: number;
  revision: number;
  /** For each block, the revision that last wrote it. */
  blocks: number[];
}

export interface LoadedFile {
  file: StoredFile;
  blocks: Uint8Array[];
}

export interface Change {
  name: string;
  length: number;
  blocks: [index: number, bytes: Uint8Array][];
}

/** The last copy of a file that left the browser. */
export interface Copy {
  name: string;
  revision: number;
  savedAt: number;
  /** The real file that is kept up to date, and the SHA-256 of what was last written to it. */
  kept?: { handle: FileSystemFileHandle; digest: string };
}

export interface Catalog {
  files: StoredFile[];
  /** The name of the campaign that is open. */
  open?: string;
}

interface Schema extends DBSchema {
  files: { key: string; value: StoredFile };
  blocks: { key: [name: string, index: number]; value: Uint8Array };
  copies: { key: string; value: Copy };
  settings: { key: "open"; value: string };
}

export const isCampaign = (name: string): boolean => /\.campaign$/i.test(name);

let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function connect(): Promise<IDBPDatabase<Schema>> {
  const forget = () => {
    connection = undefined;
  };
  connection ??= openDB<Schema>(DATABASE, 1, {
    upgrade(database) {
      database.createObjectStore("files", { keyPath: "name" });
      database.createObjectStore("blocks");
      database.createObjectStore("copies", { keyPath: "name" });
      database.createObjectStore("settings");
    },
    blocking(_old, _new, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  connection.catch(forget);
  return connection;
}

/** Runs `work` while no other tab or worker changes a file. */
export const locked = <T>(work: () => Promise<T>): Promise<T> => navigator.locks.request(LOCK, work);

/** Tabs take turns with the copies. It is not the files' own lock, so a slow disk holds up no roll. */
export const inTurn = <T>(work: () => Promise<T>): Promise<T> => navigator.locks.request("dreadrule copies", work);

/** For replacing or deleting a file. Else a copy that is being written would tie its real file to the name's next owner. */
export const lockedWithCopies = <T>(work: () => Promise<T>): Promise<T> => inTurn(() => locked(work));

/** Throws unless this browser lets the page keep files. */
export const checkStorage = (): Promise<unknown> => locked(connect);

/** Why the browser did not store or give something, in words for the GM. */
export function storageMessage(error: unknown): string {
  if (!isSecureContext) {
    return "Nothing can be kept at an address that begins with `http:`. Save this page as a file, and open that.";
  }
  switch (error instanceof Error && error.name) {
    case "QuotaExceededError":
      return "The browser's storage is full, so that was not done. Free some disk space, or under Files save a copy of an old campaign and delete it.";
    case "DataError":
      return "The browser has just cleared its storage, so that was not done. Under Files, add your last copy.";
    case "VersionError":
      return "A newer dreadrule.html has stored files in this browser. Open that one instead.";
    default:
      return "The browser refuses this page its storage, so nothing can be kept. Allow it to store site data, or use another browser.";
  }
}

/**
 * One moment's catalog, and the contents of the files that are `wanted`.
 * Only blocks that differ from those in `known` are read.
 */
export async function load(
  wanted: (name: string, open?: string) => boolean,
  known = new Map<string, LoadedFile>(),
): Promise<Catalog & { loaded: Map<string, LoadedFile> }> {
  const transaction = (await connect()).transaction(["files", "blocks", "settings"]);
  const [files, open] = await Promise.all([
    transaction.objectStore("files").getAll(),
    transaction.objectStore("settings").get("open"),
  ]);
  const store = transaction.objectStore("blocks");
  const loaded = new Map<string, LoadedFile>();
  for (const file of files.filter(({ name }) => wanted(name, open))) {
    const old = known.get(file.name);
    const block = (revision: number, index: number) =>
      old?.file.blocks[index] === revision ? old.blocks[index] : store.get([file.name, index]);
    const blocks = await (old ? Promise.all(file.blocks.map(block)) : store.getAll(blocksFrom(file.name, 0)));
    loaded.set(file.name, { file, blocks: blocks as Uint8Array[] });
  }
  // Until it has ended it holds up every write, and the caller may now work for a long time.
  await transaction.done;
  return { files, open, loaded };
}

export async function read(name: string): Promise<LoadedFile | undefined> {
  return (await load((other) => other === name)).loaded.get(name);
}

export function bytesOf({ file, blocks }: LoadedFile): Bytes {
  const bytes = new Uint8Array(file.length);
  for (const [index, block] of blocks.entries()) {
    bytes.set(block.subarray(0, file.length - index * BLOCK_BYTES), index * BLOCK_BYTES);
  }
  return bytes;
}

const blocksFrom = (name: string, first: number) => IDBKeyRange.bound([name, first], [name, Infinity]);

/** The change that writes a whole file. */
export function whole(name: string, bytes: Uint8Array): Change {
  const blocks: Change["blocks"] = [];
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    blocks.push([blocks.length, bytes.slice(start, start + BLOCK_BYTES)]);
  }
  return { name, length: bytes.length, blocks };
}

async function begin() {
  return (await connect()).transaction(["files", "blocks", "copies", "settings"], "readwrite", {
    durability: "strict",
  });
}

/** Does all of `work` or none of it, and is done only once that is on the disk. */
async function commit<T>(work: (transaction: Awaited<ReturnType<typeof begin>>) => Promise<T>): Promise<T> {
  const transaction = await begin();
  const abort = (error: unknown): never => {
    if (!transaction.error) transaction.abort();
    throw error;
  };
  return (await Promise.all([work(transaction).catch(abort), transaction.done]))[0];
}

/**
 * Stores changes, and which campaign is `open` if that is given. The caller holds the lock.
 * Files that come `fromOutside` have a copy there already, and are no longer those whose copies were kept up to date.
 */
export function write(changes: Change[], how: { open?: string; fromOutside?: boolean } = {}): Promise<StoredFile[]> {
  return commit(async (transaction) => {
    const [files, blocks] = [transaction.objectStore("files"), transaction.objectStore("blocks")];
    const written: StoredFile[] = [];
    for (const { name, length, blocks: changed } of changes) {
      const [revision, count] = [Math.random(), Math.ceil(length / BLOCK_BYTES)];
      const before = (await files.get(name))?.blocks ?? [];
      const file = { name, length, revision, blocks: before.slice(0, count) };
      for (const [index] of changed) file.blocks[index] = revision;
      // The lock does not stop the browser from clearing the blocks that this change leaves as they were.
      if (Object.keys(file.blocks).length < count) throw new DOMException(`Part of ${name} is gone`, "DataError");
      await Promise.all(changed.map(async ([index, bytes]) => blocks.put(bytes, [name, index])));
      if (count < before.length) await blocks.delete(blocksFrom(name, count));
      await files.put(file);
      if (how.fromOutside) await transaction.objectStore("copies").put({ name, revision, savedAt: Date.now() });
      written.push(file);
    }
    if (how.open) await transaction.objectStore("settings").put(how.open, "open");
    return written;
  });
}

export function remove(name: string): Promise<void> {
  return lockedWithCopies(() =>
    commit(async (transaction) => {
      const settings = transaction.objectStore("settings");
      if ((await settings.get("open")) === name) await settings.delete("open");
      await transaction.objectStore("blocks").delete(blocksFrom(name, 0));
      await transaction.objectStore("copies").delete(name);
      await transaction.objectStore("files").delete(name);
    }),
  );
}

export const copies = async (): Promise<Copy[]> => (await connect()).getAll("copies");
export const copyOf = async (name: string): Promise<Copy | undefined> => (await connect()).get("copies", name);
export const noteCopy = async (copy: Copy): Promise<unknown> => (await connect()).put("copies", copy);
