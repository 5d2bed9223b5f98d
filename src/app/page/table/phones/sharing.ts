// How sharing with phones stands. Every component that shows it reads the one copy here.

import { useEffect, useState } from "preact/hooks";
import { post } from "../../shared/api";
import { onChange } from "../../shared/pushed";
import type { CallPart, CallReply, Sharing, SharingRequest } from "../../shared/service";
import { useFailure } from "../running";
import { remember } from "./remembered";

let latest: Sharing | undefined;
const watchers = new Set<(sharing?: Sharing) => void>();
/** Requests go in order, so that an older response never replaces a newer. */
let queue: Promise<unknown> = Promise.resolve();
let [isFollowing, isLookWaiting] = [false, false];

export function request(asked: SharingRequest): Promise<Sharing> {
  const done = queue.then(async () => {
    if (asked === "look") isLookWaiting = false;
    const sharing = (await post("/api/phones", JSON.stringify(asked))) as Sharing;
    remember(asked, sharing);
    if (JSON.stringify(sharing) !== JSON.stringify(latest)) latest = sharing;
    for (const watcher of watchers) watcher(latest);
    return sharing;
  });
  queue = done.catch(() => {});
  return done;
}

export const currentCall = () => latest?.call;

/** The GM's reply to what is asked of the part at this place. */
export const replyRequest = (call: number, place: number, part: CallPart, reply: CallReply): SharingRequest => ({
  call: { reply: { call, part: place, step: part.replies.length, reply } },
});

/** The page says elsewhere that the server is lost. */
function look(): void {
  if (isLookWaiting) return;
  isLookWaiting = true;
  request("look").catch(() => {});
}

/** `undefined` until it is known. */
export function useSharing(): Sharing | undefined {
  const [sharing, setSharing] = useState(latest);
  useEffect(() => {
    watchers.add(setSharing);
    setSharing(latest);
    if (!isFollowing) {
      isFollowing = true;
      onChange(look);
      look();
    }
    return () => watchers.delete(setSharing);
  }, []);
  return sharing;
}

/** `send` gives how things stand afterwards, or nothing if `error` has the reason. */
export function useSharingRequest() {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useFailure();
  const send = async (asked: SharingRequest): Promise<Sharing | undefined> => {
    setBusy(true);
    setError(undefined);
    try {
      return await request(asked);
    } catch (failure) {
      setError(failure);
    } finally {
      setBusy(false);
    }
  };
  return { isBusy, error, send };
}
