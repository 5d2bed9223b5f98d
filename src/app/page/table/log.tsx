// The log, newest first, with the ways to correct it.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Trouble } from "../shared/trouble";
import { Form, Text } from "./controls";
import { useCommand } from "./live";
import { clockWords, type Entry, type Happening, type Reply, type Screen } from "./model";

/** A wait of years can hold thousands. */
const EVENTS_AT_FIRST = 40;

function Told({ event, began, why }: { event: Happening; began: number; why: boolean }): JSX.Element {
  return (
    <li>
      {event.clock_seconds !== began && <span class="faint">{clockWords(event.clock_seconds)} </span>}
      {event.character && <b>{event.character} </b>}
      {event.result && <span class="result">{event.result.text} </span>}
      {event.effects?.map((line, place) => (
        <span key={place} class={line.said ? "said" : undefined}>
          {line.text}{" "}
        </span>
      ))}
      {event.dice && <span class="faint">({event.dice})</span>}
      {why && event.why && <small class="why">{event.why.join("\n")}</small>}
    </li>
  );
}

export function Events({ entry, why = false }: { entry: Entry; why?: boolean }): JSX.Element {
  const [count, setCount] = useState(EVENTS_AT_FIRST);
  return (
    <ul class="events">
      {entry.events.slice(0, count).map((event, place) => (
        <Told key={place} event={event} began={entry.clock_seconds} why={why} />
      ))}
      {entry.events.length > count && (
        <li>
          <button type="button" class="quiet" onClick={() => setCount(count * 4)}>
            {entry.events.length - count} more…
          </button>
        </li>
      )}
    </ul>
  );
}

function Amendment({ entry, done }: { entry: Entry; done: () => void }): JSX.Element {
  const { run, error } = useCommand();
  const [line, setLine] = useState(entry.command);
  const amend = async (...words: string[]) => (await run(["amend", String(entry.number), ...words])) && done();
  const send = async () =>
    /^note /i.test(line) ? amend("note", line.slice(5)) : (await run(`amend ${entry.number} ${line}`)) && done();
  return (
    <Form label={`Amend entry ${entry.number}`} send={send}>
      <Text label="What it should have been" class="wide" required value={line} set={setLine} />
      <button type="submit">Replace</button>
      <button type="button" disabled={entry.mark === "struck"} onClick={() => amend()}>
        Strike out
      </button>
      <span class="faint">Later entries run again, with the dice they had.</span>
      <Trouble error={error} />
    </Form>
  );
}

function Logged({ entry }: { entry: Entry }): JSX.Element {
  const [[why, setWhy], [isAmending, setAmending]] = [useState(false), useState(false)];
  const events = useMemo(() => <Events entry={entry} why={why} />, [entry, why]);
  const note = /^note (.*)/is.exec(entry.command)?.[1];
  return (
    <article class={entry.mark} aria-label={`Entry ${entry.number}`}>
      <header>
        <span class="faint">
          {entry.number} · {clockWords(entry.clock_seconds)} {entry.mark && `· ${entry.mark}`}
        </span>
        {entry.events.some((event) => event.why) && (
          <button type="button" class="quiet" aria-expanded={why} onClick={() => setWhy(!why)}>
            Why
          </button>
        )}
        <button type="button" class="quiet" aria-expanded={isAmending} onClick={() => setAmending(!isAmending)}>
          Amend
        </button>
      </header>
      {note ? <p class="said">{note}</p> : <code>{entry.command}</code>}
      {isAmending && <Amendment entry={entry} done={() => setAmending(false)} />}
      {events}
    </article>
  );
}

/** `entry` with only what is not in `other`. */
function onlyIn(entry: Entry, other: Entry): Entry {
  const outcome = (event: Happening) => JSON.stringify([event.character, event.result, event.effects]);
  const shared = new Set(other.events.map(outcome));
  return { ...entry, events: entry.events.filter((event) => !shared.has(outcome(event))) };
}

/** What the last command did that its entry does not show. */
function Aftermath({ reply }: { reply: Reply }): JSX.Element {
  const side = (word: string, entry: Entry) =>
    entry.events.length > 0 && (
      <>
        <span class="faint">
          Entry {entry.number} {word}
        </span>
        <Events entry={entry} />
      </>
    );
  return (
    <div class="aftermath" role="status" aria-label="Last command">
      {reply.undone && (
        <p>
          Undid <code>{reply.undone}</code>
        </p>
      )}
      {reply.redone && (
        <p>
          Redid <code>{reply.redone}</code>
        </p>
      )}
      {reply.unused_dice && <p>No roll used these dice: {reply.unused_dice.join(", ")}</p>}
      {reply.changed && (
        <p>
          {reply.changed.length === 1 ? "One entry has" : `${reply.changed.length} entries have`} changed. Undo takes
          this back.
        </p>
      )}
      {reply.changed?.slice(0, EVENTS_AT_FIRST).map(({ before, after }) => (
        <div key={after.number}>
          {side("was", onlyIn(before, after))}
          {side("is now", onlyIn(after, before))}
        </div>
      ))}
    </div>
  );
}

export function Log(props: { screen: Screen; early?: Entry; latest: Reply; older: () => void }): JSX.Element {
  const { screen, early, latest, older } = props;
  const { run, error } = useCommand();
  const [note, setNote] = useState("");
  const stored = screen.log.entries;
  const entries = early?.number === (stored.at(-1)?.number ?? 0) + 1 ? [...stored, early] : stored;
  const list = useRef<HTMLDivElement>(null);
  const newest = entries.at(-1)?.number;
  useEffect(() => void list.current?.scrollTo(0, 0), [newest]);
  const crossing = (word: "undo" | "redo", label: string) => (
    <button
      type="button"
      disabled={!screen.history[word]}
      title={screen.history[word] ?? ""}
      onClick={() => run([word])}
    >
      {label}
    </button>
  );
  return (
    <section class="panel log" aria-label="Log">
      <header>
        <h2>Log</h2>
        {crossing("undo", "Undo")}
        {crossing("redo", "Redo")}
      </header>
      <Form
        class="row"
        label="Write a note"
        send={async () => (await run(["note", note])) && setNote((now) => (now === note ? "" : now))}
      >
        <input
          class="wide"
          aria-label="Note"
          placeholder="A private note"
          required
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
        <button type="submit">Write</button>
      </Form>
      <Trouble error={error} />
      <Aftermath reply={latest} />
      <div class="entries" role="log" ref={list}>
        {entries.toReversed().map((entry) => (
          <Logged key={entry.number} entry={entry} />
        ))}
        {entries.length === 0 && <p class="faint">Nothing has happened yet. Add a character to begin.</p>}
        {(entries[0]?.number ?? 1) > 1 && (
          <button type="button" onClick={older}>
            Older entries
          </button>
        )}
      </div>
    </section>
  );
}
