// A roll that needs no campaign, with its odds beside it.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { ask, Refusal } from "../shared/api";
import type { Callable, Happening, Input, TrialForm, Tried } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { diceList, FieldInput, Form, options, Select, Text, useDraft } from "../table/controls";
import { Events } from "../table/log";
import { spoken } from "../table/model";
import { Odds } from "../table/odds";
import { Following, useAttempt, useLatest } from "../workshop/latest";
import { firstSentence } from "../workshop/shelf";

/** Every error in some rules, with its place. */
function Mistakes({ error }: { error: unknown }): JSX.Element {
  const placed = error instanceof Refusal ? error.problems.filter((it) => it.severity === "error" && it.file) : [];
  if (!placed.length) return <Trouble error={error} />;
  return (
    <div class="trouble" role="alert">
      {placed.map(({ file, line, message, help }, place) => (
        <p key={place}>
          <b>
            {file}, line {line}:
          </b>{" "}
          <Prose text={message} />
          <small>
            <Prose text={help ?? ""} />
          </small>
        </p>
      ))}
    </div>
  );
}

function Rolling({ rules, what, form }: { rules: Tried; what: string; form: TrialForm }): JSX.Element {
  const start = Object.fromEntries(form.values);
  const values = useDraft(start);
  const [[dice, setDice], [why, setWhy]] = [useState(""), useState(false)];
  const [rolled, setRolled] = useState<{ event: Happening; number: number }>();
  const { attempt, error } = useAttempt();
  const call = { rules, what, values: Object.fromEntries(form.inputs.map(({ name }) => [name, values.read(name)])) };
  const odds = useLatest("opening/odds", call);
  const roll = async () => {
    const event = await ask("opening/roll", { ...call, dice: diceList(dice) });
    setRolled({ event, number: (rolled?.number ?? 0) + 1 });
    setDice("");
  };
  const { checks, tables, rules: steps } = form.outline;
  const called = [...checks, ...tables, ...steps].find((it) => it.name === what);
  const isMain = ({ name, kind }: Input) =>
    Object.hasOwn(start, name) || (kind !== "text" && called?.parameters.some((it) => it.name === name));
  const others = form.inputs.filter((input) => !isMain(input));
  const field = (input: Input) => (
    <FieldInput key={input.name} field={{ ...input, default: input.usual, per: false }} {...values.bind(input.name)} />
  );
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
        {others.length > 0 && (
          <details>
            <summary class="faint">More values</summary>
            <div class="row fields">{others.map(field)}</div>
          </details>
        )}
        <Trouble error={error} />
        <div class="outcome" role="status" aria-label="Result">
          {rolled ? (
            <div key={rolled.number}>
              <Events events={[{ ...rolled.event, clock: null }]} why={why} />
              {rolled.event.why && (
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
  const { data, error } = useLatest("opening/form", { rules: props.rules, what, values: {} });
  const form = error ? undefined : data;
  const shared = typeof props.rules === "object" && "shared" in props.rules && props.rules;
  const groups: Record<string, Callable[]> = form
    ? { Checks: form.outline.checks, Tables: form.outline.tables, Rules: form.outline.rules }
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
        <Mistakes error={error} />
        {form?.what && (
          <Rolling
            key={`${form.rules} ${form.what}`}
            rules={shared || { named: form.rules }}
            what={form.what}
            form={form}
          />
        )}
        {form && !form.what && <p class="faint">These rules have nothing to roll.</p>}
      </section>
      {form && props.children(form.rules)}
    </>
  );
}
