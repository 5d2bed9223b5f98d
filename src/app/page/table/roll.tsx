// The roll panel, drawn from the outline of whatever rules are loaded.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { act } from "../shared/commands";
import { Prose, Trouble } from "../shared/trouble";
import { diceList, FieldInput, Form, options, ownDice, Select, Switch, Text, useDraft } from "./controls";
import { useCommand } from "./live";
import { type Screen, spoken } from "./model";
import { Odds, useOdds } from "./odds";

/** No declaration can have this name. */
const DICE = "plain dice";
const SECRET = { name: "secret", description: "Keeps the roll, and what it gives, from the players' view" };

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

export function RollPanel({ screen }: { screen: Screen }): JSX.Element {
  const { checks, tables } = screen.offer.outline;
  const names = screen.status.characters.map((character) => character.name);
  const npcs = screen.status.characters.filter((character) => character.npc).map((character) => character.name);
  const party = names.filter((name) => !npcs.includes(name));
  const { run, error } = useCommand();
  const [chosen, setChosen] = useState("");
  /** For a check: those of the party who sit out, and the NPCs who join in. */
  const [exceptions, setExceptions] = useState<string[]>([]);
  const [rollingOther, setRollingOther] = useState<string[]>([]);
  const [isSecret, setSecret] = useState(false);
  const [values, dice, extras] = [useDraft(), useDraft(), useDraft()];
  const panel = useRef<HTMLElement>(null);
  const focus = (selector: string) => panel.current?.querySelector<HTMLElement>(selector)?.focus();
  useShortcut("r", () => focus(".checks :checked, .checks:not(:has(:checked)) select"));

  const all = [...checks, ...tables];
  const called = chosen === DICE ? undefined : (all.find((each) => each.name === chosen) ?? all[0]);
  const parameters = called?.parameters ?? [];
  // A check starts out for the party; a table or plain dice, once for nobody.
  const isCheck = checks.some((it) => it === called);
  const who = names.filter((name) =>
    isCheck ? party.includes(name) !== exceptions.includes(name) : rollingOther.includes(name),
  );
  const setWho = (now: string[]) =>
    isCheck ? setExceptions(names.filter((name) => party.includes(name) !== now.includes(name))) : setRollingOther(now);
  const isPartyTicked = party.every((name) => who.includes(name));
  const what = called?.name ?? extras.read("formula");
  const bonuses = called && extras.read("bonus") ? [extras.read("bonus")] : [];
  const call = { what, who: { names: who }, values: values.filled(parameters), bonuses };
  const missing = parameters.filter((each) => each.default === null && !each.optional && !values.read(each.name));
  const odds = useOdds(screen.campaign, what && !missing.length ? call : undefined, screen.version);

  const send = async () => {
    const given = who.length ? { own: ownDice(who, dice.read) } : { shared: diceList(dice.read("")) || undefined };
    if (!(await run(act({ roll: call }, { dice: given, secret: isSecret })))) return;
    dice.clear();
    extras.bind("bonus").set("");
  };
  const diceInput = (name: string) => (
    <input
      aria-label={name ? `Dice of ${name}` : "Your own dice"}
      placeholder="own dice"
      disabled={name ? !who.includes(name) : who.length > 0}
      value={dice.bind(name).value}
      onInput={(event) => dice.bind(name).set(event.currentTarget.value)}
    />
  );
  const toggle = (name: string) => setWho(who.includes(name) ? who.filter((it) => it !== name) : [...who, name]);

  return (
    <section class="panel roll" ref={panel}>
      <Form class="stack" label="Roll" send={send}>
        <fieldset class="checks row">
          <legend class="unseen">What to roll</legend>
          {checks.map(({ name }) => (
            <label key={name} class="choice">
              <input type="radio" name="check" checked={called?.name === name} onChange={() => setChosen(name)} />
              {spoken(name)}
            </label>
          ))}
          <Select label="Other rolls" value={isCheck ? "" : (called?.name ?? DICE)} set={setChosen}>
            <option value="">Tables and dice…</option>
            {options([DICE, ...tables.map((table) => table.name)])}
          </Select>
        </fieldset>
        {called?.description && (
          <p class="faint">
            <Prose text={called.description} />
          </p>
        )}
        <div class="row fields">
          {parameters.map((field) => (
            <FieldInput key={field.name} field={field} {...values.bind(field.name)} />
          ))}
          {called ? (
            <Text label="bonus, this roll" class="number" {...extras.bind("bonus")} />
          ) : (
            <Text label="Dice" hint="2d6+1" required {...extras.bind("formula")} />
          )}
          <button type="submit" class="primary">
            Roll{who.length === 0 ? "" : who.length > 1 ? ` for ${who.length}` : ` for ${who[0]}`}
          </button>
        </div>
        <Trouble error={error} />
        <div class="cast">
          {(!isCheck || who.length === 0) && (
            <div>
              <span class="faint">For nobody</span>
              {diceInput("")}
              <Odds charts={odds.charts} name={null} />
            </div>
          )}
          {names.map((name) => (
            <div key={name}>
              <label>
                <input type="checkbox" checked={who.includes(name)} onChange={() => toggle(name)} />
                {name}
                {npcs.includes(name) && <small class="faint">NPC</small>}
              </label>
              {diceInput(name)}
              <Odds charts={odds.charts} name={name} />
            </div>
          ))}
        </div>
        <div class="row faint">
          {names.length > 1 && (
            <button type="button" class="quiet" onClick={() => setWho(isPartyTicked ? [] : party)}>
              {isPartyTicked ? "Tick none" : "Tick the party"}
            </button>
          )}
          <Switch of={SECRET} on={isSecret} set={setSecret} />
          <span role="status">
            {odds.charts?.length === 0 && "This gives no result, so it has no odds."}
            {missing.length > 0 && `Give ${missing.map((it) => spoken(it.name)).join(" and ")} to see the odds.`}
            {odds.isPending && "Working out the odds…"}
            {odds.error instanceof Error && <Prose text={`No odds: ${odds.error.message}`} />}
          </span>
        </div>
      </Form>
    </section>
  );
}
