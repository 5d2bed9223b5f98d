//! Tables that roll again where they have no row. Here one more die chooses among the rest.

use num_integer::Integer;

use super::bands;
use super::findings::Findings;
use super::keys::{self, FittedKey};
use super::model::{Key, SourceTable};

use crate::base::band::Band;
use crate::base::limits;

pub struct Reroll {
    pub gaps: Band,
    pub die: String,
    /// The faces of that die, with a total of the table's own die that they stand for.
    pub rows: Vec<(Band, i64)>,
}

/// No one die has the chances of the totals that are left.
pub struct TooManyWays;

/// It gives nothing if there are no gaps, or if it has numbered the rows afresh to close them.
pub fn in_gaps(
    table: &mut SourceTable,
    key: &mut FittedKey,
    findings: &mut Findings,
) -> Result<Option<Reroll>, TooManyWays> {
    let covered = bands::union(table.rows.iter().map(|row| &row.band));
    let (gaps, title) = (key.totals.without(&covered), table.heading.called());
    let has_gaps = matches!(table.key, Key::Formula(_)) && !gaps.is_empty() && gaps != key.totals;
    let Some(own_die) = key.die.clone().filter(|_| has_gaps) else { return Ok(None) };
    let mut ways = findings.totals.ways(&own_die).ok_or(TooManyWays)?;
    ways.retain(|(total, _)| covered.contains(*total));
    let (shared, mut sides) = (ways.iter().fold(0, |shared, (_, ways)| ways.gcd(&shared)), 0);
    let faces = Vec::from_iter(ways.iter().map(|(total, ways)| {
        let first = sides + 1;
        sides += (ways / shared) as i64;
        (Band::between(first, sides), *total)
    }));
    if !(1..=limits::SIDES).contains(&sides) {
        return Err(TooManyWays);
    }
    let (die, line) = (keys::die_of(sides), table.heading.line);
    let keeps_numbers =
        key.band == key.totals && faces.iter().all(|(faces, total)| *faces == Band::only(*total));
    if !keeps_numbers && !table.is_deck {
        findings.repaired(
            line,
            format!("{title} has no row for {gaps}; there a {die} chooses among the rest"),
        );
        return Ok(Some(Reroll { gaps, die, rows: merged(faces, table) }));
    }
    let up_to = |last: i64| {
        faces[..faces.partition_point(|it| it.1 <= last)].last().map_or(0, |it| it.0.high())
    };
    table.rows.retain_mut(|row| {
        let moved = row
            .band
            .intervals()
            .iter()
            .map(|&(low, high)| Band::between(up_to(low - 1) + 1, up_to(high)));
        let moved = bands::union(&Vec::from_iter(moved));
        if moved.is_empty() {
            findings.left_out(
                row.line,
                format!("row {} of {title} can never come up on {own_die}", row.band),
            );
        }
        row.band = moved;
        !row.band.is_empty()
    });
    findings
        .repaired(line, format!("{title} has no row for {gaps} on {own_die}, so it rolls {die}"));
    let totals = Band::between(1, sides);
    *key = FittedKey { heading: String::new(), die: Some(die), band: totals.clone(), totals };
    Ok(None)
}

/// One total stands for all that no row starts or ends between.
fn merged(mut faces: Vec<(Band, i64)>, table: &SourceTable) -> Vec<(Band, i64)> {
    let intervals = table.rows.iter().flat_map(|row| row.band.intervals());
    let mut edges =
        Vec::from_iter(intervals.flat_map(|&(low, high)| [low, high.saturating_add(1)]));
    edges.sort_unstable();
    let stretch = |total: i64| edges.partition_point(|&edge| edge <= total);
    faces.dedup_by(|next, kept| {
        let is_alike = stretch(next.1) == stretch(kept.1);
        if is_alike {
            kept.0 = kept.0.union(&next.0);
        }
        is_alike
    });
    faces
}
