// The reference sheet: the rules' checks, tables and conditions, for reading.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SheetBlock, Tried } from "../shared/service";
import { Prose } from "../shared/trouble";
import { Following, useLatest } from "../workshop/latest";

const ROWS_AT_FIRST = 100;

function Grid({ headings, rows }: { headings: string[]; rows: string[][] }): JSX.Element {
  const [count, setCount] = useState(ROWS_AT_FIRST);
  return (
    <div class="grid">
      <table>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={column} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, count).map((row, place) => (
            <tr key={place}>
              {row.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > count && (
        <button type="button" class="quiet" onClick={() => setCount(count * 4)}>
          {rows.length - count} more…
        </button>
      )}
    </div>
  );
}

function Block({ block }: { block: SheetBlock }): JSX.Element {
  if (block.kind === "grid") return <Grid {...block} />;
  if (block.kind === "heading") return block.level < 3 ? <h2>{block.text}</h2> : <h3>{block.text}</h3>;
  return (
    <p>
      <Prose text={block.text} />
    </p>
  );
}

export function Sheet({ rules, isOpenAtFirst = false }: { rules: Tried; isOpenAtFirst?: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  const latest = useLatest("opening/sheet", isOpen ? { rules } : undefined);
  return (
    <details class="panel sheet" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Read the tables and checks</summary>
      <Following latest={latest}>
        {(blocks) => blocks.map((block, place) => <Block key={place} block={block} />)}
      </Following>
    </details>
  );
}
