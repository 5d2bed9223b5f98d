// The workshop: the shelf, or the file that the address names after its `#`.

import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask } from "../shared/api";
import { Masthead } from "../shared/masthead";
import { ignoreDoubleClicks } from "../shared/repeats";
import { Trouble } from "../shared/trouble";
import { Bench } from "./bench";
import { type Draft, recall } from "./draft";
import { addressOf, Shelf } from "./shelf";

async function open(): Promise<Draft | undefined> {
  const name = new URLSearchParams(location.hash.slice(1)).get("file");
  if (!name) return undefined;
  return recall(name) ?? ask("workshop/open", { name }).then((file) => ({ ...file, known: file.text }));
}

function Workshop(): JSX.Element {
  const [state, setState] = useState<{ draft?: Draft; error?: unknown }>();
  useEffect(() => {
    const follow = async () => {
      const asked = location.hash;
      const found = await open().then(
        (draft) => ({ draft }),
        (error: unknown) => ({ error }),
      );
      if (asked === location.hash) setState(found);
    };
    follow();
    addEventListener("hashchange", follow);
  }, []);
  const start = (draft: Draft) => {
    history.pushState(null, "", addressOf(draft.name));
    setState({ draft });
  };
  return (
    <>
      <Masthead current="workshop" />
      <Trouble error={state?.error} />
      {state?.draft ? <Bench key={state.draft.name} opened={state.draft} /> : state && <Shelf onStart={start} />}
    </>
  );
}

ignoreDoubleClicks();
render(<Workshop />, document.body);
