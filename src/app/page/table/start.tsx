// Starting a campaign, or opening one.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Opening } from "../opening/opening";
import { ask } from "../shared/api";
import type { Choice, Choices } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { Form, Text } from "./controls";

export function Start({ opened, withOpening }: { opened: () => Promise<void>; withOpening: boolean }): JSX.Element {
  const [choices, setChoices] = useState<Choices>();
  const [[name, setName], [rules, setRules], [error, setError]] = [useState(""), useState(""), useState<unknown>()];
  useEffect(() => void ask("choices", {}).then(setChoices, setError), []);
  const choose = (choice: Choice) => ask("choose", choice).then(opened, setError);
  return (
    <main class="start stack">
      <Trouble error={error} />
      {choices && choices.campaigns.length > 0 && (
        <section class="panel stack">
          <h2>Carry on</h2>
          <div class="row">
            {choices.campaigns.map((file) => (
              <button key={file} type="button" class="primary" onClick={() => choose({ name: file })}>
                {file}
              </button>
            ))}
          </div>
        </section>
      )}
      {withOpening && <Opening rulesets={choices?.rulesets ?? []} opened={opened} />}
      <Form
        class="panel stack"
        label="New campaign"
        send={() => choose({ name, rules: { rules, with: [], without: [] } })}
      >
        <h2>Name a new campaign</h2>
        <div class="row fields">
          <Text label="Campaign name" class="wide" required value={name} set={setName} />
          <button type="submit" class={withOpening ? undefined : "primary"}>
            Start
          </button>
        </div>
        <fieldset class="rulesets">
          <legend class="faint">Rules</legend>
          {choices?.rulesets.map((each) => (
            <label key={each.name} class="choice">
              <input
                type="radio"
                name="rules"
                required
                checked={rules === each.name}
                onChange={() => setRules(each.name)}
              />
              <b>{each.name}</b>
              <small>
                <Prose text={each.description ?? "This file has mistakes. The workshop shows them."} />
              </small>
            </label>
          ))}
        </fieldset>
      </Form>
    </main>
  );
}
