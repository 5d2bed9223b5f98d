// Tells the GM of a call that the server no longer has, with the dice that had arrived.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Quiet } from "../controls";
import { forgetCall, lostCall } from "./remembered";
import { Reply } from "./reply";

export function LostCall(): JSX.Element | null {
  const [, redraw] = useState({});
  const call = lostCall();
  if (!call) return null;
  const dismiss = () => {
    forgetCall();
    redraw({});
  };
  const answered = call.parts.filter((part) => part.replies.length > 0);
  return (
    <div class="notice" role="status" aria-label="Lost call">
      <Quiet class="close" label="Close" press={dismiss}>
        ×
      </Quiet>
      <p>
        The call for <code>{call.line}</code> was lost when dreadrule or its sharing stopped. Unless the log has it,
        make it again.
        {answered.length > 0 && " These had arrived:"}
      </p>
      {answered.map(({ name, replies }) => (
        <p key={name} class="row">
          <b>{name || "The table"}</b>
          {replies.map((given, step) => (
            <Reply key={step} given={given} />
          ))}
        </p>
      ))}
    </div>
  );
}
