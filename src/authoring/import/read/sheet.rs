//! Cells that come with their row and column, as those of a spreadsheet or an HTML table do.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, GridLine};
use crate::authoring::import::{layout, pattern};
use crate::base::limits;

const TOO_LARGE: &str = "it holds more than a rule file can";

/// What the sheets of one file may still hold, since a small file can describe a huge sheet.
pub struct Room(usize);

impl Default for Room {
    fn default() -> Self {
        Self(limits::FILE_BYTES)
    }
}

#[derive(Default)]
pub struct Sheet {
    pub rows: BTreeMap<usize, Vec<Cell>>,
}

impl Sheet {
    pub fn set(
        &mut self,
        row: usize,
        column: usize,
        cell: Cell,
        room: &mut Room,
    ) -> Result<(), &'static str> {
        if cell.is_empty() {
            return Ok(());
        }
        let cells = self.rows.entry(row).or_default();
        let size = column
            .saturating_sub(cells.len())
            .saturating_mul(8)
            .saturating_add(8 + cell.text.len());
        room.0 = room.0.checked_sub(size).ok_or(TOO_LARGE)?;
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
        Ok(())
    }

    /// Repeats a cell in the later rows that it spans. A roll is given only once.
    pub fn span(
        &mut self,
        rows: Range<usize>,
        column: usize,
        room: &mut Room,
    ) -> Result<(), &'static str> {
        let cell = self.rows.get(&rows.start).and_then(|cells| cells.get(column)).cloned();
        let Some(cell) =
            cell.filter(|cell| !cell.is_empty() && (column > 0 || !layout::is_key(&cell.text)))
        else {
            return Ok(());
        };
        let later = Vec::from_iter(self.rows.range(rows).skip(1).map(|(&row, _)| row));
        later.into_iter().try_for_each(|row| self.set(row, column, cell.clone(), room))
    }

    /// Adds the tables of a spreadsheet's sheet, whose rows count from 0.
    pub fn add_tables(self, name: &str, findings: &mut Findings) {
        let mut lines: Vec<GridLine> = Vec::new();
        for (row, cells) in self.rows {
            if lines.last().is_some_and(|last| last.line < row) {
                lines.push(GridLine::default());
            }
            lines.push(GridLine::new(row + 1, cells));
        }
        let is_unnamed = pattern!(r"(?i)^(sheet|tabelle|feuil|feuille|hoja|foglio|blad) ?[0-9]*$")
            .is_match(name);
        layout::stacked(lines, if is_unnamed { "" } else { name }, findings);
    }
}
