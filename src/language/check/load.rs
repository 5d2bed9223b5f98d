//! Parses the parts that make up some rules, following each `use`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;
use super::find::{Found, file_name, first_found, places_for_use};
pub use super::find::{find_root, is_path, part_declaring, same_part, usable_parts};
use super::left_out::LeftOut;
pub use super::selection::Selection;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::{Address, Files, Source, Sources, Span, unmarked_utf16};
use crate::base::words::name_key;
use crate::language::syntax::{
    ast, {self},
};

#[derive(Debug, Default)]
pub struct Part {
    pub file: ast::File,
    /// The parts that it names with `use`.
    pub uses: Vec<usize>,
    /// Where it names each of them.
    pub use_lines: Vec<Span>,
}

#[derive(Debug, Default)]
pub struct Loaded {
    pub sources: Sources,
    /// By the `file` of their spans. The first is the one that was asked for.
    pub parts: Vec<Part>,
    /// Each part after those that it uses.
    pub order: Vec<usize>,
    /// Whether a part could not be found, so that nothing more can be checked.
    pub incomplete: bool,
}

impl Loaded {
    /// What messages call a part.
    pub fn name(&self, part: usize) -> &str {
        self.sources.get(part as u32).map_or("", |source| &source.name)
    }

    /// Whether `part` uses `other`, directly or through others.
    pub fn uses(&self, part: usize, other: usize) -> bool {
        self.used_by(part)[other]
    }

    /// A part and all that it uses, each after those that it uses.
    pub fn with_used(&self, part: usize) -> Vec<usize> {
        let used = self.used_by(part);
        self.order.iter().copied().filter(|&other| other == part || used[other]).collect()
    }

    fn used_by(&self, part: usize) -> Vec<bool> {
        let mut seen = vec![false; self.parts.len()];
        let mut pending = vec![part];
        while let Some(next) = pending.pop() {
            pending.extend(
                self.parts[next]
                    .uses
                    .iter()
                    .filter(|&&used| !std::mem::replace(&mut seen[used], true)),
            );
        }
        seen
    }
}

/// Whether the tests of bundled files are wanted. They stand last in their files, and parsing them
/// would take a good part of a roll's time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tests {
    Read,
    SkipBundled,
}

impl Tests {
    /// A user's own rules do not run the tests of the bundled files that they use.
    pub fn for_root(root: &Address) -> Self {
        if root.bundled { Self::Read } else { Self::SkipBundled }
    }

    /// As much of a file's text as is to be parsed.
    fn read<'t>(self, address: &Address, text: &'t str) -> &'t str {
        let first_test = if address.bundled && self == Self::SkipBundled {
            text.find("\ntest \"")
        } else {
            None
        };
        &text[..first_test.unwrap_or(text.len())]
    }
}

/// Loads `root` and the parts that `selection` adds or leaves out.
pub fn load(
    root: Found,
    selection: &Selection,
    tests: Tests,
    files: &dyn Files,
    report: &mut Report,
) -> Loaded {
    let mut loader = Loader {
        files,
        report,
        selection,
        tests,
        loaded: Loaded::default(),
        known: FxHashMap::default(),
        skipped: Vec::new(),
    };
    loader.add(root, 0);
    for part in &selection.with {
        if selection.without.iter().any(|other| same_part(part, other)) {
            loader.fail(
                Diagnostic::error(format!("`{part}` is both added and left out"))
                    .help("Keep one of `--with` and `--without`."),
            );
            continue;
        }
        match loader.find_optional(part) {
            Ok(found) => {
                let next = loader.loaded.parts.len();
                if loader.add(found, 0) == next {
                    loader.report.added.push((next, part.clone()));
                }
            }
            Err(problem) => loader.fail(problem),
        }
    }
    for part in indexmap::IndexSet::<&String>::from_iter(&selection.without) {
        match loader.skipped.iter().position(|(typed, _)| *typed == part) {
            Some(index) => {
                let (_, found) = loader.skipped.swap_remove(index);
                loader.note_left_out(part, found);
            }
            None => match loader.find_optional(part) {
                Ok(found) => loader.note_left_out(part, Some(found)),
                Err(problem) => loader.fail(problem),
            },
        }
    }
    loader.loaded
}

struct Loader<'a> {
    files: &'a dyn Files,
    report: &'a mut Report,
    selection: &'a Selection,
    tests: Tests,
    loaded: Loaded,
    known: FxHashMap<Address, usize>,
    /// Each `use` that `--without` skipped, and its file if there is one.
    skipped: Vec<(&'a String, Option<Found>)>,
}

impl Loader<'_> {
    fn fail(&mut self, problem: Diagnostic) {
        self.loaded.incomplete = true;
        self.report.add(problem);
    }

    fn add(&mut self, (address, text): Found, depth: usize) -> usize {
        let index = self.loaded.parts.len();
        let earlier = *self.known.entry(address.identity(self.files)).or_insert(index);
        if earlier != index {
            return earlier;
        }
        let whole = self.loaded.sources.add(Source::file(address.clone(), text));
        if !address.bundled
            && let Some(warning) = self.files.warning(&address.path)
        {
            self.report.add(Diagnostic::warning(format!("`{}` {warning}", address.path)));
        }
        let mut problems = Vec::new();
        let text = self.loaded.sources.text(whole);
        let mut file = syntax::file(self.tests.read(&address, text), whole, &mut problems);
        if !problems.is_empty()
            && let Some(why) = unmarked_utf16(text)
        {
            problems = vec![Diagnostic::error(format!("`{}` cannot be read: {why}", address.path))];
        }
        for problem in problems {
            self.report.add(problem);
        }
        for &span in &file.broken {
            let text = self.loaded.sources.text(span);
            self.loaded.incomplete |= name_key(text).starts_with("use_");
            self.report.note_unreadable(text);
        }
        let imports = std::mem::take(&mut file.imports);
        self.loaded.parts.push(Part { file, ..Part::default() });
        for import in &imports {
            let found = self.find_import(&address, import);
            let path = found.as_ref().map_or(&import.target, |(address, _)| &address.path);
            if let Some(part) = self.selection.without.iter().find(|part| same_part(path, part)) {
                self.skipped.push((part, found.ok()));
                continue;
            }
            match found {
                Ok(_) if depth >= limits::NESTING => {
                    self.fail(
                        Diagnostic::error(format!(
                            "Parts use one another more than {} deep",
                            limits::NESTING
                        ))
                        .at(import.span),
                    );
                }
                Ok(found) => {
                    let used = self.add(found, depth + 1);
                    self.loaded.parts[index].uses.push(used);
                    self.loaded.parts[index].use_lines.push(import.span);
                }
                Err(problem) => self.fail(problem.at(import.span)),
            }
        }
        self.loaded.order.push(index);
        index
    }

    /// Notes the names that are missing because `part` is, so that a need of them can be put down
    /// to it.
    fn note_left_out(&mut self, part: &str, found: Option<Found>) {
        let mut left_out = LeftOut { part: part.into(), ..LeftOut::default() };
        let (mut pending, mut seen) = (Vec::from_iter(found), FxHashSet::default());
        while let Some((address, text)) = pending.pop() {
            let identity = address.identity(self.files);
            if self.known.contains_key(&identity) || !seen.insert(identity) {
                continue;
            }
            let (sources, whole) = Sources::only(Source::file(address.clone(), text));
            let file = syntax::file(
                Tests::SkipBundled.read(&address, sources.text(whole)),
                whole,
                &mut Vec::new(),
            );
            left_out.take_names(&file);
            let used =
                file.imports.iter().filter_map(|import| self.find_import(&address, import).ok());
            pending.extend(used.filter(|(used, _)| {
                !self.selection.without.iter().any(|it| same_part(&used.path, it))
            }));
        }
        self.report.left_out.push(left_out);
    }

    fn find_import(&self, from: &Address, import: &ast::Import) -> Result<Found, Diagnostic> {
        let name = file_name(&import.target);
        let mut places = places_for_use(from, &name);
        if import.quoted && is_path(&import.target) {
            places.truncate(1);
        }
        let own = from.identity(self.files);
        places.retain(|place| place.identity(self.files) != own);
        self.find_part(&import.target, &places)
    }

    /// Where `--with` and `--without` look.
    fn find_optional(&self, part: &str) -> Result<Found, Diagnostic> {
        let name = file_name(part);
        let loaded: Vec<&Address> = self.loaded.sources.addresses().collect();
        let mut places: Vec<_> = is_path(part).then(|| Address::own(part)).into_iter().collect();
        places.extend(loaded.iter().map(|address| address.within(&name)));
        places.extend(places_for_use(loaded[0], &name));
        places.push(Address::own(&name));
        self.find_part(part, &places)
    }

    fn find_part(&self, part: &str, places: &[Address]) -> Result<Found, Diagnostic> {
        first_found(places, self.files)?.ok_or_else(|| {
            // A file of just that name may be a campaign, or something else that is not text.
            let as_typed = places
                .iter()
                .filter_map(|place| place.path.strip_suffix(".rule"))
                .map(Address::own);
            if let Err(problem) = first_found(&as_typed.collect::<Vec<_>>(), self.files) {
                return problem;
            }
            let near: Vec<Address> =
                places.iter().flat_map(|place| place.neighbours(self.files)).collect();
            let mut names: Vec<&str> = near.iter().map(Address::stem).collect();
            names.sort_unstable();
            names.dedup();
            let typed = places.first().map_or(part, Address::stem);
            names.retain(|&name| name != typed);
            Diagnostic::error(format!("There is no part called `{part}`"))
                .suggest(typed, "parts", names)
        })
    }
}
