//! Formats that are not read. Taken for plain text, they would give wrong tables.

use super::{ADVICE, ENDINGS, ending};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::pattern;

pub fn recognises(text: &str, ending: &str) -> bool {
    match ending {
        "csv" | "tsv" => false,
        "" | "rule" => sign(text).is_some(),
        _ => sign(text).is_some() || !ENDINGS.contains(&ending),
    }
}

/// What the text is, and the byte where that first shows.
fn sign(text: &str) -> Option<(&'static str, usize)> {
    let pad = pattern!(concat!(
        r"(?m)^Table:.*\n(?s:.*)^(?:Type: ?[LWDlwd]|Roll:|End[Tt]able:)",
        r"|\[[@!#][^\]\n]+\]",
    ));
    let perchance = pattern!(concat!(
        r"(?m)^\$?[[:word:]]+\n(?:[ \t].*\n)*[ \t].*",
        r"(?:\^[0-9\[]|\[[[:word:].]+\]|\{[^{}\n]*[|-][^{}\n]*\})",
    ));
    // Each with how often it must match.
    let signs = [
        ("a generator for Inspiration Pad", 1, pad),
        ("a generator for Hex Describe or Abulafia", 1, pattern!(r"(?m)^;.+\n+[0-9]+,")),
        ("a generator for TableSmith", 1, pattern!(r"(?m)^:.+\n+[0-9]+(?:-[0-9]+)?,")),
        ("a generator for Perchance", 1, perchance),
        ("a rule file already", 1, pattern!(r"(?m)^(?:table|deck|check|rule) .*\{ *$")),
        ("XML", 1, pattern!(r"^[ \n]*<(?:\?xml|[[:word:]][^<>]*>[ \t\n]*<)")),
        ("a generator's template", 2, pattern!(r"\[[a-z_]+\.txt\]|\{[a-z ]+[,|][a-z ,|]+\}")),
        ("reStructuredText", 1, pattern!(r"(?m)^(?:\.\. [a-z-]+::|:[a-z]+: )")),
        ("a document in LaTeX", 1, pattern!(r"(?m)^ *\\begin\{")),
        ("wiki markup", 1, pattern!(r"(?m)^(?:\{\||\|===)")),
        (
            "a program, or its data",
            3,
            pattern!(r#"(?m)^(?:[^0-9\n].*)?(?:[{\[]|[)\]"];|["\]}],)[ \t]*$"#),
        ),
    ];
    signs.into_iter().find_map(|(kind, times, sign)| {
        sign.find_iter(text).nth(times - 1).and(sign.find(text)).map(|found| (kind, found.start()))
    })
}

pub fn refuse(text: &str, findings: &mut Findings) {
    if let Some((kind, at)) = sign(text) {
        let line = 1 + text[..at].matches('\n').count();
        return findings.error(line, format!("This is {kind}, which is not read"), ADVICE);
    }
    let message = format!("Files that end in `.{}` are not read", ending(&findings.origin.file));
    findings.error(1, message, "If it is plain text, rename it to end in `.txt`.");
}
