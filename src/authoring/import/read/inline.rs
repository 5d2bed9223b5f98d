//! A line of Markdown as a cell: without emphasis, and with its links and rolls marked.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::authoring::import::html::{Piece, Tag as Html};
use crate::authoring::import::model::{Cell, Link, Linked, Mark};
use crate::authoring::import::tool_dice::Tool;
use crate::authoring::import::{html, markup, pattern};

pub fn cell(markdown: &str) -> Cell {
    if !markdown.contains(['*', '_', '[', '`', '<', '&', '\\', '~']) {
        return Cell::plain(markdown);
    }
    // After a word, `#`, `-` and `1.` start no block. In `2*3` and `1d6*10` a star is no emphasis.
    let markdown = pattern!(r"([0-9])\*([0-9])").replace_all(markdown, r"$1\*$2");
    let line = format!("x {}", markdown.replace('\n', " "));
    let (mut cell, mut link, mut is_first) = (Cell::default(), None::<(Cell, String, bool)>, true);
    let mut is_raised = false;
    for event in Parser::new_ext(&line, Options::ENABLE_WIKILINKS) {
        let target = link.as_mut().map_or(&mut cell, |(label, ..)| label);
        match event {
            Event::Text(text) if std::mem::take(&mut is_first) => target.push(&text[1..]),
            Event::Text(text) if is_raised => target.push_raised(&text),
            // What only looks like a tag, as `<name>` does, is words.
            Event::InlineHtml(tag) => match html::pieces(&tag).next() {
                Some((_, Piece::Start(Html { name, .. }) | Piece::End(name))) => match &*name {
                    "sup" => is_raised = !tag.starts_with("</"),
                    "br" | "p" | "div" | "ul" | "ol" | "li" | "img" => target.push(" "),
                    _ if html::is_inline(&name) => {}
                    _ => target.push(&tag),
                },
                _ => target.push(" "),
            },
            Event::Code(code) if code.starts_with("dice:") => {
                push_roller(target, code["dice:".len()..].replace(r"\*", "*").trim())
            }
            Event::Code(code) => target.push(&code.replace(r"\*", "*")),
            Event::Text(text) => target.push(&text),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                link = Some((
                    Cell::default(),
                    dest_url.to_string(),
                    matches!(link_type, LinkType::WikiLink { .. }),
                ));
            }
            Event::End(TagEnd::Link) => {
                let Some((label, address, is_wiki)) = link.take() else { continue };
                if !is_wiki || !markup::push_bracketed(&mut cell, &address, None, Tool::Either) {
                    let label = if is_wiki {
                        label.text.trim_start_matches(['#', '^'])
                    } else {
                        &label.text
                    };
                    cell.push_marked(label, Mark::Link(Link::by_address(&address, Linked::Page)));
                }
            }
            _ => {}
        }
    }
    cell.trimmed()
}

/// What follows `dice:` for Obsidian's Dice Roller: a formula, or a link to a table.
fn push_roller(cell: &mut Cell, roll: &str) {
    if roll.contains("[[") {
        let address =
            roll.split('|').next().unwrap_or_default().rsplit("[[").next().unwrap_or_default();
        let link = Link::by_address(address.trim_end_matches(']'), Linked::Table);
        cell.push_marked(&link.ids.first().unwrap_or(&link.page).clone(), Mark::Link(link));
    } else {
        let formula = roll.split('|').next().unwrap_or_default();
        cell.push_marked(formula, Mark::Roll(Tool::Obsidian.formula(formula)));
    }
}
