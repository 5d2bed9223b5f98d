// A worker: the service as WebAssembly, over the files in storage. A change is stored before it is answered.

import { Host, initSync } from "dreadrule-wasm";
import { isStackOverflow, TOO_DEEP } from "../../package/overflow";
import { type FromWorker, failure, type Job, type Outcome, type ToWorker } from "./messages";
import { Mirror } from "./mirror";
import {
  bytesOf,
  checkStorage,
  isCampaign,
  load,
  locked,
  lockedWithCopies,
  read,
  storageMessage,
  whole,
  write,
} from "./store";
import { warmUp } from "./warmup";

const PROGRESS_MILLISECONDS = 100;

const post = (message: FromWorker) => postMessage(message);
let mirror: Mirror;
let hasStorage = false;

function start(module: WebAssembly.Module): void {
  let reportedAt = 0;
  const progress = (done: number, total: number) => {
    if (performance.now() - reportedAt < PROGRESS_MILLISECONDS) return;
    reportedAt = performance.now();
    post({ done, total });
  };
  initSync({ module });
  mirror = new Mirror(new Host(() => crypto.getRandomValues(new BigUint64Array(1))[0] as bigint, progress));
}

/** If storage is `refused`, a request is still answered as long as it changes nothing. */
async function answer({ name, body, isLong, namesOnly }: Job & { do: "answer" }, refused?: unknown): Promise<Outcome> {
  // Most requests are spared reading the open campaign, and work even if it is damaged.
  const use = mirror.host.campaignUse(name, body);
  const readsCampaign = use !== "unused";
  const chosen = name === "choose" ? JSON.parse(body).name : undefined;
  const wanted = (file: string, open?: string) =>
    !namesOnly && (!isCampaign(file) || file === chosen || (readsCampaign && file === open));
  const catalog = refused ? { files: [], loaded: new Map(), open: undefined } : await load(wanted, mirror.contents);
  mirror.update(catalog);
  if (readsCampaign) {
    const opening = mirror.open(catalog.open);
    // The reason may quote the rules, which the players are not to see.
    if ("failure" in opening && use === "needed") return name === "players" ? { ok: null } : opening;
  }
  const outcome: Outcome = JSON.parse(mirror.host.answer(name, body));
  const open = chosen !== undefined && "ok" in outcome ? (outcome.ok as string) : undefined;
  if (open) mirror.chose(open);
  const changes = mirror.takeChanges();
  if (isLong || (changes.length === 0 && !open)) return outcome;
  if (refused) return failure("storage", storageMessage(refused));
  mirror.stored(changes, await write(changes, { open }));
  return outcome;
}

/** Gives whether the file is new here. */
async function add({ name, bytes, replace }: Job & { do: "add" }): Promise<Outcome> {
  const checked: Outcome = JSON.parse(mirror.host.checkFile(name, bytes));
  // Without the advice, which is for the command line.
  if ("failure" in checked) return failure(checked.failure.kind, checked.failure.error);
  return (replace ? lockedWithCopies : locked)(async () => {
    const taken = replace ? undefined : await read(name);
    if (taken && indexedDB.cmp(bytesOf(taken), bytes) === 0) return { ok: false };
    if (taken) return failure("exists", `A different \`${name}\` is here already.`);
    await write([whole(name, bytes)], { fromOutside: true });
    return { ok: true };
  });
}

async function run(job: Job): Promise<Outcome> {
  if (job.do === "warm up") {
    warmUp(mirror.host);
    return { ok: null };
  }
  try {
    if (!hasStorage) await checkStorage();
    hasStorage = true;
  } catch (refused) {
    return job.do === "add" ? failure("storage", storageMessage(refused)) : answer(job, refused);
  }
  try {
    if (job.do === "add") return await add(job);
    return await (job.isLong ? answer(job) : locked(() => answer(job)));
  } catch (error) {
    if (error instanceof DOMException) return failure("storage", storageMessage(error));
    throw error;
  }
}

function crash(error: unknown): void {
  post({ crashed: String(error), refusal: isStackOverflow(error) ? TOO_DEEP : undefined });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) start(data.module);
  else run(data).then(post, crash);
});
