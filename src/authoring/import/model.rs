//! What every reader gives: a [`SourceTable`] if its format says which rolls each row has, or else
//! a [`Grid`].

use std::borrow::Cow;
use std::ops::Range;

use super::pattern;
use crate::base::band::Band;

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
        for letter in without_terminal_codes(words)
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
pub struct GridLine {
    pub line: usize,
    pub cells: Vec<Cell>,
}

impl GridLine {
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
    pub lines: Vec<GridLine>,
    /// Whether it is meant as a table even if its rows have no numbers.
    pub is_list: bool,
}

#[derive(Clone, Debug)]
pub struct SourceRow {
    pub line: usize,
    pub band: Band,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Default)]
pub struct SourceTable {
    pub heading: Heading,
    /// The die that the source states.
    pub die: Option<String>,
    /// A heading, perhaps empty, for each cell of a row.
    pub columns: Vec<String>,
    pub rows: Vec<SourceRow>,
}

impl SourceTable {
    /// Adds a row that takes the next `weight` rolls.
    pub fn push_weighted(&mut self, line: usize, weight: u32, cells: Vec<Cell>) {
        let taken = self.rows.last().map_or(0, |row| row.band.high());
        let band = Band::between(taken.saturating_add(1), taken.saturating_add(weight.into()));
        self.rows.push(SourceRow { line, band, cells });
    }
}

/// Text that was copied from a terminal, without the codes for its colours, links and titles.
pub fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    if !text.contains('\x1b') {
        return text.into();
    }
    pattern!(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")
        .replace_all(text, "")
}
