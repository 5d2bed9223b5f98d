//! Which columns hold rolls, and which results go with them.

use super::{is_blank, is_key, width};
use crate::authoring::import::model::GridLine;
use crate::authoring::import::{bands, dates, dice};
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
    let is_header = |&at: &usize| {
        let line = &lines[at];
        line.filled().nth(1).is_some()
            || line.text(0).is_empty()
            || dice::is_heading(line.text(first))
    };
    let header = (0..body)
        .rev()
        .find(|&at| dice::is_heading(lines[at].text(first)))
        .or((0..body).rev().find(is_header));
    let heading = |column| header.map_or("", |at| lines[at].text(column));
    let keys = rising(&lines[body..], first).unwrap_or_default();
    let mut groups = vec![ColumnGroup { ranges: vec![first], results: Vec::new() }];
    let mut previous = keys.clone();
    for column in first + 1..width {
        let is_beside = groups.last()?.results.is_empty();
        let is_named = dice::is_die_heading(heading(column));
        let is_alike = heading(column).is_empty() || heading(column) == heading(first);
        let own = rising(&lines[body..], column).filter(|own| {
            let (reach, before) = (bands::reach(own), bands::reach(&previous));
            let is_half = is_alike && !is_beside && continues(&previous, own);
            let is_repeat = is_alike && !heading(column).is_empty();
            let is_rival = is_beside && reach == before && *own != keys;
            let is_headed_alike =
                dice::is_heading(heading(first)) == dice::is_heading(heading(column));
            (column + 1 < width || is_beside && first > 0 && is_headed_alike)
                && (is_named || is_half || is_repeat || is_rival)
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
    // A level that is repeated down the rows only says which table they are in.
    let goes_on = |pair: &[GridLine]| {
        pair[0].text(first) == pair[1].text(first) || pair[1].text(first).is_empty()
    };
    let is_level = !names_die(&(first, body)) && lines[body..].windows(2).any(goes_on);
    is_level.then(|| rolled(first + 1)).flatten().filter(names_die).or(Some((first, body)))
}

/// The first row, if the column reads as the rolls of a die.
fn start_of_rolls(lines: &[GridLine], column: usize) -> Option<usize> {
    let is_row = |line: &GridLine| is_key(line.text(column));
    let headed = lines.iter().position(|line| dice::is_heading(line.text(column)));
    let body = lines.iter().position(|line| is_row(line) && line.filled().nth(1).is_some())?;
    let body = body
        - lines[..body].iter().rev().take_while(|line| is_row(line) && headed.is_some()).count();
    if headed.is_some_and(|header| header < body) {
        return Some(body);
    }
    let full =
        lines.iter().filter(|line| !is_blank(line.text(column)) && line.filled().nth(1).is_some());
    let (rows, others): (Vec<&GridLine>, Vec<&GridLine>) = full.partition(|line| is_row(line));
    let read: Vec<Band> = rows.iter().filter_map(|line| bands::read(line.text(column))).collect();
    let (low, high) = bands::reach(&read);
    let span = Band::between(low, high);
    let (covered, written) =
        (bands::union(&read), read.iter().map(|band| band.intersect(&span).size()).sum::<u128>());
    let covered = covered.intersect(&span).size();
    // Prices and years are not rolls: they skip most numbers, or repeat them.
    let is_die = match column {
        0 if read.len() < rows.len() => rows.len() > 1,
        0 => covered * 2 >= span.size() && covered * 2 >= written && low <= 111 && span.size() > 1,
        _ => {
            low == 1
                && covered == span.size()
                && covered == written
                && rows.len() > 1
                && read.is_sorted_by_key(Band::low)
        }
    };
    (is_die && rows.len() >= others.len()).then_some(body)
}

/// The bands of a column, if nearly all of its cells are bands, each above the last.
fn rising(body: &[GridLine], column: usize) -> Option<Vec<Band>> {
    let cells = || body.iter().map(|line| line.text(column)).filter(|text| !is_blank(text));
    let band = |text| bands::read(text).or_else(|| dates::readings(text)?.into_iter().next());
    let read: Vec<Band> = cells().filter(|text| is_key(text)).filter_map(band).collect();
    let is_rising = read.windows(2).all(|pair| pair[0].low() < pair[1].low());
    (is_rising && !read.is_empty() && read.len() * 3 >= cells().count() * 2).then_some(read)
}

/// Whether `next` is the other half of `previous`: under it, or between its rows.
fn continues(previous: &[Band], next: &[Band]) -> bool {
    let (Some(first), Some(last), Some(start)) = (previous.first(), previous.last(), next.first())
    else {
        return false;
    };
    let is_near = (0..=5).contains(&start.low().saturating_sub(last.high()));
    let is_dense =
        next.windows(2).filter(|pair| bands::follows(pair[0].high(), &pair[1])).count() * 2 + 1
            >= next.len();
    let is_between =
        previous.iter().zip(next).all(|(left, right)| bands::follows(left.high(), right))
            && bands::union(previous).intersect(&bands::union(next)).is_empty();
    start.low() > first.low() && (is_near && is_dense || is_between)
}
