//! Result columns that hold only numbers, dice or times.

use super::dice::{self, TotalsCache};
use super::model::{Cell, Mark};
use super::pattern;

/// The type of a column that is not text, and each of its cells as an expression.
pub fn typed<'c>(
    cells: impl Iterator<Item = &'c Cell>,
    totals: &mut TotalsCache,
) -> Option<(&'static str, Vec<String>)> {
    let (mut column, mut spelled) = (None, Vec::new());
    for cell in cells {
        let (ty, expression) = read(cell, totals)?;
        column = Some(match (column.unwrap_or(ty), ty) {
            (so_far, ty) if so_far == ty => ty,
            ("time", _) | (_, "time") => return None,
            _ => "dice",
        });
        spelled.push(expression);
    }
    Some((column?, spelled))
}

fn read(cell: &Cell, totals: &mut TotalsCache) -> Option<(&'static str, String)> {
    // A round or a turn is a game's own unit.
    let unit = pattern!(r"(?i) (?:second|minute|hour|day|week)s?$").find(&cell.text);
    let amount = &cell.text[..unit.map_or(cell.text.len(), |unit| unit.start())];
    let is_number = pattern!(r"^[-+−–]?(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})$");
    // `D4` alone may be a room on a map.
    let is_dice =
        pattern!(r"^(?:[0-9]*d|[0-9]+D)[0-9%]+(?: ?[-+*×] ?[0-9]+| ?[-+] ?[0-9]*[dD][0-9]+)*$");
    let (ty, amount) = match &cell.marks[..] {
        [] if is_number.is_match(amount) => {
            ("number", amount.replace(['+', ','], "").replace(['−', '–'], "-"))
        }
        [] if is_dice.is_match(amount) => ("dice", dice::tidy(amount)),
        [(at, Mark::Roll(formula))] if *at == (0..amount.len()) => ("number", formula.clone()),
        _ => return None,
    };
    let is_plain = amount.parse::<i64>().is_ok();
    let reach = if is_plain { None } else { Some(totals.of(&amount)?) };
    let Some(unit) = unit else { return Some((ty, amount)) };
    let is_short =
        amount.parse().ok().or(reach.map(|it| it.high())).is_some_and(|it: i64| it.abs() < 1 << 30);
    let is_simple = pattern!(r"^[0-9]*d?[0-9]+(?:[-+][0-9]+)?$").is_match(&amount);
    let amount = if is_simple { amount } else { format!("({amount})") };
    is_short.then(|| ("time", amount + &unit.as_str().to_lowercase()))
}
