// Giving a character a condition or a modifier.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { act } from "../shared/commands";
import type { Outline } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { FieldInput, Form, options, Select, Text, useDraft } from "./controls";
import { useCommand } from "./live";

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
    const gain = {
      who: { names: [name] },
      condition: condition?.name ?? "",
      fields: values.filled(fields),
      time: time.trim() || undefined,
    };
    if (await run(act({ gain }))) done();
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
    const bonus = {
      who: { names: [name] },
      label: read("label"),
      modifier: read("amount"),
      time: read("time") || undefined,
    };
    if (await run(act({ bonus }))) done();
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
