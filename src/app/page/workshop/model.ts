// What the trials ask, and the parts that their answers share.

import type { Edited } from "./draft";

export interface Call extends Edited {
  what: string;
  values: Record<string, string>;
}

export interface Question extends Call {
  of: string;
  against: string;
}

/** A parameter, stat or option that the call may read. */
export interface Input {
  name: string;
  kind: string;
  values: string[];
  min: number | null;
  max: number | null;
  required: boolean;
  usual: string;
}

/** Under the original, under the variant, and the change. */
export interface Pair {
  numbers: [number, number, number];
  words: [string, string, string];
}
