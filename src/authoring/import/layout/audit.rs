//! A check of what was made of a grid: each cell's words are in a table, or its line has a note.
//! It looks only at the grid and the result, and not at how the one became the other.

use rustc_hash::FxHashSet;

use super::{is_blank, is_key, is_weights};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Grid, GridLine, Key, SourceTable};
use crate::authoring::import::{NoteKind, dice};
use crate::base::words::clipped;

pub struct Audit {
    lines: Vec<GridLine>,
    /// How many there were before the grid was read.
    tables: usize,
    notes: usize,
}

impl Audit {
    pub fn of(grid: &Grid, findings: &Findings) -> Self {
        Self {
            lines: grid.lines.clone(),
            tables: findings.tables.len(),
            notes: findings.notes.len(),
        }
    }

    pub fn report(self, findings: &mut Findings) {
        let tables = &findings.tables[self.tables..];
        if tables.is_empty() {
            return;
        }
        let kept = FxHashSet::from_iter(tables.iter().flat_map(texts).flat_map(words));
        let notes =
            findings.notes[self.notes..].iter().filter(|note| note.kind == NoteKind::LeftOut);
        let noted = FxHashSet::from_iter(notes.map(|note| note.line));
        let is_kept = |word: &str| kept.contains(word) || dice::is_heading(word);
        let is_read = |cell: &str| is_blank(cell) || is_key(cell) || is_weights(cell);
        let is_lost = |cell: &&str| {
            !(words(cell).all(is_kept) || words(&dice::without(cell)).all(is_kept) || is_read(cell))
        };
        let lost = self.lines.iter().filter(|line| !noted.contains(&line.line));
        let lost = lost
            .flat_map(|line| line.filled().filter(is_lost).map(|cell| (line.line, clipped(cell))));
        for (line, cell) in Vec::from_iter(lost) {
            findings.left_out(line, format!("the cell `{cell}`, which has no place in the table"));
        }
    }
}

/// Numbers and dice are spelled afresh in a key, so only letters are compared.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !word.contains(|letter: char| letter.is_ascii_digit()))
}

fn texts(table: &SourceTable) -> impl Iterator<Item = &str> {
    let names = table.outer.iter().chain([&table.key]).filter_map(|key| match key {
        Key::Named(name) => Some(name),
        Key::Rolled | Key::Die(_) | Key::Formula(_) => None,
    });
    let cells = table.rows.iter().flat_map(|row| &row.cells).map(|cell| &cell.text);
    let around = table.heading.remarks.iter().chain([&table.heading.title]).chain(&table.columns);
    around.chain(names).chain(cells).map(String::as_str)
}
