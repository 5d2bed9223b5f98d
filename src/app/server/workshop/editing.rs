//! What the editor asks. A browser counts a text in UTF-16 units, and the library in bytes.

use std::ops::Range;

use line_index::{LineIndex, WideEncoding, WideLineCol};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Edited;
use crate::app::server::{Answer, Site, json};
use crate::game::variant::as_override;
use crate::{Diagnostic, authoring::editor};

/// A line and a UTF-16 column, both from 0.
#[derive(Default, Serialize, Deserialize)]
struct Position(u32, u32);

fn positions(lines: &LineIndex, range: Range<usize>) -> [Position; 2] {
    [range.start, range.end].map(|offset| {
        let place = lines
            .try_line_col((offset as u32).into())
            .and_then(|at| lines.to_wide(WideEncoding::Utf16, at));
        place.map(|at| Position(at.line, at.col)).unwrap_or_default()
    })
}

/// What `lint` says, with the range of each problem that is in this file.
pub fn lint(site: &Site, body: &str) -> Answer {
    json(body, |file: Edited| {
        let (address, lines) = (file.address(), LineIndex::new(&file.text));
        let placed = |problem: &Diagnostic| {
            let own = problem.labels.first().filter(|label| {
                label
                    .source
                    .as_ref()
                    .is_some_and(|source| source.address.as_ref() == Some(&address))
            });
            let fix = own.and_then(|_| editor::quick_fix(problem)).map(|fix| {
                json!({ "title": fix.title, "text": fix.edit.text, "range": positions(&lines, fix.edit.at.range) })
            });
            json!({ "problem": problem, "range": own.map(|label| positions(&lines, label.span.range())), "fix": fix })
        };
        Ok(Vec::from_iter(editor::diagnostics(&address, &file.files(site)).iter().map(placed)))
    })
}

pub fn complete(site: &Site, body: &str) -> Answer {
    #[derive(Deserialize)]
    struct Cursor {
        #[serde(flatten)]
        file: Edited,
        at: Position,
    }
    json(body, |Cursor { file, at: Position(line, col) }| {
        let lines = LineIndex::new(&file.text);
        let place = lines.to_utf8(
            WideEncoding::Utf16,
            WideLineCol { line, col: col.min(file.text.len() as u32) },
        );
        let offset =
            place.and_then(|place| lines.offset(place)).map_or(file.text.len(), usize::from);
        let offers = editor::complete(&file.address(), offset, &file.files(site)).into_iter().map(|offer| {
            let editor::Completion { text, range, sort, signature, description } = offer;
            let range = positions(&lines, range);
            json!({ "text": text, "range": range, "sort": sort, "signature": signature, "description": description })
        });
        Ok(Vec::from_iter(offers))
    })
}

pub fn format(_: &Site, body: &str) -> Answer {
    json(body, |file: Edited| crate::language::format::format_file(&file.name, &file.text))
}

/// Pasted tables as rule text. The `name` is for one that has no title.
pub fn import(_: &Site, body: &str) -> Answer {
    json(body, |pasted: Edited| crate::authoring::import::from_text(&pasted.name, &pasted.text))
}

/// Each declaration of the original, as an override of itself.
pub fn overrides(site: &Site, body: &str) -> Answer {
    json(body, |file: Edited| {
        let offers = file.original().rules(site)?.overridable().into_iter().map(|it| {
            let mut text = as_override(&it.heading, &it.source);
            if it.overrides && it.source.to_lowercase().contains("original(") {
                // In a copy, `original` would be the override that was copied, and its change would count twice.
                let head = &text[..text.len() - it.source.len()];
                let lines = it.source.lines().map(|line| format!("# {line}\n"));
                text = format!(
                    "{head}# This is an override already, in {}. Here `original` means that one, so keep only what you add.\n{}",
                    it.heading.place.file,
                    String::from_iter(lines)
                );
            }
            json!({ "name": it.heading.name, "kind": it.kind, "description": it.heading.description, "text": text })
        });
        Ok(Vec::from_iter(offers))
    })
}
