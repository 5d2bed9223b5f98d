//! What every reader gives: a [`SourceTable`] if its format says which rolls each row has, or else
//! a [`Grid`].

use std::borrow::Cow;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use super::pattern;
use crate::base::band::Band;
use crate::base::words::{clipped, joined};

pub const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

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
    Link(Link),
}

/// A link, which is a call if it is to a table that is imported too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// The file that it names, without folder or ending; empty for its own.
    pub page: String,
    /// What it calls a place in that file, or a table anywhere.
    pub ids: Vec<String>,
    pub to: Linked,
}

/// What the source says that a link is to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Linked {
    Table,
    /// Something in a tabletop's compendium, which may be a table.
    Entry,
    #[default]
    Page,
}

impl Link {
    pub fn by_id(ids: impl IntoIterator<Item = String>, to: Linked) -> Self {
        Self { page: String::new(), ids: ids.into_iter().collect(), to }
    }

    /// From an address such as `tables/Spice.md#^rare`. One on the web leads to no table.
    pub fn by_address(address: &str, to: Linked) -> Self {
        if address.contains("://") {
            return Self::default();
        }
        let address = address.replace("%20", " ");
        let (path, anchor) = address.split_once(['#', '^']).unwrap_or((&address, ""));
        let page = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let anchor = anchor.rsplit(['#', '^']).next().filter(|anchor| !anchor.is_empty());
        let page = pattern!(r"(?i)\.(md|html?)$").replace(page, "").into();
        Self { page, ids: anchor.map(Into::into).into_iter().collect(), to }
    }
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

    /// Adds words that stand above the line, such as a footnote's number.
    pub fn push_raised(&mut self, words: &str) {
        let raised = |letter: char| "0123456789".find(letter).and_then(|at| RAISED.chars().nth(at));
        self.push(&String::from_iter(words.chars().map(|it| raised(it).unwrap_or(it))));
    }

    /// Takes off so many bytes.
    pub fn drop_start(&mut self, bytes: usize) {
        self.text.drain(..bytes);
        self.marks.retain(|(at, _)| at.start >= bytes);
        self.marks.iter_mut().for_each(|(at, _)| *at = at.start - bytes..at.end - bytes);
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

/// A file, and its sheet if it is a workbook.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Empty for pasted text.
    pub file: Rc<str>,
    pub sheet: Option<String>,
}

impl Origin {
    /// The file's name without its folder and ending.
    pub fn stem(&self) -> &str {
        Path::new(&*self.file).file_stem().and_then(OsStr::to_str).unwrap_or_default()
    }
}

/// What the source says around a table.
#[derive(Clone, Debug, Default)]
pub struct Heading {
    pub origin: Origin,
    pub line: usize,
    pub title: String,
    /// The heading above the title, which tells apart tables of one title.
    pub section: String,
    /// What links call the table.
    pub ids: Vec<String>,
    /// The prose just above, which may name the die.
    pub lead: String,
    /// Whether its section is about more than the table, so that a link there is not to it.
    pub is_in_prose: bool,
    /// Descriptions and footnotes, kept as comments.
    pub remarks: Vec<String>,
}

impl Heading {
    pub fn bytes(&self) -> usize {
        let texts = [&self.title, &self.section, &self.lead].into_iter();
        texts.chain(&self.ids).chain(&self.remarks).map(String::len).sum()
    }

    /// What a note calls its table.
    pub fn called(&self) -> String {
        if self.title.is_empty() {
            "the table".into()
        } else {
            format!("`{}`", clipped(&self.title))
        }
    }
}

/// A row of a [`Grid`].
#[derive(Clone, Debug, Default)]
pub struct GridLine {
    pub line: usize,
    pub cells: Vec<Cell>,
    /// Whether the format marks it as a header.
    pub is_header: bool,
}

impl GridLine {
    pub fn new(line: usize, cells: Vec<Cell>) -> Self {
        Self { line, cells, is_header: false }
    }

    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).cloned().unwrap_or_default()
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }

    pub fn words(&self) -> String {
        joined(self.filled(), " ")
    }
}

/// Cells as they lie in the source, with any title and header rows.
#[derive(Debug, Default)]
pub struct Grid {
    pub heading: Heading,
    pub lines: Vec<GridLine>,
    /// Whether it is meant as a table even if its rows have no numbers.
    pub is_list: bool,
    /// Whether its format cannot tell a header from an entry.
    pub is_unmarked: bool,
}

#[derive(Clone, Debug)]
pub struct SourceRow {
    pub line: usize,
    /// In a table of two keys, the band of the first.
    pub outer: Option<Band>,
    pub band: Band,
    pub cells: Vec<Cell>,
}

impl SourceRow {
    pub fn new(line: usize, band: Band, cells: Vec<Cell>) -> Self {
        Self { line, outer: None, band, cells }
    }
}

/// What the source says of a column of bands.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Key {
    #[default]
    Rolled,
    Die(String),
    /// A program's dice. Its bands mean just what they say, and it rolls again where none matches.
    Formula(String),
    /// A heading such as `Level`, which does not say that anything is rolled.
    Named(String),
}

#[derive(Debug, Default)]
pub struct SourceTable {
    pub heading: Heading,
    /// In a table of two keys, the first.
    pub outer: Option<Key>,
    pub key: Key,
    /// A heading, perhaps empty, for each cell of a row.
    pub columns: Vec<String>,
    pub rows: Vec<SourceRow>,
    /// Whether a row that has come up stays out.
    pub is_deck: bool,
}

impl SourceTable {
    pub fn bytes(&self) -> usize {
        let cells = self.rows.iter().flat_map(|row| &row.cells).map(|cell| &cell.text);
        self.heading.bytes() + cells.chain(&self.columns).map(String::len).sum::<usize>()
    }

    /// Adds a row that takes the next `weight` rolls.
    pub fn push_weighted(&mut self, line: usize, weight: u32, cells: Vec<Cell>) {
        let taken = self.rows.last().map_or(0, |row| row.band.high());
        let band = Band::between(taken.saturating_add(1), taken.saturating_add(weight.into()));
        self.rows.push(SourceRow::new(line, band, cells));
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
