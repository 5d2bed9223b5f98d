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

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn formats_to(messy: &str, tidy: &str) {
        assert_eq!(format(messy).unwrap(), tidy);
        assert_eq!(format(tidy).unwrap(), tidy);
    }

    #[test]
    fn blocks_are_indented_and_blank_lines_are_single() {
        formats_to(
            "rule a{\n\n# Why\nsay \"x  y\"\n\n\n\nsay \"z\"\n\n}",
            "rule a {\n  # Why\n  say \"x  y\"\n\n  say \"z\"\n}\n",
        );
    }

    #[test]
    fn columns_line_up_by_their_width_on_screen() {
        formats_to(
            "table t(roll=d10){\n|1|狼|\n|2-10|Bell|\n}",
            "table t(roll = d10) {\n  | 1    | 狼   |\n  | 2-10 | Bell |\n}\n",
        );
    }

    #[test]
    fn arrows_line_up() {
        formats_to(
            "rule a {\nwhen d6 {\n1->say \"a\"\n2-6->say \"b\"\n}\n}",
            "rule a {\n  when d6 {\n    1   -> say \"a\"\n    2-6 -> say \"b\"\n  }\n}\n",
        );
    }

    #[test]
    fn line_ends_and_a_byte_order_mark_are_kept() {
        formats_to("\u{feff}stat a=1\r\nstat b=2", "\u{feff}stat a = 1\r\nstat b = 2\r\n");
    }

    #[test]
    fn each_syntax_mistake_is_reported() {
        assert_eq!(format("stat = 1\nstat b = 2\nstat = 3\n").unwrap_err().0.len(), 2);
    }
}
