//! Tables for a spreadsheet: a title, a header and the rows, with an empty row between tables.

use super::csv;
use super::roll20::inline;
use super::tables::{ExportedTable, names};
use crate::base::escape::kept_as_text;
use crate::base::words::{joined, listed};

pub fn rows(tables: &[ExportedTable], notes: &mut Vec<String>) -> String {
    let exported = names(tables);
    for table in tables {
        table.note_cells(&exported, &[], notes);
    }
    let keyed: Vec<_> =
        tables.iter().filter(|it| it.die.is_none()).map(|it| format!("`{}`", it.name)).collect();
    if !keyed.is_empty() {
        notes.push(format!(
            "These have keys, not rolls, and will not import as the same tables: {}.",
            listed(keyed, "and")
        ));
    }
    if tables.iter().any(|table| !table.description.is_empty()) {
        notes.push("Descriptions are left out: CSV has no place for them.".into());
    }
    joined(tables.iter().map(block), "\n")
}

fn block(table: &ExportedTable) -> String {
    let mut text = csv::line([field(&table.name)]);
    text += &csv::line(table.keys.iter().chain(&table.results).map(|heading| field(heading)));
    for row in &table.rows {
        text += &csv::line(
            row.shown_keys()
                .into_iter()
                .chain(row.cells.iter().map(inline))
                .map(|text| field(&text)),
        );
    }
    text
}

/// A number that a spreadsheet shows just as it is written needs no guard.
fn field(text: &str) -> String {
    if text.parse::<i32>().is_ok_and(|number| number.to_string() == text) {
        text.into()
    } else {
        kept_as_text(text)
    }
}
