//! Fitting rows to a die, so that every roll has a row.

use super::findings::Findings;
use super::keys::{self, FittedKey};
use super::model::{Cell, Heading, Key, SourceRow, SourceTable};
use super::reroll::{self, Reroll};
use super::{bands, pattern};

use crate::base::band::{Band, GREATEST, LEAST};
use crate::base::limits;

const NO_ENTRY: &str = "(no entry)";

/// A table that is ready to write.
pub struct FittedTable {
    pub table: SourceTable,
    pub outer: Option<FittedKey>,
    pub key: FittedKey,
    pub every_match: bool,
    pub reroll: Option<Reroll>,
    pub source_rows: usize,
}

pub fn fit(mut table: SourceTable, findings: &mut Findings) -> Option<FittedTable> {
    findings.origin.clone_from(&table.heading.origin);
    if table.heading.title.is_empty() {
        table.heading.title = Cell::plain(findings.origin.stem()).text;
    }
    let (line, title) = (table.heading.line, table.heading.called());
    table.rows.retain(|row| {
        let fits = row.cells.iter().all(|cell| cell.text.len() <= limits::TEXT_BYTES);
        if !fits {
            findings.left_out(row.line, limits::text_too_long());
        }
        fits
    });
    if table.rows.is_empty() {
        findings.left_out(line, format!("{title} has no rows"));
        return None;
    }
    if !matches!(table.key, Key::Formula(_)) {
        read_ends(&mut table.rows, findings);
    }
    let rows = Vec::from_iter(table.rows.iter().map(|row| &row.band));
    let mut key = keys::fit(&table.key, &rows, &table.heading, findings)?;
    let outer_rows = Vec::from_iter(table.rows.iter().filter_map(|row| row.outer.as_ref()));
    let outer = match &table.outer {
        Some(outer) => Some(keys::fit(outer, &outer_rows, &table.heading, findings)?),
        None => None,
    };
    let stretches = outer.as_ref().map_or(vec![None], |outer| stretches(&outer.band, &outer_rows));
    let Heading { lead, remarks, .. } = &table.heading;
    let is_said = |words: &String| pattern!("(?i)without replacement").is_match(words);
    table.is_deck |= [lead, &title].into_iter().chain(remarks).any(is_said);
    if table.is_deck && !can_be_deck(&table, &key, findings) {
        table.is_deck = false;
        let message = format!("{title} cannot be a deck, so a row can come up again");
        findings.check(line, message);
    }
    let Ok(reroll) = reroll::in_gaps(&mut table, &mut key, findings) else {
        findings.left_out(
            line,
            format!("{title} rolls again in its gaps, and its dice are too many for that"),
        );
        return None;
    };
    let needed = key.band.without(reroll.as_ref().map_or(&Band::default(), |it| &it.gaps));
    let each = key.die.as_ref().map(|die| format!("{}{die}", table.columns.len()));
    if each.is_some_and(|each| {
        table.columns.len() > 1 && [&title, &table.heading.lead].iter().any(|it| it.contains(&each))
    }) {
        findings.check(
            line,
            format!("{title} gives one row whole; for a die on each column, roll it once for each"),
        );
    }
    let order = |row: &SourceRow| (row.outer.as_ref().map(Band::low), row.band.low());
    table.rows.sort_by_key(order);
    for row in &table.rows {
        if let Some(die) = key.die.as_ref().filter(|_| row.band.intersect(&key.totals).is_empty()) {
            findings.check(
                row.line,
                format!("row {} of {title} can never come up on {die} alone", row.band),
            );
        } else if row.cells.iter().all(Cell::is_empty) {
            findings.check(row.line, format!("row {} of {title} is empty", row.band));
        }
    }
    let (mut every_match, mut added) = (false, Vec::new());
    for stretch in stretches {
        let is_in = |row: &&SourceRow| {
            row.outer
                .as_ref()
                .zip(stretch.as_ref())
                .is_none_or(|(own, stretch)| own.covers(stretch))
        };
        let rows = Vec::from_iter(table.rows.iter().filter(is_in));
        every_match = every_match || report_overlaps(&rows, &key.band, &table.heading, findings);
        added.extend(fill_gaps(&rows, stretch, &needed, &table, findings));
    }
    let source_rows = table.rows.len();
    table.rows.extend(added);
    table.rows.sort_by_key(order);
    Some(FittedTable { table, outer, key, every_match, reroll, source_rows })
}

impl FittedTable {
    pub fn keys(&self) -> impl Iterator<Item = &FittedKey> {
        self.outer.iter().chain([&self.key])
    }
}

fn can_be_deck(table: &SourceTable, key: &FittedKey, findings: &mut Findings) -> bool {
    let is_plain = |die: &&str| pattern!(r"^[0-9]*d\(?[0-9]+\)?$").is_match(die);
    let ways = key.die.as_deref().filter(is_plain).and_then(|die| findings.totals.ways(die));
    let ways = ways.map(|ways| ways.iter().map(|(_, ways)| ways).sum::<u64>());
    let all = bands::union(table.rows.iter().map(|row| &row.band));
    let gaps = key.band.without(&all).intervals().len();
    table.outer.is_none()
        && all.size() == table.rows.iter().map(|row| row.band.size()).sum::<u128>()
        && table.rows.len() + gaps <= limits::DECK_ROWS
        && ways.is_some_and(|ways| ways <= limits::DECK_WAYS as u64)
}

/// Reads a first or last row as the row beside it shows that it is meant.
fn read_ends(rows: &mut [SourceRow], findings: &mut Findings) {
    if let [first, next, ..] = rows
        && next.band.low() > 1
        && first.band == Band::only(1 - next.band.low())
    {
        first.band = Band::between(LEAST, next.band.low() - 1);
        findings.repaired(first.line, format!("{} is read as {}", 1 - next.band.low(), first.band));
    }
    let [.., before, last] = rows else { return };
    let next = before.band.high().saturating_add(1);
    if let Some(top) = bands::zero_after(before.band.high(), &last.band) {
        last.band = top;
        findings.repaired(last.line, format!("0 after {} is read as {next}", next - 1));
    } else if last.band == Band::between(LEAST, next) {
        last.band = Band::between(next, GREATEST);
        findings.repaired(last.line, format!("the last row is read as {}", last.band));
    }
}

/// The parts of `whole` that each lie wholly inside or outside every one of the bands.
fn stretches(whole: &Band, rows: &[&Band]) -> Vec<Option<Band>> {
    let intervals = rows.iter().flat_map(|band| band.intervals());
    let mut edges = Vec::from_iter(
        intervals.flat_map(|&(low, high)| [low, high.saturating_add(1)]).chain([LEAST]),
    );
    edges.sort_unstable();
    edges.dedup();
    edges.pop_if(|last| *last == GREATEST);
    let ends = edges.iter().skip(1).map(|edge| edge - 1).chain([GREATEST]);
    let parts =
        edges.iter().zip(ends).map(|(&low, high)| whole.intersect(&Band::between(low, high)));
    parts.filter(|part| !part.is_empty()).map(Some).collect()
}

/// Whether any of `rolls` has two rows.
fn report_overlaps(
    rows: &[&SourceRow],
    rolls: &Band,
    heading: &Heading,
    findings: &mut Findings,
) -> bool {
    let mut pieces: Vec<((i64, i64), &SourceRow)> = Vec::new();
    for &row in rows {
        pieces.extend(row.band.intersect(rolls).intervals().iter().map(|&piece| (piece, row)));
    }
    pieces.sort_by_key(|(piece, _)| piece.0);
    let (mut furthest, mut overlaps) = (None::<(i64, &SourceRow)>, false);
    for ((low, high), row) in pieces {
        if let Some((reached, earlier)) = furthest.filter(|&(reached, _)| low <= reached) {
            let (shared, title) = (Band::between(low, high.min(reached)), heading.called());
            let rows = format!("rows {} (line {}) and {}", earlier.band, earlier.line, row.band);
            findings.repaired(
                row.line,
                format!("{rows} of {title} overlap at {shared}; it gives every match"),
            );
            overlaps = true;
        }
        if furthest.is_none_or(|(reached, _)| high > reached) {
            furthest = Some((high, row));
        }
    }
    overlaps
}

/// A row for each run of `rolls` that has none.
fn fill_gaps(
    rows: &[&SourceRow],
    outer: Option<Band>,
    rolls: &Band,
    table: &SourceTable,
    findings: &mut Findings,
) -> Vec<SourceRow> {
    let gaps = rolls.without(&bands::union(rows.iter().map(|row| &row.band)));
    let fill = |&(low, high): &(i64, i64)| {
        let next = rows.get(rows.partition_point(|row| row.band.low() < low)).or(rows.last());
        let (line, band) =
            (next.map_or(table.heading.line, |row| row.line), Band::between(low, high));
        let keys = outer.as_ref().map_or(band.to_string(), |outer| format!("{outer} and {band}"));
        let title = table.heading.called();
        findings.repaired(line, format!("{title} has no row for {keys}; it gives \"{NO_ENTRY}\""));
        let cells = vec![Cell::plain(NO_ENTRY); table.columns.len()];
        SourceRow { line, outer: outer.clone(), band, cells }
    };
    gaps.intervals().iter().map(fill).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::authoring::import::NoteKind;

    /// Fits rows that lie on lines 1, 2 and so on. Gives the kind and line of each note too.
    fn fitted(die: Option<&str>, bands: &[(i64, i64)]) -> (FittedTable, Vec<(NoteKind, usize)>) {
        let rows = bands.iter().zip(1..).map(|(&(low, high), line)| {
            SourceRow::new(line, Band::between(low, high), vec![Cell::plain("A raven")])
        });
        let table = SourceTable {
            key: die.map_or(Key::Rolled, |die| Key::Die(die.into())),
            columns: vec![String::new()],
            rows: rows.collect(),
            ..SourceTable::default()
        };
        let mut findings = Findings::default();
        let fitted = fit(table, &mut findings).unwrap();
        (fitted, findings.into_notes().iter().map(|note| (note.kind, note.line)).collect())
    }

    #[test]
    fn a_gap_gets_a_row() {
        let (fitted, notes) = fitted(Some("d6"), &[(1, 3), (6, 6)]);
        let added = &fitted.table.rows[1];
        assert_eq!((&added.band, added.cells[0].text.as_str()), (&Band::between(4, 5), NO_ENTRY));
        assert_eq!(fitted.source_rows, 2);
        assert_eq!(notes, [(NoteKind::Repaired, 2)]);
    }

    #[test]
    fn overlapping_rows_give_every_match() {
        let (fitted, notes) = fitted(Some("d6"), &[(1, 4), (4, 6)]);
        assert!(fitted.every_match);
        assert_eq!(notes, [(NoteKind::Repaired, 2)]);
    }

    #[test]
    fn a_row_beyond_the_die_is_kept_and_noted() {
        let (fitted, notes) = fitted(Some("d6"), &[(1, 6), (7, 8)]);
        assert_eq!(fitted.table.rows.len(), 2);
        assert_eq!(notes, [(NoteKind::Check, 2)]);
    }

    #[test]
    fn zero_is_ten_after_nine_and_shifts_the_die_before_one() {
        assert_eq!(fitted(Some("d10"), &[(1, 9), (0, 0)]).0.table.rows[1].band, Band::only(10));
        assert_eq!(fitted(Some("d10"), &[(0, 4), (5, 9)]).0.key.die.unwrap(), "d10-1");
    }

    #[test]
    fn the_rows_give_the_die_if_none_is_stated() {
        for (rolls, die) in [((1, 8), "d8"), ((2, 12), "2d6"), ((11, 66), "d66"), ((5, 9), "d5+4")]
        {
            assert_eq!(fitted(None, &[rolls]).0.key.die.unwrap(), die);
        }
    }
}
