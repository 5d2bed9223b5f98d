// The game clock, and the buttons that move it.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Trouble } from "../shared/trouble";
import { Form } from "./controls";
import { useCommand } from "./live";
import { clockWords, type Status, spoken } from "./model";

/** How many of the things that fall due together are named. */
const NAMED_DUE = 2;

export function Time({ status }: { status: Status }): JSX.Element {
  const [next] = status.due;
  const due = status.due.filter((it) => it.in_seconds === next?.in_seconds).map((it) => `${it.character}'s ${it.what}`);
  const more = due.length > NAMED_DUE ? `, and ${due.length - NAMED_DUE} more` : "";
  return (
    <div class="now">
      <h1>{clockWords(status.clock_seconds)}</h1>
      <p class="faint">
        {next ? `Next, in ${next.in_seconds}: ${due.slice(0, NAMED_DUE).join(", ")}${more}` : "Nothing is due."}
      </p>
    </div>
  );
}

export function Clock({ status, steps }: { status: Status; steps: string[] }): JSX.Element {
  const { run, error } = useCommand();
  const [time, setTime] = useState("");
  const send = async () => (await run(`wait ${time}`)) && setTime((now) => (now === time ? "" : now));
  return (
    <section class="clock" aria-label="Clock">
      <Time status={status} />
      <Form class="row" label="Let time pass" send={send}>
        {steps.map((unit) => (
          <button key={unit} type="button" onClick={() => run(["wait", "1", unit])}>
            +1 {spoken(unit)}
          </button>
        ))}
        <button type="button" disabled={!status.due.length} onClick={() => run(["wait", "next"])}>
          Next due
        </button>
        <span class="row">
          <input
            aria-label="Time to wait"
            placeholder="2 weeks"
            title="Players' own dice may follow: 2 weeks Anya:18"
            required
            value={time}
            onInput={(event) => setTime(event.currentTarget.value)}
          />
          <button type="submit">Wait</button>
        </span>
      </Form>
      <Trouble error={error} />
    </section>
  );
}
