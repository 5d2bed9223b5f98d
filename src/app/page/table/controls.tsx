// Forms and labelled inputs, drawn from the rules' own types.

import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { act } from "../shared/commands";
import type { ActionKind, Value } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { useCommand } from "./live";
import { type Named, type Settable, spoken, typed } from "./model";

export type Draft = Record<string, string>;

/** What is typed in a form, and the properties that tie an input to one name in it. */
export function useDraft(start: Draft = {}) {
  const [draft, setDraft] = useState(start);
  const read = (name: string) => (Object.hasOwn(draft, name) ? (draft[name] ?? "") : "");
  const bind = (name: string) => ({
    value: read(name),
    set: (value: string) => setDraft((old) => ({ ...old, [name]: value })),
  });
  /** The fields that are filled in, each with its value. */
  const filled = (fields: Named[]) =>
    fields.map(({ name }): [string, string] => [name, read(name).trim()]).filter(([, value]) => value);
  return { read: (name: string) => read(name).trim(), bind, filled, clear: () => setDraft({}) };
}

/** The numbers that a player rolled, with spaces or commas between them. */
export const diceList = (text: string): string =>
  text
    .split(/[\s,]+/)
    .filter(Boolean)
    .join(",");

/** The dice of those who have any. */
export const ownDice = (names: string[], read: (name: string) => string): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, diceList(read(name))]).filter(([, dice]) => dice));

/** A form that is not sent again while it waits for its answer. */
export function Form(props: {
  class?: string;
  label: string;
  send: () => Promise<unknown>;
  children: ComponentChildren;
}) {
  const isBusy = useRef(false);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (isBusy.current) return;
    isBusy.current = true;
    await props.send().finally(() => {
      isBusy.current = false;
    });
  };
  return (
    <form class={props.class ?? "row fields"} aria-label={props.label} autocomplete="off" onSubmit={submit}>
      {props.children}
    </form>
  );
}

interface Bound {
  value: string;
  set: (value: string) => void;
}

export function Text(props: Bound & { label: string; hint?: string; class?: string; required?: boolean }): JSX.Element {
  return (
    <label class={`field ${props.class ?? ""}`}>
      <span>{props.label}</span>
      <input
        value={props.value}
        placeholder={props.hint}
        required={props.required}
        onInput={(event) => props.set(event.currentTarget.value)}
      />
    </label>
  );
}

export function Select(props: Bound & { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select aria-label={props.label} value={props.value} onChange={(event) => props.set(event.currentTarget.value)}>
        {props.children}
      </select>
    </label>
  );
}

export const options = (names: string[]): JSX.Element[] =>
  names.map((name) => (
    <option key={name} value={name}>
      {spoken(name)}
    </option>
  ));

/** An input for a field. Left empty, it stands for the default. */
export function FieldInput({ field, ...bound }: Bound & { field: Settable }): JSX.Element {
  const [label, usual] = [spoken(field.name), typed(field.default).replace(/^"(.*)"$/, "$1")];
  if (!field.values.length) return <Text label={label} hint={usual} class={field.kind} {...bound} />;
  return (
    <Select label={label} {...bound}>
      <option value="">{usual ? `(${spoken(usual)})` : "Choose…"}</option>
      {options(field.values)}
    </Select>
  );
}

export function Switch({ of, on, set }: { of: Named; on: boolean; set: (on: boolean) => void }): JSX.Element {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-checked={on}
      title={of.description ?? ""}
      onClick={() => set(!on)}
    >
      {spoken(of.name)}
    </button>
  );
}

/** A stat or option that is edited in place. `action` is what gives it a value. */
export function Setting(props: {
  field: Settable;
  value?: Value;
  action: (values: [string, string][]) => ActionKind;
}): JSX.Element {
  const { field, value, action } = props;
  const { run, error } = useCommand();
  const [draft, setDraft] = useState<string>();
  const save = async (text: string) => {
    const given = text || (field.optional ? "none" : "");
    if (await run(act(action([[field.name, given]])))) setDraft((now) => (now === text ? undefined : now));
  };
  const isSaving = useRef(false);
  const commit = async () => {
    if (draft === undefined || isSaving.current) return;
    if (draft === typed(value)) return setDraft(undefined);
    isSaving.current = true;
    await save(draft);
    isSaving.current = false;
  };
  const label = spoken(field.name);
  return (
    <>
      {field.kind === "flag" ? (
        <Switch of={field} on={value === true} set={(on) => save(typed(on))} />
      ) : field.values.length ? (
        <Select label={label} value={typed(value)} set={save}>
          {(field.optional || value === null) && <option value="">none</option>}
          {options(field.values)}
        </Select>
      ) : (
        <label class={`field stat ${field.kind}`} title={field.description ?? ""}>
          <span>{label}</span>
          <input
            value={draft ?? typed(value)}
            onInput={(event) => setDraft(event.currentTarget.value)}
            onBlur={commit}
            onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setDraft(undefined))}
          />
        </label>
      )}
      {(draft !== undefined || field.values.length > 0) && <Trouble error={error} />}
    </>
  );
}
