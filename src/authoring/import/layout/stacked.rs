//! Telling apart tables that lie one under another in a sheet.

use super::is_key;
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Grid, GridLine, Heading};
use crate::authoring::import::{bands, dice};

/// Adds the tables of a sheet, whose empty rows are among its `lines`. `title` serves those that
/// have none.
pub fn stacked(lines: Vec<GridLine>, title: &str, findings: &mut Findings) {
    let starts = starts(&lines);
    let mut lines = lines.into_iter();
    for (start, end) in starts.iter().zip(starts.iter().skip(1).chain([&usize::MAX])) {
        let lines: Vec<GridLine> = lines.by_ref().take(end - start).collect();
        let line = lines.iter().find(|line| first(line).is_some()).map_or(1, |line| line.line);
        let heading =
            Heading { line, title: title.into(), section: title.into(), ..Heading::default() };
        super::grid(Grid { heading, lines, is_list: true, is_unmarked: true }, findings);
    }
}

fn first(line: &GridLine) -> Option<&str> {
    line.filled().next()
}

fn starts(lines: &[GridLine]) -> Vec<usize> {
    let mut starts = vec![0];
    let filled: Vec<usize> = (0..lines.len()).filter(|&at| first(&lines[at]).is_some()).collect();
    let low = |line: &GridLine| first(line).and_then(bands::read).map(|band| band.low());
    let is_alone = |line: &GridLine| line.filled().nth(1).is_none();
    let (mut first_low, mut has_body, mut has_header, mut size) = (None, false, false, 0);
    for (place, &at) in filled.iter().enumerate() {
        let (line, next) = (&lines[at], filled.get(place + 1).map(|&next| &lines[next]));
        let after_blank = place > 0 && filled[place - 1] + 1 < at;
        let is_row = line.filled().any(is_key);
        let is_header = |line: &GridLine| first(line).is_some_and(dice::is_heading);
        let goes_on =
            |line: &GridLine| first_low.zip(low(line)).is_some_and(|(first, low)| low > first);
        let is_new = if !has_body {
            let is_title = is_alone(line) && filled.get(place + 1) == Some(&(at + 1));
            after_blank && size > 2 && is_title && !has_header
        } else if first(line).is_some_and(is_key) {
            after_blank && first_low.is_some() && low(line) == first_low && !is_alone(line)
        } else {
            let heads = is_header(line) || is_alone(line) && next.is_some_and(is_header);
            (heads || after_blank && (!is_row || is_alone(line))) && !next.is_some_and(goes_on)
        };
        if is_new {
            starts.push(at);
            (first_low, has_body, has_header, size) = (None, false, false, 0);
        }
        first_low = first_low.or_else(|| low(line));
        has_header |= is_header(line);
        has_body |= is_row && !is_alone(line) && !is_header(line);
        size += 1;
    }
    starts
}
