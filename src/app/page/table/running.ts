// Runs the commands of the table's controls: on the state that the GM saw, in secret if that is on, with their questions.

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { OVERDUE_MILLISECONDS, sendRequest, Unanswered } from "../shared/commands";
import type { Command, CommandRequest, CommandResponse, ShownQuestion } from "../shared/service";
import { useKept } from "./kept";
import type { Screen } from "./model";

/** The actions that mean the same whatever has happened meanwhile. */
const TIMELESS = ["note", "add"];

/** A question of the rules. Nothing has changed until it is answered. */
export interface Pending {
  question: ShownQuestion;
  /** What raised it, with the answers so far. */
  request: CommandRequest;
  /** With no answer, the command is given up. */
  answer: (answer?: boolean) => void;
}

export type Order = Pick<CommandRequest, "command" | "line" | "fields_of" | "version"> & { addsUp?: boolean };

export const actionOf = (command?: Command) =>
  typeof command === "object" && "act" in command ? command.act : undefined;
const isTimeless = (command?: Command) => TIMELESS.some((verb) => verb in (actionOf(command)?.do ?? {}));

/** What the controls of one campaign share. `refresh` brings the screen up to date. */
export function useRunner(screen: Screen, refresh: () => Promise<void>) {
  const [isSecret, setSecret] = useKept("secret", false);
  const [pending, setPending] = useState<Pending>();
  /** What came of the last command; "missed" if it is known never to have arrived. */
  const [latest, setLatest] = useState<CommandResponse | "missed">();
  /** The response whose entry the screen does not have yet. */
  const [early, setEarly] = useState<CommandResponse>();
  const [overdue, setOverdue] = useState(0);
  /** When the last command that was done was given. */
  const [doneAt, setDoneAt] = useState(0);

  const deliver = async (request: CommandRequest, followsOwn: boolean, addsUp?: boolean) => {
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      setOverdue((count) => count + 1);
    }, OVERDUE_MILLISECONDS);
    try {
      return await sendRequest(request, { followsOwn, addsUp });
    } finally {
      clearTimeout(timer);
      if (isLate) setOverdue((count) => count - 1);
    }
  };

  /** Shows what came of a command. A new entry shows at once, without waiting for the rest of the screen. */
  const settled = async (response: CommandResponse, givenAt = performance.now()) => {
    setDoneAt(givenAt);
    setLatest(response);
    setEarly(response);
    await refresh();
    setEarly((now) => (now === response ? undefined : now));
  };

  /** Gives nothing if the command was given up or never arrived. `onLost` hears that its fate is not known yet. */
  const run = async ({ addsUp, ...order }: Order, onLost: (error: Error) => void) => {
    const { command } = order;
    const version = order.version ?? (isTimeless(command) ? undefined : screen.version);
    let request: CommandRequest = { ...order, campaign: screen.campaign, version, secret: isSecret, choices: [] };
    let followsOwn = order.version === undefined;
    for (;;) {
      const response = await deliver(request, followsOwn, addsUp).catch((error: unknown) => {
        if (!(error instanceof Unanswered)) throw error;
        onLost(error);
        return error.outcome;
      });
      if (!response) return void setLatest("missed");
      const question = response.needs_answer;
      if (!question) {
        return { ...response, entry: response.entry && { ...response.entry, action: actionOf(command) } };
      }
      const choice = await new Promise<boolean | undefined>((answer) =>
        setPending((old) => {
          old?.answer();
          return { question, request, answer };
        }),
      );
      setPending((now) => (now?.question === question ? undefined : now));
      if (choice === undefined) return undefined;
      request = { ...request, version: question.version, choices: [...(request.choices ?? []), choice] };
      [followsOwn, addsUp] = [false, false];
    }
  };

  const dismiss = () => setLatest(undefined);
  const isOverdue = overdue > 0;
  return { screen, isSecret, setSecret, pending, latest, early, isOverdue, doneAt, run, settled, refresh, dismiss };
}

export type Runner = ReturnType<typeof useRunner>;

export const Live = createContext<Runner | undefined>(undefined);

export function useLive(): Runner {
  const live = useContext(Live);
  if (!live) throw new Error("This control needs a campaign");
  return live;
}

/** Why a control failed. Unless it `isLasting`, that is forgotten once a command that was given since has been done. */
export function useFailure(isLasting = false): [unknown, (error: unknown) => void] {
  const { doneAt } = useLive();
  const [failure, setFailure] = useState<{ error: unknown; at: number }>();
  const isShown = failure && (isLasting || failure.at >= doneAt);
  return [isShown ? failure.error : undefined, (error) => setFailure({ error, at: performance.now() })];
}

/** For one control. `run` gives the response, or nothing if it was not done; `trouble` is for a `Trouble` beside it. */
export function useCommand({ isErrorLasting = false } = {}) {
  const live = useLive();
  const [error, setError] = useFailure(isErrorLasting);
  const give = async (order: Order): Promise<CommandResponse | undefined> => {
    const givenAt = performance.now();
    try {
      const response = await live.run(order, setError);
      setError(undefined);
      await (response ? live.settled(response, givenAt) : live.refresh());
      return response;
    } catch (failure) {
      setError(failure);
      await live.refresh();
      return undefined;
    }
  };
  const run = (command: Command, how: Order = {}) => give({ command, ...how });
  return { run, give, error, setError, trouble: { error, dismiss: () => setError(undefined) } };
}
