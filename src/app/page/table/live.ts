// Keeps a page in step with the campaign, and sends it commands.

import { createContext } from "preact";
import { useCallback, useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask } from "../shared/api";
import { send } from "../shared/commands";
import type { Command, CommandResponse } from "../shared/service";
import type { Screen } from "./model";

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
      const update = await ask("screen", { stamp: known?.stamp, edition: known?.edition, last });
      if (!update?.table) return update && (known ?? null);
      const offer = update.offer ?? known?.offer;
      return offer ? { ...update.table, stamp: update.stamp, edition: update.edition, offer } : null;
    },
    [last],
  );
  return usePolled(fetch);
}

/** `settled` brings the screen up to date after a command, whose response it gets unless that failed. */
export const Live = createContext({ campaign: "", settled: async (_response?: CommandResponse) => {} });

/** `run` gives the response, or nothing if `error` has the reason. `version` is the one that the GM saw. */
export function useCommand() {
  const { campaign, settled } = useContext(Live);
  const [error, setError] = useState<unknown>();
  const run = async (command: Command, version?: string): Promise<CommandResponse | undefined> => {
    const outcome = await send(campaign, command, version).then(
      (response) => ({ response, failure: undefined }),
      (failure: unknown) => ({ response: undefined, failure }),
    );
    setError(outcome.failure);
    await settled(outcome.response);
    return outcome.response;
  };
  return { run, error };
}
