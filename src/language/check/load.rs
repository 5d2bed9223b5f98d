//! Finds and parses the parts that make up some rules.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;
use super::left_out::LeftOut;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::{
    Address, Files, Source, Sources, Span, bundled_rulesets, unmarked_utf16,
};
use crate::base::words::name_key;
use crate::language::syntax::{
    ast, {self},
};

/// Which rules to load.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Selection {
    /// A bundled ruleset's name, or the path of a `.rule` file.
    pub rules: String,
    /// Parts to load as well.
    pub with: Vec<String>,
    /// Parts to leave out.
    pub without: Vec<String>,
}

impl Selection {
    /// Some rules as they come.
    pub fn new(rules: impl Into<String>) -> Self {
        Self { rules: rules.into(), ..Self::default() }
    }

    /// The same with one more part.
    pub fn with(mut self, part: impl Into<String>) -> Self {
        self.with.push(part.into());
        self
    }

    /// The same with a part left out.
    pub fn without(mut self, part: impl Into<String>) -> Self {
        self.without.push(part.into());
        self
    }
}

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

type Found = (Address, String);

fn file_name(part: &str) -> String {
    if is_path(part) { part.into() } else { format!("{part}.rule") }
}

/// Whether a name is spelled as a rule file's.
pub fn is_path(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".rule")
}

/// The file that `RULES` stands for.
pub fn find_root(rules: &str, files: &dyn Files) -> Result<Found, Diagnostic> {
    let mut places = vec![Address::own(rules)];
    if !is_path(rules) {
        places.insert(0, Address::bundled(&file_name(rules)));
        places.insert(1, Address::own(&file_name(rules)));
    }
    first_found(&places, files)?.ok_or_else(|| {
        let own = Address::own(rules).neighbours(files);
        let known = bundled_rulesets().chain(own.iter().map(|address| address.path.as_str()));
        let what = if is_path(rules) { "file" } else { "ruleset or rule file" };
        Diagnostic::error(format!("There is no {what} called `{rules}`"))
            .suggest(rules, "rulesets", known)
    })
}

fn first_found(places: &[Address], files: &dyn Files) -> Result<Option<Found>, Diagnostic> {
    for address in places {
        let unreadable =
            |why: String| Diagnostic::error(format!("`{}` cannot be read: {why}", address.path));
        if let Some(text) = address.read(files).map_err(unreadable)? {
            if text.len() > limits::FILE_BYTES {
                return Err(unreadable(limits::file_too_large()));
            }
            return Ok(Some((address.clone(), text)));
        }
    }
    Ok(None)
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

/// Whether `typed` names the part at `path`: `madness` and `legacy/madness` both name
/// `legacy/madness.rule`.
pub fn same_part(path: &str, typed: &str) -> bool {
    let plain = |name: &str| Address::own(&name_key(&file_name(name))).path;
    std::path::Path::new(&plain(path)).ends_with(plain(typed))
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
            self.report.doubt(text);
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

fn places_for_use(from: &Address, name: &str) -> Vec<Address> {
    vec![from.beside(name), from.within(name), Address::bundled(name)]
}

/// The names that `use` can take in a file, nearest first.
pub fn usable_parts(from: &Address, files: &dyn Files) -> indexmap::IndexSet<String> {
    let folders =
        std::iter::once(String::new()).chain(bundled_rulesets().map(|name| format!("{name}/")));
    let parts = folders.flat_map(|folder| {
        let places = places_for_use(from, &format!("{folder}any.rule"));
        let near = places
            .into_iter()
            .flat_map(|place| place.neighbours(files))
            .filter(|part| part != from);
        near.map(move |part| format!("{folder}{}", part.stem()))
    });
    parts.collect()
}

/// The part that is not loaded but declares `key`, as `--with` would name it.
pub fn part_declaring(key: &str, sources: &Sources, files: &dyn Files) -> Option<String> {
    let loaded: Vec<&Address> = sources.addresses().collect();
    let in_folders = loaded.iter().flat_map(|address| address.parts(files));
    let mut unloaded = in_folders.chain(
        loaded
            .first()
            .filter(|root| !root.bundled)
            .map(|root| root.neighbours(files))
            .unwrap_or_default(),
    );
    let declares = |address: &Address| {
        let (sources, whole) =
            Sources::only(Source::file(address.clone(), address.read(files).ok()??));
        let file = syntax::file(sources.text(whole), whole, &mut Vec::new());
        file.declarations
            .iter()
            .any(|declaration| declaration.name.key == key && !declaration.overrides)
            .then_some(())
    };
    unloaded
        .find(|address| !loaded.contains(&address) && declares(address).is_some())
        .map(|address| address.stem().to_owned())
}
