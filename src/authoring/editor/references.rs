//! Every place that names the same thing, across files, and renaming it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, Edit, Location, is_name_letter};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Address, Files, Span};
use crate::base::words::{clipped, name_key, spoken};
use crate::language::check::record::{Space, Symbol};
use crate::language::syntax::ast::ExprKind;
use crate::language::syntax::{self};

/// A place where something is named.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The name.
    pub at: Location,
    /// Whether it is declared or overridden here.
    pub declares: bool,
}

/// A file and a byte in it: the same in every analysis that loads the file.
type FileOffset = (Address, u32);

/// The compiled files that mention one symbol, and each mention.
struct ReferenceSearch {
    name: String,
    seen_by: Vec<Analysis>,
    found: BTreeMap<FileOffset, Reference>,
}

impl ReferenceSearch {
    /// Two files mean the same thing by a name only if a place that both load links them.
    fn new(file: &Address, offset: usize, others: &[Address], files: &dyn Files) -> Option<Self> {
        let own = Analysis::of(file, files)?;
        let (span, symbol) = own.mention_at(offset)?.clone();
        let name = own.text(span).to_owned();
        // A part's tests are compiled only with the part as the root, so each part is one too.
        let mut roots: BTreeSet<Address> =
            others.iter().map(|other| other.identity(files)).collect();
        roots.extend(own.addresses(files));
        roots.remove(&file.identity(files));
        let mut analyses = vec![own];
        if !matches!(symbol.space, Space::Local(_)) {
            analyses.extend(roots.iter().filter_map(|root| Analysis::of(root, files)));
        }
        let addresses: Vec<_> = analyses.iter().map(|analysis| analysis.addresses(files)).collect();
        let mut meanings = vec![FxHashSet::<Symbol>::default(); analyses.len()];
        let key = symbol.key.clone();
        meanings[0].insert(symbol);
        let mut found = BTreeMap::new();
        loop {
            let before = found.len();
            for ((analysis, addresses), meanings) in
                analyses.iter().zip(&addresses).zip(&mut meanings)
            {
                let place = |span: &Span| (addresses[span.file as usize].clone(), span.start);
                let alike =
                    || analysis.record.mentions.iter().filter(|(_, symbol)| symbol.key == key);
                let linked = alike().filter(|(span, symbol)| {
                    symbol.space != Space::Bare && found.contains_key(&place(span))
                });
                meanings.extend(linked.map(|(_, symbol)| symbol.clone()));
                for (span, symbol) in alike().filter(|(_, symbol)| meanings.contains(symbol)) {
                    let declares = analysis.declarations(symbol).any(|each| each.name == *span);
                    found
                        .entry(place(span))
                        .or_insert(Reference { at: analysis.locate(*span)?, declares });
                }
            }
            if found.len() == before {
                break;
            }
        }
        let seen_by =
            analyses.into_iter().zip(meanings).filter(|(_, meanings)| !meanings.is_empty());
        Some(Self { name, seen_by: seen_by.map(|(analysis, _)| analysis).collect(), found })
    }
}

/// Each place that names what is named at `offset`, in the file, its parts and `others`.
pub fn references(
    file: &Address,
    offset: usize,
    others: &[Address],
    files: &dyn Files,
) -> Vec<Reference> {
    ReferenceSearch::new(file, offset, others, files)
        .map_or_else(Vec::new, |search| search.found.into_values().collect())
}

/// The edits that give it another name, or why that cannot be done safely.
pub fn rename(
    file: &Address,
    offset: usize,
    name: &str,
    others: &[Address],
    files: &dyn Files,
) -> Result<Vec<Edit>, Diagnostic> {
    let search = ReferenceSearch::new(file, offset, others, files).ok_or_else(no_name)?;
    let (old, refuse) = (&search.name, |why: String| Err(Diagnostic::error(why)));
    search.seen_by[0].renameable(offset)?;
    if let Some((address, _)) = search.found.keys().find(|(address, _)| address.bundled) {
        return refuse(format!(
            "`{old}` is used by the bundled file {}, which cannot be changed",
            address.path
        ));
    }
    let whole = Span { file: 0, start: 0, end: name.len() as u32 };
    let is_name = name.chars().all(is_name_letter)
        && syntax::expression(name, whole).is_ok_and(|expr| matches!(expr.kind, ExprKind::Name(_)));
    if !is_name {
        let problem = Diagnostic::error(format!("`{}` cannot be a name", clipped(name)));
        return Err(problem
            .help("A name is letters, digits and `_`, and is not a number, dice or a keyword."));
    }
    if let Some(place) =
        search.seen_by.iter().find_map(|analysis| analysis.unread_use(&name_key(old)))
    {
        return refuse(format!("A mistake hides what `{old}` means at {place}. Mend that first"));
    }

    let mut edits = Vec::new();
    let mut changed = BTreeMap::<Address, (String, usize, &str)>::new();
    for ((address, _), Reference { at, .. }) in &search.found {
        // A table cell that spells the old name with spaces gets the new one with spaces too.
        let text =
            if at.source.text[at.range.clone()].contains(' ') { spoken(name) } else { name.into() };
        let (new, copied, _) =
            changed.entry(address.clone()).or_insert((String::new(), 0, &at.source.text));
        new.extend([&at.source.text[*copied..at.range.start], &text]);
        *copied = at.range.end;
        edits.push(Edit { at: at.clone(), text });
    }
    let texts = changed
        .into_iter()
        .map(|(address, (new, copied, old))| (address.path, new + &old[copied..]));
    let renamed = EditedFiles { texts: texts.collect(), files };
    for before in &search.seen_by {
        let after = before.source().address.as_ref().and_then(|root| Analysis::of(root, &renamed));
        if after.is_none_or(|after| {
            after.errors.len() > before.errors.len() || after.pattern() != before.pattern()
        }) {
            return refuse(format!("`{name}` already means something else where `{old}` is used"));
        }
    }
    Ok(edits)
}

fn no_name() -> Diagnostic {
    Diagnostic::error("There is no name here to change")
}

impl Analysis {
    /// The name at `offset`, if it is the user's own.
    pub fn renameable(&self, offset: usize) -> Result<Location, Diagnostic> {
        let (span, symbol) = self.mention_at(offset).ok_or_else(no_name)?;
        let name = self.text(*span);
        let places: Vec<Location> =
            self.declarations(symbol).filter_map(|each| self.locate(each.name)).collect();
        let bundled = places
            .iter()
            .find_map(|place| place.source.address.as_ref().filter(|address| address.bundled));
        match bundled {
            Some(file) => Err(format!(
                "`{name}` is declared in the bundled file {}, which cannot be changed",
                file.path
            )),
            None if places.is_empty() => Err(format!("`{name}` is not declared in these rules")),
            None => return self.locate(*span).ok_or_else(no_name),
        }
        .map_err(Diagnostic::error)
    }

    fn addresses(&self, files: &dyn Files) -> Vec<Address> {
        self.loaded.sources.addresses().map(|address| address.identity(files)).collect()
    }

    /// For each mention, the first that means the same. A safe renaming leaves this as it is.
    fn pattern(&self) -> Vec<usize> {
        let mut firsts = FxHashMap::default();
        self.record
            .mentions
            .iter()
            .enumerate()
            .map(|(index, (_, symbol))| *firsts.entry(symbol).or_insert(index))
            .collect()
    }

    /// A place where the word stands in text that a mistake kept the compiler from reading.
    fn unread_use(&self, key: &str) -> Option<crate::base::source::Place> {
        let mistakes = || {
            self.errors.iter().filter_map(|problem| problem.labels.first()).map(|label| label.span)
        };
        let is_faulty = |whole: &Span| {
            mistakes().any(|at| at.file == whole.file && whole.range().contains(&at.range().start))
        };
        let doubtful = self.loaded.parts.iter().flat_map(|part| {
            part.file
                .declarations
                .iter()
                .map(|each| each.span)
                .filter(is_faulty)
                .chain(part.file.broken.iter().copied())
        });
        let mut words = doubtful.flat_map(|whole| {
            let text = self.text(whole);
            let words =
                text.split(|letter| !is_name_letter(letter)).filter(|word| name_key(word) == key);
            words.map(move |word| {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                whole.part(start, start + word.len())
            })
        });
        let unread = words.find(|word| {
            self.record.mentions.binary_search_by_key(word, |(span, _)| *span).is_err()
        })?;
        Some(self.loaded.sources.place(unread))
    }
}

/// The files as they would be after some edits.
struct EditedFiles<'a> {
    /// By identity.
    texts: BTreeMap<String, String>,
    files: &'a dyn Files,
}

impl Files for EditedFiles<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        self.texts
            .get(&self.identity(path))
            .map_or_else(|| self.files.read(path), |text| Ok(Some(text.clone())))
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }
}
