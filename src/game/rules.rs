//! Compiled rules.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::{Address, Files, NoFiles, Sources};
use crate::base::words::{clipped, listed, nearest, typed_key};
use crate::engine::graph::{Callable, CallableKind, Heap, Program};
use crate::language::check::Report;
use crate::language::check::load::{self, Loaded, Selection};
use crate::language::compile::{compile, takes};

/// Rules that have been checked and compiled. Copies are cheap, and can be shared between threads.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) program: Arc<Program>,
    pub(crate) heap: Heap,
    pub(crate) sources: Sources,
    warnings: Arc<[Diagnostic]>,
}

impl Rules {
    /// Loads the selected rules from `files` and the bundled rulesets. An error holds every mistake
    /// found.
    pub fn load(selection: &Selection, files: &dyn Files) -> Result<Self, Problems> {
        Self::from_root(load::find_root(&selection.rules, files)?, selection, files)
    }

    /// A ruleset that is built in, such as `ravenloft`.
    pub fn bundled(name: &str) -> Result<Self, Problems> {
        Self::load(&Selection::new(name), &NoFiles)
    }

    /// Rules from one text, which may `use` the bundled rulesets.
    pub fn from_text(text: &str) -> Result<Self, Problems> {
        let selection = Selection::new("rules.rule");
        Self::load(
            &selection,
            &std::collections::BTreeMap::from([(selection.rules.clone(), text.to_owned())]),
        )
    }

    fn from_root(
        root: (Address, String),
        selection: &Selection,
        files: &dyn Files,
    ) -> Result<Self, Problems> {
        let mut report = Report::default();
        let loaded = load::load(root, selection, load::Tests::SkipBundled, files, &mut report);
        let rules = Self::compile(&loaded, &mut report);
        let failed = report.has_errors();
        let problems = report.finish(&loaded.sources);
        if failed {
            Err(Problems(problems))
        } else {
            Ok(Self { warnings: problems.into(), ..rules })
        }
    }

    /// They may be run only if `report` is left without errors.
    pub(crate) fn compile(loaded: &Loaded, report: &mut Report) -> Self {
        let (program, heap) =
            if loaded.incomplete { Default::default() } else { compile(loaded, report) };
        Self {
            program: Arc::new(program),
            heap,
            sources: loaded.sources.clone(),
            warnings: Arc::default(),
        }
    }

    /// What is probably not meant, though the rules run.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The check, rule or table of this name, or an error that says what there is.
    pub(crate) fn callable(&self, name: &str) -> Result<&Callable, Diagnostic> {
        self.program.callables.get(&typed_key(name)).ok_or_else(|| {
            let problem =
                Diagnostic::error(format!("There is no check or table called `{}`", clipped(name)));
            match nearest(
                name,
                self.program.callables.values().map(|callable| callable.name.as_str()),
            ) {
                Some(near) => problem.help(format!("Did you mean `{near}`?")),
                None => problem.help(self.offer()),
            }
        })
    }

    /// The error for a typed word that is no `name=value`.
    pub(crate) fn stray(&self, word: &str, callable: &Callable) -> Diagnostic {
        let takes = takes(
            &callable.name,
            &callable.parameters.iter().collect::<Vec<_>>(),
            &self.program.vocabulary,
            &self.sources,
        );
        let problem =
            Diagnostic::error(format!("`{}` is not written as `name=value`", clipped(word)));
        problem
            .help(takes)
            .help("A value with spaces in it needs quotes, as in `source=\"old well\"`.")
    }

    /// A sentence that lists what can be rolled.
    pub(crate) fn offer(&self) -> String {
        let of_kind = |kind| {
            listed(
                self.program
                    .callables
                    .values()
                    .filter(move |callable| callable.kind == kind)
                    .map(|callable| &callable.name),
                "and",
            )
        };
        let lists = [CallableKind::Check, CallableKind::Table, CallableKind::Rule]
            .map(|kind| (kind.keyword(), of_kind(kind)));
        let first = lists.iter().find(|(_, names)| !names.is_empty());
        first.map_or("These rules have no checks or tables.".into(), |(kind, names)| {
            format!("The {kind}s are: {names}.")
        })
    }

    /// If `name` is declared only by a part that is not loaded, the error that says so.
    /// `bring` spells the words that load a part.
    pub(crate) fn check_loaded(
        &self,
        name: &str,
        files: &dyn Files,
        bring: impl Fn(&str) -> String,
    ) -> Result<(), Diagnostic> {
        let key = typed_key(name);
        let is_word = key.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let program = &self.program;
        if !is_word || program.callables.contains_key(&key) || program.variables.contains_key(&key)
        {
            return Ok(());
        }
        let Some(part) = load::part_declaring(&key, &self.sources, files) else { return Ok(()) };
        Err(Diagnostic::error(format!("`{name}` is in the part `{part}`, which is not loaded"))
            .help(bring(&part)))
    }
}
