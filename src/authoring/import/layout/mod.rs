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
