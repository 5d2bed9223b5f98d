//! What an import tells its user to check against the source.

use serde::Serialize;

/// Something that did not come across just as it was written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Note {
    /// What was done.
    pub kind: NoteKind,
    /// The name of the source; empty if it has none.
    pub file: String,
    /// The line of the source, or the row of the sheet, from 1.
    pub line: usize,
    /// The sheet, in a workbook.
    pub sheet: Option<String>,
    /// The same in a sentence.
    pub message: String,
}

/// What was done about something in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum NoteKind {
    /// It was changed so that the table works.
    Repaired,
    /// It can be read in more than one way, or may be a mistake.
    Check,
    /// It is not in any table.
    LeftOut,
}

impl Note {
    pub(super) fn placed(&self) -> String {
        format!("{}: {}", self.place(), self.message)
    }

    /// Its file, sheet and line.
    pub fn place(&self) -> String {
        let file = called(&self.file);
        match &self.sheet {
            Some(sheet) => format!("{file}[{sheet}]:{}", self.line),
            None => format!("{file}:{}", self.line),
        }
    }
}

/// What messages call the source of this name.
pub(super) fn called(name: &str) -> &str {
    if name.is_empty() { "input" } else { name }
}
