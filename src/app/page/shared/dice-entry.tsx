// Dice and questions in a call, as both the phones and the GM's page show them.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Given } from "./service";

/** "3 5 6" for the faces, with their total unless that is the one face. */
export function facesOf({ values, total }: Given & { kind: "dice" }): string {
  return values.length === 1 && values[0] === total ? "" : values.join(" ");
}

interface Props {
  /** What the box is called. */
  label: string;
  placeholder: string;
  /** Whether the numbers fit a phone's keypad, which has no minus and may have no separator. */
  hasKeypad?: boolean;
  isBusy?: boolean;
  onType?: (typed: string) => void;
  send: (typed: string) => void;
}

/** A box for real dice. What is typed stays until the dice have been taken. */
export function DiceEntry({ label, placeholder, hasKeypad, isBusy, onType, send }: Props): JSX.Element {
  const [typed, setTyped] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    send(typed);
  };
  return (
    <form class="dice-entry" onSubmit={submit}>
      <input
        aria-label={label}
        placeholder={placeholder}
        inputMode={hasKeypad ? "numeric" : "text"}
        autocomplete="off"
        maxLength={500}
        value={typed}
        onInput={({ currentTarget: { value } }) => {
          setTyped(value);
          onType?.(value);
        }}
      />
      <button type="submit" disabled={isBusy || !typed.trim()}>
        Send
      </button>
    </form>
  );
}
