//! Tables from other formats, as rule text.
//!
//! A reader for each format finds tables, `layout` makes rows of those that are only a grid of
//! cells, `repair` fits the rows to a die, and `write` spells them. The text is compiled before it
//! is given back, and whatever was mended, guessed or left out has a [`Note`].
//!
//! ```
//! let imported = dreadrule::import::from_text("omens.csv", "d6,Omen\n1-4,A raven\n6,A bell")?;
//! assert!(imported.text.contains("(no entry)"));
//! assert_eq!(imported.notes[0].line, 3);
//! # Ok::<(), dreadrule::Problems>(())
//! ```

mod bands;
mod calls;
mod column_types;
mod dates;
mod dice;
mod findings;
mod html;
mod keys;
mod layout;
mod markup;
mod model;
mod names;
mod note;
mod read;
mod repair;
mod reroll;
mod tool_dice;
mod write;

use std::mem::take;

use serde::Serialize;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;

use crate::game::Rules;
use findings::Findings;
use model::Origin;
pub use note::{Note, NoteKind};
pub(crate) use read::may_hold_tables;

/// What an import gives.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Imported {
    /// A whole rule file, formatted. It compiles.
    pub text: String,
    /// Its tables, in order.
    pub tables: Vec<Summary>,
    /// What to check against the source, in the source's order.
    pub notes: Vec<Note>,
}

/// One imported table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    /// Its name in the rule file.
    pub name: String,
    /// What the source calls it.
    pub title: String,
    /// What it rolls; empty if it is only looked up.
    pub die: String,
    /// How many rows came from the source.
    pub rows: usize,
    /// The name of its source.
    pub file: String,
    /// Where it starts in the source, from 1.
    pub line: usize,
    /// Its sheet, in a workbook.
    pub sheet: Option<String>,
}

/// A file to import.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// It hints at the format, and names a table that has no title. It may be empty.
    pub name: &'a str,
    /// Its content.
    pub bytes: &'a [u8],
    /// Whether it is only left out, with a note, if it holds no table that can be read.
    pub is_optional: bool,
}

/// Imports a file. `name` is as in an [`Input`].
pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Imported, Problems> {
    from_files(&[Input { name, bytes, is_optional: false }])
}

/// Imports text, in any format but a workbook. `name` is as in an [`Input`].
pub fn from_text(name: &str, text: &str) -> Result<Imported, Problems> {
    from_bytes(name, text.as_bytes())
}

/// Imports several files as one rule file, in which the links between their tables are calls.
pub fn from_files(inputs: &[Input]) -> Result<Imported, Problems> {
    from_files_named(inputs, Naming::default())
}

/// How to name tables that go into a file with other rules.
#[derive(Clone, Copy, Default)]
pub(crate) struct Naming<'a> {
    /// The name for the first, whatever its title.
    pub first: Option<&'a str>,
    /// The keys of the names that are not free.
    pub taken: &'a [String],
}

pub(crate) fn from_files_named(inputs: &[Input], naming: Naming) -> Result<Imported, Problems> {
    let mut findings = Findings { has_several_files: inputs.len() > 1, ..Findings::default() };
    let mut fitted = Vec::new();
    for input in inputs {
        findings.origin = Origin { file: input.name.into(), sheet: None };
        let (notes, tables) = (findings.notes.len(), fitted.len());
        let read = read::file(input.bytes, &mut findings);
        let (found, errors) = (take(&mut findings.tables), take(&mut findings.errors));
        if read.is_ok() && errors.is_empty() {
            fitted.extend(found.into_iter().filter_map(|table| repair::fit(table, &mut findings)));
        }
        if fitted.len() > tables {
            continue;
        }
        let reasons = findings.notes.split_off(notes);
        match (read, errors.first()) {
            (Err(problem), _) if input.is_optional => findings.left_out(1, problem.message),
            (_, Some((note, _))) if input.is_optional => {
                findings.left_out(note.line, format!("the whole file: {}", note.message))
            }
            _ if input.is_optional => findings.notes.extend(reasons),
            (Err(problem), _) => return Err(problem.into()),
            (_, Some(_)) => {
                let error =
                    |(note, help): &(Note, &str)| Diagnostic::error(note.placed()).help(*help);
                return Err(Problems(errors.iter().map(error).collect()));
            }
            _ => return Err(nothing_found(findings.file(), reasons)),
        }
    }
    if fitted.is_empty() {
        return Err(nothing_found("these files", findings.into_notes()));
    }
    let (text, tables) = write::file(&fitted, naming, &mut findings);
    let text = crate::language::format::format(&text)?;
    if text.len() > limits::FILE_BYTES {
        let problem = Diagnostic::error(format!(
            "The rule file cannot be made: {}",
            limits::file_too_large()
        ));
        return Err(problem.help("Import the tables a few at a time.").into());
    }
    Rules::from_text(&text)?;
    Ok(Imported { text, tables, notes: findings.into_notes() })
}

fn nothing_found(file: &str, mut notes: Vec<Note>) -> Problems {
    notes.truncate(limits::PROBLEMS);
    let problem = Diagnostic::error(format!("No table was found in {file}"))
        .help("A table is rows such as `1-3 A raven`, or a list with an entry on each line.");

    let reasons = notes.iter().map(|note| Diagnostic::warning(note.placed()));
    Problems(reasons.chain([problem]).collect())
}

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&$pattern).expect("the pattern is well formed")
        });
        &*PATTERN
    }};
}
use pattern;
