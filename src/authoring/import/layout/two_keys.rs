//! Grids in which a second column of bands starts again under each band of the first.

use super::rows::{keep_as_remark, title_in};
use super::{is_blank, is_key, width};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Grid, GridLine, SourceRow, SourceTable};
use crate::authoring::import::{bands, dice};
use crate::base::band::Band;

/// Each band of the first key is compared with every row.
const MOST_ROWS: usize = 10_000;

pub fn table(grid: &Grid, findings: &mut Findings) -> Option<SourceTable> {
    let body = grid.lines.iter().position(|line| is_key(line.text(0)))?;
    let (header, above) = grid.lines[..body].split_last()?;
    let is_footnote = |line: &&GridLine| line.filled().count() == 1 && !line.filled().any(is_key);
    let end = grid.lines.len() - grid.lines[body..].iter().rev().take_while(is_footnote).count();
    let (lines, width) = (&grid.lines[body..end], width(&grid.lines));
    let are_dice = [0, 1].iter().all(|&at| dice::is_die_heading(header.text(at)));
    let is_key_column = |&at: &usize| at == 1 || dice::is_die_heading(header.text(at));
    let keys = |at| {
        (lines.len() <= MOST_ROWS)
            .then(|| Some((at, keys(lines, at, at == 1 && are_dice)?)))
            .flatten()
    };
    let (inner, keys) = (1..width.saturating_sub(1)).filter(is_key_column).find_map(keys)?;
    let (outer, key) = (dice::key_of(header.text(0)), dice::key_of(header.text(inner)));
    let results = Vec::from_iter((1..width).filter(|&at| at != inner));
    let mut rows: Vec<SourceRow> = Vec::new();
    for (line, (outer, band)) in lines.iter().zip(keys) {
        let above = rows.last().filter(|above| above.outer.as_ref() == Some(&outer));
        // What stands between the two keys is written once for all of its rows.
        let cell = |(place, &at): (usize, &usize)| match above {
            Some(above) if at < inner && line.text(at).is_empty() => above.cells[place].clone(),
            _ => line.cell(at),
        };
        let cells = results.iter().enumerate().map(cell).collect();
        rows.push(SourceRow { line: line.line, outer: Some(outer), band, cells });
    }
    let columns = Vec::from_iter(results.iter().map(|&at| header.text(at).to_owned()));
    let (mut heading, mut remarks) = (grid.heading.clone(), above.iter());
    match remarks.next() {
        Some(title) => heading.title = title.words(),
        None if heading.title.is_empty() => heading.title = title_in(&columns),
        None => {}
    }
    for line in remarks.chain(&grid.lines[end..]) {
        keep_as_remark(line, &mut heading, findings);
    }
    Some(SourceTable { heading, outer: Some(outer), key, columns, rows, ..SourceTable::default() })
}

/// Each line's two bands, if the `inner` column is a second key. A blank first key is as above.
fn keys(lines: &[GridLine], inner: usize, are_dice: bool) -> Option<Vec<(Band, Band)>> {
    let mut keys: Vec<(Band, Band)> = Vec::new();
    for line in lines {
        let outer = if is_blank(line.text(0)) {
            keys.last()?.0.clone()
        } else {
            bands::read(line.text(0))?
        };
        let band =
            if is_blank(line.text(inner)) { Band::any() } else { bands::read(line.text(inner))? };
        keys.push((outer, band));
    }
    let runs = Vec::from_iter(keys.chunk_by(|a, b| a.0 == b.0));
    let rises =
        |run: &&[(Band, Band)]| run.windows(2).all(|pair| pair[0].1.high() < pair[1].1.low());
    let mut firsts =
        runs.iter().map(|run| &run[0].1).filter(|&band| *band != Band::any()).map(Band::low);
    let first = firsts.next()?;
    let is_nested = runs.len() > 1
        && (runs.len() < keys.len() || are_dice)
        && runs.iter().all(rises)
        && firsts.all(|low| low == first);
    is_nested.then_some(keys)
}
