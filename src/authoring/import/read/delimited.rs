//! CSV, with any of the usual separators.

use regex::Regex;

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, GridLine};
use crate::authoring::import::{dice, layout, markup, pattern};
use crate::base::escape::{kept_as_text, without_inner_guards};

/// Of two that do as well, the later is taken.
const SEPARATORS: [u8; 7] = *b"^~:,|;\t";
/// The records that are looked at to tell the separator.
const SAMPLE: usize = 200;

pub fn recognises(text: &str, ending: &str) -> bool {
    separator(text, ending).is_some()
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    // The text is in memory and is UTF-8, so no record can fail.
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

/// The separator that Excel's `sep=` line names, or else the one that best parts rolls from
/// entries.
fn separator(text: &str, ending: &str) -> Option<u8> {
    if let [b's', b'e', b'p', b'=', stated, b'\n', ..] = text.as_bytes() {
        return Some(*stated);
    }
    let is_named = matches!(ending, "csv" | "tsv");
    let score = |separator: u8| {
        let is_filled =
            |record: &csv::StringRecord| record.iter().any(|field| !field.trim().is_empty());
        let sample: Vec<_> = records(text, separator).filter(is_filled).take(SAMPLE).collect();
        let split: Vec<_> = sample.iter().filter(|record| record.len() > 1).collect();
        let starts_row = |record: &&&csv::StringRecord| {
            let first = record.iter().map(cell).find(|cell| !cell.is_empty()).unwrap_or_default();
            layout::is_key(&first.text) || dice::is_heading(&first.text)
        };
        let keyed = split.iter().filter(starts_row).count();
        // In prose a space follows a comma or a colon.
        let tight = split.iter().filter(|record| !record[1].starts_with(' ')).count();
        let is_usual = !b"^~:".contains(&separator);
        // Lines of prose may each end in one.
        let has_cells = split.iter().any(|record| record.iter().skip(1).any(|it| !it.is_empty()));
        let is_even = is_usual
            && (has_cells || is_named)
            && tight > 1
            && (tight == sample.len() || is_named && tight * 2 >= sample.len());
        let is_keyed = keyed > 0
            && (keyed * 2 >= sample.len() || is_named)
            && (is_usual || tight * 2 > sample.len());
        let names_rolls = |field: &str| dice::is_die_heading(field) || layout::is_weights(field);
        let is_headed = is_usual
            && split.len() * 2 > sample.len()
            && split.iter().all(|record| record.len() >= split[0].len())
            && split[0].iter().map(str::trim).any(names_rolls);
        (is_keyed || is_even || is_headed).then_some(((keyed, tight), separator))
    };
    let best = SEPARATORS.into_iter().filter_map(score).max_by_key(|(score, _)| *score);
    best.map(|(_, separator)| separator)
}

/// A field, without the apostrophes that keep a spreadsheet from running it.
pub fn cell(field: &str) -> Cell {
    let field = without_inner_guards(field);
    markup::plain(
        field.strip_prefix('\'').filter(|rest| kept_as_text(rest) == field).unwrap_or(&field),
    )
}

pub fn read(text: &str, findings: &mut Findings) {
    let separator = separator(text, &super::ending(&findings.origin.file)).unwrap_or(b',');
    let between = char::from(separator).to_string();
    let field =
        format!(r#"(?:"(?:[^"]|"")*" *|[^"{0}\n][^{0}\n]*|)"#, format_args!(r"\x{separator:02x}"));
    let well_quoted = Regex::new(&format!(r"^{field}(?:\x{separator:02x}{field})*$")).ok();
    let is_sound =
        |raw: &str| !raw.contains('"') || well_quoted.as_ref().is_some_and(|it| it.is_match(raw));
    let numbers = super::LineNumbers::of(text);
    let mut rows: Vec<(usize, Vec<String>)> = Vec::new();
    let start = |record: &csv::StringRecord| {
        record.position().map_or(0, |position| position.byte() as usize)
    };
    let mut found = records(text, separator).peekable();
    while let Some(record) = found.next() {
        let end = found.peek().map_or(text.len(), start);
        let raw = text[start(&record)..end].trim_start_matches('\n');
        let line = numbers.at(end - raw.len());
        if end - raw.len() > start(&record) {
            rows.push((line, Vec::new()));
        }
        if line == 1 && raw.starts_with("sep=") {
            continue;
        }
        if is_sound(raw.trim_end_matches('\n')) {
            rows.push((line, record.iter().map(Into::into).collect()));
            continue;
        }
        // A quote that is part of an entry would swallow the rows after it.
        for (raw, line) in raw.lines().zip(line..) {
            rows.push(match records(raw, separator).next() {
                Some(record) if is_sound(raw) => (line, record.iter().map(Into::into).collect()),
                _ => (line, raw.split(&between).map(Into::into).collect()),
            });
            if !is_sound(raw) {
                findings.check(
                    line,
                    "the quotes in this line do not enclose a cell, so they are kept as text",
                );
            }
        }
    }
    for block in rows.split_mut(|(_, fields)| fields.iter().all(String::is_empty)) {
        rejoin(block, &between, findings);
    }
    let lines = rows
        .into_iter()
        .map(|(line, fields)| GridLine::new(line, fields.iter().map(|it| cell(it)).collect()));
    let title = findings.title().to_owned();
    layout::stacked(lines.collect(), &title, findings);
}

/// Mends rows that are wider than the first because an entry has a separator in it, and no quotes.
fn rejoin(block: &mut [(usize, Vec<String>)], between: &str, findings: &mut Findings) {
    let widths = || block.iter().map(|(_, fields)| fields).filter(|fields| fields.len() > 1);
    let headed = widths().find(|fields| dice::is_heading(fields[0].trim())).map(Vec::len);
    let Some(width) = headed.or(widths().map(Vec::len).min()) else { return };
    for (line, fields) in block.iter_mut().filter(|(_, fields)| fields.len() > width) {
        let is_spill = |field: &String| {
            field.starts_with(' ') || pattern!(r#"^[0-9]{3}\b|^" "#).is_match(field)
        };
        let (mut surplus, before) = (fields.len() - width, fields.len());
        let mut kept: Vec<String> = Vec::new();
        for (index, field) in fields.drain(..).enumerate() {
            match kept.last_mut() {
                Some(last) if index > 1 && surplus > 0 && is_spill(&field) => {
                    last.extend([between, &field]);
                    surplus -= 1;
                }
                _ => kept.push(field),
            }
        }
        *fields = kept;
        if fields.len() < before {
            findings.repaired(
                *line,
                format!("this row has too many cells, so `{between}` is read as part of its entry"),
            );
        } else if headed.is_some() && fields[width..].iter().any(|field| !field.trim().is_empty()) {
            findings
                .check(*line, "this row has more cells than the header; they are further results");
        }
    }
    // After `, ` a quote does not start a quoted cell, though it is meant to.
    for field in block.iter_mut().flat_map(|(_, fields)| fields).filter(|it| it.starts_with(' ')) {
        if let Some(inner) = field.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            *field = inner.replace("\"\"", "\"");
        }
    }
}
