//! Every sheet of an xlsx workbook.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx, XlsxError};

use super::delimited;
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, GridLine};
use crate::authoring::import::{dates, layout, pattern};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

/// Whether it is a zip archive, or one of Excel's older files.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub fn read(bytes: &[u8], findings: &mut Findings) -> Result<(), Diagnostic> {
    sheets(bytes, findings).map_err(|error| {
        Diagnostic::error(format!("{} cannot be read as an xlsx workbook: {error}", findings.file))
            .help("Save it as .xlsx or .csv, with no password.")
    })
}

fn sheets(bytes: &[u8], findings: &mut Findings) -> Result<(), XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    // A small archive can hold a huge sheet.
    let mut room = limits::FILE_BYTES;
    let mut spend = |size: usize| {
        room = room
            .checked_sub(size)
            .ok_or(XlsxError::Unexpected("it holds more than a rule file can"))?;
        Ok::<(), XlsxError>(())
    };
    for name in workbook.sheet_names() {
        findings.sheet = Some(name.clone());
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            reader => reader?,
        };
        // Cells are taken one by one, since one in a far corner would make a whole range huge.
        let mut rows: BTreeMap<usize, Vec<Cell>> = BTreeMap::new();
        while let Some(found) = reader.next_cell()? {
            let (line, column) =
                (found.get_position().0 as usize + 1, found.get_position().1 as usize);
            let cell = match Data::from(found.get_value().clone()) {
                Data::Empty => continue,
                Data::DateTime(date) => Cell::plain(&dates::spelled(&date)),
                Data::Error(error) => {
                    findings.check(line, format!("a formula in this row gives {error}"));
                    Cell::plain(&error.to_string())
                }
                other => delimited::cell(&other.to_string()),
            };
            let cells = rows.entry(line).or_default();
            spend(cell.text.len() + 4 * (column + 1).saturating_sub(cells.len()))?;
            cells.resize(cells.len().max(column + 1), Cell::default());
            cells[column] = cell;
        }
        let mut lines: Vec<GridLine> = Vec::new();
        for (line, cells) in rows {
            if lines.last().is_some_and(|last| last.line + 1 < line) {
                lines.push(GridLine::default());
            }
            lines.push(GridLine { line, cells });
        }
        let is_unnamed = pattern!(r"(?i)^(sheet|tabelle|feuil|feuille|hoja|foglio|blad) ?[0-9]*$")
            .is_match(&name);
        layout::stacked(lines, if is_unnamed { "" } else { &name }, findings);
    }
    Ok(())
}
