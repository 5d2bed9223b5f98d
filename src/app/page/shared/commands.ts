// Sends commands in order, and each so that it runs once.

import { ask, NoAnswer } from "./api";
import type { Action, ActionKind, Command, CommandResponse } from "./service";

/** How long to wait before each further try, when no answer came. */
const RETRY_MILLISECONDS = [200, 600];

export const act = (kind: ActionKind, how: Omit<Action, "do"> = {}): Command => ({ act: { do: kind, ...how } });

/** Commands run in the order given, so that a roll sees the stat that was edited just before it. */
let queue: Promise<unknown> = Promise.resolve();
/** Commands that are on their way, by their JSON. */
const waiting = new Map<string, Promise<CommandResponse>>();
/** The last command, if it got no answer. Given again, it keeps its id. */
let unanswered: { key: string; id: string } | undefined;

/** With a `version`, the command is refused if the campaign has changed since. */
export function send(campaign: string, command: Command, version?: string): Promise<CommandResponse> {
  const key = JSON.stringify([campaign, command, version]);
  const deliver = async () => {
    const id = unanswered?.key === key ? unanswered.id : crypto.randomUUID();
    unanswered = undefined;
    for (let tries = 0; ; tries++) {
      try {
        const response = await ask("command", { campaign, command, version, id, brief: true });
        // The GM gave it once, however often it was sent.
        return { ...response, repeated: response.repeated && tries === 0 };
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        if (tries === RETRY_MILLISECONDS.length) {
          unanswered = { key, id };
          throw error;
        }
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS[tries]));
      }
    }
  };
  const done = waiting.get(key) ?? queue.then(deliver).finally(() => waiting.delete(key));
  waiting.set(key, done);
  queue = Promise.allSettled([queue, done]).then(() => {});
  return done;
}
