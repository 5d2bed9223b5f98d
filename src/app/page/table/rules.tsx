// The rules in force: their parts and options, and taking in edited files.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { act } from "../shared/commands";
import { errorsOf, Prose, Trouble } from "../shared/trouble";
import { firstSentence } from "../workshop/shelf";
import { Form, Switch, Text } from "./controls";
import { useDraft, useKept } from "./kept";
import { MissingFiles } from "./missing";
import { listed, spoken } from "./model";
import { useCommand, useLive } from "./running";
import { Setting } from "./setting";

function Reload({ changed }: { changed: string[] }): JSX.Element {
  const { run, error, trouble } = useCommand();
  const names = useDraft("new names");
  /** Each name that a reload has found to be gone, with its likeliest new one. */
  const guesses = useRef(new Map<string, string>()).current;
  for (const { remedy } of errorsOf(error)) {
    if (remedy?.do === "carry_over") for (const [old, guess] of remedy.names) guesses.set(old, guess);
  }
  const send = async () => {
    const all = [...guesses].map(([old, guess]): [string, string] => [old, names.read(old) || guess]);
    if (await run(act({ reload: { renamed: all.filter(([, name]) => name) } }))) names.clear();
  };
  return (
    <Form class="notice row fields" label="Changed rules" send={send}>
      <p class="wide" role="status">
        {listed(changed)} changed. The campaign plays by its own copy until you reload.
      </p>
      {[...guesses].map(([old, guess]) => (
        <Text key={old} label={`${old} is now`} hint={guess} {...names.bind(old)} />
      ))}
      <button type="submit">Reload the rules</button>
      <Trouble {...trouble} />
    </Form>
  );
}

export function Outdated(): JSX.Element {
  const { changed, gone } = useLive().screen.outdated;
  const [known, setKnown] = useKept<string[]>("known to be missing", []);
  return (
    <>
      {gone.some((name) => !known.includes(name)) && <MissingFiles dismiss={() => setKnown(gone)} />}
      {changed.length > 0 && <Reload changed={changed} />}
    </>
  );
}

function Described({ text }: { text: string }): JSX.Element {
  return (
    <p class="faint">
      <Prose text={firstSentence(text)} />
    </p>
  );
}

export function Switches(): JSX.Element {
  const { offer, status } = useLive().screen;
  const { run, trouble } = useCommand();
  const form = useDraft("part");
  // A part that is no longer on offer keeps its line, so that no switch moves under the pointer.
  const seen = useRef(new Set<string>()).current;
  for (const { name } of offer.parts) seen.add(name);
  const swap = (name: string, on: boolean) =>
    run(act(on ? { with: { parts: [name] } } : { without: { parts: [name] } }));
  return (
    <>
      <MissingFiles />
      <h3>Parts</h3>
      {[...seen].map((name) => {
        const part = offer.parts.find((it) => it.name === name);
        return (
          <div key={name} class="described">
            {part ? <Switch of={part} on={part.on} set={(on) => swap(name, on)} /> : <span>{spoken(name)}</span>}
            <Described text={part?.description ?? "It cannot be switched while the other parts are as they are."} />
          </div>
        );
      })}
      <Form label="Add a part" send={async () => (await swap(form.read("name"), true)) && form.clear()}>
        <Text label="Another part or rule file" hint="mine.rule" required {...form.bind("name")} />
        <button type="submit">Add it</button>
      </Form>
      <Trouble {...trouble} />
      {offer.outline.options.length > 0 && <h3>Options</h3>}
      {offer.outline.options.map((option) => (
        <div key={option.name} class="described">
          <div>
            <Setting field={option} value={status.options[option.name]} action={(values) => ({ option: { values } })} />
          </div>
          <Described text={option.description} />
        </div>
      ))}
    </>
  );
}
