//! The chat commands of Roll20's TableExport script:
//! `!import-table-item --TABLE --ENTRY --WEIGHT --PICTURE`.

use indexmap::IndexMap;

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Heading, SourceTable};
use crate::authoring::import::tool_dice::Tool;
use crate::authoring::import::{markup, pattern};
use crate::base::words::clipped;

pub fn recognises(text: &str, _ending: &str) -> bool {
    pattern!(r"(?m)^\s*!import-table(?:-item)?\s+--").is_match(text)
}

pub fn read(text: &str, findings: &mut Findings) {
    let mut tables: IndexMap<&str, SourceTable> = IndexMap::new();
    for (written, line) in text.lines().map(str::trim).zip(1..) {
        let parts: Vec<&str> = pattern!(r"\s+--").split(written).collect();
        let (is_item, name, rest) = match parts[..] {
            [command @ ("!import-table" | "!import-table-item"), name, ref rest @ ..] => {
                (command.ends_with("item"), name, rest)
            }
            _ if written.is_empty() || written.starts_with("<!--") || written.starts_with("//") => {
                continue;
            }
            _ => {
                findings.left_out(
                    line,
                    format!("`{}` is not an `!import-table` command", clipped(written)),
                );
                continue;
            }
        };
        let table = tables.entry(name).or_insert_with(|| {
            let heading =
                Heading { line, title: Cell::plain(&unescaped(name)).text, ..Heading::default() };
            SourceTable { heading, columns: vec![String::new()], ..SourceTable::default() }
        });
        if !is_item {
            continue;
        }
        let (entry, weight) = match rest {
            [entry @ .., weight] if !entry.is_empty() && weight.trim().parse::<f64>().is_ok() => {
                (entry, *weight)
            }
            [entry @ .., weight, _picture] if !entry.is_empty() => (entry, *weight),
            [_, ""] => (&rest[..1], ""),
            entry => (entry, ""),
        };
        let entry = markup::cell(&unescaped(&entry.join(" --")), Tool::Roll20);
        // The script takes the whole number at the start, and makes 1 of none or 0.
        let whole = pattern!("^-?[0-9]+").find(weight.trim()).map_or("0", |it| it.as_str());
        match whole.parse::<u32>() {
            Ok(weight) => table.push_weighted(line, weight.max(1), vec![entry]),
            Err(_) => {
                let (entry, weight) = (clipped(&entry.text), clipped(weight));
                findings
                    .left_out(line, format!("the row `{entry}`: `{weight}` cannot be its weight"));
            }
        }
    }
    for table in tables.into_values() {
        findings.add(table);
    }
}

/// The script writes `<%%91%%>` for the character 91, so that the chat leaves it alone, and
/// has two more escapes for `--`.
fn unescaped(text: &str) -> String {
    let letter = |found: &regex::Captures| {
        found[1]
            .parse()
            .ok()
            .and_then(char::from_u32)
            .map_or_else(|| found[0].to_owned(), String::from)
    };
    let text = text.replace("<%%-%%>", "--").replace("[TABLEEXPORT:ESCAPE]", " --");
    pattern!("<%%([0-9]+)%%>").replace_all(&text, letter).into_owned()
}
