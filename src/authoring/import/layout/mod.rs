//! From cells as they lie on a page to tables of rows.

mod audit;
mod columns;
mod lists;
mod parts;
mod reshape;
mod rows;
mod stacked;
mod two_keys;

use super::findings::Findings;
use super::model::{Grid, GridLine};
use super::{bands, dates};
use crate::base::band::Band;
use crate::base::words::clipped;
pub use lists::is_weights;
pub use parts::labelled;
pub use rows::title_in;
pub use stacked::stacked;

const MOST_HEADER_LINES: usize = 4;

/// Adds the tables that a grid holds, or a note that it holds none.
pub fn grid(mut grid: Grid, findings: &mut Findings) {
    grid.lines.retain(|line| line.filled().next().is_some());
    if grid.lines.is_empty() {
        return;
    }

    let width = drop_empty_columns(&mut grid.lines);
    let cells: usize = grid.lines.iter().map(|line| line.cells.len()).sum();
    if width.saturating_mul(grid.lines.len()) > 16 * cells + 100_000 {
        return leave_out(&grid, "a few of its rows are far wider than the rest", findings);
    }
    let line = grid.lines[0].line;
    if !findings.has_room(line, most_repeated(&grid, width)) {
        return;
    }
    fill_dittos(&mut grid.lines, findings);
    let audit = audit::Audit::of(&grid, findings);
    reshape::reshape(&mut grid);
    for part in parts::parts(grid) {
        if let Some(table) = two_keys::table(&part, findings) {
            findings.add(table);
        } else if let Some(plan) = columns::find(&part.lines) {
            // Each range column has its own copy of the results.
            let ranges = plan.groups.iter().map(|group| group.ranges.len()).max().unwrap_or(1);
            let cells = part.lines.iter().flat_map(|line| &line.cells);
            let bytes: usize = cells.map(|cell| 1 + cell.text.len()).sum();
            if findings.has_room(line, bytes.saturating_mul(ranges)) {
                rows::tables(part, &plan, findings);
            }
        } else {
            lists::tables(part, findings);
        }
    }
    if findings.has_room(line, 0) {
        audit.report(findings);
    }
}

/// The bytes that a layout can make of a grid, by repeating its heading with a line for each row,
/// or with a cell for each column.
fn most_repeated(grid: &Grid, width: usize) -> usize {
    let lines = grid.lines.iter().map(|line| line.filled().map(str::len).sum::<usize>());
    let cells = grid.lines.iter().flat_map(GridLine::filled).map(str::len);
    let [line, cell] = [lines.max(), cells.max()].map(|it| it.unwrap_or(0) + grid.heading.bytes());
    line.saturating_mul(grid.lines.len()).max(cell.saturating_mul(width))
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
        || text.contains(char::is_numeric)
            && (bands::read(text).is_some() || dates::readings(text).is_some())
}

/// The line and column of the first such heading in the lines that may be a header.
fn find_heading(lines: &[GridLine], is_it: fn(&str) -> bool) -> Option<(usize, usize)> {
    let wide = lines.iter().enumerate().filter(|(_, line)| line.filled().nth(1).is_some());
    let column = |line: &GridLine| line.cells.iter().position(|cell| is_it(&cell.text));
    wide.take(MOST_HEADER_LINES).find_map(|(at, line)| Some((at, column(line)?)))
}

/// The rolls in a cell; for a date, the likeliest.
fn band_in(text: &str) -> Option<Band> {
    bands::read(text).or_else(|| dates::readings(text)?.into_iter().next())
}

/// Whether a line has only its first cell, as a title does.
fn is_alone(line: &GridLine) -> bool {
    !line.text(0).is_empty() && line.filled().nth(1).is_none()
}

/// Whether a range column has nothing here.
fn is_blank(text: &str) -> bool {
    text.chars().all(|letter| "-–—".contains(letter))
}

fn width(lines: &[GridLine]) -> usize {
    let last_filled = |line: &GridLine| line.cells.iter().rposition(|cell| !cell.is_empty());
    lines.iter().filter_map(last_filled).max().map_or(0, |last| last + 1)
}

/// Puts the cell above in place of each ditto mark.
fn fill_dittos(lines: &mut [GridLine], findings: &mut Findings) {
    let mut first = None;
    for at in 1..lines.len() {
        let [above, line] = &mut lines[at - 1..=at] else { continue };
        for (above, cell) in above.cells.iter().zip(&mut line.cells) {
            if ["\"", "”", "″", "〃", "''", "ditto", "Ditto"].contains(&&*cell.text)
                && !above.is_empty()
            {
                first = first.or(Some(line.line));
                cell.clone_from(above);
            }
        }
    }
    if let Some(line) = first {
        findings.repaired(line, "each ditto mark in this table is read as the cell above it");
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::authoring::import::model::Cell;
    use crate::base::words::joined;

    /// The rows of each table in lines of cells, each as `band: cells`.
    fn tables(lines: &[&str]) -> Vec<Vec<String>> {
        let cells = |text: &str| text.split('|').map(Cell::plain).collect();
        let lines = lines.iter().zip(1..).map(|(text, line)| GridLine::new(line, cells(text)));
        let mut findings = Findings::default();
        grid(Grid { lines: lines.collect(), is_list: true, ..Grid::default() }, &mut findings);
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
