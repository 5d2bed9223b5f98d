//! Source texts, places in them, and where they come from.
//!
//! Nothing here touches a disk: files arrive through [`Files`]. Every line of a [`Source`] ends in
//! `\n` alone, whatever the file used.

#[cfg(feature = "import")]
mod binary;
mod bundled;
#[cfg(feature = "import")]
mod encoding;
mod files;
mod place;
#[cfg(feature = "import")]
#[allow(dead_code)]
pub mod reading;

use std::sync::{Arc, OnceLock};

use line_index::{LineIndex, WideEncoding};

#[cfg(feature = "import")]
pub use binary::Binary;
pub use bundled::bundled_rulesets;
#[cfg(feature = "import")]
pub use encoding::decode;
#[cfg(feature = "import")]
pub use encoding::decoding_warning;
#[cfg(feature = "import")]
pub use encoding::guess_encoding;
pub use files::{Address, Files, NoFiles, list_under};
pub use place::Place;

/// Why a text cannot be read if it is largely NUL, as UTF-16 is when nothing marks it as such.
pub fn unmarked_utf16(text: &str) -> Option<&'static str> {
    let is_wide = text.bytes().take(64).filter(|&byte| byte == 0).count() * 3 > text.len().min(64);
    is_wide.then_some("it looks like UTF-16 or UTF-32 with no byte order mark; save it as UTF-8")
}

/// A run of bytes in one of the loaded sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// Which source.
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// The bytes from `start` to `end`, counted from the start of this span.
    pub(crate) fn part(self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: self.start + start as u32, end: self.start + end as u32 }
    }

    /// The bytes as a range for slicing.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A rule file, or a value typed on the command line.
#[derive(Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Where a file was found.
    pub address: Option<Address>,
    /// Its text.
    pub text: String,
    lines: OnceLock<LineIndex>,
}

impl Source {
    pub(crate) fn file(address: Address, text: String) -> Self {
        let text = Self::with_plain_line_ends(text);
        Self { name: address.path.clone(), address: Some(address), text, lines: OnceLock::new() }
    }

    pub(crate) fn with_plain_line_ends(text: String) -> String {
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
    }

    pub(crate) fn typed(text: String) -> Self {
        Self { name: "typed".into(), address: None, text, lines: OnceLock::new() }
    }

    /// Whether it is a file, not something typed.
    pub fn is_file(&self) -> bool {
        self.address.is_some()
    }

    /// The line and column of a byte, counted in characters from 1.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let lines = self.lines.get_or_init(|| LineIndex::new(&self.text));
        let place =
            lines.try_line_col(offset.into()).and_then(|at| lines.to_wide(WideEncoding::Utf32, at));
        place.map_or((1, 1), |place| (place.line + 1, place.col + 1))
    }
}

/// The sources that spans point into.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    /// One source by itself, and the span of all of it.
    pub(crate) fn only(source: Source) -> (Self, Span) {
        let mut sources = Self::default();
        let whole = sources.add(source);
        (sources, whole)
    }

    /// Adds a source and gives the span of all of it.
    pub(crate) fn add(&mut self, source: Source) -> Span {
        let span = Span { file: self.0.len() as u32, start: 0, end: source.text.len() as u32 };
        self.0.push(Arc::new(source));
        span
    }

    /// The source that a span's `file` stands for.
    pub fn get(&self, file: u32) -> Option<&Arc<Source>> {
        self.0.get(file as usize)
    }

    /// Each source, the one that was asked for first.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.iter()
    }

    /// Where each of the files was found, in the same order.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.iter().filter_map(|source| source.address.as_ref())
    }

    /// The text of a span.
    pub fn text(&self, span: Span) -> &str {
        &self.0[span.file as usize].text[span.range()]
    }

    /// The file name and line of a span, if it is in a file.
    pub fn file_and_line(&self, span: Span) -> Option<(&str, u32)> {
        let source = self.get(span.file).filter(|source| source.is_file())?;
        Some((&source.name, source.line_and_column(span.start).0))
    }

    /// The comment on the lines directly above a declaration.
    pub fn description(&self, declaration: Span) -> String {
        let before = self.text(Span { start: 0, end: declaration.start, ..declaration });
        let above = before.rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix('#'));
        let mut lines: Vec<&str> = above.map(str::trim).collect();
        lines.reverse();
        lines.join(" ")
    }
}
