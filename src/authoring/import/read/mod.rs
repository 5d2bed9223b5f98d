//! A reader for each format, and telling which one a text is in.

mod delimited;
mod foreign;
mod foundry;
mod foundry_json;
mod foundry_yaml;
mod inline;
mod markdown;
mod open_document;
mod page;
mod pasted;
mod pasted_columns;
mod plain_list;
mod roll20;
mod row_start;
mod ruled;
mod sheet;
mod web_page;
mod workbook;

use std::path::Path;

use super::findings::Findings;
use super::model::without_terminal_codes;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::{Binary, Source, decode, decoding_warning};
use crate::base::words::grouped;

struct TextFormat {
    /// Given the text, and the file's ending in lower case.
    recognises: fn(&str, &str) -> bool,
    read: fn(&str, &mut Findings),
}

/// The first that recognises a text reads it, so the most distinctive come first.
const FORMATS: &[TextFormat] = &[
    TextFormat { recognises: foundry_json::recognises, read: foundry_json::read },
    TextFormat { recognises: foundry_yaml::recognises, read: foundry_yaml::read },
    TextFormat { recognises: roll20::recognises, read: roll20::read },
    TextFormat { recognises: web_page::recognises, read: web_page::read },
    TextFormat { recognises: markdown::recognises, read: markdown::read },
    TextFormat { recognises: foreign::recognises, read: foreign::refuse },
    TextFormat { recognises: delimited::recognises, read: delimited::read },
    TextFormat { recognises: |_, _| true, read: pasted::read },
];

const ENDINGS: &[&str] = &[
    "md", "markdown", "html", "htm", "xhtml", "csv", "tsv", "txt", "text", "json", "db", "yaml",
    "yml", "xlsx", "xlsm", "xls", "ods",
];
const ADVICE: &str = "Open it, copy the tables into a spreadsheet or a text file, and import that.";

/// Whether a file's name has the ending of a format that is read.
pub fn may_hold_tables(name: &str) -> bool {
    ENDINGS.contains(&ending(name).as_str())
}

/// In lower case. `Table 1.2 Omens` has none.
fn ending(name: &str) -> String {
    let ending = Path::new(name).extension().and_then(|it| it.to_str()).unwrap_or_default();
    let is_word = ending.starts_with(char::is_alphabetic) && !ending.contains(' ');
    if is_word { ending.to_lowercase() } else { String::new() }
}

pub fn file(bytes: &[u8], findings: &mut Findings) -> Result<(), Diagnostic> {
    let (binary, file) = (Binary::of(bytes), findings.file().to_owned());
    if workbook::recognises(bytes) && !matches!(binary, Some(Binary::Other("docx" | "odt"))) {
        return workbook::read(bytes, findings);
    }
    let text = decode(bytes);
    if binary.is_some() || text.contains('\0') {
        let kind = binary.map_or(String::new(), |binary| format!("{binary}, "));
        return Err(
            Diagnostic::error(format!("{file} is {kind}not text or a spreadsheet")).help(ADVICE)
        );
    }
    if let Some(warning) = decoding_warning(bytes) {
        let line = 1 + text.lines().position(|line| !line.is_ascii()).unwrap_or(0);
        findings.check(line, format!("this {warning}"));
    }
    let text = Source::with_plain_line_ends(
        without_terminal_codes(text.trim_start_matches('\u{feff}')).into(),
    );
    if text.matches('\n').count() > limits::IMPORT_LINES
        || text.matches([',', ';', '\t', '|', '<']).count() > limits::PIECES
    {
        let (lines, cells) = (grouped(limits::IMPORT_LINES), grouped(limits::PIECES));
        let problem =
            Diagnostic::error(format!("{file} has more than {lines} lines or {cells} cells"));
        return Err(problem.help("Import the tables a few at a time."));
    }
    // Text from a chat may come whole in one block of code.
    let fenced = text.strip_prefix("```").and_then(|it| it.trim_end().strip_suffix("```"));
    let fenced = fenced.filter(|inner| !inner.contains("```"));
    let text = fenced.map_or(&*text, |inner| inner.trim_start_matches(char::is_alphanumeric));
    let ending = ending(&findings.origin.file);
    let is_typed = matches!(ending.as_str(), "" | "md" | "markdown" | "txt" | "text");
    let text = &*if is_typed { ruled::as_pipe_tables(text) } else { text.into() };
    if let Some(format) = FORMATS.iter().find(|format| (format.recognises)(text, &ending)) {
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
