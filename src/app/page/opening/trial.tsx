// A roll that needs no campaign, with its odds beside it.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../shared/api";
import type { Callable, Input, TrialCharacter, TrialForm, TrialOutcome, TrialRequest, Tried } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { FieldInput, Form, options, Select, Text } from "../table/controls";
import { Events } from "../table/events";
import { useDraft } from "../table/kept";
import { diceList, spoken } from "../table/model";
import { Odds } from "../table/odds";
import { Characters } from "../workshop/characters";
import { suits } from "../workshop/controls";
import { Following, useAttempt, useLatest } from "../workshop/latest";
import { Question } from "../workshop/question";
import { firstSentence } from "../workshop/shelf";
import { tried } from "./next";

function Rolling(props: {
  rules: Tried;
  what: string;
  form: TrialForm;
  characters: TrialCharacter[];
  setCharacters: (characters: TrialCharacter[]) => void;
}): JSX.Element {
  const { rules, what, form, characters } = props;
  const start = Object.fromEntries(form.values);
  const values = useDraft(undefined, start);
  const [[dice, setDice], [why, setWhy]] = [useState(""), useState(false)];
  const [rolled, setRolled] = useState<{ event: TrialOutcome; request: TrialRequest; number: number }>();
  const { attempt, error } = useAttempt();
  const given = Object.fromEntries(form.inputs.map(({ name }) => [name, values.read(name)]));
  const call = { rules, what, values: given, characters };
  tried.roll = { rules: form.rules, what, values: given, characters };
  const odds = useLatest("opening/odds", call);
  const send = async (request: TrialRequest) => {
    const event = await ask("opening/roll", request);
    setRolled({ event, request: { ...request, seed: event.seed }, number: (rolled?.number ?? 0) + 1 });
  };
  const roll = async () => {
    await send({ ...call, dice: diceList(dice), answers: [] });
    setDice("");
  };
  const answer = (answer: boolean) =>
    rolled && attempt(() => send({ ...rolled.request, answers: [...rolled.request.answers, answer] }));
  const { checks, tables, rules: steps } = form.outline;
  const called = [...checks, ...tables, ...steps].find((it) => it.name === what);
  const isMain = ({ name, kind }: Input) =>
    Object.hasOwn(start, name) || (kind !== "text" && called?.parameters.some((it) => it.name === name));
  const others = form.inputs.filter((input) => !isMain(input));
  const field = (input: Input) => {
    const { value, set } = values.bind(input.name);
    const described = { ...input, default: input.usual, per: false };
    const isGone = input.kind === "character" && !suits(input, value);
    return <FieldInput key={input.name} field={described} value={isGone ? "" : value} set={set} />;
  };
  return (
    <div class="rolling">
      <Form class="stack" label="Try a roll" send={() => attempt(roll)}>
        <h1>{spoken(what)}</h1>
        <p class="faint">
          <Prose text={called?.description ?? ""} />
        </p>
        <div class="row fields">
          {form.inputs.filter(isMain).map(field)}
          <Text label="own dice" hint="optional" class="number" value={dice} set={setDice} />
          <button type="submit" class="primary">
            Roll
          </button>
        </div>
        <Characters offer={form.characters} given={characters} onChange={props.setCharacters} />
        {others.length > 0 && (
          <details>
            <summary class="faint">More values</summary>
            <div class="row fields">{others.map(field)}</div>
          </details>
        )}
        <Trouble error={error} />
        <div class="outcome" role="status" aria-label="Result">
          {rolled?.event.question ? (
            <Question key={rolled.number} question={rolled.event.question} onAnswer={answer} />
          ) : rolled ? (
            <div key={rolled.number}>
              <Events events={[{ ...rolled.event, clock: null }]} why={why} />
              {(rolled.event.why || rolled.event.dice) && (
                <button type="button" class="quiet" aria-expanded={why} onClick={() => setWhy(!why)}>
                  Why
                </button>
              )}
            </div>
          ) : (
            <p class="faint">Press Roll to see what happens.</p>
          )}
        </div>
      </Form>
      <section class="stack chances">
        <h2>Exact odds</h2>
        <Following latest={odds}>
          {(figures) =>
            figures.length ? (
              <Odds charts={[{ character: null, figures }]} name={null} />
            ) : (
              <p class="faint">This gives no result, so it has no odds.</p>
            )
          }
        </Following>
      </section>
    </div>
  );
}

/** `chooser` draws the choice of rules, and `children` what follows the roll. Each gets the rules' name. */
export function Trial(props: {
  rules: Tried;
  chooser?: (name: string) => ComponentChildren;
  children: (name: string) => ComponentChildren;
}): JSX.Element {
  const [what, setWhat] = useState("");
  const [characters, setCharacters] = useState<TrialCharacter[]>([]);
  const { data, error } = useLatest("opening/form", { rules: props.rules, what, values: {}, characters });
  const form = error ? undefined : data;
  const shared = typeof props.rules === "object" && "shared" in props.rules && props.rules;
  const groups: Record<string, Callable[]> = form
    ? {
        Checks: form.outline.checks,
        Tables: form.outline.tables.filter((it) => !it.deck),
        Decks: form.outline.tables.filter((it) => it.deck),
        Rules: form.outline.rules,
      }
    : {};
  return (
    <>
      <section class="panel stack trial" aria-label="Try the rules">
        <div class="row fields">
          {props.chooser?.(form?.rules ?? "") ?? <h2>{form?.rules}</h2>}
          {form?.what && (
            <Select label="What to roll" value={form.what} set={setWhat}>
              {Object.entries(groups)
                .filter(([, all]) => all.length)
                .map(([label, all]) => (
                  <optgroup key={label} label={label}>
                    {options(all.map((it) => it.name))}
                  </optgroup>
                ))}
            </Select>
          )}
          <p class="faint about">
            <Prose text={firstSentence(form?.outline.description ?? "")} />
          </p>
        </div>
        <Trouble error={error} />
        {form?.what && (
          <Rolling
            key={`${form.rules} ${form.what}`}
            rules={shared || { named: form.rules }}
            what={form.what}
            form={form}
            characters={characters}
            setCharacters={setCharacters}
          />
        )}
        {form && !form.what && <p class="faint">These rules have nothing to roll.</p>}
      </section>
      {form && props.children(form.rules)}
    </>
  );
}
