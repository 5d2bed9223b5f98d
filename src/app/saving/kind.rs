//! What kind of file lies at a path: by what it holds, and by its ending where that does not tell.

use std::fmt;
use std::fs::{
    File, {self},
};
use std::io::{
    Read, {self},
};
use std::path::Path;

use crate::authoring::export::Format;
use crate::base::limits;
use crate::base::source::{Binary, Source, Sources, decode};
use crate::language::syntax;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Rules,
    Export(Format),
    /// A campaign, as `export` writes it.
    CampaignJson,
    /// JSON that is broken, so that only its ending speaks for it.
    BrokenJson,
    Binary(Binary),
    Empty,
    Other,
}

impl Kind {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        // A link's own ending says nothing about the file that it leads to.
        let path = fs::canonicalize(path)?;
        if !path.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let mut bytes = Vec::new();
        File::open(&path)?.take(limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
        if let Some(binary) = Binary::of(&bytes) {
            return Ok(Self::Binary(binary));
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(Self::of_text(decode(&bytes).trim_start(), &ending))
    }

    fn of_text(text: &str, ending: &str) -> Self {
        let starts_with = |start: &str| {
            text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        };
        match ending {
            _ if text.contains('\0') => Self::Other,
            "rule" => Self::Rules,
            "campaign" => Self::Other,
            _ if text.is_empty() => Self::Empty,
            _ if is_rules(text) => Self::Rules,
            _ if starts_with("<!doctype html") || starts_with("<html") => {
                Self::Export(Format::Html)
            }
            _ if starts_with("!import-table") => Self::Export(Format::Roll20),
            _ if is_campaign_json(text) => Self::CampaignJson,
            _ if text.starts_with(['{', '['])
                && let Ok(json) = serde_json::from_str::<serde_json::Value>(text) =>
            {
                let first = json.get(0).unwrap_or(&json);
                if first["results"].is_array() {
                    Self::Export(Format::Foundry)
                } else {
                    Self::Other
                }
            }
            _ if is_sheet(text) => Self::Export(Format::Markdown),
            _ if is_exported_csv(text) => Self::Export(Format::Csv),
            "csv" => Self::Export(Format::Csv),
            "md" | "markdown" => Self::Export(Format::Markdown),
            "html" | "htm" => Self::Export(Format::Html),
            "json" => Self::BrokenJson,
            _ => Self::Other,
        }
    }

    /// Whether a file of this kind may take the place of one of the `old` kind.
    pub fn replaces(self, old: Self) -> bool {
        match old {
            Self::Empty => true,
            Self::BrokenJson => matches!(self, Self::CampaignJson | Self::Export(Format::Foundry)),
            _ => self == old,
        }
    }
}

fn is_rules(text: &str) -> bool {
    let (sources, whole) = Sources::only(Source::typed(Source::with_plain_line_ends(text.into())));
    let mut problems = Vec::new();
    let file = syntax::file(sources.text(whole), whole, &mut problems);
    problems.is_empty() && !(file.declarations.is_empty() && file.imports.is_empty())
}

/// Told by its start, since the whole may be too long to read.
fn is_campaign_json(text: &str) -> bool {
    let start: String = text.chars().filter(|letter| !letter.is_whitespace()).take(64).collect();
    start.starts_with(r#"{"format":"#) && start.contains(r#","seed":"#)
}

/// Markdown with a title, and a section or a table.
fn is_sheet(text: &str) -> bool {
    text.starts_with("# ") && (text.contains("\n\n## ") || text.contains("\n|---|"))
}

/// A table's name alone, and then a header and a row that are as wide as each other.
fn is_exported_csv(text: &str) -> bool {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows: Vec<_> = reader.records().take(3).flatten().collect();
    let [title, header, row] = &rows[..] else { return false };
    let is_name = title[0].chars().all(|letter| letter.is_alphanumeric() || "_'".contains(letter));
    // In prose a space follows a comma.
    title.len() == 1
        && is_name
        && header.len() > 1
        && header.len() == row.len()
        && !header[1].starts_with(' ')
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Binary(binary) => return binary.fmt(f),
            Self::Rules => "a rule file",
            Self::Export(Format::Markdown) => "a Markdown file",
            Self::Export(Format::Html) => "an HTML file",
            Self::Export(Format::Foundry) => "a file of Foundry tables",
            Self::Export(Format::Roll20) => "a file of Roll20 commands",
            Self::Export(Format::Csv) => "a CSV file",
            Self::CampaignJson => "an exported campaign",
            Self::BrokenJson => "a JSON file",
            Self::Empty => "an empty file",
            Self::Other => "a file of another kind",
        })
    }
}
