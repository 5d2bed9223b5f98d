//! Which columns hold rolls, and which results go with them.

use super::{MOST_HEADER_LINES, band_in, is_blank, is_key, is_weights, width};
use crate::authoring::import::model::GridLine;
use crate::authoring::import::{bands, dice, pattern};
use crate::base::band::Band;

pub struct ColumnPlan {
    pub header: Option<usize>,
    /// The first line that is a row.
    pub body: usize,
    /// From left to right.
    pub groups: Vec<ColumnGroup>,
}

/// Range columns that share the result columns after them.
#[derive(Default)]
pub struct ColumnGroup {
    pub ranges: Vec<usize>,
    pub results: Vec<usize>,
}

/// `None` if no column holds rolls.
pub fn find(lines: &[GridLine]) -> Option<ColumnPlan> {
    let width = width(lines);
    let (first, body) = first_rolls(lines, width)?;
    let is_header =
        |&at: &usize| lines[at].filled().nth(1).is_some() || lines[at].text(0).is_empty();
    let has_no_keys = |&at: &usize| !lines[at].filled().any(is_key);
    // A marked header may only group the columns that the line under it names.
    let is_grouping = |at: usize| {
        lines[at].text(first).is_empty()
            && at + 1 < body
            && (0..width).all(|column| !is_blank(lines[at + 1].text(column)))
    };
    let above = || (0..body).rev();
    let header = above()
        .find(|&at| dice::is_heading(lines[at].text(first)))
        .or(above().filter(is_header).find(|&at| lines[at].is_header && !is_grouping(at)))
        .or(above().filter(is_header).find(has_no_keys))
        .or(above().find(is_header));
    let heading = |column| header.map_or("", |at| lines[at].text(column));
    if !dice::is_heading(heading(first)) && is_weights(heading(first)) {
        return None;
    }
    // A row may have no roll in the first column.
    let body = (header.map_or(body, |at| at + 1)..body).find(|at| !has_no_keys(at)).unwrap_or(body);
    let keys = rising(&lines[body..], first).unwrap_or_default();
    let mut groups = vec![ColumnGroup { ranges: vec![first], results: Vec::new() }];
    let mut previous = keys.clone();
    for column in first + 1..width {
        let is_beside = groups.last()?.results.is_empty();
        let is_named = dice::is_die_heading(heading(column))
            || is_beside && [first, column].iter().all(|&at| dice::written().is_match(heading(at)));
        let is_alike = heading(column).is_empty() || heading(column) == heading(first);
        let own = rising(&lines[body..], column).filter(|own| {
            let (reach, before) = (bands::reach(own), bands::reach(&previous));
            let is_half = is_alike && !is_beside && continues(&previous, own);
            let is_repeat = is_alike && !heading(column).is_empty();
            let is_rival = is_beside && reach == before && *own != keys;
            let is_headed_alike =
                dice::is_heading(heading(first)) == dice::is_heading(heading(column));
            (column + 1 < width || is_beside && first > 0 && is_headed_alike)
                && (is_named && is_dense(own) || is_half || is_repeat || is_rival)
        });
        match own {
            Some(_) if is_beside => groups.last_mut()?.ranges.push(column),
            Some(own) => {
                groups.push(ColumnGroup { ranges: vec![column], results: Vec::new() });
                previous = own;
            }
            None => groups.last_mut()?.results.push(column),
        }
    }
    groups[0].results.splice(0..0, 0..first);
    groups.iter().all(|group| !group.results.is_empty()).then_some(ColumnPlan {
        header,
        body,
        groups,
    })
}

/// The first column of rolls, and its first row.
fn first_rolls(lines: &[GridLine], width: usize) -> Option<(usize, usize)> {
    let rolled = |column| Some((column, start_of_rolls(lines, column)?));
    let names_die = |&(column, body): &(usize, usize)| {
        lines[..body].iter().any(|line| dice::is_die_heading(line.text(column)))
    };
    let (first, body) = (0..width).find_map(rolled)?;
    let is_headed = lines[..body].iter().any(|line| {
        dice::is_heading(line.text(first)) || dice::written().is_match(line.text(first))
    });
    // A column that is headed by a die goes before a price that only looks like rolls.
    let is_bands = |&(column, body): &(usize, usize)| {
        rising(&lines[body..], column).is_some_and(|it| is_dense(&it))
    };
    let headed = (first + 1..width)
        .filter(|_| !is_headed)
        .filter_map(rolled)
        .filter(names_die)
        .find(is_bands);
    headed.or(Some((first, body)))
}

/// The first row, if the column reads as the rolls of a die.
fn start_of_rolls(lines: &[GridLine], column: usize) -> Option<usize> {
    let is_row = |line: &GridLine| is_key(line.text(column));
    // Far down a table, `1d4` is an entry.
    let mut wide_lines = 0;
    let headed = lines
        .iter()
        .take_while(|line| {
            wide_lines += usize::from(line.filled().nth(1).is_some());
            wide_lines <= MOST_HEADER_LINES
        })
        .position(|line| dice::is_heading(line.text(column)));
    let body = lines.iter().position(|line| is_row(line) && line.filled().nth(1).is_some())?;
    let body = body
        - lines[..body].iter().rev().take_while(|line| is_row(line) && headed.is_some()).count();
    let heading = headed.filter(|&header| header < body).map(|header| lines[header].text(column));
    // Past the first column, `1d8` may be a creature's hit dice. `Range` also heads distances.
    let is_sure = |heading| !pattern!("(?i)^(range|total)$").is_match(heading);
    if column == 0 && heading.is_some_and(is_sure) {
        return Some(body);
    }
    let full =
        lines.iter().filter(|line| !is_blank(line.text(column)) && line.filled().nth(1).is_some());
    let (rows, others): (Vec<&GridLine>, Vec<&GridLine>) = full.partition(|line| is_row(line));
    let mut read = Vec::from_iter(rows.iter().filter_map(|line| bands::read(line.text(column))));
    read_last_zero(&mut read);
    let (low, high) = bands::reach(&read);
    let span = Band::between(low, high);
    let (covered, written) =
        (bands::union(&read), read.iter().map(|band| band.intersect(&span).size()).sum::<u128>());
    let covered = covered.intersect(&span).size();
    if let Some(heading) = heading {
        let is_dense = is_sure(heading) || covered * 2 >= span.size();
        return (is_dense && rows.len() * 2 >= others.len()).then_some(body);
    }
    // One of several range columns may be mostly dashes, as may a few spells at each level.
    let is_dash = |line: &GridLine| is_blank(line.text(column)) && !line.text(column).is_empty();
    let full_lines = lines.iter().filter(|line| high < 10 || !is_dash(line)).count();
    // Prices and years are not rolls: they skip most numbers, or repeat them.
    let is_die = match column {
        0 if read.len() < rows.len() => rows.len() > 1,
        0 => covered * 2 >= span.size() && covered * 2 >= written && low <= 111 && span.size() > 1,
        _ => {
            low == 1
                && covered == span.size()
                && covered == written
                && rows.len() > 1
                && rows.len() * 2 >= full_lines
                && read.is_sorted_by_key(Band::low)
        }
    };
    (is_die && rows.len() >= others.len()).then_some(body)
}

/// The bands of a column, if nearly all of its cells are bands, each above the last.
fn rising(body: &[GridLine], column: usize) -> Option<Vec<Band>> {
    let rows = || body.iter().filter(|line| line.filled().nth(1).is_some());
    let cells = || rows().map(|line| line.text(column)).filter(|text| !is_blank(text));
    let mut read: Vec<Band> = cells().filter(|text| is_key(text)).filter_map(band_in).collect();
    let are_bands = !read.is_empty() && read.len() * 3 >= cells().count() * 2;
    // A cell that spans rows is in each.
    read.dedup();
    read_last_zero(&mut read);
    let is_rising = read.windows(2).all(|pair| pair[0].low() < pair[1].low());
    (is_rising && are_bands).then_some(read)
}

fn read_last_zero(read: &mut [Band]) {
    if let [.., before, last] = read
        && let Some(top) = bands::zero_after(before.high(), last)
    {
        *last = top;
    }
}

/// Whether `next` is the other half of `previous`: under it, or between its rows.
fn continues(previous: &[Band], next: &[Band]) -> bool {
    let (Some(first), Some(last), Some(start)) = (previous.first(), previous.last(), next.first())
    else {
        return false;
    };
    let is_near = (0..=5).contains(&start.low().saturating_sub(last.high()));
    let is_between =
        previous.iter().zip(next).all(|(left, right)| bands::follows(left.high(), right))
            && bands::union(previous).intersect(&bands::union(next)).is_empty();
    start.low() > first.low() && (is_near && is_dense(next) || is_between)
}

/// Whether most of the bands start just after the one before.
fn is_dense(bands: &[Band]) -> bool {
    let steps = bands.windows(2).filter(|pair| bands::follows(pair[0].high(), &pair[1]));
    steps.count() * 2 + 1 >= bands.len()
}
