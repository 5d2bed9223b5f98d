// The game clock, and the buttons that move it.

import type { JSX } from "preact";
import { act } from "../shared/commands";
import type { Status, View } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { Box, Form, Quiet, Text } from "./controls";
import { useDraft, useKept } from "./kept";
import { ownDice, spoken, typed } from "./model";
import { useCommand, useLive } from "./running";
import { slots } from "./slots";

/** How many of the things that fall due together are named. */
const NAMED_DUE = 2;

function nextDue({ due }: Status): string {
  const [next] = due;
  if (!next) return "No timer is running.";
  const names = due.filter((it) => it.in_seconds === next.in_seconds).map((it) => `${it.character}'s ${it.what}`);
  const more = names.length > NAMED_DUE ? `, and ${names.length - NAMED_DUE} more` : "";
  return `Next, in ${typed(next.in_seconds)}: ${names.slice(0, NAMED_DUE).join(", ")}${more}`;
}

export function Time({ view: { time, status } }: { view: Pick<View, "time" | "status"> }): JSX.Element {
  return (
    <div class="now">
      <h1>{time}</h1>
      {status.date && <p class="date">{status.date}</p>}
      <p class="faint due">{nextDue(status)}</p>
    </div>
  );
}

export function Clock(): JSX.Element {
  const { screen } = useLive();
  const { status, offer } = screen;
  const { run, trouble } = useCommand();
  const [isAskingDice, setAskingDice] = useKept("asking dice", false);
  const [form, dice] = [useDraft("wait"), useDraft("dice for a wait")];
  const names = isAskingDice ? screen.character_choices : [];
  const own = ownDice(names, dice.read);
  /** With no time, to the next thing that is due. */
  const waiting = (time: string | null) => act({ wait: { time } }, { dice: { own } });
  const wait = async (time: string | null, addsUp = false) => {
    const response = await run(waiting(time), { addsUp });
    if (response) dice.clear(names);
    return response;
  };
  const time = form.read("time").replace(/^\d+(:\d\d|(:\d\d)? ?[ap]\.?m\.?)$/i, "until $&");
  const sent = () => {
    form.clear();
    dice.clear(names);
  };
  const isAnythingDue = status.due.length > 0 || Boolean(status.events?.length);
  return (
    <section class="clock" aria-label="Clock">
      <Time view={screen} />
      <Form class="row" label="Let time pass" send={async () => (await wait(time)) && form.clear()}>
        <span class="steps">
          {offer.steps.map((unit) => (
            // Dice that were typed are for one wait.
            <button key={unit} type="button" data-adds-up onClick={() => wait(`1 ${unit}`, !Object.keys(own).length)}>
              +1 {spoken(unit)}
            </button>
          ))}
          <button type="button" disabled={!isAnythingDue} onClick={() => wait(null)}>
            Next due
          </button>
        </span>
        <span class="row">
          <Box label="Time to wait" hint="8h or 18:00" required {...form.bind("time")} />
          <button type="submit">Wait</button>
        </span>
        {slots.CallButton && (
          <slots.CallButton command={time || isAnythingDue ? waiting(time || null) : undefined} sent={sent} />
        )}
        <Quiet isOpen={isAskingDice} press={() => setAskingDice(!isAskingDice)}>
          Players' dice
        </Quiet>
        {isAskingDice && (
          <div class="row fields recovery">
            {names.map((name) => (
              <Text key={name} label={`${name} rolls`} class="number" {...dice.bind(name)} />
            ))}
            <p class="faint">For their recovery checks in the next wait, in order.</p>
          </div>
        )}
      </Form>
      <Trouble {...trouble} />
    </section>
  );
}
