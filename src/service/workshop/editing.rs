//! What the editor asks. A browser counts a text in UTF-16 units, and the library in bytes.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use line_index::{LineIndex, WideEncoding, WideLineCol};
use serde::{Deserialize, Serialize};

use super::Edited;
use crate::authoring::editor;
use crate::authoring::import::{self, Imported, Input, Naming};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::game::variant::as_override;
use crate::service::storage::Storage;

/// A line and a UTF-16 column, both from 0.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextPosition(u32, u32);

pub fn positions(lines: &LineIndex, range: Range<usize>) -> [TextPosition; 2] {
    [range.start, range.end].map(|offset| {
        let place = lines
            .try_line_col((offset as u32).into())
            .and_then(|at| lines.to_wide(WideEncoding::Utf16, at));
        place.map(|at| TextPosition(at.line, at.col)).unwrap_or_default()
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    problem: Diagnostic,
    /// `None` if it is in another file.
    range: Option<[TextPosition; 2]>,
    fix: Option<QuickFix>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct QuickFix {
    title: String,
    text: String,
    range: [TextPosition; 2],
}

/// What `lint` says.
pub fn lint(storage: &dyn Storage, file: Edited) -> Vec<Finding> {
    let (address, lines) = (file.address(), LineIndex::new(&file.text));
    let placed = |problem: Diagnostic| {
        let own = problem.labels.first().filter(|label| {
            label.source.as_ref().is_some_and(|source| source.address.as_ref() == Some(&address))
        });
        let fix = own.and_then(|_| editor::quick_fix(&problem)).map(|fix| QuickFix {
            title: fix.title,
            text: fix.edit.text,
            range: positions(&lines, fix.edit.at.range),
        });
        Finding { range: own.map(|label| positions(&lines, label.span.range())), fix, problem }
    };
    editor::diagnostics(&address, &file.files(storage)).into_iter().map(placed).collect()
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cursor {
    #[serde(flatten)]
    file: Edited,
    at: TextPosition,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Suggestion {
    text: String,
    range: [TextPosition; 2],
    sort: editor::Sort,
    signature: String,
    description: String,
}

pub fn complete(storage: &dyn Storage, cursor: Cursor) -> Vec<Suggestion> {
    let Cursor { file, at: TextPosition(line, col) } = cursor;
    let (lines, col) = (LineIndex::new(&file.text), col.min(file.text.len() as u32));
    let place = lines.to_utf8(WideEncoding::Utf16, WideLineCol { line, col });
    let offset = place.and_then(|place| lines.offset(place)).map_or(file.text.len(), usize::from);
    let suggestion = |editor::Completion { text, range, sort, signature, description }| {
        Suggestion { text, range: positions(&lines, range), sort, signature, description }
    };
    editor::complete(&file.address(), offset, &file.files(storage))
        .into_iter()
        .map(suggestion)
        .collect()
}

pub fn format(file: Edited) -> Result<String, Problems> {
    crate::language::format::format_file(&file.name, &file.text)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportRequest {
    /// For the first table. If it is empty, the table's title is used.
    name: String,
    text: String,
    /// Read in place of `text`, if there are any.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<Vec<Upload>>", optional))]
    files: Vec<Upload>,
    /// The file that they are for.
    into: Option<Edited>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Upload {
    name: String,
    base64: String,
}

/// Pasted or dropped tables as rule text, under names that are free.
pub fn import(storage: &dyn Storage, asked: ImportRequest) -> Result<Imported, Problems> {
    let taken = match &asked.into {
        Some(file) => file.analysis(storage)?.declared_names(),
        None => Vec::new(),
    };
    let name = asked.name.trim();
    let naming = Naming { first: (!name.is_empty()).then_some(name), taken: &taken };
    let decoded = |file: &Upload| {
        let problem =
            |error| Diagnostic::error(format!("`{}` did not arrive whole: {error}", file.name));
        BASE64_STANDARD.decode(&file.base64).map_err(problem)
    };
    let contents = asked.files.iter().map(decoded).collect::<Result<Vec<_>, _>>()?;
    let files = asked.files.iter().zip(&contents);
    let mut inputs = Vec::from_iter(files.map(|(file, bytes)| Input {
        name: &file.name,
        bytes,
        is_optional: false,
    }));
    if inputs.is_empty() {
        inputs.push(Input { name: "", bytes: asked.text.as_bytes(), is_optional: false });
    }
    import::from_files_named(&inputs, naming)
}

/// A declaration of the original, with the text that overrides it with itself.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Overridable {
    name: String,
    kind: &'static str,
    description: String,
    text: String,
}

pub fn overrides(storage: &dyn Storage, file: Edited) -> Result<Vec<Overridable>, Problems> {
    let mut offers = Vec::new();
    for declaration in file.original().rules(storage)?.overridable() {
        let (heading, source) = (declaration.heading, declaration.source);
        let mut text = as_override(&heading, &source);
        if declaration.overrides && source.to_lowercase().contains("original(") {
            // In a copy, `original` would be the override that was copied, and its change would
            // count twice.
            text.truncate(text.len() - source.len());
            text += &format!("# This is an override already, in {}. ", heading.place.file);
            text += "Here `original` means that one, so keep only what you add.\n";
            text.extend(source.lines().map(|line| format!("# {line}\n")));
        }
        let (name, description) = (heading.name, heading.description);
        offers.push(Overridable { name, kind: declaration.kind, description, text });
    }
    Ok(offers)
}
