//! A span, with the file and line that a person would look for.

use std::fmt;

use super::{Sources, Span};

/// Where something is written. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The bytes meant.
    #[serde(skip)]
    pub span: Span,
}

impl Sources {
    /// The place of a span.
    pub fn place(&self, span: Span) -> Place {
        let (file, line) = self.file_and_line(span).unwrap_or_default();
        Place { file: file.into(), line, span }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}
