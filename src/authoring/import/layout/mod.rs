//! From cells as they lie on a page to tables of rows.

mod columns;
mod lists;
mod rows;
mod stacked;

use super::findings::Findings;
use super::model::{Cell, Grid, GridLine};
use super::{bands, dates, dice};
use crate::base::words::clipped;
pub use stacked::stacked;

/// Adds the tables that a grid holds, or a note that it holds none.
pub fn grid(mut grid: Grid, findings: &mut Findings) {
    grid.lines.retain(|line| line.filled().next().is_some());
    if grid.lines.is_empty() {
        return;
    }
    grid.heading.sheet.clone_from(&findings.sheet);
    let width = drop_empty_columns(&mut grid.lines);
    let cells: usize = grid.lines.iter().map(|line| line.cells.len()).sum();
    if width.saturating_mul(grid.lines.len()) > 16 * cells + 100_000 {
        return leave_out(&grid, "a few of its rows are far wider than the rest", findings);
    }
    if let Some(across) = bands_across(&grid.lines) {
        transpose(&mut grid, across);
    }
    match columns::find(&grid.lines) {
        Some(plan) => rows::tables(grid, &plan, findings),
        None => lists::tables(grid, findings),
    }
}

fn leave_out(grid: &Grid, why: &str, findings: &mut Findings) {
    let first = &grid.lines[0];
    findings.left_out(
        first.line,
        format!("the table that starts `{}`: {why}", clipped(&first.words())),
    );
}

/// Whether a cell holds rolls, even if a spreadsheet has made a date of them.
pub fn is_key(text: &str) -> bool {
    matches!(text, "any" | "otherwise")
        || text.contains(|letter: char| letter.is_ascii_digit())
            && (bands::read(text).is_some() || dates::readings(text).is_some())
}

/// Whether a range column has nothing here.
fn is_blank(text: &str) -> bool {
    text.chars().all(|letter| "-–—".contains(letter))
}

fn width(lines: &[GridLine]) -> usize {
    lines.iter().map(|line| line.cells.len()).max().unwrap_or(0)
}

/// Gives the number of columns left.
fn drop_empty_columns(lines: &mut [GridLine]) -> usize {
    let mut used = vec![false; width(lines)];
    for line in &*lines {
        for (cell, used) in line.cells.iter().zip(&mut used) {
            *used |= !cell.is_empty();
        }
    }
    for line in &mut *lines {
        let mut used = used.iter();
        line.cells.retain(|_| used.next() == Some(&true));
    }
    width(lines)
}

/// The row that holds the bands, if they run across with their results beneath.
fn bands_across(lines: &[GridLine]) -> Option<usize> {
    let at = lines.iter().position(|line| line.filled().nth(1).is_some())?;
    let (line, below) = (&lines[at], lines.get(at + 1)?);
    let is_labelled = !is_key(line.text(0));
    let keys = || line.cells.iter().skip(is_labelled.into()).filter(|cell| !cell.is_empty());
    let is_across = keys().count() >= 2 && keys().all(|cell| is_key(&cell.text));
    let first_column =
        || lines[at..].iter().filter_map(|line| bands::read(line.text(0))).collect::<Vec<_>>();
    let runs_down = || {
        let column = first_column();
        is_key(below.text(0))
            && (is_labelled || column.len() < 2 || bands::follows(column[0].high(), &column[1]))
    };
    let heads_columns = dice::is_heading(line.text(0)) && is_key(below.text(0));
    (is_across && !heads_columns && !runs_down()).then_some(at)
}

fn transpose(grid: &mut Grid, across: usize) {
    let transposed = grid.lines.split_off(across);
    let column = |at| {
        transposed
            .iter()
            .map(|line| line.cells.get(at).cloned().unwrap_or_default())
            .collect::<Vec<Cell>>()
    };
    grid.lines.extend(
        (0..width(&transposed)).map(|at| GridLine { line: transposed[0].line, cells: column(at) }),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::words::joined;

    /// The rows of each table in lines of cells, each as `band: cells`.
    fn tables(lines: &[&str]) -> Vec<Vec<String>> {
        let lines = lines.iter().zip(1..).map(|(text, line)| GridLine {
            line,
            cells: text.split('|').map(Cell::plain).collect(),
        });
        let mut findings = Findings::new("omens.csv");
        grid(
            Grid { heading: Default::default(), lines: lines.collect(), is_list: true },
            &mut findings,
        );
        let mut tables = Vec::new();
        for table in &findings.tables {
            let rows = table.rows.iter().map(|row| {
                format!("{}: {}", row.band, joined(row.cells.iter().map(|cell| &cell.text), "|"))
            });
            tables.push(rows.collect());
        }
        tables
    }

    #[test]
    fn a_header_and_empty_columns_are_not_rows() {
        assert_eq!(
            tables(&["|d6||Omen", "|1-3||Raven", "|4-6||Bell"]),
            [["1-3: Raven", "4-6: Bell"]]
        );
    }

    #[test]
    fn halves_side_by_side_are_one_table() {
        let found = tables(&["d4|Omen|d4|Omen", "1|Raven|3|Fog", "2|Bell|4|Wolf"]);
        assert_eq!(found, [["1: Raven", "2: Bell", "3: Fog", "4: Wolf"]]);
    }

    #[test]
    fn rolls_that_run_across_are_transposed() {
        assert_eq!(tables(&["d6|1-3|4-6", "Omen|Raven|Bell"]), [["1-3: Raven", "4-6: Bell"]]);
    }

    #[test]
    fn a_line_with_no_roll_continues_the_row_above() {
        let found = tables(&["d6|Omen", "1-3|A raven", "|at dusk", "4-6|Bell"]);
        assert_eq!(found, [["1-3: A raven at dusk", "4-6: Bell"]]);
    }

    #[test]
    fn a_plain_list_is_numbered() {
        assert_eq!(tables(&["Raven", "Bell", "Fog"]), [["1: Raven", "2: Bell", "3: Fog"]]);
    }
}
