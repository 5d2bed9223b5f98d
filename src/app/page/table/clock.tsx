// The game clock, and the buttons that move it.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { act } from "../shared/commands";
import type { View } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { Form, ownDice, Text, useDraft } from "./controls";
import { useCommand } from "./live";
import { type Screen, spoken, typed } from "./model";

/** How many of the things that fall due together are named. */
const NAMED_DUE = 2;

export function Time({ view: { clock, status } }: { view: View }): JSX.Element {
  const [next] = status.due;
  const due = status.due.filter((it) => it.in_seconds === next?.in_seconds).map((it) => `${it.character}'s ${it.what}`);
  const more = due.length > NAMED_DUE ? `, and ${due.length - NAMED_DUE} more` : "";
  return (
    <div class="now">
      <h1>{clock}</h1>
      <p class="faint">
        {next ? `Next, in ${typed(next.in_seconds)}: ${due.slice(0, NAMED_DUE).join(", ")}${more}` : "Nothing is due."}
      </p>
    </div>
  );
}

export function Clock({ screen }: { screen: Screen }): JSX.Element {
  const { status, offer } = screen;
  const { run, error } = useCommand();
  const [time, setTime] = useState("");
  const [isAskingDice, setAskingDice] = useState(false);
  const dice = useDraft();
  const names = status.characters.map((character) => character.name);
  /** With no time, to the next timer. */
  const wait = async (time: string | null) => {
    const own = isAskingDice ? ownDice(names, dice.read) : {};
    const response = await run(act({ wait: { time } }, { dice: { own } }));
    if (response) dice.clear();
    return response;
  };
  const send = async () => (await wait(time)) && setTime((now) => (now === time ? "" : now));
  return (
    <section class="clock" aria-label="Clock">
      <Time view={screen} />
      <Form class="row" label="Let time pass" send={send}>
        {offer.steps.map((unit) => (
          <button key={unit} type="button" onClick={() => wait(`1 ${unit}`)}>
            +1 {spoken(unit)}
          </button>
        ))}
        <button type="button" disabled={!status.due.length} onClick={() => wait(null)}>
          Next due
        </button>
        <span class="row">
          <input
            aria-label="Time to wait"
            placeholder="2 weeks"
            required
            value={time}
            onInput={(event) => setTime(event.currentTarget.value)}
          />
          <button type="submit">Wait</button>
        </span>
        <button type="button" class="quiet" aria-expanded={isAskingDice} onClick={() => setAskingDice(!isAskingDice)}>
          Players' dice
        </button>
        {isAskingDice &&
          names.map((name) => <Text key={name} label={`${name} rolls`} class="number" {...dice.bind(name)} />)}
      </Form>
      <Trouble error={error} />
    </section>
  );
}
