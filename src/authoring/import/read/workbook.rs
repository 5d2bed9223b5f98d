//! Every sheet of a spreadsheet.

use std::error::Error;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, DataRef, Dimensions, Reader, Xls, XlsOptions, Xlsx, XlsxError};

use super::sheet::{Room, Sheet};
use super::{delimited, open_document};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::Cell;
use crate::authoring::import::{dates, pattern};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

const OLDER_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";

/// Whether it is a zip archive, or one of Excel's older files.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(OLDER_EXCEL)
}

pub fn read(bytes: &[u8], findings: &mut Findings) -> Result<(), Diagnostic> {
    let read = AssertUnwindSafe(|| {
        if bytes.starts_with(OLDER_EXCEL) {
            xls(bytes, findings)
        } else if open_document::recognises(bytes) {
            open_document::read(bytes, findings)
        } else {
            xlsx(bytes, findings)
        }
    });
    // Calamine trusts the lengths in a file, and panics where they are wrong.
    let outcome = catch_unwind(read).unwrap_or_else(|_| Err("it is damaged".into()));
    outcome.map_err(|error| {
        Diagnostic::error(format!("{} cannot be read as a spreadsheet: {error}", findings.file()))
            .help("Save it as .xlsx or .csv, with no password.")
    })
}

fn xlsx(bytes: &[u8], findings: &mut Findings) -> Result<(), Box<dyn Error>> {
    let (mut workbook, mut room) = (Xlsx::new(Cursor::new(bytes))?, Room::default());
    for name in workbook.sheet_names() {
        findings.origin.sheet = Some(name.clone());
        // Cells are taken one by one, since one in a far corner would make a whole range huge.
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            reader => reader?,
        };
        let mut sheet = Sheet::default();
        while let Some((found, style)) = reader.next_cell_with_style_id()? {
            let (row, column) = found.get_position();
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            let cell = cell(&found.get_value().clone().into(), format, row as usize, findings);
            sheet.set(row as usize, column as usize, cell, &mut room)?;
        }
        drop(reader);
        let mut reader = workbook.worksheet_cells_reader(&name)?;
        while let Some(found) = reader.next_cell_with_formula_metadata()? {
            if found.formula.is_some() && found.value == DataRef::Empty {
                findings.left_out(found.pos.0 as usize + 1, open_document::NO_VALUE);
            }
        }
        drop(reader);
        span(&mut sheet, workbook.merge_cells_by_sheet_name(&name)?, &mut room)?;
        sheet.add_tables(&name, findings);
    }
    Ok(())
}

fn xls(bytes: &[u8], findings: &mut Findings) -> Result<(), Box<dyn Error>> {
    // Calamine lays out the empty cells between filled ones too.
    let mut options = XlsOptions::default();
    options.max_cells = limits::PIECES;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options)?;
    let mut room = Room::default();
    for name in workbook.sheet_names() {
        findings.origin.sheet = Some(name.clone());
        let (range, mut sheet) = (workbook.worksheet_range(&name)?, Sheet::default());
        let (top, left) = range.start().unwrap_or_default();
        let mut fraction = None;
        for (row, column, value) in range.used_cells() {
            let (row, column) = (top as usize + row, left as usize + column);
            if matches!(value, Data::Float(number) if number.fract() != 0.0) {
                fraction = fraction.or(Some(row + 1));
            }
            sheet.set(row, column, cell(value, "", row, findings), &mut room)?;
        }
        if let Some(line) = fraction {
            findings.check(
                line,
                "25% reads as 0.25 in an .xls file; to keep percentages, save it as .xlsx",
            );
        }
        span(&mut sheet, workbook.merge_cells_by_sheet_name(&name)?, &mut room)?;
        sheet.add_tables(&name, findings);
    }
    Ok(())
}

fn span(sheet: &mut Sheet, merged: Vec<Dimensions>, room: &mut Room) -> Result<(), &'static str> {
    merged.into_iter().try_for_each(|Dimensions { start, end }| {
        sheet.span(start.0 as usize..start.0.max(end.0) as usize + 1, start.1 as usize, room)
    })
}

/// A value as its number format shows it.
fn cell(value: &Data, format: &str, row: usize, findings: &mut Findings) -> Cell {
    let percent = pattern!(r"^[#,0]*(?:\.([0#]+))? ?%").captures(format);
    match (value, percent) {
        (Data::DateTime(date), _) => Cell::plain(&dates::spelled(date)),
        (Data::Error(error), _) => {
            findings.check(row + 1, format!("a formula in this row gives {error}"));
            Cell::plain(&error.to_string())
        }
        (Data::Float(number), Some(percent)) => {
            let digits = percent.get(1).map_or(0, |digits| digits.len().min(15));
            Cell::plain(&format!("{:.digits$}%", number * 100.0))
        }
        _ => delimited::cell(&value.to_string()),
    }
}
