// The opening of a shared page or link.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { NextSteps } from "../opening/next";
import { Sheet } from "../opening/sheet";
import { Trial } from "../opening/trial";
import { ask } from "../shared/api";
import { Masthead } from "../shared/masthead";
import { addressOfPage } from "../shared/platform";
import type { SharedRules } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { useAttempt } from "../workshop/latest";
import { isShared, received } from "./parcel";

function Keeping({ rules }: { rules: SharedRules }): JSX.Element {
  const [kept, setKept] = useState<string>();
  const { attempt, error } = useAttempt();
  if (kept) {
    return (
      <NextSteps rules={kept} opened={async () => location.assign(addressOfPage("table"))}>
        They are among your files as <b>{kept}</b>.
      </NextSteps>
    );
  }
  return (
    <section class="panel row next">
      <p role="status">Keep them to run a campaign on them, or to change them. They replace none of your files.</p>
      <button type="button" onClick={() => attempt(() => ask("keep", rules).then(setKept))}>
        Keep these rules
      </button>
      <Trouble error={error} />
    </section>
  );
}

function Received(): JSX.Element {
  const [[rules, setRules], [error, setError]] = [useState<SharedRules>(), useState<unknown>()];
  useEffect(() => void received().then(setRules, setError), []);
  return (
    <>
      <Masthead current="table" />
      <main class="start stack">
        <p class="faint">
          These rules were shared with you. <a href={addressOfPage("table")}>Go to your own table</a>
        </p>
        <Trouble error={error} />
        {rules && (
          <>
            <Trial rules={{ shared: rules }}>
              {() => (
                <>
                  <Keeping rules={rules} />
                  <Sheet rules={{ shared: rules }} isOpenAtFirst />
                </>
              )}
            </Trial>
            <details class="panel sheet">
              <summary>The text of the rules</summary>
              {rules.files.map(({ name, text }, place) => (
                <section key={place} aria-label={name}>
                  <h3>{name}</h3>
                  <pre>{text}</pre>
                </section>
              ))}
            </details>
          </>
        )}
      </main>
    </>
  );
}

/** The shared rules if the page or its address has any, and otherwise the user's `own` table. */
export function Sharable({ own }: { own: JSX.Element }): JSX.Element {
  const [fragment, setFragment] = useState(location.hash);
  // A link that is pasted over this page's address does not load the page again.
  // A plain effect would start listening only after the first paint, and miss one that comes sooner.
  useLayoutEffect(() => addEventListener("hashchange", () => setFragment(location.hash)), []);
  return isShared() ? <Received key={fragment} /> : own;
}
