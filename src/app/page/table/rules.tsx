// Switches for the parts and options of the rules in force.

import type { JSX } from "preact";
import { act } from "../shared/commands";
import { Prose, Trouble } from "../shared/trouble";
import { Setting, Switch } from "./controls";
import { useCommand } from "./live";
import type { Screen } from "./model";

export function Outdated({ text }: { text: string }): JSX.Element {
  const { run, error } = useCommand();
  return (
    <div class="panel notice row" role="status">
      <span class="wide">
        <Prose text={text} />
      </span>
      <button type="button" onClick={() => run(act({ reload: {} }))}>
        Reload the rules
      </button>
      <Trouble error={error} />
    </div>
  );
}

export function Switches({ screen: { offer, status } }: { screen: Screen }): JSX.Element | null {
  const { run, error } = useCommand();
  if (!offer.parts.length && !offer.outline.options.length) return null;
  return (
    <section class="panel switches" aria-label="Rules">
      {offer.parts.length > 0 && <h2>Parts</h2>}
      {offer.parts.length > 0 && (
        <div class="row">
          {offer.parts.map((part) => (
            <Switch
              key={part.name}
              of={part}
              on={part.on}
              set={(on) => run(act(on ? { with: { parts: [part.name] } } : { without: { parts: [part.name] } }))}
            />
          ))}
          <Trouble error={error} />
        </div>
      )}
      {offer.outline.options.length > 0 && <h2>Options</h2>}
      <div class="row fields">
        {offer.outline.options.map((option) => (
          <Setting
            key={option.name}
            field={option}
            value={status.options[option.name]}
            action={(values) => ({ option: { values } })}
          />
        ))}
      </div>
    </section>
  );
}
