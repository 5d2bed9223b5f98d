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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::ast::{BandItem, Bound};

    fn whole(text: &str) -> Span {
        Span { file: 0, start: 0, end: text.len() as u32 }
    }

    #[test]
    fn multiplication_binds_tighter_than_addition() {
        let text = "1 + 2 * 3";
        let ExprKind::Arithmetic(first, rest) = expression(text, whole(text)).unwrap().kind else {
            panic!("not arithmetic")
        };
        assert!(matches!(first.kind, ExprKind::Number(1)));
        assert_eq!(&text[rest[0].1.span.range()], "2 * 3");
    }

    #[test]
    fn spans_count_from_the_start_of_the_source() {
        let span = Span { file: 3, start: 10, end: 13 };
        assert_eq!(expression("2d6", span).unwrap().span, span);
    }

    #[test]
    fn a_band_has_an_item_for_each_comma() {
        use Bound::Number;
        let text = "1-3, 5, 9+";
        assert!(matches!(
            band(text, whole(text)).unwrap().items[..],
            [
                BandItem::Between(Number(1), Number(3)),
                BandItem::One(Number(5)),
                BandItem::From(Number(9), 0)
            ]
        ));
    }

    #[test]
    fn a_template_is_words_and_holes() {
        let text = "Meet {2d4} wolves";
        let ExprKind::Text(parts) = template(text, whole(text)).unwrap().kind else {
            panic!("not text")
        };
        let [TextPart::Words(before), _, TextPart::Words(after)] = &parts[..] else {
            panic!("not one hole")
        };
        assert_eq!([before, after], ["Meet ", " wolves"]);
    }

    #[test]
    fn a_condition_may_have_a_duration() {
        let has_duration = |text| gain(text, whole(text)).unwrap().1.is_some();
        assert!(has_duration("shaken for 2 hours"));
        assert!(!has_duration("haunted(major)"));
    }

    #[test]
    fn a_fragment_must_be_read_to_its_end() {
        assert!(expression("1 + 2)", whole("1 + 2)")).is_err());
        assert!(template("{2d4", whole("{2d4")).unwrap_err().help.is_some());
        assert_eq!(Entry::parse("d20=3,17").unwrap().len(), 2);
        assert!(Entry::parse("d20=").is_err());
    }
}
