//! A reader for each format, and telling which one a text is in.

mod delimited;
mod foundry;
mod inline;
mod markdown;
mod pasted;
mod pasted_columns;
mod plain_list;
mod roll20;
mod row_start;
pub mod workbook;

use super::findings::Findings;
use crate::base::diagnostic::Diagnostic;

struct TextFormat {
    /// Given the text, and the file's ending in lower case.
    recognises: fn(&str, &str) -> bool,
    read: fn(&str, &mut Findings),
}

/// The first that recognises a text reads it, so the most distinctive come first.
const FORMATS: &[TextFormat] = &[
    TextFormat { recognises: foundry::recognises, read: foundry::read },
    TextFormat { recognises: roll20::recognises, read: roll20::read },
    TextFormat { recognises: markdown::recognises, read: markdown::read },
    TextFormat { recognises: delimited::recognises, read: delimited::read },
    TextFormat { recognises: |_, _| true, read: pasted::read },
];

pub fn text(text: &str, findings: &mut Findings) -> Result<(), Diagnostic> {
    if text.starts_with("%PDF-") || text.contains('\0') {
        let problem =
            Diagnostic::error(format!("{} is not text or an xlsx workbook", findings.file));
        return Err(problem.help("Open it, copy the tables into a text file, and import that."));
    }
    if let Some(format) = FORMATS.iter().find(|format| (format.recognises)(text, &findings.ending))
    {
        (format.read)(text, findings);
    }
    Ok(())
}

/// Finds the line of a byte.
struct LineNumbers(line_index::LineIndex);

impl LineNumbers {
    fn of(text: &str) -> Self {
        Self(line_index::LineIndex::new(text))
    }

    fn at(&self, offset: usize) -> usize {
        self.0.try_line_col((offset as u32).into()).map_or(1, |place| place.line as usize + 1)
    }
}
