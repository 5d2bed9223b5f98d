//! What every reader gives: a [`Table`] if its format says which rolls each row has, or else a
//! [`Grid`].

use std::ops::Range;

use super::dice::Totals;
use super::{Note, NoteKind};
use crate::base::band::Band;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

/// Text on one line, as a reader of the source sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// The parts of `text` that are more than words, in order.
    pub marks: Vec<(Range<usize>, Mark)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// Dice to roll, if the language can.
    Roll(String),
    /// A link, which is a call if one of `ids` is a table's. `to_table` if the source says that it
    /// is to a table.
    Link { ids: Vec<String>, to_table: bool },
}

impl Cell {
    pub fn plain(text: &str) -> Self {
        let mut cell = Self::default();
        cell.push(text);
        cell.trimmed()
    }

    /// Adds words, with one space for each run of spaces, line ends and control characters.
    pub fn push(&mut self, words: &str) {
        for letter in super::without_terminal_codes(words)
            .chars()
            .filter(|letter| !matches!(letter, '\u{ad}' | '\u{200b}' | '\u{feff}'))
        {
            if !letter.is_whitespace() && !letter.is_control() {
                self.text.push(letter);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    pub fn push_marked(&mut self, words: &str, mark: Mark) {
        let start = self.text.len();
        self.push(words.trim());
        self.marks.push((start..self.text.trim_end().len().max(start), mark));
    }

    /// Adds `other`, after `between` if both have words.
    pub fn append(&mut self, between: &str, other: &Cell) {
        if !self.is_empty() && !other.is_empty() {
            self.push(between);
        }
        let start = self.text.len();
        self.marks.extend(
            other.marks.iter().map(|(at, mark)| (start + at.start..start + at.end, mark.clone())),
        );
        self.text += &other.text;
    }

    pub fn trimmed(mut self) -> Self {
        self.text.truncate(self.text.trim_end().len());
        self.marks.retain(|(at, _)| !at.is_empty() && at.end <= self.text.len());
        self
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// What the source says around a table.
#[derive(Clone, Debug, Default)]
pub struct Heading {
    pub line: usize,
    pub sheet: Option<String>,
    pub title: String,
    /// The heading above the title, which tells apart tables of one title.
    pub section: String,
    /// What links call the table.
    pub ids: Vec<String>,
    /// The prose just above, which may name the die.
    pub lead: String,
    /// Descriptions and footnotes, kept as comments.
    pub remarks: Vec<String>,
}

/// A row of a [`Grid`].
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub line: usize,
    pub cells: Vec<Cell>,
}

impl Line {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }

    pub fn words(&self) -> String {
        crate::base::words::joined(self.filled(), " ")
    }
}

/// Cells as they lie in the source, with any title and header rows.
#[derive(Debug, Default)]
pub struct Grid {
    pub heading: Heading,
    pub lines: Vec<Line>,
    /// Whether it is meant as a table even if its rows have no numbers.
    pub is_list: bool,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    pub band: Band,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Default)]
pub struct Table {
    pub heading: Heading,
    /// The die that the source states.
    pub die: Option<String>,
    /// A heading, perhaps empty, for each cell of a row.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

impl Table {
    /// Adds a row that takes the next `weight` rolls.
    pub fn push_weighted(&mut self, line: usize, weight: u32, cells: Vec<Cell>) {
        let taken = self.rows.last().map_or(0, |row| row.band.high());
        let band = Band::between(taken.saturating_add(1), taken.saturating_add(weight.into()));
        self.rows.push(Row { line, band, cells });
    }
}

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
    pub tables: Vec<Table>,
    /// With any of these, nothing is imported.
    pub errors: Vec<Diagnostic>,
    pub totals: Totals,
    notes: Vec<Note>,
}

impl Findings {
    pub fn new(name: &str) -> Self {
        let path = std::path::Path::new(name);
        let part = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        let file = super::called(name).into();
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
