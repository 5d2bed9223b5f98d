// Dice that are typed in the party's rows while a call for the same roll is open.

import type { Call, Command } from "../../shared/service";
import { actionOf } from "../running";
import { commandOf } from "./remembered";
import { currentCall, replyRequest, request } from "./sharing";

function rollOf(command?: Command): Call | undefined {
  const kind = actionOf(command)?.do;
  return kind && "roll" in kind ? kind.roll : undefined;
}

/** The bonus and the times are left out, since their boxes are emptied when a call starts. */
const subjectOf = (roll?: Call) => JSON.stringify([roll?.what, roll?.values]);

/** Gives whether the command's dice are for the open call. `taken` hears of each whose dice it has. */
export async function joinCall(command: Command, taken: (name: string) => void): Promise<boolean> {
  const [call, action, roll] = [currentCall(), actionOf(command), rollOf(command)];
  const dice = Object.entries(action?.dice?.own ?? {});
  if (!call || !roll || action?.secret || !dice.length) return false;
  if (subjectOf(roll) !== subjectOf(rollOf(commandOf(call)))) return false;
  if (!call.parts.some(({ name }) => roll.who.names.includes(name) || dice.some(([own]) => own === name))) return false;
  for (const [name, typed] of dice) {
    const place = call.parts.findIndex((part) => part.name === name);
    const part = call.parts[place];
    if (part?.asked?.kind !== "dice") {
      throw new Error(
        `The open call is not waiting for ${name}'s dice. Empty that box, or resolve or cancel the call.`,
      );
    }
    await request(replyRequest(call.number, place, part, { typed }));
    taken(name);
  }
  return true;
}
