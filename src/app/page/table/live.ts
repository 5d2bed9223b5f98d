// Keeps a page in step with the campaign, and sends it commands.

import { createContext } from "preact";
import { useCallback, useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask } from "../shared/api";
import type { Reply, Screen } from "./model";

const POLL_MILLISECONDS = 700;

/** Asks now and then, and on `refresh`. An answer never replaces that to a later question. */
export function usePolled<Data>(fetch: (known: Data | null | undefined) => Promise<Data | null>) {
  const [state, setState] = useState<{ data?: Data | null; error?: unknown }>({});
  const turns = useRef({ asked: 0, answered: 0, data: state.data }).current;
  const refresh = useCallback(async () => {
    const turn = ++turns.asked;
    const answer = await fetch(turns.data).then(
      (data) => ({ data, error: undefined }),
      (error: unknown) => ({ data: turns.data, error }),
    );
    if (turn < turns.answered) return;
    Object.assign(turns, { answered: turn, data: answer.data });
    setState((old) => (old.data === answer.data && old.error === answer.error ? old : answer));
  }, [fetch, turns]);
  useLayoutEffect(() => {
    let isWanted = true;
    const poll = async () => {
      if (isWanted) await refresh().then(() => setTimeout(poll, POLL_MILLISECONDS));
    };
    poll();
    return () => {
      isWanted = false;
    };
  }, [refresh]);
  return { ...state, refresh };
}

/** The GM's screen, with the `last` entries. The server leaves out what has not changed. */
export function useScreen(last: number) {
  const fetch = useCallback(
    async (known: Screen | null | undefined) => {
      const fresh = await ask<Screen | null>("screen", { version: known?.version, edition: known?.edition, last });
      return fresh && (fresh.version === known?.version ? known : { ...known, ...fresh });
    },
    [last],
  );
  return usePolled(fetch);
}

/** `answered` brings the screen up to date after a command. */
export const Live = createContext({ campaign: "", answered: async (_reply: Reply) => {} });

/** Commands run in the order given, so that a roll sees the stat that was edited just before it. */
let queue: Promise<unknown> = Promise.resolve();

/** `run` takes a command's words, or a typed line. It gives the reply, or nothing if `error` has the reason. */
export function useCommand() {
  const { campaign, answered } = useContext(Live);
  const [error, setError] = useState<unknown>();
  const run = (command: string[] | string): Promise<Reply | undefined> => {
    const order = typeof command === "string" ? { line: command } : { words: command };
    const send = async () => {
      const reply = await ask<Reply>("command", { ...order, campaign });
      setError(undefined);
      await answered(reply);
      return reply;
    };
    const done = queue.then(send).catch((failure: unknown) => void setError(failure));
    queue = done;
    return done;
  };
  return { run, error };
}
