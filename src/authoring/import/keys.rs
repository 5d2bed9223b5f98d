//! Whether a column of bands is rolled or looked up, and with which die.

use super::findings::Findings;
use super::model::{Heading, Key};
use super::{bands, dice};
use crate::base::band::{Band, GREATEST, LEAST};
use crate::base::limits;
use crate::base::words::{clipped, grouped};

/// A table's parameter.
pub struct FittedKey {
    /// What the source calls it; empty for a plain roll.
    pub heading: String,
    pub die: Option<String>,
    /// What needs a row: the die's totals or, with no die, what has one.
    pub totals: Band,
    /// What can be looked up.
    pub band: Band,
}

/// `None`, with a note, if no die can serve.
pub fn fit(
    key: &Key,
    rows: &[&Band],
    heading: &Heading,
    findings: &mut Findings,
) -> Option<FittedKey> {
    let written = || rows.iter().copied().filter(|&band| *band != Band::any());
    let (all, (low, high)) = (bands::union(written()), bands::reach(written()));
    let (line, title) = (heading.line, heading.called());
    let name = if let Key::Named(name) = key { name.clone() } else { String::new() };
    let rolled = |die: String, totals: Band| {
        // Rows past the die's ends are for a roll with a modifier.
        let past = all.without(&Band::between(totals.low(), totals.high()));
        Some(FittedKey { heading: name.clone(), die: Some(die), band: totals.union(&past), totals })
    };
    let looked_up = || {
        Some(FittedKey { heading: name.clone(), die: None, totals: all.clone(), band: all.clone() })
    };
    if let Key::Die(die) | Key::Formula(die) = key {
        match findings.totals.of_die(die) {
            Some(totals) if matches!(key, Key::Formula(_)) => return rolled(die.clone(), totals),
            Some(totals) if low == 0 && totals == Band::between(1, high.saturating_add(1)) => {
                findings.repaired(line, format!("{title} is numbered from 0, so it rolls {die}-1"));
                return rolled(format!("{die}-1"), Band::between(0, high));
            }
            // A d66 may also be one die of 66 sides.
            Some(_) if matches!(die.as_str(), "d66" | "d666") && low == 1 => {}
            Some(totals)
                if all.intersect(&totals).size() * 4 < totals.size() && !totals.contains(low) =>
            {
                findings.left_out(
                    line,
                    format!("{title} is headed {die}, but its rows are not rolls of that"),
                );
                return None;
            }
            Some(totals) => return rolled(die.clone(), totals),
            None => {
                let message =
                    format!("the dice of {title} cannot be rolled here, so give it `roll`");
                findings.check(line, message);
                return looked_up();
            }
        }
    }
    let in_title = dice::named_in(&heading.title).map(|die| (die, false));
    let in_prose =
        dice::written().find_iter(&heading.lead).map(|die| (dice::tidy(die.as_str()), true));
    for (die, must_span) in in_title.into_iter().chain(in_prose) {
        let Some(totals) = findings.totals.of_die(&die) else { continue };
        let spans = (totals.low(), totals.high()) == (low, high);
        if spans || !must_span && totals.contains(low) && totals.contains(high) {
            return rolled(die, totals);
        }
    }
    let (die, is_guess) = implied_die(&Vec::from_iter(written()));
    if !name.is_empty() && !matches!(die.as_str(), "d100" | "2d6" | "d66") {
        let message = format!("{title} names no die, so it is looked up by `{}`", clipped(&name));
        findings.check(line, message);
        return looked_up();
    }
    let is_open = all.low() == LEAST || all.high() == GREATEST;
    if is_open && !matches!(die.as_str(), "2d6" | "d6" | "d20" | "d100") {
        findings.check(line, format!("{title} names no die, so give it `roll`"));
        return looked_up();
    }
    let Some(totals) = findings.totals.of_die(&die) else {
        let most = grouped(limits::SIDES);
        findings.left_out(line, format!("{title} needs a die of more than {most} sides"));
        return None;
    };
    if is_guess || !name.is_empty() || is_open {
        let rows = format!("its rows run from {low} to {high}");
        findings.check(line, format!("{title} names no die; {rows}, so it rolls {die}"));
    }
    rolled(die, totals)
}

/// One die with so many sides.
pub fn die_of(sides: i64) -> String {
    if matches!(sides, 66 | 666) { format!("d({sides})") } else { format!("d{sides}") }
}

/// The die whose totals the rows span, and whether another die would do as well.
fn implied_die(rows: &[&Band]) -> (String, bool) {
    let (low, high) = bands::reach(rows.iter().copied());
    let is_common = |sides: i64| [3, 4, 6, 8, 10, 12, 20, 100].contains(&sides);
    let is_digits = |end: i64| end.to_string().chars().all(|digit| ('1'..='6').contains(&digit));
    let are_digits = || rows.iter().all(|row| is_digits(row.low()) && is_digits(row.high()));
    match (low, high) {
        (1, _) => (die_of(high), false),
        (11, 66) | (111, 666) if are_digits() => (format!("d{high}"), false),
        (2..=4, ..=40) if high % low == 0 && is_common(high / low) => {
            (format!("{low}d{}", high / low), true)
        }
        (2.., _) if is_common(high) && low <= high / 2 + 1 => (die_of(high), true),
        _ => {
            let sides = high.saturating_sub(low).saturating_add(1);
            (format!("{}{:+}", die_of(sides), low.saturating_sub(1)), true)
        }
    }
}
