// Starting a campaign, or opening one.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask } from "../shared/api";
import type { Choice, Choices } from "../shared/service";
import { Prose, Trouble } from "../shared/trouble";
import { Form, Text } from "./controls";

export function Start({ opened }: { opened: () => Promise<void> }): JSX.Element {
  const [choices, setChoices] = useState<Choices>();
  const [[name, setName], [rules, setRules], [error, setError]] = [useState(""), useState(""), useState<unknown>()];
  useEffect(() => void ask("choices", {}).then(setChoices, setError), []);
  const choose = (choice: Choice) => ask("choose", choice).then(opened, setError);
  return (
    <main class="start stack">
      <Trouble error={error} />
      {choices && choices.campaigns.length > 0 && (
        <section class="panel stack">
          <h1>Carry on</h1>
          <div class="row">
            {choices.campaigns.map((file) => (
              <button key={file} type="button" onClick={() => choose({ name: file })}>
                {file}
              </button>
            ))}
          </div>
        </section>
      )}
      <Form
        class="panel stack"
        label="New campaign"
        send={() => choose({ name, rules: { rules, with: [], without: [] } })}
      >
        <h1>Start a campaign</h1>
        <div class="row fields">
          <Text label="Campaign name" class="wide" required value={name} set={setName} />
          <button type="submit" class="primary">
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
