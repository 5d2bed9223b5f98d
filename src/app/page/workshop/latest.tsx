// Answers that follow the text as it is typed.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, type Body, type Name, Refusal, type Response } from "../shared/api";
import { useFileChanges } from "../shared/changes";
import { Prose, Trouble } from "../shared/trouble";

export interface Latest<Data> {
  /** The last good answer. */
  data?: Data;
  error?: unknown;
  isWaiting: boolean;
  retry: () => void;
}

/** Asks at once whenever `body` or the files change, with at most one request in flight. A stale answer is dropped. */
export function useLatest<N extends Name>(route: N, body: Body<N> | undefined): Latest<Response<N>> {
  const [tries, setTries] = useState(0);
  const fileChanges = useFileChanges();
  const key = body && JSON.stringify([tries, fileChanges, body]);
  const [state, setState] = useState<{ data?: Response<N>; error?: unknown; key?: string }>({});
  const line = useRef({ key, body, asking: undefined as AbortController | undefined }).current;
  useLayoutEffect(() => {
    const send = async () => {
      const asked = line.key;
      if (line.asking || !line.body) return;
      line.asking = new AbortController();
      const { signal } = line.asking;
      const answer = await ask(route, line.body, signal).then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ error }),
      );
      line.asking = undefined;
      if (!signal.aborted) setState((old) => ({ ...old, ...answer, key: asked }));
      else send();
    };
    Object.assign(line, { key, body });
    send();
    return () => {
      line.body = undefined;
      line.asking?.abort();
    };
  }, [route, key, line]);
  return { ...state, isWaiting: key !== undefined && key !== state.key, retry: () => setTries(tries + 1) };
}

/** The last good answer, dimmed under the reason if there is no newer one. */
export function Following<Data>(props: {
  latest: Latest<Data>;
  children: (data: Data) => ComponentChildren;
}): JSX.Element {
  const { data, error, isWaiting, retry } = props.latest;
  const problems = error instanceof Refusal ? error.problems : [];
  const inText = problems.find((problem) => problem.severity === "error" && /\.rule$/i.test(problem.file ?? ""));
  return (
    <div>
      {inText ? (
        <p class="faint held">
          Held up by {inText.file}, line {inText.line}: <Prose text={inText.message} />
        </p>
      ) : (
        <Trouble error={error} />
      )}
      {error !== undefined && problems.length === 0 && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
      <div class={error ? "answer stale" : "answer"} aria-busy={isWaiting}>
        {data === undefined ? isWaiting && <p class="faint">Working it out…</p> : props.children(data)}
      </div>
    </div>
  );
}

/** For what a button sets off: `attempt` runs one piece of work at a time, and `error` is why the last one failed. */
export function useAttempt() {
  const [error, setError] = useState<unknown>();
  const isBusy = useRef(false);
  const attempt = async (work: () => Promise<unknown>) => {
    if (isBusy.current) return;
    isBusy.current = true;
    setError(undefined);
    await work().catch(setError);
    isBusy.current = false;
  };
  return { attempt, error };
}
