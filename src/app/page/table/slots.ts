// The places where the table shows what concerns the players' phones. Each component may use `useLive`.

import type { FunctionComponent } from "preact";
import type { Command } from "../shared/service";

interface Slots {
  /** In a drawer that the masthead's Phones button opens. */
  Sharing?: FunctionComponent;
  /** Above the log; on a narrow screen, at its foot. */
  CallInProgress?: FunctionComponent;
  /** Beside Roll, and beside Wait. `command` is what that button would send, and `sent` empties its boxes. */
  CallButton?: FunctionComponent<{ command: Command | undefined; sent: () => void }>;
  /** Before a roll. It gives whether the roll's dice were for an open call, and tells of each whose dice are `taken`. */
  joinCall?: (command: Command, taken: (name: string) => void) => Promise<boolean>;
  /** Beside a character's name. */
  Badge?: FunctionComponent<{ name: string }>;
}

export const slots: Slots = {};
