//! The tables, notes and errors that an import has gathered so far.

use super::dice::TotalsCache;
use super::model::{Origin, SourceTable};
use super::note::{Note, NoteKind, called};

use crate::base::limits;

/// All that an import has found so far.
#[derive(Default)]
pub struct Findings {
    /// What is being read, and notes are about.
    pub origin: Origin,
    pub has_several_files: bool,
    pub tables: Vec<SourceTable>,
    /// Why the file that is being read is refused, each with some help.
    pub errors: Vec<(Note, &'static str)>,
    /// The text in all the tables so far.
    pub bytes: usize,
    pub totals: TotalsCache,
    pub notes: Vec<Note>,
}

impl Findings {
    /// What messages call the source.
    pub fn file(&self) -> &str {
        called(&self.origin.file)
    }

    /// What a table with no heading is called before its columns' headings are looked at.
    pub fn title(&self) -> &str {
        if self.has_several_files { self.origin.stem() } else { "" }
    }

    pub fn add(&mut self, mut table: SourceTable) {
        table.heading.origin = self.origin.clone();
        self.bytes += table.bytes();
        self.tables.push(table);
    }

    /// Whether the tables so far fit, and one of up to so many bytes may be made. If not, the
    /// file is refused.
    pub fn has_room(&mut self, line: usize, bytes: usize) -> bool {
        let has_room = bytes <= limits::REPEATED_BYTES && self.bytes <= limits::IMPORT_BYTES;
        if !has_room && self.errors.is_empty() {
            let message = "This table is too large, with all that its rows may repeat".into();
            self.error(line, message, "Shorten its longest cells, or import less at a time.");
        }
        has_room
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

    pub fn error(&mut self, line: usize, message: String, help: &'static str) {
        if self.errors.len() < limits::PROBLEMS {
            self.errors.push((self.note(NoteKind::LeftOut, line, message), help));
        }
    }

    fn note(&self, kind: NoteKind, line: usize, message: String) -> Note {
        let Origin { file, sheet } = self.origin.clone();
        Note { kind, file: file.to_string(), line, sheet, message }
    }

    pub fn into_notes(mut self) -> Vec<Note> {
        let origin = |note: &Note| (note.file.clone(), note.sheet.clone());
        let sheets: indexmap::IndexSet<_> = self.notes.iter().map(origin).collect();
        self.notes.sort_by_cached_key(|note| {
            (note.file.clone(), sheets.get_index_of(&origin(note)), note.line)
        });
        self.notes.dedup();
        self.notes
    }
}
