//! The columns of a table.

use textwrap::core::display_width;

use crate::language::syntax::tokens::Role;

/// No cell is padded beyond this.
const WIDEST: usize = 160;
/// Nor to more than this many times its column's average, so that one long cell cannot swell a long
/// table…
const GROWTH: usize = 3;
/// …with this much to spare in each column, so that a short table always lines up.
const SPARE: usize = 2000;

/// The width of each column. A wider cell sticks out.
#[derive(Default)]
pub struct Columns(Vec<usize>);

impl Columns {
    pub fn of<'a>(rows: impl Iterator<Item = &'a Role<'a>>) -> Self {
        let mut columns: Vec<Vec<usize>> = Vec::new();
        for row in rows {
            let (Role::Row(cells) | Role::Divider(cells)) = row else { continue };
            columns.resize(columns.len().max(cells.len()), Vec::new());
            for (column, cell) in columns.iter_mut().zip(cells) {
                column.push(if matches!(row, Role::Row(_)) {
                    display_width(cell).max(1)
                } else {
                    1
                });
            }
        }
        let width = |cells: Vec<usize>| {
            let allowed = WIDEST.min((GROWTH * cells.iter().sum::<usize>() + SPARE) / cells.len());
            cells.into_iter().filter(|&width| width <= allowed).max().unwrap_or(1)
        };
        Self(columns.into_iter().map(width).collect())
    }

    pub fn write(&self, row: &Role, text: &mut String) {
        let (Role::Row(cells) | Role::Divider(cells)) = row else { return };
        text.push('|');
        for (cell, &width) in cells.iter().zip(&self.0) {
            if matches!(row, Role::Row(_)) || cell.is_empty() {
                text.extend([" ", cell]);
                text.extend(std::iter::repeat_n(
                    ' ',
                    width.saturating_sub(display_width(cell)) + 1,
                ));
            } else {
                let edge = |has_colon: bool| if has_colon { ':' } else { '-' };
                text.push(edge(cell.starts_with(':')));
                text.extend(std::iter::repeat_n('-', width));
                text.push(edge(cell.ends_with(':')));
            }
            text.push('|');
        }
    }
}
