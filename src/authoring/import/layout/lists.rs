//! Grids with no range column: plain lists, lists side by side, and entries with weights.

use super::parts::labelled;
use super::rows::{is_general, keep_as_remark};
use super::{MOST_HEADER_LINES, find_heading, is_alone, is_key, leave_out, width};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Grid, GridLine, SourceTable};
use crate::authoring::import::names::slug;
use crate::authoring::import::{dice, pattern};
use crate::base::band::Band;
use crate::base::words::{clipped, counted};

pub fn tables(mut grid: Grid, findings: &mut Findings) {
    let width = width(&grid.lines);
    let first = grid.lines[0].words();
    let titles = match width {
        1 => usize::from(is_title(&grid, findings)),
        _ => lines_above_header(&grid.lines),
    };
    // A header has no sentence, and no number where every row has one.
    let is_numbers = |at| grid.lines[titles..].iter().all(|line| is_key(line.text(at)));
    let is_sentence = |cell: &str| cell.ends_with('.') && cell.split(' ').count() > 4;
    let is_header = |line: &GridLine| {
        line.is_header || !(0..width).any(is_numbers) && !line.filled().any(is_sentence)
    };
    let has_header = width > 1 && grid.lines.get(titles).is_some_and(is_header);
    let body = titles + usize::from(has_header);
    let entries = grid.lines.len().saturating_sub(body);
    let title = match titles > 0 && !is_general(&first) {
        true => first.trim_end_matches(':').into(),
        false => grid.heading.title.clone(),
    };
    let totals = dice::named_in(&title)
        .or(dice::named_in(&grid.heading.title))
        .and_then(|die| findings.totals.of_die(&die));
    let totals = totals.filter(|totals| totals.size() == entries as u128);
    if entries < 2 || !grid.is_list && totals.is_none() {
        return leave_out(&grid, "it has no column of rolls", findings);
    }
    let has_title = !grid.heading.title.is_empty() && grid.heading.title != title;
    let is_label = has_title && width == 1 && grid.lines[0].is_header;
    grid.heading.title = if is_label { labelled(&grid.heading.title, &title) } else { title };
    for line in grid.lines[..titles].iter().skip(1) {
        keep_as_remark(line, &mut grid.heading, findings);
    }
    let none = GridLine::default();
    let header = match has_header || titles > 0 && is_general(&first) {
        true => &grid.lines[body - 1],
        false => &none,
    };
    let lines = &grid.lines[body..];
    let weights = (0..width).find(|&column| {
        is_weights(header.text(column))
            && whole_weights(lines, column).iter().filter(|&&it| it > 0).count() * 2 > lines.len()
    });
    let whole = weights.map(|column| whole_weights(lines, column));
    let columns: Vec<usize> = (0..width).filter(|&column| Some(column) != weights).collect();
    // Columns of different lengths are lists of their own.
    let lengths = columns.iter().map(|&column| unbroken_length(lines, column));
    let lengths = lengths.collect::<Option<Vec<usize>>>().filter(|_| weights.is_none());
    let are_apart = lengths.is_some_and(|it| it.iter().any(|&length| length < lines.len()));
    for columns in columns.chunks(if are_apart { 1 } else { columns.len() }) {
        let headings = columns.iter().map(|&column| header.text(column).into()).collect();
        let mut table = SourceTable {
            heading: grid.heading.clone(),
            columns: headings,
            ..SourceTable::default()
        };
        if are_apart {
            let above = if titles > 0 { &grid.heading.title } else { "" };
            table.heading.title = labelled(above, header.text(columns[0]));
        }
        for (at, line) in lines.iter().enumerate() {
            let cells = Vec::from_iter(columns.iter().map(|&at| line.cell(at)));
            match whole.as_ref().map_or(1, |weights| weights[at]) {
                1.. if are_apart && cells[0].is_empty() => {}
                weight @ 1.. => table.push_weighted(line.line, weight, cells),
                _ => {
                    let words = clipped(&line.words());
                    findings.left_out(
                        line.line,
                        format!("the row `{words}`: its weight is not a number above 0"),
                    );
                }
            }
        }

        let under = match &table.rows[..] {
            [first, ..] if header.cells.is_empty() => {
                format!(" from `{}` on", clipped(&first.cells[0].text))
            }
            _ => format!(" under `{}`", clipped(&table.columns.join(", "))),
        };
        let rows = counted(table.rows.len(), "row");
        match &totals {
            _ if weights.is_some() => findings
                .check(header.line, format!("the {rows}{under} are rolled by their weights")),
            Some(totals) if !are_apart => {
                for (row, roll) in table.rows.iter_mut().zip(totals.values()) {
                    row.band = Band::only(roll);
                }
            }
            _ => findings.check(
                lines[0].line,
                format!("no rolls are given, so the {rows}{under} are equally likely"),
            ),
        }
        findings.add(table);
    }
    if width == 2 && !has_header && (0..width).any(|at| is_key(lines[0].text(at))) {
        findings.check(lines[0].line, "if those numbers are weights, head their column `Weight`");
    }
}

/// In a grid of several columns.
fn lines_above_header(lines: &[GridLine]) -> usize {
    // `Chance` may also be an entry.
    let weighted = find_heading(lines, is_weights).filter(|&(header, column)| {
        lines.get(header + 1).is_some_and(|next| next.text(column).starts_with(char::is_numeric))
    });
    let marked = lines.iter().take(MOST_HEADER_LINES).position(|it| it.is_header && !is_alone(it));
    let titles = lines.iter().take_while(|line| is_alone(line)).count();
    weighted.map(|(header, _)| header).or(marked).unwrap_or(titles)
}

/// Whether the first line of a single column is no entry.
fn is_title(grid: &Grid, findings: &Findings) -> bool {
    let (first, entries) = (grid.lines[0].text(0), grid.lines.len() - 1);
    let die = pattern!(r"^[dD]([0-9]+) \p{Lu}").captures(first);
    let names_list = || {
        die.is_some_and(|die| die[1].parse() == Ok(entries))
            || is_general(first)
            || !slug(first).is_empty() && slug(first) == slug(findings.origin.stem())
    };
    grid.lines[0].is_header
        || first.ends_with(':')
        || pattern!(r"(?i)^1?d[0-9%]+$|\(1?d[0-9%]+\)$").is_match(first)
        || grid.is_unmarked && names_list()
}

/// How many entries a column has, if no empty cell is among them.
pub fn unbroken_length(lines: &[GridLine], column: usize) -> Option<usize> {
    let length = lines.iter().take_while(|line| !line.text(column).is_empty()).count();
    lines[length..].iter().all(|line| line.text(column).is_empty()).then_some(length)
}

/// Whether this heads a column that says how likely each row is.
pub fn is_weights(heading: &str) -> bool {
    pattern!(r"(?i)^(weight(s|ing)?|chances?|odds|frequency|probability|likelihood)( ?\(?%\)?)?$")
        .is_match(heading)
}

/// Each line's weight, with all multiplied by ten until they are whole; 0 where it has none.
fn whole_weights(lines: &[GridLine], column: usize) -> Vec<u32> {
    let weight = |line: &GridLine| {
        line.text(column).trim_end_matches(['%', ' ']).replace(',', ".").parse().unwrap_or(0.0)
    };
    let weights: Vec<f64> = lines.iter().map(weight).collect();
    let is_whole =
        |scale: &f64| weights.iter().all(|it| (it * scale - (it * scale).round()).abs() < 1e-6);
    let scale = [1.0, 10.0, 100.0, 1000.0].into_iter().find(is_whole).unwrap_or(10_000.0);
    weights.iter().map(|weight| (weight * scale).round() as u32).collect()
}
