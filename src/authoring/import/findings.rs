//! The tables, notes and errors that an import has gathered so far.

use super::dice::TotalsCache;
use super::model::SourceTable;
use super::note::{Note, NoteKind, called};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

/// All that an import has found so far.
#[derive(Default)]
pub struct Findings {
    /// What messages call the source.
    pub file: String,
    /// The file's name without its folder and ending; and its ending, in lower case.
    pub stem: String,
    pub ending: String,
    /// The sheet that notes are about.
    pub sheet: Option<String>,
    pub tables: Vec<SourceTable>,
    /// With any of these, nothing is imported.
    pub errors: Vec<Diagnostic>,
    pub totals: TotalsCache,
    notes: Vec<Note>,
}

impl Findings {
    pub fn new(name: &str) -> Self {
        let path = std::path::Path::new(name);
        let part = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        let file = called(name).into();
        Self {
            file,
            stem: part(path.file_stem()),
            ending: part(path.extension()).to_lowercase(),
            ..Self::default()
        }
    }

    pub fn repaired(&mut self, line: usize, message: impl Into<String>) {
        self.notes.push(self.note(NoteKind::Repaired, line, message.into()));
    }

    pub fn check(&mut self, line: usize, message: impl Into<String>) {
        self.notes.push(self.note(NoteKind::Check, line, message.into()));
    }

    pub fn left_out(&mut self, line: usize, message: impl Into<String>) {
        self.notes.push(self.note(NoteKind::LeftOut, line, message.into()));
    }

    pub fn error(&mut self, line: usize, message: String, help: &str) {
        let note = self.note(NoteKind::LeftOut, line, message);
        if self.errors.len() < limits::PROBLEMS {
            self.errors.push(
                Diagnostic::error(format!("{}: {}", note.place(&self.file), note.message))
                    .help(help),
            );
        }
    }

    fn note(&self, kind: NoteKind, line: usize, message: String) -> Note {
        Note { kind, line, sheet: self.sheet.clone(), message }
    }

    pub fn into_notes(mut self) -> Vec<Note> {
        let sheets: indexmap::IndexSet<_> =
            self.notes.iter().map(|note| note.sheet.clone()).collect();
        self.notes.sort_by_cached_key(|note| (sheets.get_index_of(&note.sheet), note.line));
        self.notes
            .dedup_by(|a, b| (a.line, &a.sheet, &a.message) == (b.line, &b.sheet, &b.message));
        self.notes
    }
}
