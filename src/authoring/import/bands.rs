//! The rolls of a row, read by the language's own parser.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::model::RAISED;
use super::pattern;
use crate::base::band::{Band, GREATEST, LEAST};
use crate::base::source::Span;
use crate::base::words;
use crate::language::syntax;
use crate::language::syntax::ast::{BandItem, Bound};

/// One item of a band. It only finds where a band might be; [`read`] says what it means.
const ITEM: &str = concat!(
    r"(?:[<>≤≥]=? ?)?[-−–]?[0-9]{1,9}",
    r"(?: ?(?:[-‐-―−~]{1,2}|\.\.|…|to ) ?[-−]?[0-9]{1,9}",
    r"|\+| or (?:less|lower|below|fewer|more|higher|above|greater))?",
);

/// A cell as a band, without the footnote marks and stops that books put around one.
pub fn read(text: &str) -> Option<Band> {
    let is_mark = |letter: char| ".:)]*†‡ ".contains(letter) || RAISED.contains(letter);
    let text = text.trim_end_matches(is_mark).trim_start_matches(['(', '[', ' ']);
    let is_wide = |letter: char| ('！'..='～').contains(&letter);
    if text.contains(is_wide) {
        return read(&String::from_iter(text.nfkc()));
    }
    let text = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    if let Ok(number) = text.parse::<i32>()
        && number != 0
    {
        return Some(Band::only(number.into()));
    }
    let text = &*with_usual_words(text);
    let text = &*pattern!(r"(^| )\+([0-9])").replace_all(text, "$1$2");
    if !pattern!(format!("(?i)^{ITEM}(?: ?(?:,|/| or ) ?{ITEM})*$")).is_match(text)
        || is_grouped(text)
    {
        return None;
    }
    let text =
        pattern!(r"/| or ([0-9])").replace_all(text, ",$1").replace("--", "-").replace('~', "-");
    let number =
        |bound: &Bound| if let Bound::Number(number) = bound { Some(*number) } else { None };
    let interval = |item: &BandItem| match item {
        BandItem::One(only) => number(only).map(|only| (only, only)),
        // A d10 shows 0 for 10, and a d100 for 100.
        BandItem::Between(low, Bound::Number(0)) if (1..100).contains(&number(low)?) => {
            Some((number(low)?, if number(low)? < 10 { 10 } else { 100 }))
        }
        BandItem::Between(low, high) => {
            let (low, high) = (number(low)?, number(high)?);
            (low <= high).then_some((low, high))
        }
        BandItem::From(low, past) => Some((number(low)? + past, GREATEST)),
        BandItem::UpTo(high, past) => Some((LEAST, number(high)? - past)),
        BandItem::Text(_) => None,
    };
    syntax::band(&text, span_of(&text)).ok()?.items.iter().map(interval).collect()
}

/// Other ways to write a band, as the language does.
fn with_usual_words(text: &str) -> Cow<'_, str> {
    let spellings = [
        (pattern!(r"(?i)^(?:less than|under|below) (\S+)$"), "< $1"),
        (pattern!(r"(?i)^(?:more than|over|above) (\S+)$"), "> $1"),
        (
            pattern!(r"(?i)^up to (\S+)$|^([0-9]+) ?[-–−]$|^(\S+) (?:or|and) (?:under|below)$"),
            "<= $1$2$3",
        ),
        (pattern!(r"(?i)^(\S+) (?:\+|(?:or|and) (?:up|over|above))$"), ">= $1"),
        // Some books give a number as a letter too: `10 (A)`.
        (pattern!(r"^([0-9]+) \([A-Z]$"), "$1"),
    ];
    let found = spellings.iter().find(|(written, _)| written.is_match(text));
    found.map_or(text.into(), |(written, usual)| written.replace(text, *usual))
}

/// Whether it is `1,000` or `1/2/2026`, which only look like lists of rolls.
fn is_grouped(text: &str) -> bool {
    pattern!(r"^[0-9]{1,3}(,[0-9]{3})+$|/.*/").is_match(text)
}

pub fn span_of(text: &str) -> Span {
    Span { file: 0, start: 0, end: text.len() as u32 }
}

/// A line's leading band as written, what it means, and the rest of the line.
pub fn leading(line: &str) -> Option<(&str, Band, &str)> {
    const END: &str = r"(?:[.:)\]*]*(?:\s+[-–—:=|]\s|\s|$)|[.:)–—]\pL)";
    let either = pattern!(format!(r"(?i)^[(\[]?{ITEM}(?:(?:, ?| or ){ITEM})*{END}")).find(line)?;
    // `1 or 2 days later` is the middle of a sentence.
    let is_prose = either.as_str().trim_end().ends_with(|last: char| last.is_ascii_digit())
        && line[either.end()..].starts_with(char::is_lowercase);
    let found = match is_prose {
        true => pattern!(format!(r"(?i)^[(\[]?{ITEM}(?:, ?{ITEM})*{END}")).find(line)?,
        false => either,
    };
    let written = found.as_str().trim_end_matches(char::is_alphabetic);
    // The last letters are the entry's first, unless they end `or more`.
    let written = if written.ends_with(' ') { found.as_str() } else { written };
    let band = read(
        written
            .trim_end_matches(|letter: char| letter.is_whitespace() || "-–—:=|".contains(letter)),
    )?;
    Some((written, band, line[written.len()..].trim()))
}

/// The least and greatest numbers that are written in a band: both are 2 in `2 or less`.
pub fn ends(band: &Band) -> (i64, i64) {
    let (Some(first), Some(last)) = (band.intervals().first(), band.intervals().last()) else {
        return (0, 0);
    };
    (
        if first.0 == LEAST { first.1 } else { first.0 },
        if last.1 == GREATEST { last.0 } else { last.1 },
    )
}

/// The least and greatest numbers that are written in any of the bands.
pub fn reach<'b>(bands: impl IntoIterator<Item = &'b Band>) -> (i64, i64) {
    bands.into_iter().map(ends).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

pub fn union<'b>(bands: impl IntoIterator<Item = &'b Band>) -> Band {
    bands.into_iter().flat_map(|band| band.intervals().iter().copied()).collect()
}

/// Whether `band` starts just after `high`, also as 21 follows 16 on a d66, or 0 follows 9 or 99.
pub fn follows(high: i64, band: &Band) -> bool {
    let step = band.low().saturating_sub(high);
    step == 1
        || step == 5 && high % 10 == 6 && (16..=56).contains(&high)
        || zero_after(high, band).is_some()
}

/// The 10 or 100 that `band` stands for, if it is a 0 after 9 or 99.
pub fn zero_after(high: i64, band: &Band) -> Option<Band> {
    (matches!(high, 9 | 99) && *band == Band::only(0)).then(|| Band::only(high + 1))
}

/// A band in full, as a key is written.
pub fn spelled(band: &Band) -> String {
    words::joined(band.intervals().iter().map(|&(low, high)| Band::between(low, high)), ", ")
}
