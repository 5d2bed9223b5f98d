//! Where a row may start in pasted text.

use crate::base::band::Band;

/// A line that starts with a band, and so may start a row.
#[derive(Clone)]
pub struct RowStart {
    /// Its index among the lines.
    pub at: usize,
    pub band: Band,
    /// The mark after the band; a line end if nothing follows.
    pub style: char,
    pub entry: String,
}
