// Labelled controls.

import type { ComponentChildren, JSX } from "preact";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export const options = (values: string[]) =>
  values.map((value) => (
    <option key={value} value={value}>
      {value}
    </option>
  ));

export function Choice({ label, value, onChange, children }: Props & { children: ComponentChildren }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {children}
      </select>
    </label>
  );
}

export function Typed({ label, value, onChange, hint, list }: Props & { hint?: string; list?: string }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        value={value}
        placeholder={hint}
        list={list}
        autoCapitalize="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
