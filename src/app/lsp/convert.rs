//! Between the protocol's addresses and positions, and paths and bytes.

use std::ops::Range;

use line_index::{LineIndex, WideEncoding};
use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path of a `file:` address. Editors differ in what they escape, so any character may stand
/// for itself.
pub fn path_of(uri: &Uri) -> Option<String> {
    let rest = uri.0.strip_prefix("file:")?;
    let local = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//"))
        .filter(|path| path.starts_with('/'));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8().ok()?;
    let from_drive = path.trim_start_matches('/');
    let has_drive = cfg!(windows) && from_drive.as_bytes().get(1) == Some(&b':');
    Some(if has_drive { from_drive } else { &path }.into())
}

pub fn uri_of(path: &str) -> Uri {
    let path = if cfg!(windows) {
        path.trim_start_matches(r"\\?\").replace('\\', "/")
    } else {
        path.into()
    };
    let slashes =
        &"///"[..if path.starts_with("//") { 0 } else { 3 - usize::from(path.starts_with('/')) }];
    format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED)).into()
}

/// The byte at a position. One past the end of its line, or of the text, means that end.
pub fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let mut units = 0;
    let before = text[start..].chars().take_while(|&letter| {
        units += letter.len_utf16();
        letter != '\n' && units <= position.character as usize
    });
    start + before.map(char::len_utf8).sum::<usize>()
}

/// Turns bytes of one text into lines and UTF-16 columns.
pub struct Positions(LineIndex);

impl Positions {
    pub fn of(text: &str) -> Self {
        Self(LineIndex::new(text))
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        let position = |offset: usize| {
            let at = self
                .0
                .try_line_col((offset as u32).into())
                .and_then(|at| self.0.to_wide(WideEncoding::Utf16, at));
            at.map_or_else(Position::default, |at| Position::new(at.line, at.col))
        };
        lsp_types::Range::new(position(bytes.start), position(bytes.end))
    }
}
