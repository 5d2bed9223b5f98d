//! Inline rolls and links, as virtual tabletops and note-taking programs write them.

use super::model::{Cell, Link, Linked, Mark};
use super::pattern;
use super::tool_dice::Tool;
use crate::base::words::joined;

/// Text in which `[[1d6]]`, `[[/r 1d6]]{label}`, `[[1t[table]]]` and `@UUID[…]{label}` are rolls
/// and links.
pub fn cell(text: &str, tool: Tool) -> Cell {
    let mut cell = Cell::default();
    push(&mut cell, text, tool);
    cell.trimmed()
}

/// The same where the text does not say whose dice they are.
pub fn plain(text: &str) -> Cell {
    cell(text, Tool::Either)
}

pub fn push(cell: &mut Cell, text: &str, tool: Tool) {
    let marked = pattern!(concat!(
        r"(?:\[\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\]",
        r"|(@[A-Z][A-Za-z]*|&[Rr]eference)\[((?:[^\[\]]|\[[^\[\]]*\])+)\])",
        r"(?:\{([^{}]*)\})?",
    ));
    let mut done = 0;
    for found in text.contains('[').then(|| marked.captures_iter(text)).into_iter().flatten() {
        let (whole, label) = (found.get_match(), found.get(4).map(|label| label.as_str()));
        cell.push(&text[done..whole.start()]);
        done = whole.end();
        match found.get(1) {
            Some(inside) if push_bracketed(cell, inside.as_str(), label, tool) => {}
            Some(_) => cell.push(whole.as_str()),
            None => push_tagged(cell, &found[2], &found[3], label),
        }
        // Foundry shows a save or check without that word, so the text may have its own.
        if [" sav", " check"].iter().any(|word| text[done..].starts_with(word)) {
            let short = cell.text.strip_suffix(" save").or(cell.text.strip_suffix(" check"));
            let is_plain =
                label.is_none() && cell.marks.last().is_none_or(|it| it.0.end < cell.text.len());
            if let Some(length) = short.map(str::len).filter(|_| is_plain) {
                cell.text.truncate(length);
            }
        }
    }
    cell.push(&text[done..]);
}

/// Adds what Foundry writes as `@Kind[inside]{label}`.
fn push_tagged(cell: &mut Cell, kind: &str, inside: &str, label: Option<&str>) {
    match (kind, label) {
        ("@Damage", _) => {
            let damage = inside.split('|').next().unwrap_or_default();
            let parts = pattern!(r"([^,\[]+)(?:\[([^\]]*)\])?").captures_iter(damage);
            for (place, part) in parts.enumerate() {
                cell.push(if place > 0 { " and " } else { "" });
                push_roll(cell, &part[1], Tool::Foundry, label.filter(|_| place == 0));
                cell.push(
                    &part
                        .get(2)
                        .map_or(String::new(), |it| format!(" {}", it.as_str().replace(',', " "))),
                );
            }
        }
        ("@Check" | "@Template", None) => {
            cell.push(&in_words(&kind[1..].to_lowercase(), inside.split('|')))
        }
        _ => {
            let target = without_options(inside);
            let id = target.rsplit('.').next().unwrap_or_default();
            let link = if kind == "@RollTable" || target.contains("RollTable.") {
                Link::by_id([id.into()], Linked::Table)
            } else if kind == "@Compendium"
                || pattern!(r"^Compendium(\.[^.]+){3}$").is_match(&target)
            {
                Link::by_id([id.into()], Linked::Entry)
            } else {
                Link::default()
            };
            cell.push_marked(label.unwrap_or(id), Mark::Link(link));
        }
    }
}

fn without_options(text: &str) -> String {
    pattern!(r#"\s+\w+=(?:"[^"]*"|\S*)"#).replace_all(text, "").trim().into()
}

/// A command such as `save`, with options such as `dc=15` and `con`, as "DC 15 con save".
fn in_words<'a>(command: &str, options: impl Iterator<Item = &'a str>) -> String {
    let is_test = matches!(command, "save" | "check" | "skill" | "tool" | "concentration");
    let mut words = Vec::new();
    for option in options.filter(|option| !option.is_empty()) {
        let (name, value) = option.split_once(['=', ':']).unwrap_or(("", option));
        match name {
            "dc" | "" if is_test && value.parse::<u32>().is_ok() => {
                words.insert(0, format!("DC {value}"))
            }
            "distance" => words.insert(0, format!("{value}-foot")),
            "" | "ability" | "skill" | "tool" | "type" | "dc" => words.push(value.into()),
            // The rest say how Foundry shows it.
            _ => {}
        }
    }
    if is_test || words.is_empty() {
        words.push(if matches!(command, "skill" | "tool") { "check" } else { command }.into());
    }
    joined(words, " ")
}

/// Adds what is between `[[` and `]]`, if it is a roll or a command.
pub fn push_bracketed(cell: &mut Cell, inside: &str, label: Option<&str>, tool: Tool) -> bool {
    if let Some(found) = pattern!(r"^\s*1?t\[([^\]]+)\]\s*$").captures(inside) {
        cell.push_marked(&found[1], Mark::Link(Link::by_id([found[1].into()], Linked::Table)));
        return true;
    }
    let starts_roll = pattern!(concat!(
        r"^(?:[\s(]|floor|ceil|round)*(?:[0-9]+[\s*+(-]*)*[dD](?:[0-9%(]|[fF]\b)",
        r"|^[0-9\s*+()-]+$",
    ));
    let (command, rest) = match inside.trim().strip_prefix('/') {
        Some(command) => command.split_once(' ').unwrap_or((command, "")),
        None if starts_roll.is_match(inside) => ("", inside),
        None => return false,
    };
    let rest = rest.split('#').next().unwrap_or_default();
    let is_roll = command.is_empty()
        || pattern!("^(r|.*roll|[gbsp]m?r|damage|heal|healing)$").is_match(command);
    if !is_roll || !rest.contains(|letter: char| letter.is_ascii_digit()) {
        cell.push(label.unwrap_or(&in_words(command, rest.split(' '))));
        return true;
    }
    let rest = without_options(&rest.replace("formula=", "").replace("type=", ""));
    let kind = pattern!(r"(?:\s+[a-zA-Z]{3,})*$").find(&rest).map_or("", |kind| kind.as_str());
    // Only Foundry has commands inside the brackets.
    let tool = if command.is_empty() { tool } else { Tool::Foundry };
    push_roll(cell, &rest[..rest.len() - kind.len()], tool, label);
    cell.push(if label.is_none() { kind } else { "" });
    true
}

fn push_roll(cell: &mut Cell, formula: &str, tool: Tool, label: Option<&str>) {
    let (formula, roll) = (formula.trim(), Mark::Roll(tool.formula(formula)));
    let (before, after) = match label.map(|label| (label, label.split_once(formula))) {
        Some((_, Some((before, after)))) => (before.into(), after),
        Some((label, None)) => (format!("{label} ("), ")"),
        None => (String::new(), ""),
    };
    cell.push(&before);
    cell.push_marked(formula, roll);
    cell.push(after);
}
