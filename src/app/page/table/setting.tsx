// Values that are edited in place, and the secret switch.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { act } from "../shared/commands";
import type { ActionKind, Holding, Value } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { options, Select, Switch } from "./controls";
import { useKept } from "./kept";
import { choicesFor, type Settable, spoken, typed } from "./model";
import { useCommand, useLive } from "./running";

const SECRET = { name: "secret", description: "Keeps rolls, conditions, modifiers and stats from the players" };

/** There is one such setting, wherever it is drawn, and only the GM turns it off. */
export function SecretSwitch(): JSX.Element {
  const { isSecret, setSecret } = useLive();
  return <Switch of={SECRET} class="secrecy" on={isSecret} set={setSecret} />;
}

/** A stat or option, or a field of what is `held`. `action` is what gives it a value. */
export function Setting(props: {
  field: Settable;
  value?: Value;
  held?: Holding;
  action: (values: [string, string][]) => ActionKind;
}): JSX.Element {
  const { field, value, held, action } = props;
  const { screen } = useLive();
  const [draft, setDraft] = useKept<string | undefined>(JSON.stringify([action([]), held, field.name]), undefined);
  // While the box holds what was refused, the reason stays beside it.
  const { run, trouble } = useCommand({ isErrorLasting: draft !== undefined });
  // Only what has just been typed is saved on leaving the box.
  const [isFresh, setFresh] = useState(false);
  const save = (text: string) =>
    run(act(action([[field.name, text || (field.optional ? "none" : "")]])), { fields_of: held });
  const isSaving = useRef(false);
  const forget = () => {
    setDraft(undefined);
    trouble.dismiss();
  };
  const commit = async () => {
    if (draft === undefined || isSaving.current) return;
    if (draft === typed(value)) return forget();
    isSaving.current = true;
    const isSaved = await save(draft);
    isSaving.current = false;
    if (isSaved) setDraft((now) => (now === draft ? undefined : now));
    else setFresh(false);
  };
  const [label, choices] = [spoken(field.name), choicesFor(field, screen.character_choices)];
  const isUnsaved = draft !== undefined && (!isFresh || trouble.error !== undefined);
  return (
    <>
      {field.kind === "flag" ? (
        <Switch of={field} on={value === true} set={(on) => save(typed(on))} />
      ) : choices.length ? (
        <Select label={label} value={typed(value)} set={save}>
          {(field.optional || value === null) && <option value="">none</option>}
          {options(choices, field.kind === "character" ? String : spoken)}
        </Select>
      ) : (
        <label class={`field stat ${field.kind}`} title={field.description ?? ""}>
          <span>{label}</span>
          <input
            aria-label={label}
            aria-invalid={isUnsaved}
            value={draft ?? typed(value)}
            onInput={(event) => {
              setDraft(event.currentTarget.value);
              setFresh(true);
            }}
            onBlur={() => isFresh && commit()}
            onKeyDown={(event) => {
              if (event.key === "Enter") commit();
              if (event.key !== "Escape" || draft === undefined) return;
              event.stopPropagation();
              forget();
            }}
          />
          {isUnsaved && <small class="unsaved">not saved; it is {typed(value) || "none"}</small>}
        </label>
      )}
      <Trouble {...trouble} />
    </>
  );
}
