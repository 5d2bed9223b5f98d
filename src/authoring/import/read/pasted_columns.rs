//! Finding the columns of pasted rows, which have only spaces between them.

use super::row_start::RowStart;
use crate::authoring::import::model::{Cell, GridLine};
use crate::authoring::import::{bands, dice};
use crate::base::band::Band;

/// The most range columns, or halves, that are looked for.
const WIDEST: usize = 12;

type Cells = Vec<Vec<String>>;

/// The header and rows as lines of a grid.
pub fn split(
    header: &str,
    rows: &[RowStart],
    header_line: usize,
    cell: fn(&str) -> Cell,
) -> Vec<GridLine> {
    let dice: Vec<_> = dice::written().find_iter(header).collect();
    let (cells, mut headings) = match range_columns(rows) {
        Some(cells) => {
            let headings = range_headings(header, cells[0].len() - 1);
            (cells, headings)
        }
        None => {
            let ends = dice.iter().skip(1).map(|die| die.start()).chain([header.len()]);
            let headings = dice
                .iter()
                .zip(ends)
                .flat_map(|(die, end)| [die.as_str(), &header[die.end()..end]]);
            (side_by_side(rows, dice.len()), headings.map(String::from).collect())
        }
    };
    headings.resize(cells[0].len(), String::new());
    if headings[0].is_empty() {
        headings[0] = "Roll".into();
    }
    let lines = [header_line].into_iter().chain(rows.iter().map(|row| row.at + 1));
    let line = |(line, cells): (usize, Vec<String>)| GridLine {
        is_header: false,
        line,
        cells: cells.iter().map(|text| cell(text)).collect(),
    };
    lines.zip([headings].into_iter().chain(cells)).map(line).collect()
}

/// `d% Melee Missile Bonus` names each range column with a word.
fn range_headings(header: &str, columns: usize) -> Vec<String> {
    let (die, words) = (dice::named_in(header).unwrap_or_default(), dice::without(header));
    let mut words: Vec<String> = words.splitn(columns + 1, ' ').map(String::from).collect();
    if words.len() <= columns {
        words = (1..=columns).map(|column| format!("column {column}")).collect();
    }
    words[0] = format!("{die} {}", words[0]);
    words
}

/// Rows such as `01-40 01-46 Sword`. Each band goes to the column that it continues, since a blank
/// leaves no trace.
fn range_columns(rows: &[RowStart]) -> Option<Cells> {
    let start = rows[0].band.low();
    let (mut highs, mut read) = (Vec::<i64>::new(), Vec::new());
    for row in rows {
        let (mut keys, mut next, mut entry) =
            (Vec::new(), Some((row.band.clone(), row.entry.as_str())), "");
        while let Some((band, rest)) = next.take() {
            let column =
                (keys.len()..highs.len()).find(|&column| bands::follows(highs[column], &band));
            let is_new = band.low() == start && highs.len() < WIDEST;
            let Some(column) =
                column.or(is_new.then_some(highs.len())).or(keys.is_empty().then_some(0))
            else {
                break;
            };
            highs.resize(highs.len().max(column + 1), 0);
            highs[column] = band.high();
            keys.resize(column, String::new());
            keys.push(bands::spelled(&band));
            entry = rest;
            next = bands::leading(rest)
                .filter(|(.., rest)| !rest.is_empty())
                .map(|(_, band, rest)| (band, rest));
        }
        read.push((keys, entry));
    }
    let differ = read.iter().any(|(keys, _)| keys.iter().any(|key| *key != keys[0]));
    let row = |(mut keys, entry): (Vec<String>, &str)| {
        keys.resize(highs.len(), String::new());
        keys.push(entry.into());
        keys
    };
    (highs.len() > 1 && differ && highs.iter().all(|&high| high == highs[0]))
        .then(|| read.into_iter().map(row).collect())
}

/// Rows such as `1 Fog 4 Sleet`: halves of one table or, under a header with several `dice`,
/// several tables.
fn side_by_side(rows: &[RowStart], dice: usize) -> Cells {
    let mut cells: Cells =
        rows.iter().map(|row| vec![bands::spelled(&row.band), row.entry.clone()]).collect();
    let mut column: Vec<Option<Band>> = rows.iter().map(|row| Some(row.band.clone())).collect();
    for split in 1..WIDEST {
        let (low, high) = bands::reach(column.iter().flatten());
        let first_high = column[0].as_ref().map(Band::high);
        let is_spaced = column
            .iter()
            .flatten()
            .nth(1)
            .zip(first_high)
            .is_some_and(|(second, high)| !bands::follows(high, second));
        let is_stated = split < dice;
        let found = (next_column(&cells, &column, Some(high), is_stated))
            .or_else(|| {
                is_stated
                    .then(|| next_column(&cells, &column, Some(low.saturating_sub(1)), true))
                    .flatten()
            })
            .or_else(|| is_spaced.then(|| next_column(&cells, &column, None, false)).flatten());
        let Some(found) = found else { break };
        for ((cells, band), (own, ending)) in cells.iter_mut().zip(&mut column).zip(found) {
            cells.truncate(cells.len() - 2);
            cells.extend(ending);
            *band = own;
        }
    }
    cells
}

/// For each row, the band that its last entry holds, and the four cells that then end the row. The
/// bands run on from `high`; without it, each follows the one to its left.
fn next_column(
    cells: &Cells,
    left: &[Option<Band>],
    mut high: Option<i64>,
    is_stated: bool,
) -> Option<Vec<(Option<Band>, [String; 4])>> {
    let (mut found, mut left_high) = (Vec::new(), i64::MIN);
    for (cells, left) in cells.iter().zip(left) {
        let [.., key, entry] = &cells[..] else { return None };
        let is_next = |band: &Band| {
            high.or(left.as_ref().map(Band::high)).is_some_and(|high| bands::follows(high, band))
        };
        let inside = entry.match_indices(' ').find_map(|(at, _)| {
            let (_, band, rest) = bands::leading(&entry[at + 1..])?;
            let is_entry = !rest.is_empty()
                && rest.starts_with(char::is_lowercase) <= entry.starts_with(char::is_lowercase);
            (is_next(&band) && is_entry).then(|| {
                (band.clone(), [key, &entry[..at], &bands::spelled(&band), rest].map(String::from))
            })
        });
        // Under the end of a shorter table, a line holds only the table on the right.
        let alone =
            left.clone().filter(|band| is_stated && is_next(band) && band.low() <= left_high);
        let row = inside.or(alone.map(|band| (band, ["", "", key, entry].map(String::from))));
        left_high = left_high.max(left.as_ref().map_or(i64::MIN, Band::high));
        high = high.map(|high| row.as_ref().map_or(high, |(band, _)| band.high()));
        if found.is_empty() && row.is_none() {
            return None;
        }
        found.push(row.map_or((None, [key, entry, "", ""].map(String::from)), |(band, cells)| {
            (Some(band), cells)
        }));
    }
    let split = found.iter().filter(|(band, _)| band.is_some()).count();
    (is_stated || split > 1 && split * 3 >= found.len() * 2).then_some(found)
}
