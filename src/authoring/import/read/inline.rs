//! A line of Markdown as a cell: without emphasis, and with its links and rolls marked.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::authoring::import::model::{Cell, Mark};
use crate::authoring::import::{dice, markup, pattern};

pub fn cell(markdown: &str) -> Cell {
    if !markdown.contains(['*', '_', '[', '`', '<', '&', '\\', '~']) {
        return Cell::plain(markdown);
    }
    // After a word, `#`, `-` and `1.` start no block. In `2*3` and `1d6*10` a star is no emphasis.
    let markdown = pattern!(r"([0-9])\*([0-9])").replace_all(markdown, r"$1\*$2");
    let line = format!("x {}", markdown.replace('\n', " "));
    let (mut cell, mut link, mut is_first) = (Cell::default(), None::<(Cell, String, bool)>, true);
    for event in Parser::new_ext(&line, Options::ENABLE_WIKILINKS) {
        let target = link.as_mut().map_or(&mut cell, |(label, ..)| label);
        match event {
            Event::Text(text) if std::mem::take(&mut is_first) => target.push(&text[1..]),
            Event::InlineHtml(tag) if pattern!(r"(?i)^<br\s*/?>|^<!--").is_match(&tag) => {
                target.push(" ")
            }
            Event::Code(code) if code.starts_with("dice:") => {
                push_roller(target, code["dice:".len()..].trim())
            }
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => target.push(&text),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                link = Some((
                    Cell::default(),
                    dest_url.to_string(),
                    matches!(link_type, LinkType::WikiLink { .. }),
                ));
            }
            Event::End(TagEnd::Link) => {
                let Some((label, address, is_wiki)) = link.take() else { continue };
                if !is_wiki || !markup::push_bracketed(&mut cell, &address, None) {
                    let is_here = is_wiki || address.starts_with('#');
                    let ids = Vec::from_iter(is_here.then(|| anchor(&address)));
                    let label = if is_wiki {
                        label.text.trim_start_matches(['#', '^'])
                    } else {
                        &label.text
                    };
                    cell.push_marked(label, Mark::Link { ids, to_table: false });
                }
            }
            _ => {}
        }
    }
    cell.trimmed()
}

fn anchor(address: &str) -> String {
    address.rsplit(['#', '^']).next().unwrap_or_default().replace("%20", " ")
}

/// What follows `dice:` for Obsidian's Dice Roller: a formula, or a link to a table.
fn push_roller(cell: &mut Cell, roll: &str) {
    if roll.contains("[[") {
        let id = anchor(roll.split('|').next().unwrap_or_default()).replace(['[', ']'], "");
        cell.push_marked(&id, Mark::Link { ids: vec![id.clone()], to_table: true });
    } else {
        let formula = roll.split('|').next().unwrap_or_default();
        cell.push_marked(formula, Mark::Roll(dice::from_tabletop(formula)));
    }
}
