//! The row that would fill a gap in a table.

use super::body::Body;
use super::cases::{CaseSet, Key};
use crate::base::band::Band;
use crate::base::diagnostic::Fix;
use crate::base::words::joined;
use crate::engine::graph::Kind;

/// A result still to be written. No type of cell can read it, not even text, where it is a broken
/// hole.
pub(super) const UNFILLED: &str = "{fill in}";

impl Body<'_> {
    pub(super) fn row_for(&self, case_set: &CaseSet, gap: &[Band]) -> Fix {
        let keys = case_set
            .keys
            .iter()
            .zip(gap)
            .map(|(key, band)| self.key_text(key, band))
            .collect::<Option<_>>();
        let later = case_set.cases.iter().position(|case| case.keys[0].low() > gap[0].low());
        Fix::AddRow {
            above: if keys.is_some() { later.map(|case| case_set.labels[case].row) } else { None },
            keys: keys.unwrap_or_else(|| vec!["otherwise".into()]),
            results: vec![UNFILLED.into(); self.results.len()],
        }
    }

    /// A key's cell, in full; `None` for "any other text".
    fn key_text(&self, key: &Key, band: &Band) -> Option<String> {
        let words = |band: Band| self.vocabulary().band_words(key.typed.kind(), &band);
        Some(match key.typed.kind() {
            Kind::Text if band.contains(-1) => return None,
            Kind::Text => {
                let mut texts: Vec<_> =
                    key.texts.iter().filter(|(_, place)| band.contains(**place)).collect();
                texts.sort_by_key(|(_, place)| **place);
                joined(texts.iter().map(|(text, _)| format!("\"{text}\"")), ", ")
            }
            Kind::Number => joined(
                band.intervals().iter().map(|&(low, high)| words(Band::between(low, high))),
                ", ",
            ),
            Kind::Named(_) | Kind::Flag => joined(band.values().map(Band::only).map(words), ", "),
            _ => return None,
        })
    }
}
