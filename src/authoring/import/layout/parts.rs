//! Grids that hold several tables, one under another, in which the rolls start again.

use super::{band_in, find_heading, is_alone, is_blank, is_key};
use crate::authoring::import::dice;
use crate::authoring::import::model::{Grid, GridLine};
use crate::authoring::import::names::slug;

/// The most columns in which labels are looked for.
const WIDEST: usize = 16;

pub fn parts(grid: Grid) -> Vec<Grid> {
    by_label(&grid).or_else(|| by_header(&grid)).unwrap_or_else(|| vec![grid])
}

/// The title of one of several tables that share a title.
pub fn labelled(title: &str, label: &str) -> String {
    if title.is_empty() || label.is_empty() {
        format!("{title}{label}")
    } else {
        format!("{title} ({label})")
    }
}

fn part(grid: &Grid, label: &str, lines: Vec<GridLine>, first: Option<&GridLine>) -> Grid {
    let mut heading = grid.heading.clone();
    heading.title = labelled(&heading.title, label);
    if let Some(first) = first {
        (heading.line, heading.ids) = (first.line, Vec::new());
    }
    Grid { heading, lines, ..*grid }
}

/// Where a column, such as a level, says which table the rolls in another are of. Unless the rolls
/// have a heading, those are the first two.
fn by_label(grid: &Grid) -> Option<Vec<Grid>> {
    let others = find_heading(&grid.lines, dice::is_heading).into_iter().flat_map(|(at, rolls)| {
        (0..grid.lines[at].cells.len().min(WIDEST)).map(move |label| (label, rolls))
    });
    let others = others.filter(|&(label, rolls)| label != rolls && (label, rolls) != (0, 1));
    [(0, 1)].into_iter().chain(others).find_map(|(label, rolls)| by_column(grid, label, rolls))
}

fn by_column(grid: &Grid, label: usize, rolls: usize) -> Option<Vec<Grid>> {
    let band = |line: &GridLine| band_in(line.text(rolls));
    let (above, body) =
        grid.lines.split_at(grid.lines.iter().position(|line| band(line).is_some())?);
    let (name, die) = above.last().map_or(("", ""), |it| (it.text(label), it.text(rolls)));
    if is_blank(body[0].text(label))
        || is_key(body[0].text(label)) && (dice::is_heading(name) || !dice::is_heading(die))
    {
        return None;
    }
    let (mut runs, mut start) = (Vec::new(), 0);
    for (at, line) in body.iter().enumerate() {
        let is_new =
            !line.text(label).is_empty() && slug(line.text(label)) != slug(body[start].text(label));
        if is_new && line.filled().nth(1).is_some() {
            runs.push(&body[start..at]);
            start = at;
        }
    }
    runs.push(&body[start..]);
    let low = |run: &[GridLine]| run.iter().find_map(band).map(|band| band.low());
    let rises =
        |run: &[GridLine]| run.iter().filter_map(band).is_sorted_by(|a, b| a.low() < b.low());
    if runs.len() < 2
        || runs.len() * 2 > body.len() + 1
        || !runs.iter().all(|run| low(run) == low(body) && rises(run))
    {
        return None;
    }
    let unlabelled = |line: &GridLine| {
        let is_title = is_alone(line);
        let cells = line.cells.iter().enumerate().filter(|(at, _)| is_title || *at != label);
        GridLine { cells: cells.map(|(_, cell)| cell.clone()).collect(), ..*line }
    };
    let part = |(place, run): (usize, &&[GridLine])| {
        let above = if place == 0 { above } else { &above[above.len().saturating_sub(1)..] };
        let lines = above.iter().chain(*run).map(unlabelled).collect();
        part(
            grid,
            format!("{name} {}", run[0].text(label)).trim(),
            lines,
            run.first().filter(|_| place > 0),
        )
    };
    Some(runs.iter().enumerate().map(part).collect())
}

/// Where each has a header or a title of its own.
fn by_header(grid: &Grid) -> Option<Vec<Grid>> {
    let band = |line: &GridLine| band_in(line.text(0));
    let (mut starts, mut first, mut last_row) = (vec![0], None, 0);
    for (at, band) in grid.lines.iter().map(band).enumerate().filter_map(|(at, it)| Some((at, it?)))
    {
        let heads = |line: &&GridLine| dice::is_heading(line.text(0)) || !line.filled().any(is_key);
        let above = grid.lines[last_row..at].iter().skip(1).rev().take(2).take_while(heads).count();
        if first.is_some_and(|first| band.low() <= first) && above > 0 {
            starts.push(at - above);
            first = None;
        }
        (first, last_row) = (first.or(Some(band.low())), at);
    }
    let is_header = |line: &&GridLine| line.filled().nth(1).is_some();
    let above_rows = |lines: &[GridLine]| lines.iter().take_while(|it| band(it).is_none()).count();
    let shared = grid.lines[..above_rows(&grid.lines)].iter().rfind(is_header);
    let ends = starts.iter().skip(1).copied().chain([grid.lines.len()]);
    let part = |(&start, end): (&usize, usize)| {
        let mut lines = grid.lines[start..end].to_vec();
        let body = above_rows(&lines);
        let own = lines[..body].iter().rfind(is_header).cloned();
        let label = match lines[..body].iter().rposition(|line| !is_header(&line)) {
            Some(at) => lines.remove(at).words(),
            None => own.as_ref().map_or(String::new(), |own| dice::without(&own.words())),
        };
        if own.is_none() {
            lines.splice(..0, shared.cloned());
        }
        part(grid, &label, lines, grid.lines.get(start).filter(|_| start > 0))
    };
    (starts.len() > 1).then(|| starts.iter().zip(ends).map(part).collect())
}
