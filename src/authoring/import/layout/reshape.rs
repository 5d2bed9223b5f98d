//! Grids that are first put into the usual shape: a header, and a row for each band.

use super::lists::unbroken_length;
use super::{find_heading, is_key, width};
use crate::authoring::import::model::{Cell, Grid, GridLine, Key};
use crate::authoring::import::{bands, dice, pattern};
use crate::base::band::Band;

pub fn reshape(grid: &mut Grid) {
    split_leading_rolls(&mut grid.lines);
    split_digits(&mut grid.lines);
    join_ends(&mut grid.lines);
    split_inner_rolls(&mut grid.lines);
    name_chances(&mut grid.lines);
    drop_row_numbers(grid);
    if let Some(lines) = unfolded(&grid.lines) {
        grid.lines = lines;
    } else if let Some(across) = bands_across(&grid.lines) {
        transpose(grid, across);
    }
}

/// Makes two columns of `1-4: Mud`.
fn split_leading_rolls(lines: &mut [GridLine]) {
    let leading = |line: &GridLine| {
        let (_, band, entry) = bands::leading(line.text(0))?;
        let start = line.text(0).len() - entry.len();
        entry.starts_with(|first: char| !first.is_lowercase()).then_some((band, start))
    };
    let (header, body) = lines.split_at_mut(usize::from(leading(&lines[0]).is_none()));
    let Some(rows) = body.iter().map(leading).collect::<Option<Vec<_>>>() else { return };
    if rows.len() < 2
        || rows[0].0.low() != 1
        || body.iter().any(|line| is_key(line.text(0)))
        || !rows.windows(2).all(|pair| bands::follows(pair[0].0.high(), &pair[1].0))
    {
        return;
    }
    for line in header {
        line.cells.insert(0, Cell::plain(&dice::named_in(line.text(0)).unwrap_or("Roll".into())));
    }
    for (line, (band, start)) in body.iter_mut().zip(rows) {
        line.cells[0].drop_start(start);
        line.cells.insert(0, Cell::plain(&bands::spelled(&band)));
    }
}

/// Makes two columns of `1-3;4-6` under `d6;d6`.
fn split_digits(lines: &mut [GridLine]) {
    let halves = |line: &GridLine| {
        line.text(0).split_once([';', ',', '/']).map(|(a, b)| [a, b].map(Cell::plain))
    };
    let is_headed =
        halves(&lines[0]).is_some_and(|it| it.iter().all(|it| dice::is_die_heading(&it.text)));
    let is_pair = |line| halves(line).is_some_and(|it| it.iter().all(|it| is_key(&it.text)));
    if is_headed && lines[1..].iter().all(is_pair) {
        for line in lines {
            let halves = halves(line).unwrap_or_default();
            line.cells.splice(..1, halves);
        }
    }
}

/// Makes one column of two that hold each row's lowest and highest roll.
fn join_ends(lines: &mut [GridLine]) {
    let ends =
        |line: &GridLine| line.text(0).parse::<i32>().ok().zip(line.text(1).parse::<i32>().ok());
    let body = lines.iter().take_while(|line| ends(line).is_none()).count();
    let Some(all) = lines[body..].iter().map(ends).collect::<Option<Vec<_>>>() else { return };
    let are_ends = all.len() > 1
        && all.iter().all(|(low, high)| low <= high)
        && all.iter().any(|(low, high)| low + 1 < *high)
        && all
            .windows(2)
            .all(|pair| bands::follows(pair[0].1.into(), &Band::only(pair[1].0.into())));
    if !are_ends || width(lines) < 3 {
        return;
    }
    for line in lines.iter_mut().filter(|line| line.cells.len() > 1) {
        let joined = match ends(line) {
            Some((low, high)) => format!("{low} to {high}"),
            None if line.text(1).is_empty() => line.text(0).into(),
            None => format!("Roll {} {}", line.text(0), line.text(1)),
        };
        line.cells.splice(..2, [Cell::plain(&joined)]);
    }
}

/// Under `%`, numbers that add up to 100 are chances and not rolls.
fn name_chances(lines: &mut [GridLine]) {
    let Some((header, column)) = find_heading(lines, dice::is_heading) else { return };
    if lines[header].filled().filter(|it| dice::is_heading(it)).ne(["%"]) {
        return;
    }
    let band = |line: &GridLine| bands::read(line.text(column).trim_end_matches('%'));
    let chances = Vec::from_iter(lines[header + 1..].iter().filter_map(band));
    if chances.iter().all(|it| it.size() == 1)
        && chances.iter().map(|it| i128::from(it.low())).sum::<i128>() == 100
    {
        lines[header].cells[column] = Cell::plain("Chance %");
    }
}

/// Lists of different lengths may stand beside a column that only counts the rows.
fn drop_row_numbers(grid: &mut Grid) {
    let Some(start @ 1..) = grid.lines.iter().position(|line| is_key(line.text(0))) else { return };
    let (header, body) = (start - 1, &grid.lines[start..]);
    let is_counted =
        |(line, row): (&GridLine, _)| bands::read(line.text(0)) == Some(Band::only(row));
    if dice::key_of(grid.lines[header].text(0)) != Key::Rolled
        || grid.lines[header].filled().count() < 2
        || !body.iter().zip(1..).all(is_counted)
    {
        return;
    }
    let lengths = (1..width(body)).map(|column| unbroken_length(body, column));
    let Some(mut lengths) = lengths.collect::<Option<Vec<usize>>>() else { return };
    lengths.retain(|&length| length > 0);
    let short = lengths.iter().filter(|&&length| length < body.len()).count();
    // One short column after a full one is as likely to hold remarks.
    if lengths.len() > 1 && (short > 1 || lengths[0] < body.len()) {
        grid.lines[header..].iter_mut().for_each(|line| _ = line.cells.remove(0));
        (grid.lines[header].is_header, grid.is_list) = (true, true);
    }
}

/// A row for each cell of a grid that has one die down its side and another across its top.
fn unfolded(lines: &[GridLine]) -> Option<Vec<GridLine>> {
    let (header, body) = lines.split_first()?;
    let reach =
        |texts: Vec<&str>| bands::reach(&Vec::from_iter(texts.into_iter().filter_map(bands::read)));
    let (down, top) =
        (reach(body.iter().map(|it| it.text(0)).collect()), reach(header.filled().collect()));
    let corner = match header.text(0) {
        // Two like dice need no corner to say so.
        corner
            if down == top && down.0 == 1 && ["", &format!("2d{}", down.1)].contains(&corner) =>
        {
            format!("d{0} d{0}", down.1)
        }
        corner => pattern!(r"(?i)\bd66\b").replace(corner, "d6 d6").into(),
    };
    let dice =
        Vec::from_iter(dice::written().find_iter(&corner).map(|die| Cell::plain(die.as_str())));
    let dice = if dice.len() == 2 {
        dice
    } else {
        Vec::from_iter(corner.split(['/', '\\']).map(Cell::plain))
    };
    let across = 1..header.cells.len();
    let is_square = dice.len() == 2
        && across.len() > 1
        && across.clone().all(|at| is_key(header.text(at)))
        && body.iter().all(|line| is_key(line.text(0)) && line.cells.len() <= across.end);
    let cells = body.iter().flat_map(|line| {
        across
            .clone()
            .map(|at| GridLine::new(line.line, vec![line.cell(0), header.cell(at), line.cell(at)]))
    });
    let header = GridLine {
        is_header: true,
        ..GridLine::new(header.line, [dice, vec![Cell::default()]].concat())
    };
    is_square.then(|| [header].into_iter().chain(cells).collect())
}

/// Gives a column of their own to rolls that a row has under it, in the column of its own roll.
fn split_inner_rolls(lines: &mut Vec<GridLine>) {
    let read = Vec::from_iter(lines.iter().map(|line| bands::read(line.text(0))));
    let Some(body @ 1..) = read.iter().position(Option::is_some) else { return };
    let rows = Vec::from_iter(read[body..].iter().map_while(Option::as_ref));
    let (low, high) = bands::reach(rows.iter().copied());
    let (mut is_inner, mut outer) = (vec![false], rows[0]);
    for pair in rows.windows(2) {
        let was_inner = is_inner.last() == Some(&true) && pair[0].high() < high;
        let above = if was_inner { pair[0] } else { outer };
        let starts = !was_inner && pair[1].low() == low && pair[0] == outer && outer.high() < high;
        if !starts && !bands::follows(above.high(), pair[1]) {
            return;
        }
        is_inner.push(starts || was_inner);
        outer = if starts || was_inner { outer } else { pair[1] };
    }
    if !is_inner.contains(&true) || outer.high() < high || high < 4 {
        return;
    }
    let header = lines[body - 1].cell(0);
    lines[body - 1].cells.insert(0, header);
    let (rest, mut parent) = (lines.split_off(body + is_inner.len()), GridLine::default());
    for (at, mut line) in lines.split_off(body).into_iter().enumerate() {
        if is_inner[at] {
            line.cells.resize(line.cells.len().max(parent.cells.len()), Cell::default());
            for (column, cell) in line.cells.iter_mut().enumerate().skip(1) {
                let own = std::mem::replace(cell, parent.cell(column));
                cell.append(": ", &own);
            }
            line.cells.insert(0, parent.cell(0));
        } else if is_inner.get(at + 1) == Some(&true) {
            parent = line;
            continue;
        } else {
            line.cells.insert(1, Cell::default());
        }
        lines.push(line);
    }
    lines.extend(rest);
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
    let column = |at| transposed.iter().map(|line| line.cell(at)).collect::<Vec<Cell>>();
    grid.lines
        .extend((0..width(&transposed)).map(|at| GridLine::new(transposed[0].line, column(at))));
}
