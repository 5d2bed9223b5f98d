// Sharing with the players' phones: the switch, the code, and who has joined.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Sharing } from "../../shared/service";
import { Trouble } from "../../shared/trouble";
import { useSharing, useSharingRequest } from "./sharing";

export function SharingPanel(): JSX.Element | null {
  const sharing = useSharing();
  if (!sharing) return null;
  return (
    <div class="phones">{sharing.link ? <Shared sharing={sharing} /> : <Unshared addresses={sharing.addresses} />}</div>
  );
}

/** In the one file. */
export function NoSharing(): JSX.Element {
  return (
    <p>
      Players' phones need the dreadrule program, since this page cannot reach them by itself. Install it, and save a
      copy of the campaign and of your rule files from <b>Files</b>. In their folder, run{" "}
      <code>dreadrule serve --share</code>.
    </p>
  );
}

/** Marks a character whom a phone has picked. */
export function Badge({ name }: { name: string }): JSX.Element | null {
  const seat = useSharing()?.seats.find((it) => it.name === name);
  if (!seat) return null;
  const words = seat.is_present ? "Their phone is here" : "Their phone is away";
  return (
    <span class={seat.is_present ? "phones-badge here" : "phones-badge"} role="img" aria-label={words} title={words} />
  );
}

function Unshared({ addresses }: { addresses: string[] }): JSX.Element {
  const { send, isBusy, error } = useSharingRequest();
  const [address, setAddress] = useState("");
  const start = (event: Event) => {
    event.preventDefault();
    send({ start: address });
  };
  return (
    <form onSubmit={start}>
      <p>
        Players scan a code to see their own card and the open log, and to roll when you call. It is plain HTTP, so
        share only on a network that you trust.
      </p>
      <label class="field">
        <span>This computer's address</span>
        <input
          list="phones-addresses"
          placeholder={addresses[0]}
          value={address}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
      </label>
      <datalist id="phones-addresses">
        {addresses.map((known) => (
          <option key={known} value={known} />
        ))}
      </datalist>
      <button type="submit" class="primary" disabled={isBusy}>
        Start sharing
      </button>
      <Trouble error={error} />
    </form>
  );
}

function Shared({ sharing }: { sharing: Sharing }): JSX.Element {
  const { link, code, seats, choosing, quotes_own, passes_questions } = sharing;
  const { send, error } = useSharingRequest();
  return (
    <div class="phones-shared">
      <img src={`data:image/svg+xml,${encodeURIComponent(code ?? "")}`} alt="The QR code that players scan" />
      <div>
        <code class="phones-link">{link}</code>
        <ul aria-label="Who has joined">
          {seats.map(({ name, is_present }) => (
            <li key={name}>
              <b>{name}</b>
              <span class="faint">{is_present ? "here" : "away"}</span>
              <button type="button" aria-label={`Free ${name}`} onClick={() => send({ free: name })}>
                Free
              </button>
            </li>
          ))}
          {choosing > 0 && <li class="faint">{choosing} choosing a character</li>}
          {choosing + seats.length === 0 && <li class="faint">Nobody has joined yet.</li>}
        </ul>
        <label class="phones-tick">
          <input type="checkbox" checked={quotes_own} onChange={() => send({ quote_own: !quotes_own })} />
          Cards also quote my own rule files
        </label>
        <label class="phones-tick">
          <input
            type="checkbox"
            checked={passes_questions}
            onChange={() => send({ pass_questions: !passes_questions })}
          />
          The rules' questions go straight to the player
        </label>
        <div class="row">
          <button type="button" title="Everyone must scan the code again" onClick={() => send("change_key")}>
            Change the key
          </button>
          <button type="button" onClick={() => send("stop")}>
            Stop sharing
          </button>
        </div>
        <Trouble error={error} />
      </div>
    </div>
  );
}
