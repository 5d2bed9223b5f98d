//! The one layout of rule files. It changes spacing and the frame of tables, and nothing else.

mod lines;
mod rows;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::{Address, Source, Sources, Span};
use crate::language::syntax::tokens::tokens;

/// A rule file laid out tidily, with its own kind of line end; or else its syntax mistakes.
///
/// ```
/// assert_eq!(dreadrule::format::format("stat  grit:number=1+2")?, "stat grit: number = 1 + 2\n");
/// # Ok::<(), dreadrule::Problems>(())
/// ```
pub fn format(text: &str) -> Result<String, Problems> {
    format_file("rules.rule", text)
}

/// As [`format()`], for a text that messages call `name`.
pub fn format_file(name: &str, text: &str) -> Result<String, Problems> {
    let (sources, whole) =
        Sources::only(Source::file(Address { path: name.into(), bundled: false }, text.into()));
    let before = tokens(sources.text(whole), whole).map_err(|mistakes| {
        Problems(
            mistakes
                .into_iter()
                .take(limits::PROBLEMS)
                .map(|mistake| mistake.located(&sources))
                .collect(),
        )
    })?;
    let tidy = lines::lay_out(&before.list);
    let refusal =
        |why: &str| Diagnostic::error(format!("`{name}` cannot be formatted: {why}")).into();
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let finished = mark.to_owned() + &tidy.replace('\n', line_end(text));
    if finished.len() > limits::FILE_BYTES {
        return Err(refusal("it would be larger than a rule file may be"));
    }
    let is_faithful = tidy == sources.text(whole)
        || tokens(&tidy, Span { end: tidy.len() as u32, ..whole })
            .is_ok_and(|after| after.reads_as(&before));
    if is_faithful {
        Ok(finished)
    } else {
        Err(refusal("a change of spacing would change what it means"))
    }
}

/// What ends the first line.
pub(crate) fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
