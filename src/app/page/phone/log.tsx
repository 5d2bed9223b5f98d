// The open log, newest first.

import type { JSX } from "preact";
import type { ShownEntry } from "../shared/service";

export function Log({ entries, own }: { entries: ShownEntry[]; own: string | null }): JSX.Element {
  return (
    <section class="lately" role="log" aria-label="Lately">
      {entries.length > 0 && <h2>Lately</h2>}
      {[...entries].reverse().map(({ number, clock, events }) => (
        <article key={number}>
          <span class="faint">{clock}</span>
          {events.map(({ character, result, effects = [] }, place) => (
            <p key={place} class={character === own ? "own" : ""}>
              {character && <b>{character} · </b>}
              {[result?.text.replace(/[^.!?…。]$/u, "$&."), ...effects.map((line) => line.text)]
                .filter(Boolean)
                .join(" ")}
            </p>
          ))}
        </article>
      ))}
    </section>
  );
}
