// A card for each character.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Trouble } from "../shared/trouble";
import { assignment, FieldInput, Form, Setting, Text, useDraft } from "./controls";
import { conditionWords, GiveCondition, GiveModifier } from "./give";
import { useCommand } from "./live";
import { type Character, type Field, type Holding, type Outline, type Status, spoken, typed } from "./model";

/** A condition or modifier. Players get no way to end it. */
export function Held({ held, kind, end }: { held: Holding; kind: string; end?: () => void }): JSX.Element {
  const label = held.shown ?? spoken(held.name);
  const fields = Object.entries(held.fields).filter(
    ([, value]) => typed(value) && !label.includes(spoken(typed(value))),
  );
  const details = fields.map(([name, value]) => `${spoken(name)} ${typed(value)}`);
  const notes = [
    held.remaining && `${held.remaining} left`,
    held.shown === null && "hidden",
    held.secret && "secret",
    ...details,
  ];
  return (
    <li class={kind}>
      <span>
        {label}
        <small>{notes.filter(Boolean).join(" · ")}</small>
      </span>
      {end && (
        <button type="button" class="quiet" aria-label={`End ${label}`} title="End it" onClick={end}>
          ×
        </button>
      )}
    </li>
  );
}

function Card({ character, outline }: { character: Character; outline: Outline }): JSX.Element {
  const { name } = character;
  const { run, error } = useCommand();
  const [giving, setGiving] = useState("");
  const done = () => setGiving("");
  const opener = (what: string) => (
    <button
      type="button"
      class="quiet"
      aria-expanded={giving === what}
      onClick={() => setGiving(giving === what ? "" : what)}
    >
      + {what}
    </button>
  );
  // `lose` needs the `per` fields to tell one of several apart.
  const which = (held: Holding) => {
    const fields = outline.conditions.find((condition) => condition.name === held.name)?.fields ?? [];
    const own = fields.filter((field) => field.per).map((field) => [field, typed(held.fields[field.name])] as const);
    return conditionWords(held.name, own);
  };
  return (
    <article class="panel card" aria-label={name}>
      <header>
        <h3>{name}</h3>
        <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={() => run(["remove", name])}>
          Remove
        </button>
      </header>
      <div class="row fields">
        {outline.stats
          .filter((stat) => !stat.party)
          .map((stat) => (
            <Setting key={stat.name} field={stat} value={character.stats[stat.name]} command={["set", name]} />
          ))}
      </div>
      <ul class="held">
        {character.conditions.map((held) => (
          <Held key={which(held)} held={held} kind="condition" end={() => run(["lose", name, which(held)])} />
        ))}
        {character.modifiers.map((held) => (
          <Held key={held.name} held={held} kind="modifier" end={() => run(["drop", name, held.name])} />
        ))}
        {character.asleep.map((kept) => (
          <li key={kept} class="faint">
            {spoken(kept)} sleeps until its part is back
          </li>
        ))}
      </ul>
      <Trouble error={error} />
      <footer>
        {outline.conditions.length > 0 && opener("Condition")}
        {opener("Modifier")}
      </footer>
      {giving === "Condition" && <GiveCondition name={name} outline={outline} done={done} />}
      {giving === "Modifier" && <GiveModifier name={name} done={done} />}
    </article>
  );
}

function Newcomer({ stats }: { stats: Field[] }): JSX.Element {
  const { run, error } = useCommand();
  const [who, values] = [useDraft(), useDraft()];
  const send = async () => {
    // After a space, a name that starts like a flag is judged as a name.
    const name = who.read("name").replace(/^-/, " -");
    if (!(await run(["add", name, ...values.filled(stats).map(assignment)]))) return;
    who.clear();
    values.clear();
    // Ready for the next of the party.
    document.activeElement?.closest(".newcomer")?.querySelector("input")?.focus();
  };
  // A long sheet is easier to fill in on the card.
  const asked = stats.filter((stat) => stats.length <= 4 || (stat.default === null && !stat.optional));
  return (
    <Form class="panel newcomer row fields" label="Add a character" send={send}>
      <Text label="New character" hint="Name" class="wide" required {...who.bind("name")} />
      {asked.map((stat) => (
        <FieldInput key={stat.name} field={stat} {...values.bind(stat.name)} />
      ))}
      <button type="submit">Add</button>
      <Trouble error={error} />
    </Form>
  );
}

export function Party({ status, outline }: { status: Status; outline: Outline }): JSX.Element {
  const shared = outline.stats.filter((stat) => stat.party);
  return (
    <section class="party" aria-label="Party">
      {status.characters.map((character) => (
        <Card key={character.name} character={character} outline={outline} />
      ))}
      {shared.length > 0 && (
        <article class="panel card" aria-label="The whole party">
          <h3>The whole party</h3>
          <div class="row fields">
            {shared.map((stat) => (
              <Setting key={stat.name} field={stat} value={status.party[stat.name]} command={["set"]} />
            ))}
          </div>
        </article>
      )}
      <Newcomer stats={outline.stats.filter((stat) => !stat.party)} />
    </section>
  );
}
