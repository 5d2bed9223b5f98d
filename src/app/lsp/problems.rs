//! Keeping the editor's diagnostics up to date.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, MarkupContent, Message,
    PublishDiagnosticsParams,
};

use super::convert::Positions;
use super::documents::Documents;
use crate::authoring::editor::{
    Location, {self},
};
use crate::base::diagnostic::{Diagnostic, Label};
use crate::base::source::Address;

/// What checking one open file found.
#[derive(Default)]
struct CheckedFile {
    /// The identities of the files that it depends on.
    reads: BTreeSet<String>,
    /// By the file that they are shown in.
    problems: BTreeMap<Address, Vec<lsp_types::Diagnostic>>,
}

#[derive(Default)]
pub struct Checker {
    checked: BTreeMap<Address, CheckedFile>,
    /// Files to check, the one being typed in first.
    waiting: VecDeque<Address>,
    /// Files whose diagnostics may have changed since they were last sent.
    unsent: BTreeSet<Address>,
}

impl Checker {
    pub fn changed(&mut self, file: &Address, documents: &Documents) {
        let identity = file.identity(documents).path;
        for (user, checked) in self
            .checked
            .iter_mut()
            .filter(|(user, checked)| *user == file || checked.reads.contains(&identity))
        {
            self.unsent.extend(std::mem::take(&mut checked.problems).into_keys());
            if !self.waiting.contains(user) {
                self.waiting.push_back(user.clone());
            }
        }
        self.waiting.retain(|other| other != file);
        self.waiting.push_front(file.clone());
    }

    pub fn has_work(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Checks the next waiting file, and gives the diagnostics to publish.
    pub fn check_next(&mut self, documents: &Documents) -> Vec<PublishDiagnosticsParams> {
        let Some(file) = self.waiting.pop_front() else { return Vec::new() };
        self.checked.remove(&file);
        if documents.buffer(&file).is_some() {
            let checked = check(&file, documents);
            self.unsent.extend(checked.problems.keys().cloned());
            self.checked.insert(file.clone(), checked);
        }
        self.unsent.remove(&file);
        // Other files' diagnostics are sent once every file is checked, so that they do not
        // flicker.
        let others = if self.waiting.is_empty() {
            std::mem::take(&mut self.unsent)
        } else {
            BTreeSet::new()
        };
        std::iter::once(file)
            .chain(others)
            .filter_map(|file| self.report(&file, documents))
            .collect()
    }

    fn report(&self, file: &Address, documents: &Documents) -> Option<PublishDiagnosticsParams> {
        let mut all: Vec<lsp_types::Diagnostic> = Vec::new();
        let own_first = self.checked.get(file).into_iter().chain(self.checked.values());
        for problem in own_first.filter_map(|checked| checked.problems.get(file)).flatten() {
            let is_same = |known: &lsp_types::Diagnostic| {
                known.range == problem.range && headline(known) == headline(problem)
            };
            if !all.iter().any(is_same) {
                all.push(problem.clone());
            }
        }
        let version = documents.buffer(file).map(|(_, buffer)| buffer.version);
        Some(PublishDiagnosticsParams::new(documents.uri(file)?, version, all))
    }
}

fn headline(problem: &lsp_types::Diagnostic) -> Option<&str> {
    match &problem.message {
        Message::String(text) | Message::MarkupContent(MarkupContent { value: text, .. }) => {
            text.lines().next()
        }
    }
}

fn check(file: &Address, documents: &Documents) -> CheckedFile {
    documents.asked_for.take();
    let found = editor::diagnostics(file, documents);
    let mut checked = CheckedFile { reads: documents.asked_for.take(), ..CheckedFile::default() };
    let mut lines = BTreeMap::new();
    for problem in &found {
        // A place in a bundled file cannot be mended there, so the problem is shown in the user's
        // own.
        let main = problem.labels.iter().find_map(|label| {
            let source = label.source.as_ref()?;
            Some((
                label,
                source,
                source.address.as_ref().filter(|address| file.bundled || !address.bundled)?,
            ))
        });
        let (shown_in, range) =
            main.map_or((file, lsp_types::Range::default()), |(label, source, address)| {
                let lines = lines.entry(address).or_insert_with(|| Positions::of(&source.text));
                (
                    documents.buffer(address).map_or(address, |(open, _)| open),
                    lines.range(&label.span.range()),
                )
            });
        let others = problem
            .labels
            .iter()
            .filter(|&label| main.is_none_or(|(main, ..)| !std::ptr::eq(main, label)));
        let related: Vec<_> = others.filter_map(|label| related(label, documents)).collect();
        let shown = lsp_types::Diagnostic {
            related_information: (!related.is_empty()).then_some(related),
            ..diagnostic(problem, range)
        };
        checked.problems.entry(shown_in.clone()).or_default().push(shown);
    }
    checked
}

pub fn diagnostic(problem: &Diagnostic, range: lsp_types::Range) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        range,
        severity: Some(if problem.is_error() {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        source: Some("dreadrule".into()),
        message: problem
            .help
            .iter()
            .fold(problem.message.clone(), |message, help| message + "\n" + help)
            .into(),
        ..Default::default()
    }
}

fn related(label: &Label, documents: &Documents) -> Option<DiagnosticRelatedInformation> {
    let place = Location { source: label.source.clone()?, range: label.span.range() };
    let message = if label.text.is_empty() { "here".into() } else { label.text.clone() };
    Some(DiagnosticRelatedInformation { location: documents.locate([&place]).pop()??, message })
}
