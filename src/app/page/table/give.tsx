// Giving a character a condition or a modifier.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Trouble } from "../shared/trouble";
import { FieldInput, Form, options, Select, Text, useDraft } from "./controls";
import { useCommand } from "./live";
import type { Field, Outline } from "./model";

/** A condition as the rule language spells it. Text is escaped, so that it is never read as a rule. */
export function conditionWords(name: string, values: (readonly [Field, string])[]): string {
  const spelled = (field: Field, value: string) =>
    field.kind === "text" ? `"${value.replace(/["\\{}]/g, "\\$&")}"` : value || "none";
  const given = values.map(([field, value]) => `${field.name}: ${spelled(field, value)}`);
  return given.length ? `${name}(${given.join(", ")})` : name;
}

const lasting = (time: string) => (time ? ["for", time] : []);

interface Giving {
  name: string;
  done: () => void;
}

export function GiveCondition({ name, outline, done }: Giving & { outline: Outline }): JSX.Element {
  const { run, error } = useCommand();
  const [[chosen, setChosen], [time, setTime], values] = [useState(""), useState(""), useDraft()];
  const condition = outline.conditions.find((each) => each.name === chosen) ?? outline.conditions[0];
  const fields = condition?.fields ?? [];
  const send = async () => {
    const given = fields.map((field) => [field, values.read(field.name)] as const).filter(([, value]) => value);
    if (await run(["gain", name, [conditionWords(condition?.name ?? "", given), ...lasting(time.trim())].join(" ")]))
      done();
  };
  return (
    <Form label={`A condition for ${name}`} send={send}>
      <Select label="Condition" value={condition?.name ?? ""} set={setChosen}>
        {options(outline.conditions.map((each) => each.name))}
      </Select>
      {fields.map((field) => (
        <FieldInput key={field.name} field={field} {...values.bind(field.name)} />
      ))}
      <Text label="Lasts" hint="as usual" value={time} set={setTime} />
      <button type="submit">Give</button>
      <Trouble error={error} />
    </Form>
  );
}

export function GiveModifier({ name, done }: Giving): JSX.Element {
  const { run, error } = useCommand();
  const { read, bind } = useDraft();
  const send = async () => {
    if (await run(["bonus", name, read("label"), read("amount"), ...lasting(read("time"))])) done();
  };
  return (
    <Form label={`A modifier for ${name}`} send={send}>
      <Text label="Called" hint="charm" required {...bind("label")} />
      <Text label="Modifier" hint="+2" required {...bind("amount")} />
      <Text label="Lasts" hint="until ended" {...bind("time")} />
      <button type="submit">Give</button>
      <Trouble error={error} />
    </Form>
  );
}
