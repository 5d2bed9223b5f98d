//! The problems found so far.

use rustc_hash::FxHashSet;

use super::left_out::LeftOut;
use super::record::{Record, Space, Symbol};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::Sources;
use crate::base::words::name_key;
use crate::language::syntax::ast::Name;

#[derive(Debug, Default)]
pub struct Report {
    pub problems: Vec<Diagnostic>,
    errors: usize,
    /// The words in lines that failed to parse. A name among them is not reported as unknown, since
    /// it may be declared there.
    unreadable_words: FxHashSet<String>,
    /// The parts that `--without` skipped.
    pub(super) left_out: Vec<LeftOut>,
    /// The parts that only `--with` loaded, and how it named them.
    pub(super) added: Vec<(usize, String)>,
    /// A mistake that all the others may follow from. It is shown in their place.
    pub cause: Option<Diagnostic>,
    /// Whether its problems will be thrown away, so that no advice is worth working out.
    discarded: bool,
    /// Kept only for an editor.
    pub record: Option<Box<Record>>,
}

impl Report {
    /// A report for code that is compiled only to learn its type.
    pub fn discarded() -> Self {
        Self { discarded: true, ..Self::default() }
    }

    pub fn add(&mut self, problem: Diagnostic) {
        // Warnings never crowd out an error.
        let count = if problem.is_error() {
            self.errors
        } else {
            self.problems.len() - self.errors.min(limits::PROBLEMS)
        };
        self.errors += usize::from(problem.is_error());
        if count < limits::PROBLEMS {
            self.problems.push(problem);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors() > 0
    }

    pub fn errors(&self) -> usize {
        self.errors + self.left_out.iter().map(|part| part.needed.len()).sum::<usize>()
    }

    pub fn note_unreadable(&mut self, unreadable: &str) {
        let words = unreadable.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        self.unreadable_words.extend(words.map(name_key));
    }

    /// Reports a name that is not declared, unless an earlier mistake explains that.
    pub fn unknown(&mut self, key: &str, problem: impl FnOnce() -> Diagnostic) {
        if self.discarded || self.unreadable_words.contains(key) || self.errors > limits::PROBLEMS {
            return;
        }
        let problem = problem();
        match (
            self.left_out.iter_mut().find(|part| part.declared.contains(key)),
            problem.labels.first(),
        ) {
            (Some(part), Some(label)) => part.needed.push(label.span),
            _ => self.add(problem),
        }
    }

    /// The problems in reading order, ready to show.
    pub fn finish(self, sources: &Sources) -> Vec<Diagnostic> {
        if let Some(cause) = self.cause {
            return vec![cause.located(sources)];
        }
        let needs = self.left_out.into_iter().filter_map(|part| part.problem(sources, &self.added));
        let mut problems: Vec<_> =
            needs.chain(self.problems).map(|problem| problem.located(sources)).collect();
        let place = |problem: &Diagnostic| problem.labels.first().map(|label| label.span);
        // A warning about a whole file goes after the mistakes in it.
        problems.sort_by_key(|problem| {
            (!problem.is_error() && problem.labels.is_empty(), place(problem))
        });
        problems.dedup_by(|next, kept| place(next) == place(kept) && next.message == kept.message);
        if self.errors > limits::PROBLEMS {
            let message = format!("There are more mistakes than these {}", limits::PROBLEMS);
            problems.push(Diagnostic::error(message).help("Mend these first."));
        }
        problems
    }
}

impl Report {
    /// Does `write` only if a record is being kept.
    #[inline]
    pub fn record(&mut self, write: impl FnOnce(&mut Record)) {
        if let Some(record) = &mut self.record {
            write(record);
        }
    }

    pub fn mention(&mut self, name: &Name, space: Space, owner: &str) {
        self.record(|record| {
            record.mentions.push((name.span, Symbol::new(space, owner, &name.key)))
        });
    }

    /// Notes the callable or condition whose body is compiled next.
    pub fn enter(&mut self, space: Space, owner: &str) {
        self.record(|record| record.owner = (space, owner.into()));
    }
}
