//! What a cell holds, in pieces that each format spells its own way.

use crate::base::source::Span;
use crate::base::words::phrase_key;
use crate::engine::dice::Keep;
use crate::engine::graph::{CallableKind, Kind};
use crate::game::Rules;
use crate::language::syntax;
use crate::language::syntax::ast::{DiceExpr, Expr, ExprKind, Operator, TextPart};

#[derive(Clone)]
pub enum Piece {
    Words(String),
    Roll(DiceFormula),
    /// A roll on the table of this name.
    Table(String),
    /// An expression, as written, that only these rules can work out.
    Formula(String),
}

pub type Cell = Vec<Piece>;

pub fn words(text: impl Into<String>) -> Cell {
    vec![Piece::Words(text.into())]
}

/// Dice and arithmetic that any dice roller can do.
#[derive(Clone)]
pub struct DiceFormula {
    /// As a rule file spells it.
    pub written: String,
    /// As virtual tabletops do, with `!` for an exploding die.
    pub formula: String,
}

impl DiceFormula {
    pub fn of(rules: &Rules, expr: &Expr) -> Option<Self> {
        let formula = formula(expr).filter(|formula| formula.contains('d'))?;
        let text = rules.sources.text(expr.span).trim();
        Some(Self { written: text.split_whitespace().collect(), formula })
    }
}

fn formula(expr: &Expr) -> Option<String> {
    let adds = |rest: &[(Operator, Expr)]| {
        rest.iter().any(|it| matches!(it.0, Operator::Add | Operator::Subtract))
    };
    // `bare` is for a term of a sum, where a product needs no parentheses.
    let operand = |expr: &Expr, bare: bool| {
        let is_whole = match &expr.kind {
            ExprKind::Arithmetic(_, rest) => bare && !adds(rest),
            ExprKind::Dice(dice) => !dice.digits,
            ExprKind::Number(number) => *number >= 0,
            _ => false,
        };
        formula(expr).map(|text| if is_whole { text } else { format!("({text})") })
    };
    match &expr.kind {
        ExprKind::Number(number) => Some(number.to_string()),
        ExprKind::Dice(dice) => dice_formula(dice),
        ExprKind::Negate(inner) => Some(format!("-{}", operand(inner, false)?)),
        ExprKind::Arithmetic(first, rest) => {
            let (mut text, mut divisions) = (operand(first, adds(rest))?, 0);
            for (operator, next) in rest {
                let (sign, closing) = match operator {
                    Operator::Add => ("+", ""),
                    Operator::Subtract => ("-", ""),
                    Operator::Multiply => ("*", ""),
                    Operator::Divide => ("/", ")"),
                    _ => return None,
                };
                divisions += closing.len();
                text.extend([sign, &operand(next, matches!(sign, "+" | "-"))?, closing]);
            }
            Some("floor(".repeat(divisions) + &text)
        }
        _ => None,
    }
}

fn dice_formula(dice: &DiceExpr) -> Option<String> {
    let number =
        |expr: &Expr| if let ExprKind::Number(number) = expr.kind { Some(number) } else { None };
    let count = dice.count.as_ref().map_or(Some(1), number)?;
    let suffix = match (dice.keep, dice.explodes) {
        (Keep::All, false) if dice.digits => return Some(format!("{count}d6*10+{count}d6")),
        _ if dice.digits => return None,
        (Keep::All, explodes) => if explodes { "!" } else { "" }.into(),
        (Keep::Highest(kept), false) => format!("kh{kept}"),
        (Keep::Lowest(kept), false) => format!("kl{kept}"),
        // Elsewhere an explosion is one more die to keep or drop; here it adds to its own die.
        _ => return None,
    };
    Some(format!("{count}d{}{suffix}", number(&dice.sides)?))
}

/// A result cell of this kind.
pub fn read(rules: &Rules, span: Span, kind: Kind) -> Cell {
    let text = rules.sources.text(span);
    let key = || phrase_key(text);
    match kind {
        Kind::Text => {
            syntax::template(text, span).map_or_else(|_| words(text), |expr| pieces(rules, &expr))
        }
        Kind::Named(_) if rules.program.vocabulary.named(kind, &key()).is_some() => words(text),
        Kind::Flag if matches!(key().as_str(), "yes" | "no") => words(text),
        _ => {
            syntax::expression(text, span).map_or_else(|_| words(text), |expr| pieces(rules, &expr))
        }
    }
}

pub fn pieces(rules: &Rules, expr: &Expr) -> Cell {
    let written = || rules.sources.text(expr.span).trim().to_owned();
    if let Some(roll) = DiceFormula::of(rules, expr) {
        return vec![Piece::Roll(roll)];
    }
    match &expr.kind {
        ExprKind::Text(parts) => {
            let part = |part: &TextPart| match part {
                TextPart::Words(text) => words(text),
                TextPart::Hole(expr) => pieces(rules, expr),
            };
            parts.iter().flat_map(part).collect()
        }
        ExprKind::Number(_) => words(written()),
        ExprKind::Negate(inner) if matches!(inner.kind, ExprKind::Number(_)) => words(written()),
        ExprKind::Time(amount, unit) => {
            [pieces(rules, amount), words(format!(" {}", rules.sources.text(unit.span)))].concat()
        }
        ExprKind::Call(call) if call.given().is_empty() => {
            match rules.program.callables.get(&call.name.key) {
                Some(table) if table.kind == CallableKind::Table => {
                    vec![Piece::Table(table.name.clone())]
                }
                _ => vec![Piece::Formula(written())],
            }
        }
        _ => vec![Piece::Formula(written())],
    }
}
