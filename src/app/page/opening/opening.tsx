// What the table shows while no campaign is open.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Ruleset } from "../shared/service";
import { Select } from "../table/controls";
import { options } from "../workshop/controls";
import { NextSteps } from "./next";
import { Sheet } from "./sheet";
import { Trial } from "./trial";

export function Opening({ rulesets, opened }: { rulesets: Ruleset[]; opened: () => Promise<void> }): JSX.Element {
  const [chosen, setChosen] = useState("");
  const chooser = (name: string) => (
    <Select label="Rules" value={chosen || name} set={setChosen}>
      {options(rulesets.map((it) => it.name))}
    </Select>
  );
  return (
    <Trial rules={chosen ? { named: chosen } : "first"} chooser={chooser}>
      {(name) => (
        <>
          <NextSteps rules={name} opened={opened}>
            A campaign remembers your party and what befalls them. A variant changes the rules.
          </NextSteps>
          <Sheet rules={{ named: name }} />
        </>
      )}
    </Trial>
  );
}
