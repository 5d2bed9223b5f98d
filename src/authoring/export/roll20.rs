//! The chat commands of TableExport, the Roll20 script that imports rollable tables.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::cells::{Cell, Piece};
use super::rollable::rollable;
use super::tables::{ExportedTable, exact_intervals, names};
use super::tabletop_dice::Tabletop::Roll20;
use crate::authoring::ways::ways;
use crate::base::band::Band;
use crate::base::limits;
use crate::base::words::joined;

/// What Roll20's chat expands: rolls, attributes, abilities, queries and tags.
const COMMANDS: [&str; 5] = ["[[", "@{", "%{", "?{", "<"];
/// Overlapping rows are repeated in each item that they are part of, up to this many times in all.
const MOST_REPEATS: usize = 2_000_000;

pub fn commands(tables: &[ExportedTable], notes: &mut Vec<String>) -> String {
    let tables = rollable(tables, Roll20, notes);
    let exported = names(&tables);
    let mut blocks = Vec::new();
    for table in &tables {
        let name = &table.name;
        let Some(items) = items(table) else {
            notes.push(format!("`{name}` is left out: its odds are too fine to write as weights."));
            continue;
        };
        let reached: rustc_hash::FxHashSet<usize> = items.keys().flatten().copied().collect();
        table.note_unreachable(|row| !reached.contains(&row), notes);
        table.note_cells(&exported, &COMMANDS, notes);
        if items.keys().any(|rows| rows.len() > 1) {
            notes.push(format!(
                "`{name}` has rows that come up together; each such set is joined into one item."
            ));
        }
        let mut block = format!("!import-table --{name} --show\n");
        for (rows, weight) in items {
            let text = joined(rows.iter().map(|&row| inline(&table.rows[row].cells[0])), " / ");
            block += &format!("!import-table-item --{name} --{} --{weight} --\n", escaped(&text));
        }
        blocks.push(block);
    }
    if tables
        .iter()
        .flat_map(ExportedTable::pieces)
        .any(|piece| matches!(piece, Piece::Roll(_) | Piece::Table(_)))
    {
        notes.push(
            "Roll20 shows a roll inside an item as text, unless a script such as RecursiveTable \
             rolls it."
                .into(),
        );
    }
    if !blocks.is_empty() && tables.iter().any(|table| !table.description.is_empty()) {
        notes.push("Descriptions are left out: a Roll20 table has none.".into());
    }
    blocks.join("\n")
}

/// A cell with Roll20's inline rolls, which are the usual way to write rolls in plain text.
pub fn inline(cell: &Cell) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(text) => text.clone(),
        Piece::Roll(roll) => format!("[[{}]]", roll.spelled(Roll20).unwrap_or(&roll.written)),
        Piece::Table(name) => format!("[[1t[{name}]]]"),
        Piece::Formula(text) => format!("({text})"),
    };
    cell.iter().map(piece).collect()
}

/// The script's own escapes: chat would roll brackets, and `--` starts the next argument.
fn escaped(text: &str) -> String {
    text.replace("--", "<%%-%%>").replace('[', "<%%91%%>").replace(']', "<%%93%%>")
}

/// Each set of rows that come up together, with the number of ways that it does.
fn items(table: &ExportedTable) -> Option<BTreeMap<Vec<usize>, u64>> {
    let totals = ways(&table.die.as_ref()?.written)?;
    let intervals =
        |band: &Band| exact_intervals(band).map(|(low, high)| [low, high + 1]).collect::<Vec<_>>();
    let mut edges: Vec<i64> =
        table.rows.iter().flat_map(|row| intervals(&row.band)).flatten().collect();
    edges.sort_unstable();
    edges.dedup();
    // A stretch runs from one edge up to the next, and so lies wholly in a row or wholly outside
    // it.
    let mut stretches = vec![(Vec::new(), 0_u64); edges.len()];
    let mut repeats = 0;
    for (index, row) in table.rows.iter().enumerate() {
        for interval in intervals(&row.band) {
            let [first, end] = interval.map(|edge| edges.partition_point(|&other| other < edge));
            repeats += end - first;
            if repeats > MOST_REPEATS {
                return None;
            }
            for (rows, _) in &mut stretches[first..end] {
                rows.push(index);
            }
        }
    }
    for (total, ways) in totals {
        stretches[edges.partition_point(|&edge| edge <= total).checked_sub(1)?].1 += ways;
    }
    let mut items = BTreeMap::<_, u64>::new();
    for (rows, ways) in stretches.into_iter().filter(|(_, ways)| *ways > 0) {
        *items.entry(rows).or_default() += ways;
    }
    if items.values().sum::<u64>() > limits::SIDES as u64 {
        let shared = items.values().fold(0, |shared, ways| ways.gcd(&shared));
        for ways in items.values_mut() {
            *ways /= shared;
        }
    }
    (!items.contains_key(&Vec::new())).then_some(items)
}
