// The log, newest first, with the ways to correct it.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Refusal } from "../shared/api";
import { act } from "../shared/commands";
import { platform } from "../shared/platform";
import type { CommandResponse, Correction, ShownEntry, ShownEvent } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { Form, Text } from "./controls";
import { useCommand } from "./live";
import type { Screen } from "./model";

/** A wait of years can hold thousands. */
const EVENTS_AT_FIRST = 40;

function Told({ event, why }: { event: ShownEvent; why: boolean }): JSX.Element {
  return (
    <li>
      {event.clock && <span class="faint">{event.clock} </span>}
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

export function Events({ events, why = false }: { events: ShownEvent[]; why?: boolean }): JSX.Element {
  const [count, setCount] = useState(EVENTS_AT_FIRST);
  return (
    <ul class="events">
      {events.slice(0, count).map((event, place) => (
        <Told key={place} event={event} why={why} />
      ))}
      {events.length > count && (
        <li>
          <button type="button" class="quiet" onClick={() => setCount(count * 4)}>
            {events.length - count} more…
          </button>
        </li>
      )}
    </ul>
  );
}

function Amendment({ entry, version, done }: { entry: ShownEntry; version: string; done: () => void }): JSX.Element {
  const { run, error } = useCommand();
  const [line, setLine] = useState(entry.command);
  const [versionAtOpening] = useState(version);
  // Once told that the campaign has changed, the GM has looked again.
  const [isWarned, setWarned] = useState(false);
  if (!isWarned && error instanceof Refusal && error.kind === "stale") setWarned(true);
  const amend = async (correction: Correction) =>
    (await run({ amend: { number: entry.number, correction } }, isWarned ? version : versionAtOpening)) && done();
  const send = () => amend({ line });
  return (
    <Form label={`Amend entry ${entry.number}`} send={send}>
      <Text label="What it should have been" class="wide" required value={line} set={setLine} />
      <button type="submit">Replace</button>
      <button type="button" disabled={entry.mark === "struck"} onClick={() => amend("strike")}>
        Strike out
      </button>
      <span class="faint">Later entries run again, with the dice they had.</span>
      <Trouble error={error} />
    </Form>
  );
}

function Logged({ entry, version }: { entry: ShownEntry; version: string }): JSX.Element {
  const [[why, setWhy], [isAmending, setAmending]] = [useState(false), useState(false)];
  const events = useMemo(() => <Events events={entry.events} why={why} />, [entry, why]);
  return (
    <article class={entry.mark ?? undefined} aria-label={`Entry ${entry.number}`}>
      <header>
        <span class="faint">
          {entry.number} · {entry.clock} {entry.mark && `· ${entry.mark}`}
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
      {entry.note ? <p class="said">{entry.note}</p> : <code>{entry.command}</code>}
      {isAmending && <Amendment entry={entry} version={version} done={() => setAmending(false)} />}
      {events}
    </article>
  );
}

/** What the last command did that its entry does not show. */
function Aftermath({ reply }: { reply: CommandResponse }): JSX.Element {
  const side = (heading: string, events: ShownEvent[]) =>
    events.length > 0 && (
      <>
        <span class="faint">{heading}</span>
        <Events events={events} />
      </>
    );
  const changed = reply.changed.length + reply.more_changed;
  return (
    <>
      {reply.repeated && <p>That had been done already, so it was not done again.</p>}
      {reply.file && <p>A copy is saved as {reply.file}.</p>}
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
      {reply.unused_dice.length > 0 && <p>No roll used these dice: {reply.unused_dice.join(", ")}</p>}
      {changed > 0 && (
        <p>{changed === 1 ? "One entry has" : `${changed} entries have`} changed. Undo takes this back.</p>
      )}
      {reply.changed.slice(0, EVENTS_AT_FIRST).map(({ number, was, now }) => (
        <div key={number}>
          {side(`Entry ${number} was`, was)}
          {side(`Entry ${number} is now`, now)}
        </div>
      ))}
    </>
  );
}

export function Log(props: {
  screen: Screen;
  early?: ShownEntry | null;
  latest?: CommandResponse;
  older: () => void;
}): JSX.Element {
  const { screen, early, latest, older } = props;
  const { run, error } = useCommand();
  const [note, setNote] = useState("");
  const [unsaved, setUnsaved] = useState<unknown>();
  const backUp = () =>
    platform.standalone
      ? platform.standalone.saveCopy(screen.campaign).then(() => setUnsaved(undefined), setUnsaved)
      : run({ backup: null });
  const stored = screen.log;
  const entries = early?.number === (stored.at(-1)?.number ?? 0) + 1 ? [...stored, early] : stored;
  const list = useRef<HTMLDivElement>(null);
  const newest = entries.at(-1)?.number;
  useEffect(() => void list.current?.scrollTo(0, 0), [newest]);
  const historyButton = (word: "undo" | "redo", label: string) => (
    <button
      type="button"
      disabled={!screen.history[word] || entries !== stored}
      title={screen.history[word] ?? ""}
      onClick={() => run(word, screen.version)}
    >
      {label}
    </button>
  );
  return (
    <section class="panel log" aria-label="Log">
      <header>
        <h2>Log</h2>
        {historyButton("undo", "Undo")}
        {historyButton("redo", "Redo")}
        <button type="button" class="quiet" onClick={backUp}>
          Back up
        </button>
      </header>
      <Form
        class="row"
        label="Write a note"
        send={async () => (await run(act({ note: { text: note } }))) && setNote((now) => (now === note ? "" : now))}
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
      <Trouble error={error ?? unsaved} />
      <div class="aftermath" role="status" aria-label="Last command">
        {latest && <Aftermath reply={latest} />}
      </div>
      <div class="entries" role="log" ref={list}>
        {entries.toReversed().map((entry) => (
          <Logged key={entry.number} entry={entry} version={screen.version} />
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
