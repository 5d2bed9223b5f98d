// What the browser keeps of the open call, which the server holds only in memory.

import type { CallOverview, Command, Sharing, SharingRequest } from "../../shared/service";
import { keep, recall } from "../kept";

/** There is one call for all tabs, and a restart of `serve` opens a new tab. */
const STORES = ["localStorage"] as const;

interface Seen {
  call: CallOverview;
  link: string | null;
}

interface Started extends Pick<CallOverview, "number" | "line"> {
  command: Command;
}

const lastSeen = () => recall<Seen>("", "call", STORES);

export const forgetCall = (): void => keep("", "call", undefined, STORES);

/** While no call is open: the one that ended with no word from the GM, if any. */
export const lostCall = (): CallOverview | undefined => lastSeen()?.call;

/** Notes how sharing stands after a request. */
export function remember(asked: SharingRequest, { call, link }: Sharing): void {
  const order = typeof asked === "object" && "call" in asked ? asked.call : undefined;
  if (call) {
    keep("", "call", { call, link } satisfies Seen, STORES);
    if (order && "start" in order) {
      const started: Started = { number: call.number, line: call.line, command: order.start.command };
      keep("", "call started", started, STORES);
    }
  } else if (order || asked === "stop" || link === lastSeen()?.link) {
    // Each start of `serve` has a new link, so under the same one the call was ended in another tab.
    forgetCall();
  }
}

/** The command that a call was made of, if this browser made it. */
export function commandOf({ number, line }: CallOverview): Command | undefined {
  const started = recall<Started>("", "call started", STORES);
  return started?.number === number && started.line === line ? started.command : undefined;
}
