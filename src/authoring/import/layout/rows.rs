//! Reading the rows of a grid whose range columns are known.

use super::columns::{ColumnGroup, ColumnPlan};
use super::is_blank;
use super::parts::labelled;
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Grid, GridLine, Heading, Key, SourceRow, SourceTable};
use crate::authoring::import::{bands, dates, dice, pattern};
use crate::base::band::Band;
use crate::base::words::clipped;

pub fn tables(grid: Grid, plan: &ColumnPlan, findings: &mut Findings) {
    let Grid { mut heading, lines, .. } = grid;
    let none = GridLine::default();
    let header = plan.header.map_or(&none, |at| &lines[at]);
    let mut above =
        (0..plan.body).filter(|&at| Some(at) != plan.header).map(|at| &lines[at]).peekable();
    let is_grouping = |line: &GridLine| line.is_header && line.text(0).is_empty();
    let titles =
        above.next_if(|line| line.filled().count() <= plan.groups.len() && !is_grouping(line));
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
        let is_number = |line: &&GridLine| line.text(group.ranges[0]).parse::<u32>().is_ok();
        let counts_rows = body.iter().all(is_number);
        for &range in &group.ranges {
            let die = [range, group.ranges[0]]
                .iter()
                .find_map(|&column| dice::named_in(header.text(column)));
            // Beside others, a column's heading names its table, unless they count as levels do.
            let key = match &die {
                Some(die) => Key::Die(die.clone()),
                None if group.ranges.len() > 1 && !counts_rows => Key::Rolled,
                None => dice::key_of(header.text(range)),
            };
            let columns: Vec<String> =
                group.results.iter().map(|&column| header.text(column).into()).collect();
            let totals = die.as_ref().and_then(|die| findings.totals.of_die(die));
            let rows = read_rows(&body, range, group, (&key, totals), findings);
            let mut table =
                SourceTable { heading: heading.clone(), key, columns, rows, ..Default::default() };
            let words = dice::without(header.text(range));
            let is_said = matches!(table.key, Key::Named(_))
                || words.is_empty()
                || dice::is_heading(header.text(range));
            if group.ranges.len() == 1 && !is_said {
                table.heading.remarks.push(header.text(range).into());
            }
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
                _ if !words.is_empty() => words,
                _ if range > group.ranges[0]
                    && header.text(range) == header.text(group.ranges[0]) =>
                {
                    format!("column {}", range + 1)
                }
                _ => die.unwrap_or_else(|| format!("column {}", range + 1)),
            };
            if table.heading.title.is_empty() && (plan.groups.len() == 1 || label.is_empty()) {
                table.heading.title = title_in(&table.columns);
            }
            tables.push((table, label));
        }
    }
    let several = tables.len() > 1;
    for (mut table, label) in tables {
        let title = &mut table.heading.title;
        *title = match several {
            true => labelled(title, &label),
            false if title.is_empty() => title_in(&table.columns),
            false => title.clone(),
        };
        findings.add(table);
    }
}

/// The heading of a single result column, if it says what the results are.
pub fn title_in(columns: &[String]) -> String {
    match columns {
        [only] if !is_general(only) => only.clone(),
        _ => String::new(),
    }
}

/// Whether this could head the results of any table.
pub fn is_general(heading: &str) -> bool {
    pattern!("(?i)^(results?|entry|entries|text|effect|outcome|desc|description|name|value)$")
        .is_match(heading)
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
    let is_same_die = next.key == Key::Rolled || next.key == table.key;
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
    (kind, mut totals): (&Key, Option<Band>),
    findings: &mut Findings,
) -> Vec<SourceRow> {
    let column: Vec<(usize, &str)> =
        body.iter().map(|line| (line.line, line.text(range))).collect();
    let mut rows: Vec<SourceRow> = Vec::new();
    for (line, band) in body.iter().zip(dates::recover(&column, findings)) {
        let (key, is_alone) = (line.text(range), line.filled().count() == 1);
        let mut cells: Vec<Cell> = group.results.iter().map(|&at| line.cell(at)).collect();
        let band = band.or_else(|| match key.to_lowercase().as_str() {
            "any" => totals.clone(),
            "otherwise" => {
                Some(totals.take()?.without(&bands::union(rows.iter().map(|row| &row.band))))
            }
            _ => None,
        });
        // Under `Level`, `1/4` is a fraction and `+1` means each further one.
        let is_odd = |band: &Band| {
            matches!(kind, Key::Named(_))
                && (key.contains('/')
                    || key.starts_with('+')
                        && rows.last().is_some_and(|last| last.band.low() >= band.low()))
        };
        if let Some(band) = band.filter(|band| !band.is_empty() && !is_odd(band)) {
            // A row that spans lines is in each.
            if rows.last().is_none_or(|last| (&last.band, &last.cells) != (&band, &cells)) {
                rows.push(SourceRow::new(line.line, band, cells));
            }
            continue;
        }
        let is_others = group.ranges.iter().any(|&other| !is_blank(line.text(other)));
        if is_blank(key) && (is_others || cells.iter().all(|cell| is_blank(&cell.text))) {
            continue;
        }
        let unsplit = bands::leading(key).filter(|(_, band, _)| {
            is_alone && rows.last().is_some_and(|last| bands::follows(last.band.high(), band))
        });
        // As in `- | 1: Griffon`, under a row that says to roll again.
        let is_inner = is_blank(key) && !key.is_empty() && bands::leading(&cells[0].text).is_some();
        match (unsplit, rows.last_mut()) {
            (Some((_, band, entry)), _) if !entry.starts_with(char::is_lowercase) => {
                findings.repaired(
                    line.line,
                    format!("`{}` is one cell; it is read as row {band}", clipped(key)),
                );
                cells[0] = Cell::plain(entry);
                rows.push(SourceRow::new(line.line, band, cells));
            }
            (_, Some(last))
                if key.is_empty()
                    || is_inner
                    || is_alone && key.starts_with(char::is_lowercase) =>
            {
                findings.repaired(
                    line.line,
                    format!("this line has no roll, so it is joined to row {}", last.band),
                );
                if !is_blank(key)
                    && let Some(end) = cells.last_mut()
                {
                    *end = line.cells[range].clone();
                }
                // A cell that spans both lines is in each.
                for (cell, more) in last.cells.iter_mut().zip(&cells).filter(|(a, b)| *a != *b) {
                    cell.append(if is_inner { "; " } else { " " }, more);
                }
            }
            _ if key.is_empty() || is_alone => {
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
