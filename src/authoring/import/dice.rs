//! Dice in headers, titles and entries.

use rustc_hash::FxHashMap;

use super::model::Key;
use super::names::slug;
use super::{bands, pattern};
use crate::authoring::ways::ways;
use crate::base::band::{Band, GREATEST, LEAST};
use crate::game::Rules;
use crate::language::syntax;
use crate::language::syntax::ast::{Expr, ExprKind};

/// The totals of each formula met so far, as the compiler sees them.
#[derive(Default)]
pub struct TotalsCache {
    known: FxHashMap<String, Option<Band>>,
    /// How many totals' ways have been counted.
    counted: u128,
}

/// The most totals whose ways one import counts, so that many large dice cannot hold it up.
const MOST_COUNTED: u128 = 2_000_000;

impl TotalsCache {
    /// `None` unless `formula` is dice and arithmetic that the language can roll.
    pub fn of(&mut self, formula: &str) -> Option<Band> {
        let compiled = || {
            let parsed = syntax::expression(formula, bands::span_of(formula)).ok()?;
            if !is_arithmetic(&parsed) || formula.contains(['#', '\n']) {
                return None;
            }
            let rules =
                Rules::from_text(&format!("table t(roll = {formula}) {{\n| any | x |\n}}")).ok()?;
            Some(rules.callable("t").ok()?.parameters.first()?.ty.band.clone())
        };
        self.known.entry(formula.into()).or_insert_with(compiled).clone()
    }

    /// The ways to roll each total of a table's die.
    pub fn ways(&mut self, formula: &str) -> Option<Vec<(i64, u64)>> {
        let counted = self.counted + self.of_die(formula)?.size().max(100);
        if counted > MOST_COUNTED {
            return None;
        }
        self.counted = counted;
        ways(formula)
    }

    /// The totals of a table's die, which must have an end.
    pub fn of_die(&mut self, formula: &str) -> Option<Band> {
        self.of(formula).filter(|totals| totals.low() > LEAST && totals.high() < GREATEST)
    }
}

fn is_arithmetic(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Number(_) => true,
        ExprKind::Name(name) => syntax::dice_word(&name.key, bands::span_of(&name.key)).is_some(),
        ExprKind::Dice(dice) => dice.count.iter().chain([&dice.sides]).all(is_arithmetic),
        ExprKind::Negate(inner) => is_arithmetic(inner),
        ExprKind::Arithmetic(first, rest) => {
            is_arithmetic(first) && rest.iter().all(|(_, term)| is_arithmetic(term))
        }
        _ => false,
    }
}

/// Dice among words.
pub fn written() -> &'static regex::Regex {
    const DICE: &str = concat!(
        r"[0-9]*d(?:%|F(?-u:\b)|\([0-9]+\)|[0-9]+",
        r"(?:!{0,2}(?:(?:k[hl]?|d[hl])[0-9]*|(?:d|min)[0-9]+|(?:r[or]|cs)(?:[<>]=?)?[0-9]+",
        r"|x[<>]=?[0-9]+))*(?-u:\b)!{0,2})",
    );
    pattern!(format!(
        r"(?i)(?-u:\b){DICE}(?: ?[*×/] ?[0-9]+(?-u:\b))?(?: ?[-+] ?(?:{DICE}|[0-9]+(?-u:\b)))*"
    ))
}

/// The first dice in `text`, as the language writes them.
pub fn named_in(text: &str) -> Option<String> {
    let found = written().find(text)?;
    // `d20/10 minutes` says how often to roll.
    let is_rate = text[found.end()..].trim_start().starts_with(char::is_alphabetic);
    Some(tidy(found.as_str().split(|letter| is_rate && letter == '/').next()?))
}

pub fn tidy(formula: &str) -> String {
    let formula = formula.trim().to_lowercase().replace("d%", "d100").replace('×', "*");
    let formula = formula.replace("df", "dF");
    let formula = pattern!(r"d00\b").replace_all(&formula, "d100");
    formula.strip_prefix('1').filter(|rest| rest.starts_with('d')).unwrap_or(&formula).into()
}

/// `text` without its dice: `Omens (d6)` is `Omens`.
pub fn without(text: &str) -> String {
    let text = written().replace_all(text, "").replace("()", "");
    text.trim_matches(|letter: char| letter.is_whitespace() || ":-–—,+*".contains(letter)).into()
}

/// What the heading of a column of bands says of them.
pub fn key_of(heading: &str) -> Key {
    // In German, Polish, Russian and Swedish a d6 is W6, k6, к6 and T6.
    let heading = pattern!(r"(?i)^([0-9]*)[wkкt]([0-9]+)$").replace(heading, "${1}d$2");
    let says_rolled = pattern!(r"(?i)\broll(?:ed|s)?\b|^(?:index|id|number|row)$");
    match named_in(&heading) {
        Some(die) => Key::Die(die),
        None if slug(&heading).is_empty() || is_heading(&heading) => Key::Rolled,
        None if says_rolled.is_match(&heading) => Key::Rolled,
        None => Key::Named(heading.into()),
    }
}

/// Whether this is the heading of a range column.
pub fn is_heading(text: &str) -> bool {
    let rest = without(text);
    let words = pattern!(concat!(
        r"(?i)^(?:(?:adjusted|modified|die|dice|rolls?|rolled|range|total|result|no|nr|#|%)",
        r"[ .:]*)+$",
    ));
    rest.is_empty() && !text.is_empty() && written().is_match(text)
        || words.is_match(&rest)
            && (rest.len() < text.len() || !rest.eq_ignore_ascii_case("result"))
}

/// Whether this is the heading of a range column, and says which die.
pub fn is_die_heading(text: &str) -> bool {
    is_heading(text) && written().is_match(text)
}
