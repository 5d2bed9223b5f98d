// A die or an answer that a call has taken.

import type { JSX } from "preact";
import { facesOf } from "../../shared/dice-entry";
import type { Given } from "../../shared/service";

export function Reply({ given }: { given: Given }): JSX.Element {
  if (given.kind === "answer") {
    return (
      <span>
        {given.question} <b>{given.yes ? "Yes" : "No"}</b>
      </span>
    );
  }
  const notes = [facesOf(given), given.by_gm ? "by you" : given.is_typed && "typed"].filter(Boolean);
  return (
    <span>
      <b>{given.total}</b> on {given.dice}
      {notes.length > 0 && <span class="faint"> ({notes.join(", ")})</span>}
    </span>
  );
}
