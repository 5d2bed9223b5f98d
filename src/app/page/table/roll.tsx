// The roll panel, drawn from the outline of whatever rules are loaded.

import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Callable } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { FieldInput, Form, options, Select, Text } from "./controls";
import { listed, spoken } from "./model";
import { Odds } from "./odds";
import { DICE, NOBODY, ROLL_FORM, type Roll } from "./rolling";
import { useCommand, useLive } from "./running";
import { SecretSwitch } from "./setting";
import { slots } from "./slots";

/** The rest are in the list beside them. */
const CHECKS_AS_BUTTONS = 7;

function useShortcut(key: string, act: () => void) {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).matches("select, input:not([type=radio], [type=checkbox])");
      if (event.key !== key || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}

function Choosing({ roll: { called, choose } }: { roll: Roll }): JSX.Element {
  const { checks, tables } = useLive().screen.offer.outline;
  const buttons = checks.slice(0, CHECKS_AS_BUTTONS);
  const group = (label: string, members: Callable[]) =>
    members.length > 0 && <optgroup label={label}>{options(members.map((it) => it.name))}</optgroup>;
  return (
    <fieldset class="checks row">
      <legend class="unseen">What to roll</legend>
      {buttons.map(({ name }) => (
        <label key={name} class="choice">
          <input type="radio" name="check" checked={called?.name === name} onChange={() => choose(name)} />
          {spoken(name)}
        </label>
      ))}
      <Select
        label="Other rolls"
        value={buttons.some((it) => it === called) ? "" : (called?.name ?? DICE)}
        set={choose}
      >
        <option value="">Other…</option>
        {options([DICE])}
        {group("Checks", checks.slice(CHECKS_AS_BUTTONS))}
        {group(
          "Decks",
          tables.filter((it) => it.deck),
        )}
        {group(
          "Tables",
          tables.filter((it) => !it.deck),
        )}
      </Select>
    </fieldset>
  );
}

/** Why there are no odds, if there are none. */
export function OddsNote({ roll: { odds, missing } }: { roll: Roll }): JSX.Element {
  return (
    <span class="faint" role="status">
      {odds.charts?.length === 0 && "This gives no result, so it has no odds."}
      {missing.length > 0 && `Give ${listed(missing.map((it) => spoken(it.name)))} to see the odds.`}
      {odds.isPending && "Working out the odds…"}
      {odds.error instanceof Error && <Prose text={`No odds: ${odds.error.message}`} />}
    </span>
  );
}

export function RollPanel({ roll }: { roll: Roll }): JSX.Element {
  const { called, who, values, dice, extras } = roll;
  const { screen } = useLive();
  const { run, setError, trouble } = useCommand();
  const send = async () => {
    try {
      if (await slots.joinCall?.(roll.command, (name) => dice.clear([name]))) setError(undefined);
      else if (await run(roll.command)) roll.sent();
    } catch (error) {
      setError(error);
    }
  };
  const panel = useRef<HTMLElement>(null);
  const focus = (selector: string) => panel.current?.querySelector<HTMLElement>(selector)?.focus();
  useShortcut("r", () => focus(".checks :checked, .checks:not(:has(input:checked)) select"));
  const whom = roll.isOnce ? " once" : who.length > 1 ? ` for ${who.length}` : who.length ? ` for ${who[0]}` : "";
  return (
    <section class="panel roll" ref={panel}>
      <Form id={ROLL_FORM} class="stack" label="Roll" send={send}>
        <Choosing roll={roll} />
        <div class="row fields">
          {called?.parameters.map((field) => {
            const picked = field.kind === "character" && roll.valueFor(field.name);
            return (
              <Fragment key={field.name}>
                <FieldInput field={field} characters={screen.character_choices} {...values.bind(field.name)} />
                {picked && <Text label={`${picked}'s dice`} class="number" {...dice.bind(picked)} />}
              </Fragment>
            );
          })}
          {called ? (
            <Text label="bonus" class="number" {...extras.bind("bonus")} />
          ) : (
            <Text label="Dice" hint="2d6+1" required {...extras.bind("formula")} />
          )}
          <label class="field times">
            <span>times</span>
            <input
              type="number"
              min={1}
              placeholder="1"
              value={extras.read("times")}
              onInput={(event) => extras.bind("times").set(event.currentTarget.value)}
            />
          </label>
          {!who.length && <Text label="Your own dice" class="number" {...dice.bind(NOBODY)} />}
          <span class="row go">
            <SecretSwitch />
            {slots.CallButton && (
              <slots.CallButton command={roll.isReady ? roll.command : undefined} sent={roll.sent} />
            )}
            <button type="submit" class="primary">
              Roll{whom}
            </button>
          </span>
        </div>
        <Trouble {...trouble} />
        {called?.description && (
          <p class="faint">
            <Prose text={called.description} />
          </p>
        )}
        {!who.length && <Odds charts={roll.odds.charts} name={null} />}
      </Form>
    </section>
  );
}
