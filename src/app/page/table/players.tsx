// The second screen. The server sends it only what players may see.

import type { JSX } from "preact";
import { ask } from "../shared/api";
import type { View } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { Time } from "./clock";
import { usePolled } from "./live";
import { Events } from "./log";
import { HeldItem } from "./party";

const fetchShown = () => ask("players", {});

export function Players(): JSX.Element {
  const { data, error } = usePolled<View>(fetchShown);
  return (
    <main class="players">
      <Trouble error={error} />
      {data === null && <h1>The game has not begun.</h1>}
      {data && (
        <>
          <Time view={data} />
          <section class="party" aria-label="Party">
            {data.status.characters.map(({ name, conditions, modifiers }) => (
              <article key={name} class="panel card" aria-label={name}>
                <h2>{name}</h2>
                <ul class="held">
                  {conditions.map((held, place) => (
                    <HeldItem key={place} held={held} kind="condition" />
                  ))}
                  {modifiers.map((held) => (
                    <HeldItem key={held.name} held={held} kind="modifier" />
                  ))}
                </ul>
              </article>
            ))}
          </section>
          <section class="entries" role="log" aria-label="Lately">
            {data.log.toReversed().map((entry) => (
              <article key={entry.number}>
                <span class="faint">{entry.clock}</span>
                <Events events={entry.events} />
              </article>
            ))}
          </section>
        </>
      )}
    </main>
  );
}
