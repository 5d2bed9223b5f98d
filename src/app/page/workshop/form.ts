// What the workshop's form holds, which the browser keeps for each file.

import type { TrialCharacter } from "../shared/service";
import { keep, recall, useKept } from "../table/kept";
import { type Asking, USUAL } from "./asking";

export interface Form {
  what: string;
  values: Record<string, string>;
  characters: TrialCharacter[];
  of: string;
  against: string;
  asking: Asking;
}

const BLANK: Form = { what: "", values: {}, characters: [], of: "", against: "", asking: USUAL };

const keyOf = (file: string) => `form of ${file}`;

/** Has a file open on this form, or on a blank one. */
export const presetForm = (file: string, form?: Partial<Form>): void => keep("", keyOf(file), form);

export function moveForm(file: string, to: string): void {
  const form = recall<Partial<Form>>("", keyOf(file));
  presetForm(file);
  presetForm(to, form);
}

export function useForm(file: string): [Form, (changes: Partial<Form>) => void] {
  const [kept, setKept] = useKept<Partial<Form>>(keyOf(file), {});
  return [{ ...BLANK, ...kept }, (changes) => setKept((old) => ({ ...old, ...changes }))];
}
