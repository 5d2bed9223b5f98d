// The call in progress: the players' dice as they arrive, and resolving it.

import type { JSX } from "preact";
import { DiceEntry } from "../../shared/dice-entry";
import type { CallOverview, CallPart, CallReply } from "../../shared/service";
import { Trouble } from "../../shared/trouble";
import { type Drafted, useDraft } from "../kept";
import { useLive } from "../running";
import { LostCall } from "./lost";
import { Reply } from "./reply";
import { replyRequest, useSharing, useSharingRequest } from "./sharing";

export function CallInProgress(): JSX.Element | null {
  const sharing = useSharing();
  if (!sharing) return null;
  return sharing.call ? <Open key={sharing.call.number} call={sharing.call} /> : <LostCall />;
}

/** Each throw has a box of its own. */
const boxOf = (place: number, { replies }: CallPart) => `${place} ${replies.length}`;

function Open({ call }: { call: CallOverview }): JSX.Element {
  const { settled } = useLive();
  const { send, isBusy, error } = useSharingRequest();
  const which = { call: call.number };
  const resolve = async () => {
    const after = await send({ call: { resolve: which } });
    if (after?.response) await settled(after.response);
  };
  const unsent = useDraft();
  const rollRest = async () => {
    for (const [place, part] of call.parts.entries()) {
      const typed = part.asked?.kind === "dice" && unsent.read(boxOf(place, part));
      if (typed && !(await send(replyRequest(call.number, place, part, { typed })))) return;
    }
    await send({ call: { roll_rest: which } });
  };
  return (
    <section class="panel phones-call" aria-label="Call in progress">
      <header>
        <h2>On the phones</h2>
        <code>{call.line}</code>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <ul aria-live="polite" tabIndex={0}>
        {call.parts.map((part, place) => (
          <Part key={place} call={call.number} place={place} part={part} unsent={unsent} />
        ))}
        {call.parts.length === 0 && <li class="faint">Nobody has anything to roll.</li>}
      </ul>
      <Trouble error={error ?? (call.problem && new Error(call.problem))} />
      <div class="row">
        <button type="button" class="primary" disabled={isBusy || !call.is_ready} onClick={resolve}>
          Resolve
        </button>
        <button
          type="button"
          disabled={isBusy || !call.parts.some((part) => part.asked?.kind === "dice")}
          onClick={rollRest}
        >
          Roll for the rest
        </button>
        <button type="button" onClick={() => send({ call: { cancel: which } })}>
          Cancel
        </button>
      </div>
    </section>
  );
}

/** Why the part is not done. */
function standing({ is_for_player, is_present }: CallPart): string {
  if (!is_for_player) return "yours to give";
  if (is_present === null) return "no phone";
  return is_present ? "waiting" : "away";
}

function Part(props: { call: number; place: number; part: CallPart; unsent: Drafted }): JSX.Element {
  const { call, place, part, unsent } = props;
  const { send, isBusy, error } = useSharingRequest();
  const { replies, asked } = part;
  const name = part.name || "The table";
  const which = { call, part: place, step: replies.length };
  const reply = (reply: CallReply) => send(replyRequest(call, place, part, reply));
  const button = (text: string, label: string, act: () => void) => (
    <button type="button" aria-label={label} disabled={isBusy} onClick={act}>
      {text}
    </button>
  );
  return (
    <li aria-label={name} class={asked ? "" : "done"}>
      <b class="phones-name">{name}</b>
      {replies.map((given, step) => (
        <Reply key={step} given={given} />
      ))}
      {asked && <span class="faint">{standing(part)}</span>}
      {asked?.kind === "dice" && (
        <div key={asked.step} class="phones-ask">
          <DiceEntry
            label={`${name}'s ${asked.dice}`}
            placeholder={asked.dice}
            onType={unsent.bind(boxOf(place, part)).set}
            send={(typed) => reply({ typed })}
          />
          {button("Roll", `Roll for ${name}`, () => reply("roll"))}
        </div>
      )}
      {asked?.kind === "question" && (
        <div class="phones-ask">
          <span>{asked.words}</span>
          {button("Yes", `Yes for ${name}`, () => reply({ answer: true }))}
          {button("No", `No for ${name}`, () => reply({ answer: false }))}
          {!part.is_for_player &&
            part.is_present !== null &&
            button(`Ask ${name}`, `Ask ${name}`, () => send({ call: { pass: which } }))}
        </div>
      )}
      {asked && <Trouble error={error} />}
    </li>
  );
}
