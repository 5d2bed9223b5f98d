// One table as a grid, with the buttons that work on its current row.

import { redo, undo } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GridEdit, TableGrid } from "../../shared/service";
import { Trouble } from "../../shared/trouble";
import type { Latest } from "../latest";
import { cellKey, type GridEdits } from "./edits";
import { Rows, rowOf } from "./rows";

interface Props {
  grid: TableGrid;
  latest: Latest<unknown>;
  text: string;
  view: EditorView;
  edits: GridEdits;
  /** Asks for the page that has this row. */
  onTurn: (row: number) => void;
}

export function Grid({ grid, latest, text, view, edits, onTurn }: Props): JSX.Element {
  const [error, setError] = useState<unknown>();
  const [current, setCurrent] = useState<number>();
  const [, redraw] = useState({});
  const box = useRef<HTMLDivElement>(null);
  /** `typed` stands in for cells until the grid has caught up. `text` has the rows that are shown. */
  const own = useRef({ typed: new Map<string, string>(), text, isMoving: false, focus: "" }).current;
  const isCurrent = !latest.isWaiting && !latest.error && !edits.isBusy && view.state.doc.toString() === text;
  if (text !== own.text && text !== edits.typedText) Object.assign(own, { typed: new Map(), isMoving: true });
  own.text = text;
  if (isCurrent) {
    own.isMoving = false;
    // The box being typed in keeps its outer spaces, which the text has not.
    const focused = document.activeElement?.getAttribute("data-cell");
    for (const key of own.typed.keys()) if (key !== focused) own.typed.delete(key);
  }
  /** Gives whether the cell is on this page. What is typed next replaces its text. */
  const select = (key: string) => {
    const input = box.current?.querySelector<HTMLInputElement>(`[data-cell="${key}"]`);
    input?.focus();
    input?.select();
    return Boolean(input);
  };
  useLayoutEffect(() => {
    if (!isCurrent || !own.focus) return;
    select(own.focus);
    own.focus = "";
  });
  const follow = (work: Promise<unknown>) => {
    setError(undefined);
    redraw({});
    work.catch(setError).then(() => redraw({}));
  };
  const type = (row: number | null, cell: number, text: string) => {
    own.typed.set(cellKey(row, cell), text);
    follow(edits.add(grid.name, { do: "set", row, cell, text }));
  };
  const visit = (row: number, cell?: number) => {
    setCurrent(row);
    if (row < grid.first || row >= grid.first + grid.page_rows) onTurn(row);
    if (cell !== undefined) {
      // At once if it can be, or a quick typist's next keys would land in the last cell.
      const key = cellKey(row, cell);
      own.focus = !own.isMoving && select(key) ? "" : key;
    }
    redraw({});
  };
  /** Until the new rows are shown, a row's number may mean another row, so nothing more can be done. */
  const change = (edit: GridEdit, then = edit.row) => {
    if (own.isMoving) return;
    Object.assign(own, { typed: new Map(), isMoving: true });
    follow(edits.add(grid.name, edit));
    if (edit.do === "remove") setCurrent(undefined);
    else if (then !== null) visit(then, edit.do === "add" ? edit.keys.length : undefined);
  };
  const history = (step: typeof undo) => {
    edits.typedText = undefined;
    follow(edits.finish().then(() => step(view)));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    history(key === "y" || event.shiftKey ? redo : undo);
  };
  const last = grid.first + grid.rows.length;
  const row = current !== undefined && current >= grid.first && current < last ? current : -1;
  const next = row < 0 ? grid.next_row : Math.min(row + 1, grid.next_row);
  const button = (label: string, isOn: boolean, onClick: () => void) => (
    <button type="button" disabled={!isOn} onClick={onClick}>
      {label}
    </button>
  );
  const away = grid.marks
    .map((it) => rowOf(it, grid))
    .find((it) => it !== undefined && (it < grid.first || it >= last));
  const kind = grid.is_deck ? "deck" : "table";
  return (
    <div class="grid" ref={box} aria-busy={!isCurrent}>
      <div class="row grid-tools">
        {button("Add a row", true, () => change({ do: "add", row: next, keys: [] }))}
        {button("Move up", row > 0, () => change({ do: "swap", row: row - 1 }))}
        {button("Move down", row >= 0 && row + 1 < grid.total, () => change({ do: "swap", row }, row + 1))}
        {button("Remove", row >= 0, () => change({ do: "remove", row }))}
        {button("Undo", true, () => history(undo))}
        {button("Redo", true, () => history(redo))}
      </div>
      <Trouble error={error ?? latest.error} />
      {!!(error ?? latest.error) && button("Try again", true, () => follow(edits.finish().then(latest.retry)))}
      {grid.total > grid.page_rows && (
        <div class="row grid-tools">
          {button("Earlier", grid.first > 0, () => onTurn(grid.first - 1))}
          {button("Later", last < grid.total, () => onTurn(last))}
          <input
            aria-label="Go to row"
            placeholder="Go to row"
            inputMode="numeric"
            onInput={(event) =>
              onTurn(Math.min(Math.max(Number.parseInt(event.currentTarget.value, 10) - 1 || 0, 0), grid.total))
            }
          />
          <span class="faint">
            Rows {grid.first + 1} to {last} of {grid.total}
          </span>
          {away !== undefined && button(`A problem at row ${away + 1}`, true, () => visit(away, 0))}
        </div>
      )}
      <div class="grid-rows">
        <Rows
          {...{ grid, onKeyDown }}
          typed={own.typed}
          current={row}
          isLocked={own.isMoving}
          onType={type}
          onVisit={visit}
          onFix={isCurrent ? change : undefined}
        />
        <p class="faint">
          {grid.basis
            ? `Chances are ${grid.basis}.`
            : `No dice of its own choose a row of this ${kind}. See Odds for the checks that use it.`}
          {grid.every_match && " Rows may overlap, and each that matches is given."}
          {grid.across && ` The headings are values of ${grid.across}.`}
          {grid.columns.some((it) => it.is_text && !it.is_key) && " In text, {2d4} is rolled."}
        </p>
      </div>
    </div>
  );
}
