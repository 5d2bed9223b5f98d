//! Telling files that are not text by their first bytes, whatever they are called.

use std::fmt;

/// A file that is not plain text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Campaign,
    /// Any other, by the ending that such files have.
    Other(&'static str),
}

impl Binary {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if encoding_rs::Encoding::for_bom(bytes).is_some() {
            return None;
        }
        match infer::get(bytes)?.extension() {
            // SQLite keeps the application's id here.
            "sqlite" if bytes.get(68..72) == Some(b"DRED") => Some(Self::Campaign),
            ending @ ("pdf" | "rtf") => Some(Self::Other(ending)),
            // Some signatures, such as `BM`, can also start a text.
            ending => bytes.contains(&0).then_some(Self::Other(ending)),
        }
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Campaign => write!(f, "a campaign"),
            Self::Other("sqlite") => write!(f, "another program's database"),
            Self::Other(ending @ ("xlsx" | "xls" | "ods")) => write!(f, "a spreadsheet ({ending})"),
            Self::Other(ending @ ("docx" | "doc" | "odt" | "rtf")) => {
                write!(f, "a word processor's file ({ending})")
            }
            Self::Other("pdf") => write!(f, "a PDF"),
            Self::Other("zip") => write!(f, "a zip archive, as docx and xlsx files also are"),
            Self::Other(ending) => write!(f, "a .{ending} file"),
        }
    }
}
