// Copies of the GM's files outside the browser, which may clear its storage at any time.

import { download } from "../shared/platform";
import { type Bytes, bytesOf, type Copy, copies, copyOf, inTurn, load, noteCopy, read, type StoredFile } from "./store";

declare global {
  interface Window {
    showSaveFilePicker?: (options: { suggestedName: string }) => Promise<FileSystemFileHandle>;
  }
  interface FileSystemFileHandle {
    queryPermission(options: typeof WRITING): Promise<PermissionState>;
    requestPermission(options: typeof WRITING): Promise<PermissionState>;
  }
}

const WRITING = { mode: "readwrite" };

/** Why a real file is not being kept up to date. */
export type Obstacle = "permission" | "changed" | "unwritable";

export interface Listed extends StoredFile {
  isOpen: boolean;
  copy?: Copy;
  obstacle?: Obstacle;
}

export const canKeep = (): boolean => Boolean(window.showSaveFilePicker);

async function contentOf(name: string): Promise<{ bytes: Bytes; revision: number }> {
  const loaded = await read(name);
  if (!loaded) throw new Error(`\`${name}\` is no longer here.`);
  return { bytes: bytesOf(loaded), revision: loaded.file.revision };
}

async function digestOf(bytes: BufferSource): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
}

export async function saveCopy(name: string): Promise<void> {
  const { bytes, revision } = await contentOf(name);
  download(name, bytes);
  await inTurn(async () => {
    // The record of a file that is kept up to date is of that file alone.
    if (!(await copyOf(name))?.kept) await noteCopy({ name, revision, savedAt: Date.now() });
  }).catch(() => {
    // Full storage is when a copy matters most. The GM has it, and is only reminded again.
  });
}

async function writeTo(handle: FileSystemFileHandle, name: string): Promise<void> {
  const { bytes, revision } = await contentOf(name);
  // The browser replaces the file only on `close`, so it is never half written.
  const stream = await handle.createWritable();
  await stream.write(bytes);
  await stream.close();
  await noteCopy({ name, revision, savedAt: Date.now(), kept: { handle, digest: await digestOf(bytes) } });
}

/** Asks the GM for a real file to keep up to date. */
export async function startKeeping(name: string): Promise<void> {
  try {
    const handle = await window.showSaveFilePicker?.({ suggestedName: name });
    if (handle) await inTurn(() => writeTo(handle, name));
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    if (error.name !== "AbortError") throw new Error(`That file cannot be written: ${error.message}`);
  }
}

export function stopKeeping(name: string): Promise<void> {
  return inTurn(async () => {
    const copy = await copyOf(name);
    if (copy) await noteCopy({ ...copy, kept: undefined });
  });
}

/** The revision at which each file last met an obstacle, so that a large file is not read again and again. */
const failed = new Map<string, { revision: number; savedAt: number; obstacle: Obstacle }>();

export async function allow({ name, copy }: Listed): Promise<void> {
  await copy?.kept?.handle.requestPermission(WRITING);
  failed.delete(name);
}

async function bringUpToDate({ name, revision }: StoredFile): Promise<Obstacle | undefined> {
  const copy = await copyOf(name);
  if (!copy?.kept || copy.revision === revision) return undefined;
  const { handle, digest } = copy.kept;
  if ((await handle.queryPermission(WRITING)) !== "granted") return "permission";
  const last = failed.get(name);
  if (last?.revision === revision && last.savedAt === copy.savedAt) return last.obstacle;
  const attempt = async (): Promise<Obstacle | undefined> => {
    if ((await digestOf(await (await handle.getFile()).arrayBuffer())) !== digest) return "changed";
    await writeTo(handle, name);
  };
  const obstacle = await attempt().catch((): Obstacle => "unwritable");
  if (obstacle) failed.set(name, { revision, savedAt: copy.savedAt, obstacle });
  return obstacle;
}

/** Brings the real files up to date, and lists every file with its copy. */
export async function refreshCopies(): Promise<Listed[]> {
  return inTurn(async () => {
    const { files, open } = await load(() => false);
    const listed: Listed[] = [];
    for (const file of files) listed.push({ ...file, isOpen: file.name === open, obstacle: await bringUpToDate(file) });
    const made = await copies();
    return listed.map((file) => ({ ...file, copy: made.find((copy) => copy.name === file.name) }));
  });
}
