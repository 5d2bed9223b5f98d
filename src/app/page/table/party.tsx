// A card for each character.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { act } from "../shared/commands";
import type { CharacterStatus, Held, Holding, Variable } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { FieldInput, Form, Setting, Switch, Text, useDraft } from "./controls";
import { GiveCondition, GiveModifier } from "./give";
import { useCommand } from "./live";
import { type Screen, spoken, typed } from "./model";

const NPC = { name: "NPC", description: "Outside the party, and kept from the players until revealed" };

function Reveal({ what, reveal }: { what: string; reveal: () => void }): JSX.Element {
  return (
    <button type="button" class="quiet" aria-label={`Reveal ${what}`} title="Let the players know" onClick={reveal}>
      Reveal
    </button>
  );
}

/** A condition or modifier. Players get no way to end or reveal it. */
export function HeldItem(props: { held: Held; kind: string; end?: () => void; reveal?: () => void }): JSX.Element {
  const { held, kind, end, reveal } = props;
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
      {reveal && (held.secret || held.shown === null) && <Reveal what={label} reveal={reveal} />}
      {end && (
        <button type="button" class="quiet" aria-label={`End ${label}`} title="End it" onClick={end}>
          ×
        </button>
      )}
    </li>
  );
}

function Card({ character, screen }: { character: CharacterStatus; screen: Screen }): JSX.Element {
  const { name } = character;
  const { outline } = screen.offer;
  const who = { names: [name] };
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
  const which = (held: Held): Holding => {
    const declared = outline.conditions.find((condition) => condition.name === held.name)?.fields ?? [];
    const fields = declared
      .filter((field) => field.per)
      .map(({ name, kind }): [string, string] => [name, typed(held.fields[name]) || (kind === "text" ? "" : "none")]);
    return { who, condition: held.name, fields };
  };
  const reveal = (what: string | null) => () => run(act({ reveal: { who, what } }));
  return (
    <article class="panel card" aria-label={name}>
      <header>
        <h3>{name}</h3>
        {character.npc && <span class="faint">{character.secret ? "secret NPC" : "NPC"}</span>}
        {character.secret && <Reveal what={name} reveal={reveal(null)} />}
        <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={() => run(act({ remove: { who } }))}>
          Remove
        </button>
      </header>
      <div class="row fields">
        {outline.stats
          .filter((stat) => !stat.party)
          .map((stat) => (
            <Setting
              key={stat.name}
              field={stat}
              value={character.stats[stat.name]}
              action={(values) => ({ set: { who, values } })}
            />
          ))}
      </div>
      <ul class="held">
        {character.conditions.map((held) => (
          <HeldItem
            key={JSON.stringify(which(held))}
            held={held}
            kind="condition"
            end={() => run(act({ lose: which(held) }))}
            reveal={reveal(held.name)}
          />
        ))}
        {character.modifiers.map((held) => (
          <HeldItem
            key={held.name}
            held={held}
            kind="modifier"
            end={() => run(act({ drop: { who, label: held.name } }))}
            reveal={reveal(held.name)}
          />
        ))}
        {screen.beliefs
          .filter((belief) => belief.character === name)
          .map((belief, place) => (
            <li key={place} class="faint">
              <span>The players still see {belief.label}</span>
              <Reveal what={`the truth about ${belief.label}`} reveal={reveal(belief.name)} />
            </li>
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

function Newcomer({ stats }: { stats: Variable[] }): JSX.Element {
  const { run, error } = useCommand();
  const [who, values] = [useDraft(), useDraft()];
  const [npc, setNpc] = useState(false);
  const send = async () => {
    if (!(await run(act({ add: { name: who.read("name"), stats: values.filled(stats), npc } })))) return;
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
      <Switch of={NPC} on={npc} set={setNpc} />
      <button type="submit">Add</button>
      <Trouble error={error} />
    </Form>
  );
}

export function Party({ screen }: { screen: Screen }): JSX.Element {
  const [status, outline] = [screen.status, screen.offer.outline];
  const shared = outline.stats.filter((stat) => stat.party);
  return (
    <section class="party" aria-label="Party">
      {status.characters.map((character) => (
        <Card key={character.name} character={character} screen={screen} />
      ))}
      {shared.length > 0 && (
        <article class="panel card" aria-label="The whole party">
          <h3>The whole party</h3>
          <div class="row fields">
            {shared.map((stat) => (
              <Setting
                key={stat.name}
                field={stat}
                value={status.party[stat.name]}
                action={(values) => ({ set: { who: { names: [] }, values } })}
              />
            ))}
          </div>
        </article>
      )}
      <Newcomer stats={outline.stats.filter((stat) => !stat.party)} />
    </section>
  );
}
