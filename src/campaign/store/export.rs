//! The whole of a campaign as one JSON document, written a row at a time.

use serde_json::{Value, json};

use super::{Campaign, FORMAT};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::campaign::Status;

/// Each list of the document, and its query. The columns after the checksum become fields.
const LISTS: [(&str, &str); 4] = [
    ("entries", "SELECT json, checksum, added FROM entries WHERE live ORDER BY number"),
    (
        "other_versions",
        "SELECT json, checksum, added, replaced FROM entries WHERE NOT live ORDER BY id",
    ),
    ("turns", "SELECT json, checksum, id FROM turns ORDER BY id"),
    ("rulebooks", "SELECT json, checksum, id FROM rulebooks ORDER BY id"),
];

impl Campaign {
    /// Gives `write` the document piece by piece, so that its size does not matter.
    pub fn export(&mut self, mut write: impl FnMut(&str)) -> Result<(), Problems> {
        self.within(false, |history| {
            // Damage is found before anything is written.
            history.rows.backwards(|_: serde::de::IgnoredAny| true)?;
            for (_, query) in &LISTS[1..] {
                history.rows.visit(query, [], |_: serde::de::IgnoredAny, _| Ok::<_, Diagnostic>(true))?;
            }
            let (head, rules) = (history.head.clone(), history.rules()?);
            let status = Status::of(&head.ledger, &rules, &[])?;
            let opening = json!({
                "format": FORMAT, "seed": head.seed, "turn": head.turn, "clock_seconds": status.clock_seconds, "rules": status.rules,
                "options": status.options, "party": status.party, "characters": status.characters, "ledger": head.ledger,
            });
            write(opening.to_string().strip_suffix('}').unwrap_or_default());
            for (name, query) in LISTS {
                write(&format!(",\n\"{name}\":["));
                let mut separator = "\n";
                history.rows.visit(query, [], |mut value: Value, row| {
                    for (index, column) in row.as_ref().column_names().enumerate().skip(2) {
                        value[column] = json!(row.get::<_, Option<i64>>(index).ok());
                    }
                    write(&format!("{}{value}", std::mem::replace(&mut separator, ",\n")));
                    Ok::<_, Diagnostic>(true)
                })?;
                write("]");
            }
            write("}\n");
            Ok(())
        })
    }
}
