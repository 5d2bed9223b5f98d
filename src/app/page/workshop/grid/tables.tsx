// The tables of the file and of the original, and the grid of the chosen one.

import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../../shared/api";
import type { Edited } from "../../shared/service";
import { Trouble } from "../../shared/trouble";
import { Overrides } from "../adding";
import { append } from "../editor";
import { Following, useAttempt, useLatest } from "../latest";
import type { GridEdits } from "./edits";
import { Grid } from "./grid";

interface Props {
  file: Edited;
  view: EditorView;
  edits: GridEdits;
  table: string;
  onChoose: (table: string) => void;
}

const FACES = [1, 2, 3, 4, 5, 6];

const blankTable = (name: string) =>
  `table ${name}(roll = d${FACES.length}) -> text {\n${FACES.map((face) => `  | ${face} |  |\n`).join("")}}\n`;

/** A name that neither the file nor the rules that it uses have. */
async function freeName(file: Edited): Promise<string> {
  const originals = await ask("workshop/overrides", file);
  const taken = [file.text, ...originals.map((it) => it.name)].join(" ").toLowerCase();
  let name = "new_table";
  for (let number = 2; taken.includes(name); number++) name = `new_table_${number}`;
  return name;
}

export function Tables({ file, view, edits, table, onChoose }: Props): JSX.Element {
  const [row, setRow] = useState(0);
  const latest = useLatest("workshop/grid", { ...file, table, row });
  const { attempt, error } = useAttempt();
  const { tables = [], grid } = latest.data ?? {};
  if (grid) return <Grid {...{ grid, latest, view, edits }} text={file.text} onTurn={setRow} />;
  const copy = (text: string, name: string) => {
    append(view, text);
    onChoose(name);
  };
  const addBlank = async () => {
    const name = await freeName(file);
    copy(blankTable(name), name);
  };
  return (
    <div class="stack table-list">
      <Following latest={latest}>
        {() => (
          <div class="row">
            {tables.length ? "In this file:" : "This file has no tables yet."}
            {tables.map((name) => (
              <button type="button" key={name} onClick={() => onChoose(name)}>
                {name}
              </button>
            ))}
          </div>
        )}
      </Following>
      <div>
        <button type="button" onClick={() => attempt(addBlank)}>
          New table
        </button>
      </div>
      <Trouble error={error} />
      <h2>Change one of the original's</h2>
      <Overrides file={file} kinds={["table", "deck"]} onAdd={copy} onVisit={(_, name) => onChoose(name)} />
    </div>
  );
}
