//! Signs and words that are often written in place of the language's own.

use std::ops::Range;

use pest::error::InputLocation;

use super::grammar::{Rule, parse, token_at};

/// What may have been meant, the likelier first, and what is written for it.
const MEANINGS: &[(&str, &[&str])] = &[
    ("==", &["=", "===", "= =", "is", "equals", "is equal to", "equal to"]),
    ("=", &["==", ":=", "to", "is", "be"]),
    (
        "!=",
        &[
            "<>",
            "><",
            "=!",
            "!==",
            "! =",
            "=/=",
            "/=",
            "~=",
            "is not",
            "isn't",
            "not =",
            "not ==",
            "not equal to",
        ],
    ),
    (">=", &["=>", "> =", ">==", "at least", "is at least"]),
    ("<=", &["=<", "< =", "<==", "at most", "is at most"]),
    (
        ">",
        &[
            ">>",
            "greater than",
            "is greater than",
            "more than",
            "is more than",
            "above",
            "is above",
            "over",
        ],
    ),
    ("<", &["<<", "less than", "is less than", "below", "is below", "under"]),
    ("and", &["&&", "&"]),
    ("or", &["||", "|"]),
    ("not", &["!"]),
    ("not has", &["has not", "has no"]),
    ("in", &["is in"]),
    ("not in", &["is not in"]),
    ("+", &["plus"]),
    ("-", &["minus"]),
    ("*", &["x", "times"]),
    ("/", &["divided by"]),
    ("+=", &["+", "+ ="]),
    ("-=", &["-", "- ="]),
    ("+= 1", &["++"]),
    ("-= 1", &["--"]),
    ("->", &["=>", "-->", "- >", ":"]),
    (":", &["="]),
    ("else", &["otherwise"]),
    ("else if", &["elif", "elseif", "elsif"]),
];

/// A piece of some text, and what to write in its place.
pub(super) struct Repair {
    pub range: Range<usize>,
    pub meant: &'static str,
}

impl Repair {
    /// What was meant, with the spaces that keep it apart from its neighbours in `text`.
    pub fn spaced(&self, text: &str) -> String {
        let is_word = self.meant.starts_with(is_name_letter);
        let before = is_word && !text[..self.range.start].ends_with([' ', '(']);
        let after = is_word && !text[self.range.end..].starts_with(' ');
        format!("{}{}{}", if before { " " } else { "" }, self.meant, if after { " " } else { "" })
    }

    /// Whether the parser then gets past it, and past the token after it.
    fn helps(&self, text: &str, rule: Rule) -> bool {
        let rest = &text[self.range.end..];
        let repaired = format!("{}{}{rest}", &text[..self.range.start], self.spaced(text));
        let Err(error) = parse(rule, &repaired) else { return true };
        let (InputLocation::Pos(stop) | InputLocation::Span((stop, _))) = error.location;
        let next = rest.trim_start_matches(' ');
        !next.is_empty() && stop >= repaired.len() - next.len() + token_at(next).len()
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The repair, at or just before `stop`, that lets `text` be read further as a `rule`.
pub(super) fn repair(text: &str, stop: usize, rule: Rule) -> Option<Repair> {
    let read = text[..stop].trim_end_matches(' ').len();
    let splits_word =
        |at: usize| text[..at].ends_with(is_name_letter) && text[at..].starts_with(is_name_letter);
    let mut repairs = Vec::new();
    for &(meant, miswritings) in MEANINGS {
        for miswriting in miswritings {
            for start in read.saturating_sub(miswriting.len())..=stop {
                let end = start + miswriting.len();
                let is_there = text
                    .get(start..end)
                    .is_some_and(|written| written.eq_ignore_ascii_case(miswriting));
                if is_there && !splits_word(start) && !splits_word(end) {
                    repairs.push(Repair { range: start..end, meant });
                }
            }
        }
    }
    repairs.sort_by_key(|repair| std::cmp::Reverse(repair.range.len()));
    repairs.into_iter().find(|repair| repair.helps(text, rule))
}
