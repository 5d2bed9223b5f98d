//! Pieces parsed by themselves: table cells and what is typed on the command line.
//!
//! Each free function takes the text and the span that it has in its source.

use super::ast::{Bands, Expr, ExprKind, Modifier, Reference, TextPart};
use super::grammar::{Rule, parse};
use super::mistakes;
use super::parser::{Children, TreeBuilder};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Sources, Span};
use crate::engine::dice::Entry;

fn fragment<'t, T>(
    rule: Rule,
    text: &'t str,
    span: Span,
    build: impl FnOnce(&mut TreeBuilder<'t>, Children<'t>) -> T,
) -> Result<T, Diagnostic> {
    let pairs = parse(rule, text).map_err(|error| mistakes::explain(text, span, rule, &error))?;
    let mut builder = TreeBuilder::new(text, span);
    let built = build(&mut builder, Children::new(pairs));
    builder.problems.into_iter().next().map_or(Ok(built), Err)
}

pub fn expression(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    fragment(Rule::whole_expression, text, span, |builder, mut parts| {
        builder.expression(parts.required())
    })
}

pub fn band(text: &str, span: Span) -> Result<Bands, Diagnostic> {
    fragment(Rule::whole_band, text, span, |builder, mut parts| builder.bands(parts.required()))
}

/// Unquoted text with holes, as in a table cell.
pub fn template(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    let parts = if text.contains(['{', '\\']) {
        fragment(Rule::whole_template, text, span, TreeBuilder::text_parts).map_err(|problem| {
            if problem.help.is_some() { problem } else { problem.help(mistakes::HOLE) }
        })?
    } else {
        vec![TextPart::Words(text.to_owned())]
    };
    Ok(Expr { span, kind: ExprKind::Text(parts) })
}

pub fn modifier(text: &str, span: Span) -> Result<Modifier, Diagnostic> {
    fragment(Rule::whole_modifier, text, span, |builder, mut parts| {
        builder.modifier(parts.required())
    })
    .map_err(|problem| {
        problem.help("A modifier is written `+2`, `+2 TYPE` or `+2 TYPE to TARGET`.")
    })
}

/// What follows `gain`.
pub fn gain(text: &str, span: Span) -> Result<(Reference, Option<Expr>), Diagnostic> {
    fragment(Rule::whole_gain, text, span, |builder, mut parts| {
        (builder.reference(parts.required()), builder.duration(&mut parts))
    })
    .map_err(|problem| {
        problem.help("A condition is written `NAME`, `NAME(VALUES)` or `NAME(VALUES) for 2 hours`.")
    })
}

/// What follows `dice`.
fn supply(text: &str, span: Span) -> Result<Vec<Entry>, Diagnostic> {
    fragment(Rule::whole_supply, text, span, |builder, parts| {
        parts.map(|pair| builder.supplied(pair)).collect()
    })
    .map_err(|problem| {
        problem.help(
            "Dice are given as `d20=3,5d6=17`, as faces (`2d20=4+17`) or as bare numbers (`3,17`).",
        )
    })
}

impl Entry {
    /// Reads dice as `--dice` takes them: `d20=3,5d6=17,2`.
    pub fn parse(typed: &str) -> Result<Vec<Entry>, Diagnostic> {
        let (sources, span) = Sources::only(Source::typed(typed.into()));
        supply(typed, span).map_err(|problem| problem.located(&sources))
    }
}
