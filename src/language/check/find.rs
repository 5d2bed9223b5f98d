//! Which file a name of some rules, or of a part, stands for.

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::{Address, Files, Source, Sources, bundled_rulesets};
use crate::base::words::name_key;
use crate::language::syntax::{self};

pub(super) type Found = (Address, String);

pub(super) fn file_name(part: &str) -> String {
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

pub(super) fn first_found(
    places: &[Address],
    files: &dyn Files,
) -> Result<Option<Found>, Diagnostic> {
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

/// Whether `typed` names the part at `path`: `madness` and `legacy/madness` both name
/// `legacy/madness.rule`.
pub fn same_part(path: &str, typed: &str) -> bool {
    let plain = |name: &str| Address::own(&name_key(&file_name(name))).path;
    std::path::Path::new(&plain(path)).ends_with(plain(typed))
}

pub(super) fn places_for_use(from: &Address, name: &str) -> Vec<Address> {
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
