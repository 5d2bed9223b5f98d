// The screen as the page keeps it, and how its values are put into words.

import type { Field, Offer, TableView, Value, Variable } from "../shared/service";

export type Screen = TableView & { stamp: string; edition: string; offer: Offer };

export interface Named {
  name: string;
  description?: string | null;
}

/** A parameter, a condition's field, a stat or an option. */
export type Settable = (Field | Variable) & Named;

export const spoken = (name: string): string => name.replaceAll("_", " ");

export function typed(value: Value | undefined): string {
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "");
}
