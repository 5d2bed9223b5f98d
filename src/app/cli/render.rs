//! Diagnostics drawn by miette.

use std::fmt;
use std::sync::Arc;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource, SourceCode};

use crate::base::diagnostic::{Diagnostic, Label};
use crate::base::escape::terminal_text;
use crate::base::source::Source;

/// Longer lines are cut down to the part around the place meant.
const LINE_BYTES: usize = 160;

pub fn render(problem: &Diagnostic) -> String {
    let sources = problem.labels.iter().filter_map(|label| label.source.as_ref());
    let mut excerpts: Vec<(&Arc<Source>, Vec<&Label>)> = Vec::new();
    // A label that covers the whole of a typed value would add nothing to the message.
    let narrows = |(source, label): &(&Arc<Source>, &Label)| {
        source.is_file() || label.span.range().len() < source.text.len()
    };
    for (source, label) in sources.zip(&problem.labels).filter(narrows) {
        match excerpts.iter_mut().find(|(known, _)| Arc::ptr_eq(known, source)) {
            Some((_, labels)) => labels.push(label),
            None => excerpts.push((source, vec![label])),
        }
    }
    let mut drawn = excerpts.iter().map(|(source, labels)| excerpt(source, labels));
    let main = MietteDiagnostic {
        message: terminal_text(&problem.message).into(),
        severity: Some(if problem.is_error() {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        }),
        help: problem.help.as_deref().map(|help| terminal_text(help).into()),
        ..drawn.next().unwrap_or_default()
    };
    let main = MietteDiagnostic { related: drawn.collect(), ..main };
    // Colour is taken out again on the way to anything but a terminal.
    let mut theme = GraphicalTheme::unicode();
    (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
    let mut text = String::new();
    _ = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_links(false)
        .render_report(&mut text, &main);
    text.trim_end().to_owned() + "\n"
}

/// Only the lines near the labels, on their own line numbers.
fn excerpt(source: &Source, labels: &[&Label]) -> MietteDiagnostic {
    let lines: Vec<usize> =
        labels.iter().map(|label| source.line_and_column(label.span.start).0 as usize).collect();
    let (mut text, mut spans, mut start) = (String::new(), Vec::new(), 0);
    for (line, number) in
        source.text.split('\n').zip(1..=lines.iter().max().map_or(0, |last| last + 1))
    {
        if lines.iter().any(|near| near.abs_diff(number) <= 1) {
            let here =
                || labels.iter().zip(&lines).enumerate().filter(|(_, (_, line))| **line == number);
            let first =
                here().map(|(_, (label, _))| label.span.start as usize - start).min().unwrap_or(0);
            let from = line.floor_char_boundary(if line.len() > LINE_BYTES {
                first.saturating_sub(LINE_BYTES / 2)
            } else {
                0
            });
            let to = line.floor_char_boundary(from + LINE_BYTES);
            for (index, (label, _)) in here() {
                let [first, last] = [label.span.start, label.span.end]
                    .map(|offset| text.len() + (offset as usize - start).clamp(from, to) - from);
                let words =
                    (!label.text.is_empty()).then(|| terminal_text(&label.text).into_owned());
                let make = if index == 0 {
                    LabeledSpan::new_primary_with_span
                } else {
                    LabeledSpan::new_with_span
                };
                spans.push(make(words, first..last));
            }
            text += &terminal_text(&line[from..to]);
        }
        text.push('\n');
        start += line.len() + 1;
    }
    text.pop();
    MietteDiagnostic {
        message: "The other one:".into(),
        source: Some(if source.is_file() {
            Box::new(NamedSource::new(terminal_text(&source.name), text))
        } else {
            Box::new(text)
        }),
        spans,
        severity: Some(miette::Severity::Advice),
        ..MietteDiagnostic::default()
    }
}

#[derive(Default)]
struct MietteDiagnostic {
    message: String,
    severity: Option<miette::Severity>,
    help: Option<String>,
    source: Option<Box<dyn SourceCode>>,
    spans: Vec<LabeledSpan>,
    related: Vec<MietteDiagnostic>,
}

impl fmt::Display for MietteDiagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl fmt::Debug for MietteDiagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for MietteDiagnostic {}

impl miette::Diagnostic for MietteDiagnostic {
    fn severity(&self) -> Option<miette::Severity> {
        self.severity
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.source.as_deref()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.spans.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        if self.related.is_empty() {
            None
        } else {
            Some(Box::new(self.related.iter().map(|related| related as &dyn miette::Diagnostic)))
        }
    }
}
