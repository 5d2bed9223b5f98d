// The second screen. The server sends it only what players may see.

import type { JSX } from "preact";
import { ask } from "../shared/api";
import { Trouble } from "../shared/trouble";
import { Time } from "./clock";
import { usePolled } from "./live";
import { Events } from "./log";
import { clockWords, type Shown } from "./model";
import { Held } from "./party";

const fetchShown = () => ask<Shown | null>("players");

export function Players(): JSX.Element {
  const { data, error } = usePolled(fetchShown);
  return (
    <main class="players">
      <Trouble error={error} />
      {data === null && <h1>The game has not begun.</h1>}
      {data && (
        <>
          <Time status={data.status} />
          <section class="party" aria-label="Party">
            {data.status.characters.map(({ name, conditions, modifiers }) => (
              <article key={name} class="panel card" aria-label={name}>
                <h2>{name}</h2>
                <ul class="held">
                  {conditions.map((held, place) => (
                    <Held key={place} held={held} kind="condition" />
                  ))}
                  {modifiers.map((held) => (
                    <Held key={held.name} held={held} kind="modifier" />
                  ))}
                </ul>
              </article>
            ))}
          </section>
          <section class="entries" role="log" aria-label="Lately">
            {data.log.entries.toReversed().map((entry) => (
              <article key={entry.number}>
                <span class="faint">{clockWords(entry.clock_seconds)}</span>
                <Events entry={entry} />
              </article>
            ))}
          </section>
        </>
      )}
    </main>
  );
}
