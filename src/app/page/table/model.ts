// What the server sends, and how its values are put into words.

export type Value = string | number | boolean | null;
export type Values = Record<string, Value>;

export interface Holding {
  name: string;
  shown: string | null;
  secret?: boolean;
  remaining?: string;
  fields: Values;
}

export interface Character {
  name: string;
  stats: Values;
  conditions: Holding[];
  modifiers: Holding[];
  asleep: string[];
}

export interface Status {
  clock_seconds: number;
  rules: { rules: string };
  options: Values;
  party: Values;
  characters: Character[];
  due: { character: string; what: string; in_seconds: string }[];
}

export interface Happening {
  clock_seconds: number;
  character?: string;
  result?: { text: string };
  effects?: { text: string; said?: boolean }[];
  dice?: string;
  why?: string[];
}

export interface Entry {
  number: number;
  clock_seconds: number;
  command: string;
  mark?: "amended" | "struck";
  events: Happening[];
}

/** The answer to a command: a new entry, or what became of earlier ones. */
export type Reply = (Entry | object) & {
  unused_dice?: string[];
  undone?: string;
  redone?: string;
  changed?: { before: Entry; after: Entry }[];
};

export interface Named {
  name: string;
  description?: string | null;
}

/** A parameter, a condition's field, a stat or an option. */
export interface Field extends Named {
  kind: string;
  type: string;
  values: string[];
  optional: boolean;
  default: Value;
  party?: boolean;
  per?: boolean;
}

export interface Callable extends Named {
  parameters: Field[];
}

export interface Outline {
  checks: Callable[];
  tables: Callable[];
  conditions: (Named & { fields: Field[] })[];
  stats: Field[];
  options: Field[];
}

export interface Offer {
  outline: Outline;
  steps: string[];
  parts: (Named & { on: boolean })[];
}

export interface Shown {
  status: Status;
  log: { entries: Entry[] };
}

export interface Screen extends Shown {
  version: string;
  edition: string;
  campaign: string;
  history: { undo: string | null; redo: string | null };
  outdated: string | null;
  offer: Offer;
}

export const spoken = (name: string): string => name.replaceAll("_", " ");

export function typed(value: Value | undefined): string {
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "");
}

/** "day 15, 08:00", as the command line has it. */
export function clockWords(seconds: number): string {
  const time = new Date((seconds % 86_400) * 1000).toISOString().slice(11, seconds % 60 ? 19 : 16);
  return `day ${Math.floor(seconds / 86_400) + 1}, ${time}`;
}
