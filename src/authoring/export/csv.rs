//! Writing CSV that spreadsheets read rightly in any locale.

use csv::{QuoteStyle, WriterBuilder};

use crate::base::escape::{OTHER_SEPARATORS, with_inner_guards};

/// One row. Cells of text are to have been through [`crate::base::escape::kept_as_text`].
pub fn line(cells: impl IntoIterator<Item = String>) -> String {
    let cells: Vec<String> = cells.into_iter().map(|cell| with_inner_guards(&cell)).collect();
    let may_split = cells.iter().any(|cell| cell.contains(OTHER_SEPARATORS));
    let style = if may_split { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    let mut writer =
        WriterBuilder::new().quote_style(style).buffer_capacity(256).from_writer(Vec::new());
    // It writes to memory, so no write can fail.
    _ = writer.write_record(cells);
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// What a file of this text starts with, so that Excel reads it as UTF-8. ASCII needs no mark, and
/// scripts want none.
pub fn byte_order_mark(text: &str) -> &'static str {
    if text.is_ascii() { "" } else { "\u{feff}" }
}
