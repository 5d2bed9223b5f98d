//! Reading the rows of a grid whose range columns are known.

use super::columns::{ColumnGroup, ColumnPlan};
use super::is_blank;
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Grid, GridLine, Heading, SourceRow, SourceTable};
use crate::authoring::import::{bands, dates, dice, pattern};
use crate::base::band::Band;
use crate::base::words::clipped;

pub fn tables(grid: Grid, plan: &ColumnPlan, findings: &mut Findings) {
    let Grid { mut heading, lines, .. } = grid;
    let none = GridLine::default();
    let header = plan.header.map_or(&none, |at| &lines[at]);
    let mut above =
        (0..plan.body).filter(|&at| Some(at) != plan.header).map(|at| &lines[at]).peekable();
    let titles = above.next_if(|line| line.filled().count() <= plan.groups.len());
    for line in above {
        keep_as_remark(line, &mut heading, findings);
    }
    let mut body: Vec<&GridLine> =
        lines[plan.body..].iter().filter(|line| line.cells != header.cells).collect();
    let last_roll =
        body.iter().rev().find_map(|line| bands::read(line.text(0))).map_or(0, |band| band.high());
    let is_footnote =
        |line: &mut &GridLine| line.filled().count() == 1 && is_remark(line.text(0), last_roll);
    let footnotes: Vec<&GridLine> = std::iter::from_fn(|| body.pop_if(is_footnote)).collect();
    for line in footnotes.iter().rev() {
        keep_as_remark(line, &mut heading, findings);
    }
    if let Some(titles) = titles {
        heading.title = titles.filled().next().unwrap_or_default().into();
    }

    let mut tables: Vec<(SourceTable, String)> = Vec::new();
    for group in &plan.groups {
        for &range in &group.ranges {
            let die = [range, group.ranges[0]]
                .iter()
                .find_map(|&column| dice::named_in(header.text(column)));
            let columns: Vec<String> =
                group.results.iter().map(|&column| header.text(column).into()).collect();
            let totals = die.as_ref().and_then(|die| findings.totals.of_die(die));
            let rows = read_rows(&body, range, group, totals, findings);
            let mut table = SourceTable { heading: heading.clone(), die, columns, rows };
            if let Some((half, _)) =
                tables.last_mut().filter(|(half, _)| group.ranges.len() == 1 && joins(half, &table))
            {
                half.rows.append(&mut table.rows);
                continue;
            }
            let label = match titles
                .filter(|titles| titles.filled().count() > 1)
                .map(|titles| titles.text(range))
            {
                Some(own) if !own.is_empty() => {
                    table.heading.title = own.into();
                    String::new()
                }
                _ if group.ranges.len() == 1 => table.columns[0].clone(),
                _ if dice::without(header.text(range)).is_empty() => {
                    format!("column {}", range + 1)
                }
                _ => dice::without(header.text(range)),
            };
            if table.heading.title.is_empty() && (plan.groups.len() == 1 || label.is_empty()) {
                table.heading.title = title_in(&table.columns);
            }
            tables.push((table, label));
        }
    }
    if let ([(only, _)], 1) = (&tables[..], plan.groups[0].ranges[0])
        && let Some(parts) = by_first_column(only)
    {
        tables = parts;
    }
    let several = tables.len() > 1;
    for (mut table, label) in tables {
        let title = &mut table.heading.title;
        if title.is_empty() {
            *title = if several { label } else { title_in(&table.columns) };
        } else if several && !label.is_empty() {
            *title = format!("{title} ({label})");
        }
        findings.tables.push(table);
    }
}

/// A table for each value of the first column, with its label, if the rolls start again wherever
/// that changes.
fn by_first_column(table: &SourceTable) -> Option<Vec<(SourceTable, String)>> {
    let (name, columns) = table.columns.split_first().filter(|(_, others)| !others.is_empty())?;
    let runs = Vec::from_iter(table.rows.chunk_by(|row, next| row.band.low() < next.band.low()));
    let part = |rows: &&[SourceRow]| {
        let label = &rows[0].cells[0];
        if label.is_empty() {
            return None;
        }
        let without_label = |row: &SourceRow| {
            (row.cells[0].is_empty() || row.cells[0] == *label)
                .then(|| SourceRow { cells: row.cells[1..].to_vec(), ..row.clone() })
        };
        let rows = rows.iter().map(without_label).collect::<Option<_>>()?;
        let part = SourceTable {
            heading: table.heading.clone(),
            die: table.die.clone(),
            columns: columns.to_vec(),
            rows,
        };
        Some((part, format!("{name} {}", label.text).trim().into()))
    };
    let reach = |rows: &[SourceRow]| bands::union(rows.iter().map(|row| &row.band));
    let start_again =
        runs.windows(2).all(|pair| !reach(pair[0]).intersect(&reach(pair[1])).is_empty());
    if !start_again || !(2..table.rows.len()).contains(&runs.len()) {
        return None;
    }
    runs.iter().map(part).collect()
}

/// The heading of a single result column, if it says what the results are.
fn title_in(columns: &[String]) -> String {
    match columns {
        [only]
            if !pattern!("(?i)^(results?|entry|text|effect|outcome|description)$")
                .is_match(only) =>
        {
            only.clone()
        }
        _ => String::new(),
    }
}

fn is_remark(text: &str, last_roll: i64) -> bool {
    let is_row = bands::leading(text).is_some_and(|(_, band, _)| band.low() > last_roll);
    !text.is_empty() && !super::is_key(text) && !text.starts_with(char::is_lowercase) && !is_row
}

pub fn keep_as_remark(line: &GridLine, heading: &mut Heading, findings: &mut Findings) {
    findings.left_out(
        line.line,
        format!("`{}` has no roll; it is kept as a comment", clipped(&line.words())),
    );
    heading.remarks.push(line.words());
}

/// Whether `next` is another half of `table`.
fn joins(table: &SourceTable, next: &SourceTable) -> bool {
    let start = |table: &SourceTable| table.rows.first().map(|row| row.band.low());
    let is_alike = next.columns == table.columns || next.columns.iter().all(String::is_empty);
    let is_same_die = next.die.is_none() || next.die == table.die;
    table.columns.len() == next.columns.len()
        && is_same_die
        && start(next) > start(table)
        && (is_alike
            || table
                .rows
                .last()
                .is_some_and(|last| bands::follows(last.band.high(), &next.rows[0].band)))
}

fn read_rows(
    body: &[&GridLine],
    range: usize,
    group: &ColumnGroup,
    mut totals: Option<Band>,
    findings: &mut Findings,
) -> Vec<SourceRow> {
    let column: Vec<(usize, &str)> =
        body.iter().map(|line| (line.line, line.text(range))).collect();
    let mut rows: Vec<SourceRow> = Vec::new();
    for (line, band) in body.iter().zip(dates::recover(&column, findings)) {
        let (key, is_alone) = (line.text(range), line.filled().count() == 1);
        let mut cells: Vec<Cell> = group
            .results
            .iter()
            .map(|&at| line.cells.get(at).cloned().unwrap_or_default())
            .collect();
        let band = band.or_else(|| match key.to_lowercase().as_str() {
            "any" => totals.clone(),
            "otherwise" => {
                Some(totals.take()?.without(&bands::union(rows.iter().map(|row| &row.band))))
            }
            _ => None,
        });
        if let Some(band) = band.filter(|band| !band.is_empty()) {
            rows.push(SourceRow { line: line.line, band, cells });
            continue;
        }
        let is_others = group.ranges.iter().any(|&other| !is_blank(line.text(other)));
        if is_blank(key) && (is_others || cells.iter().all(|cell| is_blank(&cell.text))) {
            continue;
        }
        let unsplit = bands::leading(key).filter(|(_, band, _)| {
            is_alone && rows.last().is_some_and(|last| bands::follows(last.band.high(), band))
        });
        match (unsplit, rows.last_mut()) {
            (Some((_, band, entry)), _) if !entry.starts_with(char::is_lowercase) => {
                findings.repaired(
                    line.line,
                    format!("`{}` is one cell; it is read as row {band}", clipped(key)),
                );
                cells[0] = Cell::plain(entry);
                rows.push(SourceRow { line: line.line, band, cells });
            }
            (_, Some(last)) if key.is_empty() || is_alone => {
                findings.repaired(
                    line.line,
                    format!("this line has no roll, so it is joined to row {}", last.band),
                );
                if !key.is_empty()
                    && let Some(end) = cells.last_mut()
                {
                    *end = line.cells[range].clone();
                }
                for (cell, more) in last.cells.iter_mut().zip(&cells) {
                    cell.append(" ", more);
                }
            }
            _ if key.is_empty() => {
                findings.left_out(line.line, format!("`{}` has no roll", clipped(&line.words())))
            }
            _ => {
                let (words, key) = (clipped(&line.words()), clipped(key));
                findings.left_out(
                    line.line,
                    format!("the row `{words}`: `{key}` is not a roll such as 7 or 1-5"),
                );
            }
        }
    }
    rows
}
