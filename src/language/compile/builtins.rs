//! The functions that the language itself provides. A declared rule of the same name hides one.

use super::body::Body;
use super::value::Typed;
use crate::base::band::Band;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::Span;
use crate::engine::graph::*;
use crate::language::check::record::Space;
use crate::language::syntax::ast::{Expr, ExprKind, Name, Reference};
use crate::language::syntax::{self};

/// Compiles one call, given the kind that is wanted of it.
type Builtin = fn(&mut Body, &Reference, Option<Kind>) -> Typed;

pub(super) const BUILTINS: &[(&str, Builtin)] = &[
    ("min", |body, call, wanted| body.extreme(call, Operator::Min, wanted)),
    ("max", |body, call, wanted| body.extreme(call, Operator::Max, wanted)),
    ("next", |body, call, wanted| body.step(call, Operator::Add, wanted)),
    ("previous", |body, call, wanted| body.step(call, Operator::Subtract, wanted)),
    ("highest", |body, call, _| {
        body.only_argument(call, "highest(pool)")
            .map_or_else(Typed::unknown, |dice| body.reading(dice, Reading::Highest))
    }),
    ("lowest", |body, call, _| {
        body.only_argument(call, "lowest(pool)")
            .map_or_else(Typed::unknown, |dice| body.reading(dice, Reading::Lowest))
    }),
    ("count", |body, call, _| body.count(call)),
    ("sum", |body, call, _| match call.given() {
        [only] if let Some((others, stat)) = party_stat(&only.value) => {
            body.over_party(others, stat, Operator::Add, call.span)
        }
        _ => body.misused(call, "sum(party.level)"),
    }),
    ("bonus", |body, call, _| body.bonus(call)),
];

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    BUILTINS.iter().map(|(name, _)| *name)
}

/// `party.stat` or `others.stat`: whether it leaves the acting character out, and the stat.
fn party_stat(expr: &Expr) -> Option<(bool, &Name)> {
    let ExprKind::Field(owner, stat) = &expr.kind else { return None };
    let company = owner.word().filter(|name| matches!(name.key.as_str(), "party" | "others"))?;
    Some((company.key == "others", stat))
}

impl Body<'_> {
    fn misused(&mut self, call: &Reference, example: &str) -> Typed {
        self.error(
            call.span,
            format!("`{}` is not given what it takes", call.name.key),
            format!("It is written like this: `{example}`"),
        )
    }

    fn only_argument<'e>(&mut self, call: &'e Reference, example: &str) -> Option<&'e Expr> {
        match call.given() {
            [only] if only.label.is_none() => Some(&only.value),
            _ => {
                self.misused(call, example);
                None
            }
        }
    }

    fn extreme(&mut self, call: &Reference, operator: Operator, wanted: Option<Kind>) -> Typed {
        let arguments = match call.given() {
            [] => return self.misused(call, &format!("{}(total, 0)", call.name.key)),
            [only] if let Some((others, stat)) = party_stat(&only.value) => {
                return self.over_party(others, stat, operator, call.span);
            }
            [only] => {
                let dice = self.of_kind(&only.value, Kind::Dice).operand;
                let to = self.produce(call.span, |to| Node::Extreme {
                    to,
                    dice,
                    highest: operator == Operator::Max,
                });
                return Typed::new(to, self.vocabulary().whole(Kind::Number));
            }
            several => several,
        };
        // A bare value such as `major` is compiled last, once the others have shown which scale it
        // is from.
        let (bare, others): (Vec<_>, Vec<_>) = arguments
            .iter()
            .map(|argument| &argument.value)
            .partition(|value| self.is_bare_value(value));
        let wanted =
            wanted.or_else(|| self.shared_kind(arguments.iter().map(|argument| &argument.value)));
        let mut best: Option<Typed> = None;
        for argument in others.into_iter().chain(bare) {
            best = Some(match best {
                None => self.value(argument, wanted.filter(|&kind| kind != Kind::Dice)),
                Some(best) => {
                    let value = self.of_kind(argument, best.kind());
                    if value.kind() == Kind::Unknown {
                        value
                    } else {
                        self.compute(best.kind(), &best, operator, &value, call.span)
                    }
                }
            });
        }
        let best = best.unwrap_or_else(Typed::unknown);
        self.expect_order(best.kind(), call.span);
        best
    }

    fn step(&mut self, call: &Reference, operator: Operator, wanted: Option<Kind>) -> Typed {
        let Some(argument) = self.only_argument(call, &format!("{}(level)", call.name.key)) else {
            return Typed::unknown();
        };
        let value = self.value(argument, wanted.filter(|&kind| kind != Kind::Dice));
        let (kind, span) = (value.kind(), call.span);
        match kind {
            Kind::Unknown => return value,
            Kind::Named(_) => self.expect_order(kind, span),
            _ => {
                return self.error(
                    argument.span,
                    format!("`{}` steps along a scale", call.name.key),
                    "For a number, write `+ 1` or `- 1`.",
                );
            }
        }
        let stepped = self.compute(kind, &value, operator, &Typed::constant(kind, 1), span);
        let (hold, end) = if operator == Operator::Add {
            (Operator::Min, self.vocabulary().whole(kind).band.high())
        } else {
            (Operator::Max, 0)
        };
        self.compute(kind, &stepped, hold, &Typed::constant(kind, end), span)
    }

    fn count(&mut self, call: &Reference) -> Typed {
        let [dice, first, ..] = call.given() else { return self.misused(call, "count(pool, 5+)") };
        let last = call.given().last().unwrap_or(first);
        let band = self
            .parsed(first.value.span.to(last.value.span), syntax::band)
            .and_then(|bands| self.resolver().band(&bands, Kind::Number));
        band.map_or_else(Typed::unknown, |band| self.reading(&dice.value, Reading::Count(band)))
    }

    /// The sum, least or greatest of a stat over the party. A stat that is `none` is passed over.
    fn over_party(&mut self, others: bool, stat: &Name, operator: Operator, span: Span) -> Typed {
        self.report.mention(stat, Space::Variable, "");
        let Some(declared) = self
            .program
            .variables
            .get(&stat.key)
            .filter(|variable| variable.scope == Scope::Character)
        else {
            let stats = self
                .program
                .variables
                .values()
                .filter(|each| each.scope == Scope::Character)
                .map(|each| each.name.as_str());
            let message = format!("Characters have no stat called {}", self.quote(stat.span));
            self.report.unknown(&stat.key, || {
                Diagnostic::error(message).at(stat.span).suggest(&stat.key, "stats", stats)
            });
            return Typed::unknown();
        };
        let (kind, summing) = (declared.ty.kind, operator == Operator::Add);
        if summing && kind != Kind::Time {
            self.expect_kind(Typed::new(0, declared.ty.clone()), Kind::Number, stat.span);
        }
        self.expect_order(if kind == Kind::Dice { Kind::Text } else { kind }, span);
        let to = self.copy(if summing { 0 } else { NONE }, span);
        self.each(others, span, |body| {
            let value = body.load(stat);
            let value = body.given(value, stat).operand;
            let absent =
                declared.ty.optional.then(|| body.branch(value, Operator::NotEqual, NONE, span));
            if !summing {
                let later = body.branch(to, Operator::Equal, NONE, span);
                body.emit(Node::Copy { to, from: value }, span);
                body.land([later]);
            }
            body.emit(Node::Compute { to, operator, left: to.into(), right: value }, span);
            body.land(absent);
        });
        let band = match (summing, declared.ty.band.low()) {
            (false, _) => declared.ty.band.clone(),
            (true, 0..) => Band::between(0, crate::base::band::GREATEST),
            (true, _) => Band::any(),
        };
        Typed::new(to, Type { kind, band, optional: !summing })
    }

    fn bonus(&mut self, call: &Reference) -> Typed {
        if call.given().is_empty() {
            return self.misused(call, "bonus(save, will without luck)");
        }
        if call.given().len().max(call.without.len()) > limits::PARAMETERS {
            let message = format!("`bonus` takes at most {} targets or types", limits::PARAMETERS);
            return self.error(
                call.name.span,
                message,
                "Give the modifiers one target that they share.",
            );
        }
        let targets = call
            .given()
            .iter()
            .map(|target| self.of_kind(&target.value, Kind::TARGET).operand)
            .collect();
        let without = call.without.iter().map(|name| self.bonus_type(Some(name))).collect();
        let to =
            self.produce(call.span, |to| Node::Bonus(Box::new(Bonus { to, targets, without })));
        Typed::new(to, self.vocabulary().whole(Kind::Number))
    }

    /// A bonus type's place, or `NONE` for a modifier with no type.
    pub(super) fn bonus_type(&mut self, name: Option<&Name>) -> i64 {
        let Some(name) = name else { return NONE };
        self.report.mention(name, Space::BonusType, "");
        let types = &self.vocabulary().bonus_types;
        types.get_index_of(&name.key).map(|place| place as i64).unwrap_or_else(|| {
            let message = format!("There is no bonus type called {}", self.quote(name.span));
            self.report.unknown(&name.key, || {
                let problem = Diagnostic::error(message).at(name.span).suggest(
                    &name.key,
                    "types",
                    types.keys().map(String::as_str),
                );
                problem.help(
                    "A new type is declared with `bonus types best: …` or `bonus types add: …`.",
                )
            });
            NONE
        })
    }
}
