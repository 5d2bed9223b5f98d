// Shows why a request failed.

import type { JSX } from "preact";
import { Refusal } from "./api";

/** Text in which `backticks` mark code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Trouble({ error }: { error: unknown }): JSX.Element | null {
  if (!(error instanceof Error)) return null;
  const help =
    error instanceof Refusal ? error.problems.find((problem) => problem.message === error.message)?.help : null;
  return (
    <p class="trouble" role="alert">
      <Prose text={error.message} />
      {help && (
        <small>
          <Prose text={help} />
        </small>
      )}
    </p>
  );
}
